//! Naming a table and its columns, and writing it as SQL.

use std::collections::HashSet;

use serde::Serialize;

use crate::column::{Habits, Reading, Survey};
use crate::grid::Grid;
use crate::layout::{self, Layout};
use crate::note::{quote, words};
use crate::{Note, Problem};

const STATEMENT_BYTES: usize = 64 << 10;
const MAX_NAME_CHARS: usize = 200;

/// A table that was made of a file or sheet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// Letters, digits and underscores.
    pub name: String,
    /// How many rows it has.
    pub rows: usize,
    /// How it was read.
    pub notes: Vec<Note>,
}

/// A name after `wanted` that none of `others` has.
pub fn name(wanted: &str, others: &[Table]) -> String {
    let words = wanted.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut name: String =
        words.collect::<Vec<_>>().join("_").chars().take(MAX_NAME_CHARS).collect();
    // SQLite keeps names that start with `sqlite_` to itself.
    if !name.starts_with(char::is_alphabetic) || name.to_lowercase().starts_with("sqlite") {
        name.insert_str(0, "table_");
    }
    unique(&name, &mut others.iter().map(|other| other.name.to_ascii_lowercase()).collect())
}

pub fn make(name: String, grid: &Grid, run: &mut impl FnMut(&str)) -> Result<Table, Problem> {
    let mut notes = grid.notes.clone();
    let layout = layout::find(grid, &mut notes)?;
    let names = column_names(&layout, &mut notes);
    let Layout { rows, columns, .. } = layout;
    let surveys: Vec<_> = columns.iter().map(|&column| Survey::of(&rows, column)).collect();
    let habits = Habits::of(&surveys, grid.separator);
    let decide = |(survey, name): (&Survey<'_>, &String)| survey.decide(name, &habits, &mut notes);
    let readings: Vec<Reading> = surveys.iter().zip(&names).map(decide).collect();

    let declared = names.iter().zip(&readings).map(|(name, reading)| {
        format!("  \"{}\" {}", name.replace('"', "\"\""), reading.sql_type())
    });
    run(&format!("CREATE TABLE \"{name}\" (\n{}\n);", declared.collect::<Vec<_>>().join(",\n")));
    let mut values = String::new();
    for (number, row) in (1..).zip(&rows) {
        values += if values.is_empty() { "(" } else { ",\n(" };
        for (&column, reading) in columns.iter().zip(&readings) {
            reading.write(row.cell(column), &mut values);
            values.push(',');
        }
        values.pop();
        values.push(')');
        if values.len() >= STATEMENT_BYTES || number == rows.len() {
            run(&format!("INSERT INTO \"{name}\" VALUES\n{values};"));
            values.clear();
        }
    }
    Ok(Table { name, rows: rows.len(), notes })
}

fn column_names(layout: &Layout<'_>, notes: &mut Vec<Note>) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |(place, &column): (usize, &usize)| {
        let Some(header) = layout.header else { return format!("column_{place}") };
        let words = header.cell(column).text.split(|c: char| c.is_whitespace() || c.is_control());
        let written = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        let mut wanted: String = written.chars().take(MAX_NAME_CHARS).collect();
        if wanted.is_empty() {
            wanted = format!("column_{place}");
        }
        let name = unique(&wanted, &mut taken);
        if name != written {
            let shown = quote(&name);
            let note = words!(
                "Column {place} had no usable name of its own, and is called {shown}.",
                "第 {place} 列没有可用的列名，现称为{shown}。",
            );
            notes.push(note.fact());
        }
        name
    };
    (1..).zip(&layout.columns).map(name).collect()
}

/// SQLite ignores the case of ASCII letters in names.
fn unique(wanted: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number: u32| format!("{wanted}_{number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names.find(|name| taken.insert(name.to_ascii_lowercase())).unwrap_or_default()
}
