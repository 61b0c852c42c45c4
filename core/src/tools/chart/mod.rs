//! Charts of a query's result. A model names the columns, and never gives a number.

mod scale;
mod svg;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Workbench, files, sql};
use crate::evidence::cell_number;
use crate::prompt::one_line;
use crate::run::ToolResult;
use crate::{Language, Rows, lenient};

const MAX_BARS: usize = 60;

#[derive(Deserialize, JsonSchema)]
pub struct DrawChart {
    /// The id of a query result, such as s3
    source: String,
    #[serde(alias = "type")]
    kind: Kind,
    /// The column of labels, dates or numbers
    x: String,
    /// The columns of numbers, one for each series
    #[serde(deserialize_with = "lenient::texts")]
    y: Vec<String>,
    title: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Bar,
    Line,
    Scatter,
}

/// What is drawn. Every list has one item for each row.
struct Chart {
    kind: Kind,
    title: String,
    /// Where the numbers are from, so that a saved chart can still be checked.
    caption: String,
    query: String,
    x_name: String,
    labels: Vec<String>,
    /// The labels as numbers, if all are.
    positions: Option<Vec<f64>>,
    /// Each with its column's name. `NULL` leaves a gap.
    series: Vec<(String, Vec<Option<f64>>)>,
}

/// The error is a mistake that the model can mend.
pub fn draw(bench: &Workbench<'_>, request: &DrawChart) -> Result<ToolResult, String> {
    let chart = bench.log.read(|state| {
        let (source, rows) = sql::result_named(state, &request.source)?;
        let document = &source.document;
        let from = [Some(&document.title), document.file_name.as_ref()];
        let from: Vec<_> = from.into_iter().flatten().map(String::as_str).collect();
        let query = document.computation.as_ref().map(|call| call.input.clone());
        let caption = caption(&from.join(" · "), state.language());
        Ok::<_, String>(Chart { caption, query: query.unwrap_or_default(), ..read(request, rows)? })
    })?;
    files::keep(bench, &chart.title, ".svg", svg::draw(&chart))
}

fn caption(from: &str, language: Language) -> String {
    language.pick(format!("Source: {from}"), format!("来源：{from}"))
}

fn read(request: &DrawChart, rows: &Rows) -> Result<Chart, String> {
    if rows.tables.is_empty() {
        return Err("That query read no table. A chart shows only the person's data.".to_owned());
    }
    let most = if request.kind == Kind::Bar { MAX_BARS } else { usize::MAX };
    if rows.is_cut || rows.values.len() > most {
        return Err(
            "That result has too many rows to draw. Group or filter them in SQL.".to_owned()
        );
    }
    if !(1..=svg::MAX_SERIES).contains(&request.y.len()) {
        return Err(format!("Name from 1 to {} columns in y.", svg::MAX_SERIES));
    }
    let (x_name, cells) = column(rows, &request.x)?;
    let labels: Vec<_> = cells.iter().map(|cell| cell.unwrap_or("NULL").to_owned()).collect();
    let positions: Option<Vec<_>> = labels.iter().map(|label| cell_number(label)).collect();
    if request.kind == Kind::Scatter && positions.is_none() {
        return Err(format!("A scatter chart needs a number in every row of {x_name}."));
    }
    let is_repeat = |(at, label)| labels.iter().take(at).any(|earlier| earlier == label);
    if request.kind == Kind::Line && labels.iter().enumerate().any(is_repeat) {
        return Err(format!("A line needs one row for each {x_name}. Give each series a column."));
    }
    let series = request.y.iter().map(|name| numbers(rows, name)).collect::<Result<_, _>>()?;
    let title = one_line(&request.title, 40);
    let (caption, query) = Default::default();
    Ok(Chart { kind: request.kind, title, caption, query, x_name, labels, positions, series })
}

fn numbers(rows: &Rows, name: &str) -> Result<(String, Vec<Option<f64>>), String> {
    let (name, cells) = column(rows, name)?;
    let number = |cell: &str| {
        cell_number(cell)
            .ok_or(format!("{name} holds \"{}\", which is no number.", one_line(cell, 12)))
    };
    let values = cells.into_iter().map(|cell| cell.map(number).transpose());
    let values: Vec<_> = values.collect::<Result<_, _>>()?;
    if values.iter().all(Option::is_none) {
        return Err(format!("{name} holds no number."));
    }
    Ok((name, values))
}

fn column<'a>(rows: &'a Rows, name: &str) -> Result<(String, Vec<Option<&'a str>>), String> {
    let mut columns = rows.columns.iter().enumerate();
    let (at, name) =
        columns.find(|(_, known)| known.eq_ignore_ascii_case(name.trim())).ok_or(format!(
            "There is no column \"{}\". It has: {}",
            one_line(name, 16),
            one_line(&rows.header(), 80)
        ))?;
    Ok((name.clone(), rows.values.iter().map(|row| row.get(at)?.as_deref()).collect()))
}
