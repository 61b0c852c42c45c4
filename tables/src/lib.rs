//! Turns CSV, TSV and XLSX files, as people save them, into SQLite tables.
//!
//! A file becomes a grid of cells, the grid a header and rows, and each column numbers, dates or
//! text. Whatever is left out, rewritten or in doubt on the way gets a [`Note`].

mod column;
mod date;
mod delimited;
mod grid;
mod layout;
mod note;
mod number;
mod problem;
mod table;
mod workbook;
#[cfg(target_arch = "wasm32")]
mod worker;

pub use note::{Note, Words};
pub use problem::Problem;
pub use table::Table;

/// The most rows in one table.
pub const MAX_ROWS: usize = 1_000_000;
/// SQLite's own limit.
const MAX_COLUMNS: usize = 2_000;
const MAX_CELLS: usize = 50_000_000;

/// Reads a file, and hands `run` the SQL that makes its tables, a piece at a time.
pub fn import(
    file_name: &str,
    bytes: &[u8],
    mut run: impl FnMut(&str),
) -> Result<Vec<Table>, Problem> {
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let mut tables: Vec<Table> = Vec::new();
    let mut add = |name: &str, grid: grid::Grid| {
        if grid.len() > 0 {
            let name = table::name(name, &tables);
            tables.push(table::make(name, &grid, &mut run)?);
        }
        Ok(())
    };
    match bytes {
        [0xD0, 0xCF, 0x11, 0xE0, ..] => return Err(Problem::OldOrLocked),
        [b'P', b'K', 3, 4, ..] => workbook::read(bytes, stem, add)?,
        _ => add(stem, delimited::read(bytes)?)?,
    }
    if tables.is_empty() { Err(Problem::Empty) } else { Ok(tables) }
}
