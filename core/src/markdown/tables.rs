//! Squaring ragged tables.
//!
//! CommonMark's tables drop the cells that a row has beyond the header's, and are no tables at
//! all when the header and the line under it disagree. Widening those two lines loses nothing.

use super::prepare::Edit;

/// Bounds the padding that one long row can force on every other.
const MAX_COLUMNS: usize = 40;

/// The edits that widen each table's first two lines to its widest row.
pub(super) fn square(text: &str) -> Vec<Edit> {
    let mut start = 0;
    let rows: Vec<Option<Row>> = text
        .split_inclusive('\n')
        .map(|line| {
            let row = Row::read(line, start);
            start += line.len();
            row
        })
        .collect();

    let mut edits = Vec::new();
    for run in rows.split(Option::is_none) {
        let mut table = run.iter().flatten().peekable();
        while let Some(header) = table.next() {
            if let Some(rule) = table.next_if(|row| row.is_rule) {
                let widths = table.by_ref().chain([header, rule]).map(|row| row.cells);
                let width = widths.max().unwrap_or_default().min(MAX_COLUMNS);
                edits.extend(header.widen(width, " |"));
                edits.extend(rule.widen(width, "-|"));
            }
        }
    }
    edits
}

struct Row {
    cells: usize,
    /// The offset after its last visible character.
    end: usize,
    ends_with_pipe: bool,
    /// Whether it is the line of dashes under a header.
    is_rule: bool,
}

impl Row {
    fn read(line: &str, start: usize) -> Option<Self> {
        let line = line.trim_end();
        let content = line.trim_start_matches([' ', '\t', '>']);
        let pipes = content.matches('|').count() - content.matches("\\|").count();
        let ends_with_pipe = content.ends_with('|') && !content.ends_with("\\|");
        let outer_pipes = usize::from(content.starts_with('|')) + usize::from(ends_with_pipe);
        (pipes > 0).then(|| Self {
            cells: (pipes + 1).saturating_sub(outer_pipes),
            end: start + line.len(),
            ends_with_pipe,
            is_rule: content.contains('-') && content.chars().all(|c| "|-: \t".contains(c)),
        })
    }

    fn widen(&self, width: usize, cell: &str) -> Option<Edit> {
        let missing = width.checked_sub(self.cells).filter(|&missing| missing > 0)?;
        let close = if self.ends_with_pipe { "" } else { " |" };
        Some(Edit::insert(self.end, format!("{close}{}", cell.repeat(missing))))
    }
}
