//! Reading CSV and its kin.
//!
//! The `csv` crate accepts any input by design: after a stray quotation mark it takes the rest of
//! the file for one cell. Here that must be an error with a line, so the splitting is our own.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::grid::{Cell, Grid};
use crate::note::words;
use crate::{MAX_COLUMNS, Problem};

/// The rarer a character is in ordinary text, the more it means when it splits every line.
const SEPARATORS: [char; 4] = ['\t', ';', '|', ','];
const SAMPLE_RECORDS: usize = 200;

pub fn read(bytes: &[u8]) -> Result<Grid, Problem> {
    let (text, encoding, is_damaged) = encoding(bytes).decode(bytes);
    // DOS programs end a file with Ctrl+Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    let zeros = text.matches('\0').count();
    if zeros > 1 + text.len() / 10_000 || text.starts_with("%PDF-") {
        return Err(Problem::NotATable);
    }
    let declared = declared_separator(text);
    let mut grid = Grid::default();
    grid.separator = declared.or_else(|| separator(text));
    for record in Records::new(text, grid.separator).skip(usize::from(declared.is_some())) {
        let (line, cells) = record?;
        for (column, text) in cells.iter().enumerate() {
            // Exporters write ="007" to keep Excel from dropping the zeros.
            let kept = text.strip_prefix("=\"").and_then(|text| text.strip_suffix('"'));
            grid.put(column, Cell { text: kept.unwrap_or(text), is_number: false })?;
        }
        grid.end_row(line)?;
    }
    let encoding = encoding.name();
    let note = match grid.separator.map(char::escape_debug) {
        Some(mark) => {
            words!("{encoding} text, separated by “{mark}”.", "{encoding} 文本，以“{mark}”分隔。")
        }
        None => words!("{encoding} text, in one column.", "{encoding} 文本，只有一列。"),
    };
    grid.notes.push(note.fact());
    if is_damaged || zeros > 0 {
        let note = words!(
            "Some bytes are not {encoding} text, and stand as “�”. Save the file as UTF-8.",
            "有些字节不是 {encoding} 编码，已显示为“�”。请将文件另存为 UTF-8。",
        );
        grid.notes.push(note.doubt());
    }
    Ok(grid)
}

/// Decoding lets a byte-order mark overrule this.
fn encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, ..] => UTF_16BE,
        _ => footnote_encoding::legacy(bytes).unwrap_or(UTF_8),
    }
}

/// Excel's `sep=;` on the first line.
fn declared_separator(text: &str) -> Option<char> {
    let mut rest = text.trim_start_matches('"').strip_prefix("sep=")?.chars();
    rest.next().filter(|_| matches!(rest.next(), Some('\r' | '\n' | '"')))
}

fn separator(text: &str) -> Option<char> {
    let scores = SEPARATORS.into_iter().rev().map(|mark| (mark, regularity(text, mark)));
    scores.filter(|&(_, score)| score > 0).max_by_key(|&(_, score)| score).map(|(mark, _)| mark)
}

/// The most lines that `mark` splits equally, in one run of lines that it splits at all.
fn regularity(text: &str, mark: char) -> usize {
    let records = Records::new(text, Some(mark)).map_while(Result::ok).map(|(_, cells)| cells);
    let is_blank = |cells: &[Cow<str>]| matches!(cells, [only] if only.trim().is_empty());
    let records: Vec<_> = records.filter(|cells| !is_blank(cells)).take(SAMPLE_RECORDS).collect();
    let is_whole = |cell: &Cow<str>| cell.trim_start_matches('-').parse::<u64>().is_ok();
    let is_decimal =
        |cells: &Vec<_>| mark == ',' && cells.len() <= 2 && cells.last().is_some_and(is_whole);
    let is_one_column = records.split_first().is_some_and(|(name, rest)| {
        let split = rest.iter().filter(|cells| cells.len() > 1).count();
        name.len() == 1 && (split * 2 < rest.len() || rest.iter().all(is_decimal))
    });
    let equals = |run: &[Vec<_>]| {
        run.iter().map(|one| run.iter().filter(|other| other.len() == one.len()).count()).max()
    };
    let best = records.split(|cells| cells.len() < 2).filter_map(equals).max();
    if is_one_column { 0 } else { best.unwrap_or(0) }
}

/// Each record's first line, and its cells. It ends at an error.
struct Records<'a> {
    rest: &'a str,
    separator: Option<char>,
    line: u32,
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<(u32, Vec<Cow<'a, str>>), Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.rest.is_empty()).then(|| self.record().inspect_err(|_| self.rest = ""))
    }
}

impl<'a> Records<'a> {
    fn new(text: &'a str, separator: Option<char>) -> Self {
        Self { rest: text, separator, line: 1 }
    }

    fn record(&mut self) -> Result<(u32, Vec<Cow<'a, str>>), Problem> {
        let (line, mut cells) = (self.line, vec![self.cell()?]);
        while let Some(rest) = self.separator.and_then(|mark| self.rest.strip_prefix(mark)) {
            self.rest = rest;
            cells.push(self.cell()?);
            // One too many is enough to have the line refused.
            cells.truncate(MAX_COLUMNS + 1);
        }
        let rest = self.rest.strip_prefix('\r').unwrap_or(self.rest);
        self.rest = rest.strip_prefix('\n').unwrap_or(rest);
        self.line += 1;
        Ok((line, cells))
    }

    fn cell(&mut self) -> Result<Cow<'a, str>, Problem> {
        let separator = self.separator;
        let is_end = |c| c == '\n' || c == '\r' || Some(c) == separator;
        if let Some(inside) = self.rest.trim_start_matches(' ').strip_prefix('"') {
            let (text, after) = quoted(inside).ok_or(Problem::OpenQuote(self.line))?;
            let after = after.trim_start_matches(' ');
            let has_break = text.contains(['\n', '\r']);
            if after.chars().next().is_none_or(is_end) {
                self.rest = after;
                if !has_break && !text.contains('"') {
                    return Ok(text.into());
                }
                let text = text.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n");
                self.line += text.matches('\n').count() as u32;
                return Ok(text.into());
            }
            // Else the marks are part of the text, as in: "Best" buy.
            if has_break {
                return Err(Problem::OpenQuote(self.line));
            }
        }
        let (text, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(text.into())
    }
}

/// What stands before the closing quotation mark, and after it.
fn quoted(inside: &str) -> Option<(&str, &str)> {
    let mut rest = inside;
    loop {
        (_, rest) = rest.split_once('"')?;
        match rest.strip_prefix('"') {
            Some(after_pair) => rest = after_pair,
            None => return Some((inside.get(..inside.len() - rest.len() - 1)?, rest)),
        }
    }
}
