//! Reading the sheets of an XLSX workbook.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use crate::Problem;
use crate::grid::{Cell, Grid};
use crate::note::{quote, words};

/// What spreadsheets call a sheet that nobody has named, less its number.
const UNNAMED: [&str; 7] = ["sheet", "tabelle", "feuil", "hoja", "foglio", "blad", "工作表"];

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Hands `add` each worksheet with its name. An unnamed one goes by `stem`.
pub fn read(
    bytes: &[u8],
    stem: &str,
    mut add: impl FnMut(&str, Grid) -> Result<(), Problem>,
) -> Result<(), Problem> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    // The sheet that the person sees has the first claim to a name.
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    for sheet in sheets {
        let mut grid = grid(&mut workbook, &sheet.name)?;
        let shown = quote(&sheet.name);
        let note = match sheet.visible {
            SheetVisible::Visible => words!("Sheet {shown}.", "工作表{shown}。"),
            _ => words!("Hidden sheet {shown}.", "隐藏的工作表{shown}。"),
        };
        grid.notes.insert(0, note.fact());
        let kind = sheet.name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        let is_unnamed = UNNAMED.contains(&kind.to_lowercase().as_str());
        add(if is_unnamed { stem } else { &sheet.name }, grid)?;
    }
    Ok(())
}

impl From<XlsxError> for Problem {
    fn from(error: XlsxError) -> Self {
        Self::Damaged(quote(&error.to_string()))
    }
}

/// Cell by cell, since a range would take memory for every empty cell up to the farthest one.
fn grid(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Grid, Problem> {
    let widths = padded_widths(workbook, sheet)?;
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let mut grid = Grid::default();
    let (mut line, mut first_lost, mut lost) = (0, 0, 0);
    while let Some(cell) = cells.next_cell_with_formula()? {
        let (row, column) = cell.pos;
        if row.saturating_add(1) != line {
            grid.end_row(std::mem::replace(&mut line, row.saturating_add(1)))?;
        }
        let (text, is_number) = match cell.value {
            DataRef::Empty if cell.formula.is_none() => continue,
            DataRef::Empty | DataRef::Error(_) => {
                (first_lost, lost) = (if lost == 0 { line } else { first_lost }, lost + 1);
                continue;
            }
            DataRef::Float(number) => match widths.get(&cell.pos) {
                Some(&width) => (format!("{number:0width$.0}"), false),
                None => (number.to_string(), number.is_finite()),
            },
            DataRef::Int(number) => (number.to_string(), true),
            DataRef::Bool(is_true) => (is_true.to_string().to_uppercase(), false),
            DataRef::DateTime(time) => (moment(time), false),
            DataRef::SharedString(text) => (text.replace("\r\n", "\n"), false),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                (text, false)
            }
        };
        grid.put(column as usize, Cell { text: &text, is_number })?;
    }
    grid.end_row(line)?;
    if lost > 0 {
        let note = words!(
            "Formulas with an error or no saved result are NULL: {lost}, from line {first_lost}. Mend them in a spreadsheet and save again.",
            "有 {lost} 个公式出错或没有保存结果，已记为 NULL，始于第 {first_lost} 行。请在电子表格中修正后重新保存。",
        );
        grid.notes.push(note.doubt());
    }
    Ok(grid)
}

/// The cells that a format such as `00000` shows with leading zeros, and their digits.
fn padded_widths(
    workbook: &mut Workbook<'_>,
    sheet: &str,
) -> Result<HashMap<(u32, u32), usize>, Problem> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let formats = cells.styles().iter().map(|style| style.number_format.as_ref());
    let width = |code: &str| (2..=20).contains(&code.len()) && code.bytes().all(|b| b == b'0');
    let by_style: Vec<_> = formats
        .map(|format| {
            format.map(|format| &format.format_code).filter(|code| width(code)).map(String::len)
        })
        .collect();
    let mut widths = HashMap::new();
    if by_style.iter().any(Option::is_some) {
        while let Some((row, column, style)) = cells.next_style_id()? {
            widths
                .extend(by_style.get(style).copied().flatten().map(|width| ((row, column), width)));
        }
    }
    Ok(widths)
}

fn moment(time: ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    let days = time.as_f64();
    if !(0.0..LAST_DAY).contains(&days) {
        return days.to_string();
    }
    if time.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
