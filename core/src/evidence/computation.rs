//! Evidence that a tool produced: a query's rows, a calculation's value.

use serde::{Deserialize, Serialize};

use super::{Document, SourceKind, Span};

/// The call that a [`SourceKind::ToolResult`] is the result of.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Computation {
    /// The tool's name.
    pub tool: String,
    /// What a reader needs in order to repeat it: the query, the code or the arguments.
    pub input: String,
    /// The result, where it is a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Rows>,
}

/// The result of a query.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Rows {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// Row by row. `None` is `NULL`. Numbers are text too, so that none loses a digit on its way.
    pub values: Vec<Vec<Option<String>>>,
    /// Whether the query gives more rows than these.
    pub is_cut: bool,
    /// The tables that it read. With none, its values were typed into the query.
    pub tables: Vec<String>,
}

/// The header and the line under it.
const HEADER_LINES: usize = 2;

#[doc(hidden)]
impl Document {
    /// The result of calling `tool` with `input`, as a source that can be cited.
    pub fn computed(title: &str, text: &str, tool: &str, input: &str) -> Self {
        let computation =
            Computation { tool: tool.to_owned(), input: input.to_owned(), rows: None };
        Self { computation: Some(computation), ..Self::new(SourceKind::ToolResult, title, text) }
    }

    /// As [`computed`](Self::computed), for a result that is a table.
    pub(crate) fn tabulated(title: &str, rows: Rows, tool: &str, input: &str) -> Self {
        let mut document = Self::computed(title, &rows.markdown(), tool, input);
        if let Some(computation) = &mut document.computation {
            computation.rows = Some(rows);
        }
        document
    }

    /// Its rows, if it is the result of a query.
    pub fn rows(&self) -> Option<&Rows> {
        self.computation.as_ref()?.rows.as_ref()
    }

    /// The indexes of the [`rows`](Self::rows) that a span of its text touches.
    pub fn rows_at(&self, span: Span) -> std::ops::Range<usize> {
        let line = |end| Span { start: 0, end }.of(&self.text).matches('\n').count();
        line(span.start).saturating_sub(HEADER_LINES)
            ..(line(span.end) + 1).saturating_sub(HEADER_LINES)
    }
}

#[doc(hidden)]
impl Rows {
    /// All the rows of a query that read `tables`.
    pub fn new(
        columns: Vec<String>,
        values: Vec<Vec<Option<String>>>,
        tables: Vec<String>,
    ) -> Self {
        Self { columns, values, is_cut: false, tables }
    }

    /// As a spreadsheet opens it. Text that it would run as a formula gets an apostrophe in front.
    pub fn csv(&self) -> String {
        let header = self.columns.iter().map(|name| csv_field(name)).collect();
        let rows = self.values.iter().map(|row| {
            row.iter().map(|cell| cell.as_deref().map(csv_field).unwrap_or_default()).collect()
        });
        let lines = std::iter::once(header).chain(rows).map(|row: Vec<_>| row.join(",") + "\r\n");
        // Without the mark, Excel reads UTF-8 in the system's old encoding.
        std::iter::once("\u{feff}".to_owned()).chain(lines).collect()
    }

    /// One line a row, so that a citation can point to a row.
    pub(crate) fn markdown(&self) -> String {
        let mut text = format!("| {} |\n|{}\n", self.header(), "---|".repeat(self.columns.len()));
        for row in &self.values {
            text += &format!("| {} |\n", line(row.iter().map(|c| c.as_deref().unwrap_or("NULL"))));
        }
        match self.values.len() {
            0 if !self.is_cut => text + "\nThe query gives no rows.\n",
            count if self.is_cut => {
                text + &format!("\nCut off after {count} rows; there are more.\n")
            }
            _ => text,
        }
    }

    pub(crate) fn header(&self) -> String {
        line(self.columns.iter().map(String::as_str))
    }
}

/// The value of a cell that is written as a number.
pub fn cell_number(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|number: &f64| number.is_finite())
}

fn line<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let cells = cells.map(|cell| cell.replace('|', "\\|").replace(char::is_control, " "));
    cells.collect::<Vec<_>>().join(" | ")
}

fn csv_field(text: &str) -> String {
    let is_negative_number = text.starts_with('-') && cell_number(text).is_some();
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let text = if is_formula && !is_negative_number { &format!("'{text}") } else { text };
    // Where the list separator is a semicolon or a tab, either would start a cell of its own.
    if text.is_empty() || text.contains([',', ';', '\t', '"', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}
