//! The tables of several files under one set of names.

use std::collections::HashSet;

use footnote_core::ports::Table;

use super::Listed;

/// SQLite attaches ten databases to its main one.
pub const MAX_JOINED: usize = 11;

/// A file's tables, each with the name that it has in the file.
pub struct Shelf(Vec<(String, Table)>);

/// The first table to want a name gets it, and a later one gets a number.
pub fn shelve(files: impl Iterator<Item = (String, Vec<Listed>)>) -> Vec<Shelf> {
    let files: Vec<_> = files.collect();
    let all = files.iter().flat_map(|(_, tables)| tables);
    let mut reserved: HashSet<_> = all.map(|table| table.name.to_ascii_lowercase()).collect();
    let mut seen = HashSet::new();
    let mut name = |own: &String| {
        let mut numbered = (2..).map(|number: u32| format!("{own}_{number}"));
        if seen.insert(own.to_ascii_lowercase()) {
            return own.clone();
        }
        numbered.find(|name| reserved.insert(name.to_ascii_lowercase())).unwrap_or_default()
    };
    let shelf = |(file_name, tables): (String, Vec<Listed>)| {
        let entry = |listed: Listed| {
            let name = name(&listed.name);
            let mut table = Table::new(&name, &definition(&listed, &name), &file_name);
            table.rows = listed.rows;
            (listed.name, table)
        };
        Shelf(tables.into_iter().map(entry).collect())
    };
    files.into_iter().map(shelf).collect()
}

impl Shelf {
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.0.iter().map(|(_, table)| table)
    }

    /// Whether `sql` may use it. Loading only those keeps a large file out of others' queries.
    pub fn is_named_in(&self, sql: &str) -> bool {
        let sql = unquoted(sql);
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        self.tables().map(|table| unquoted(&table.name)).any(|name| {
            sql.match_indices(&name).any(|(at, _)| {
                let (before, after) = (sql.get(..at), sql.get(at + name.len()..));
                !before.is_some_and(|text| text.ends_with(is_word))
                    && !after.is_some_and(|text| text.starts_with(is_word))
            })
        })
    }

    /// The views that give its numbered tables their names, when it is loaded in `place`.
    pub fn aliases(&self, place: usize) -> impl Iterator<Item = String> {
        let renamed = self.0.iter().filter(|(own, table)| *own != table.name);
        renamed.map(move |(own, table)| {
            let (name, own) = (quoted(&table.name), quoted(own));
            format!("CREATE TEMP VIEW {name} AS SELECT * FROM {}.{own};", schema(place))
        })
    }

    /// The names of those of its tables that are among `reads`, as pairs of schema and table.
    pub fn read(&self, place: usize, reads: &[(String, String)]) -> impl Iterator<Item = String> {
        let was_read = move |(own, table): &&(String, Table)| {
            reads.iter().any(|(from, name)| match from.as_str() {
                // SQLite names no schema where it only counts rows.
                "" | "temp" => name.eq_ignore_ascii_case(&table.name),
                from => from == schema(place) && name.eq_ignore_ascii_case(own),
            })
        };
        self.0.iter().filter(was_read).map(|(_, table)| table.name.clone())
    }
}

/// Doubts come first, since a long definition is cut short for a model.
fn definition(listed: &Listed, name: &str) -> String {
    let comments = |is_doubt, label| {
        let notes = listed.notes.iter().filter(move |note| note.is_doubt == is_doubt);
        notes.map(move |note| format!("-- {label}{}", note.words.english))
    };
    let alias = (name != listed.name).then(|| format!("-- Query this table as {}.", quoted(name)));
    let lines = alias.into_iter().chain(comments(true, "Doubt: "));
    lines
        .chain([listed.definition.clone()])
        .chain(comments(false, ""))
        .collect::<Vec<_>>()
        .join("\n")
}

/// As `www/sqlite.js` names them.
fn schema(place: usize) -> String {
    if place == 0 { "main".to_owned() } else { format!("file{place}") }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// SQL has several kinds of quotation mark, and doubles one that is part of a name.
fn unquoted(text: &str) -> String {
    let pieces = text.split(['"', '\'', '`']).filter(|piece| !piece.is_empty());
    pieces.collect::<Vec<_>>().join(" ").to_ascii_lowercase()
}
