//! Writing a marked-up file's blocks as Markdown, with one line to a paragraph.

use crate::characters::push_raised;

/// A longer cell holds a page's layout, not a table's value.
const MAX_CELL_BYTES: usize = 600;
/// The most columns that one cell is taken to span.
const MAX_SPAN: usize = 32;

/// The text so far.
#[derive(Default)]
pub(crate) struct Prose {
    text: String,
    /// The open paragraph, and the mark that will go before it.
    line: String,
    mark: &'static str,
    /// The raised text that is being gathered.
    raised: Option<String>,
    /// The open tables, outermost first.
    tables: Vec<Table>,
}

#[derive(Default)]
struct Table {
    /// Where each cell of the open row starts in the text.
    cells: Vec<usize>,
    /// How many empty cells are owed for the last one's width.
    spanned: usize,
    /// Where its last row ended.
    end: Option<usize>,
}

impl Prose {
    /// Adds words to the open paragraph. Any run of white space is one space.
    pub fn push(&mut self, words: &str) {
        let line = self.raised.as_mut().unwrap_or(&mut self.line);
        for c in words.chars().filter(|&c| c != '\u{AD}') {
            if !c.is_whitespace() && !c.is_control() {
                line.push(c);
            } else if !line.ends_with(' ') {
                line.push(' ');
            }
        }
    }

    /// Starts or ends an exponent or a note's mark.
    pub fn raise(&mut self, is_raised: bool) {
        if is_raised {
            self.raised.get_or_insert_default();
        } else if let Some(raised) = self.raised.take() {
            push_raised(&mut self.line, raised.trim_end());
            self.line.extend(raised.ends_with(' ').then_some(' '));
        }
    }

    /// Makes the open paragraph a heading, of level 1 to 6.
    pub fn mark_heading(&mut self, level: usize) {
        self.mark = "###### ".get(6 - level.clamp(1, 6)..).unwrap_or_default();
    }

    /// Makes the open paragraph an item of a list, unless it is a heading.
    pub fn mark_item(&mut self) {
        if self.mark.is_empty() {
            self.mark = "- ";
        }
    }

    /// Ends the open paragraph. The mark of an empty one passes to the next.
    pub fn part(&mut self) {
        self.raise(false);
        if !self.line.trim().is_empty() {
            self.text.extend([std::mem::take(&mut self.mark), self.line.trim(), "\n\n"]);
        }
        self.line.clear();
    }

    /// Ends the open paragraph, and its mark with it.
    pub fn end_paragraph(&mut self) {
        self.part();
        self.mark = "";
    }

    pub fn start_table(&mut self) {
        self.end_paragraph();
        self.tables.push(Table::default());
    }

    pub fn start_cell(&mut self) {
        self.end_paragraph();
        if let Some(table) = self.tables.last_mut() {
            let count = 1 + std::mem::take(&mut table.spanned);
            table.cells.extend(std::iter::repeat_n(self.text.len(), count));
        }
    }

    /// Widens the open cell, so that the later ones stay under their headers.
    pub fn span(&mut self, columns: usize) {
        if let Some(table) = self.tables.last_mut() {
            table.spanned = columns.clamp(1, MAX_SPAN) - 1;
        }
    }

    /// Puts the open row on one line. One that only lays out a page stays as paragraphs.
    pub fn end_row(&mut self) {
        self.end_paragraph();
        let Some(table) = self.tables.last_mut() else { return };
        let starts = std::mem::take(&mut table.cells);
        let spanned = std::mem::take(&mut table.spanned);
        let Some(&start) = starts.first().filter(|&&start| start < self.text.len()) else { return };
        let ends = starts.iter().skip(1).copied().chain([self.text.len()]);
        let cells = starts.iter().zip(ends).map(|(&start, end)| {
            let cell = self.text.get(start..end).filter(|cell| cell.len() <= MAX_CELL_BYTES)?;
            let is_value = !cell.lines().any(|line| line.starts_with("| "));
            is_value.then(|| cell.trim_end().replace("\n\n", " ").replace('|', "\\|"))
        });
        let Some(mut cells) = cells.collect::<Option<Vec<_>>>() else { return };
        cells.resize(cells.len() + spanned, String::new());
        let is_first = table.end != Some(start);
        // No blank line may part it from the row above.
        self.text.truncate(if is_first { start } else { start - 1 });
        self.text.extend(["| ", &cells.join(" | "), " |\n"]);
        if is_first {
            self.text.extend([&"|---".repeat(cells.len()), "|\n"]);
        }
        self.text.push('\n');
        table.end = Some(self.text.len());
    }

    pub fn end_table(&mut self) {
        self.end_row();
        self.tables.pop();
    }

    pub fn finish(mut self) -> String {
        self.end_row();
        self.text
    }
}
