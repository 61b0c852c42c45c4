//! Why a file gives no tables.

use std::fmt;

use crate::note::words;
use crate::{MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Words};

/// Why a file is refused. Lines count from 1.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// It holds no cell.
    Empty,
    /// It is neither text nor a workbook.
    NotATable,
    /// It is an XLS file, or has a password.
    OldOrLocked,
    /// It is a broken workbook, in the parser's words.
    Damaged(String),
    /// A table has over [`MAX_ROWS`] rows.
    TooManyRows,
    /// A table has too many columns, cells or bytes.
    TooLarge,
    /// A quoted cell that starts on this line does not end as one.
    OpenQuote(u32),
    /// This line has a value to the right of the last column.
    ExtraCell(u32),
}

impl Problem {
    /// The cause and its cure.
    pub fn describe(&self) -> Words {
        match self {
            Self::Empty => words!("This file holds no table.", "这个文件里没有表格。"),
            Self::NotATable => words!(
                "This is not a CSV, TSV, XLSX or SQLite file. Save it as one of those.",
                "这不是 CSV、TSV、XLSX 或 SQLite 文件。请另存为其中一种格式。",
            ),
            Self::OldOrLocked => words!(
                "This workbook has a password, or the old XLS format. Save it as XLSX with no password.",
                "这个工作簿设有密码，或是旧的 XLS 格式。请另存为不带密码的 XLSX。",
            ),
            Self::Damaged(why) => words!(
                "This is not a sound XLSX workbook ({why}). Save it again as XLSX or CSV.",
                "这不是完好的 XLSX 工作簿（{why}）。请重新另存为 XLSX 或 CSV。",
            ),
            Self::TooManyRows => words!(
                "A table may have {MAX_ROWS} rows, and this has more. Split it, or add it as an SQLite file.",
                "一张表最多 {MAX_ROWS} 行，这张表超出了。请拆分，或以 SQLite 文件添加。",
            ),
            Self::TooLarge => words!(
                "This table is too large: the limits are {MAX_COLUMNS} columns, {MAX_CELLS} cells and 400 MB of text.",
                "这张表太大：上限为 {MAX_COLUMNS} 列、{MAX_CELLS} 个单元格和 400 MB 文本。",
            ),
            Self::OpenQuote(line) => words!(
                "A quotation mark on line {line} is not closed. Close it, or remove it.",
                "第 {line} 行的引号没有闭合。请补上或删去。",
            ),
            Self::ExtraCell(line) => words!(
                "Line {line} has more cells than the header. Put a value that holds the separator in quotation marks, or name the column.",
                "第 {line} 行的单元格比表头多。请给含分隔符的值加上引号，或补上列名。",
            ),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe().english)
    }
}

impl std::error::Error for Problem {}
