//! The cells of a file or sheet, packed so that a million rows fit in a worker.

use crate::{MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Note, Problem};

const MAX_TEXT_BYTES: usize = 400 << 20;
/// For titles, the header and footnotes.
const SPARE_ROWS: usize = 100;

/// It holds no empty row.
#[derive(Default)]
pub struct Grid {
    /// What separates the cells, in a text file of several columns.
    pub separator: Option<char>,
    pub notes: Vec<Note>,
    text: String,
    cells: Vec<Packed>,
    /// Each row's line, and where its cells end.
    rows: Vec<(u32, usize)>,
}

#[derive(Clone, Copy)]
struct Packed {
    end: u32,
    is_number: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell<'a> {
    pub text: &'a str,
    /// Whether a workbook stored it as a number, so that its point is surely a decimal one.
    pub is_number: bool,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// Its line in the file or sheet, from 1.
    pub line: u32,
    grid: &'a Grid,
    start: usize,
    end: usize,
}

impl Grid {
    /// Adds a cell to the open row, with empty ones before it as needed.
    pub fn put(&mut self, column: usize, cell: Cell<'_>) -> Result<(), Problem> {
        let at = self.open_row() + column;
        if column >= MAX_COLUMNS || at >= MAX_CELLS || self.text.len() > MAX_TEXT_BYTES {
            return Err(Problem::TooLarge);
        }
        let gap = Packed { end: self.text.len() as u32, is_number: false };
        self.cells.resize(at.max(self.cells.len()), gap);
        self.text += cell.text.trim();
        self.cells.push(Packed { end: self.text.len() as u32, is_number: cell.is_number });
        Ok(())
    }

    pub fn end_row(&mut self, line: u32) -> Result<(), Problem> {
        let start = self.open_row();
        if self.offset(start) == self.text.len() {
            self.cells.truncate(start);
        } else {
            self.rows.push((line, self.cells.len()));
        }
        if self.rows.len() > MAX_ROWS + SPARE_ROWS { Err(Problem::TooManyRows) } else { Ok(()) }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows.iter().scan(0, |next, &(line, end)| {
            Some(Row { line, grid: self, start: std::mem::replace(next, end), end })
        })
    }

    fn open_row(&self) -> usize {
        self.rows.last().map_or(0, |&(_, end)| end)
    }

    fn offset(&self, cell: usize) -> usize {
        let before = cell.checked_sub(1).and_then(|before| self.cells.get(before));
        before.map_or(0, |before| before.end as usize)
    }
}

impl<'a> Row<'a> {
    /// With the empty cells that were written out.
    pub fn width(self) -> usize {
        self.end - self.start
    }

    pub fn cell(self, column: usize) -> Cell<'a> {
        let (grid, at) = (self.grid, self.start + column);
        let packed = grid.cells.get(at).filter(|_| at < self.end);
        packed.map_or_else(Cell::default, |&Packed { end, is_number }| Cell {
            text: grid.text.get(grid.offset(at)..end as usize).unwrap_or_default(),
            is_number,
        })
    }

    /// The cells that are not empty, each with its column.
    pub fn filled(self) -> impl Iterator<Item = (usize, Cell<'a>)> {
        let cells = (0..self.width()).map(move |column| (column, self.cell(column)));
        cells.filter(|(_, cell)| !cell.text.is_empty())
    }

    pub fn first(self) -> &'a str {
        self.filled().next().map_or("", |(_, cell)| cell.text)
    }

    pub fn text(self) -> String {
        self.filled().map(|(_, cell)| cell.text).collect::<Vec<_>>().join(" ")
    }
}

impl Cell<'_> {
    /// Whether it is empty, or one of the usual ways to say so.
    pub fn is_missing(self) -> bool {
        const MARKS: &[&str] = &[
            "", "-", "--", "–", "—", ".", "..", "?", "na", "n/a", "#n/a", "nan", "null", "none",
            "\\n",
        ];
        self.text.len() <= 4 && MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(self.text))
    }
}
