//! Finding the table in a grid: its header and rows, among titles, totals and footnotes.

use std::collections::BTreeSet;

use crate::date::{self, ORDERS};
use crate::grid::{Cell, Grid, Row};
use crate::note::{quote, words};
use crate::number::{self, MARKS};
use crate::{MAX_ROWS, Note, Problem};

const SAMPLE_ROWS: usize = 200;
/// The most lines that are left out above a table, and below it.
const MAX_MARGIN: usize = 20;
const TOTALS: [&str; 11] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "合计",
    "总计",
    "小计",
    "共计",
];
const FOOTNOTES: [&str; 9] =
    ["#", "```", "*", "source", "note", "generated", "exported", "注", "来源"];

pub struct Layout<'a> {
    pub header: Option<Row<'a>>,
    pub rows: Vec<Row<'a>>,
    /// The columns that hold anything.
    pub columns: Vec<usize>,
}

pub fn find<'a>(grid: &'a Grid, notes: &mut Vec<Note>) -> Result<Layout<'a>, Problem> {
    let mut rows: Vec<_> = grid.rows().collect();
    let width = usual_width(&rows);
    let titles = count_titles(&rows, width);
    let last_title = titles.checked_sub(1).and_then(|at| rows.get(at)).copied();
    notes.extend(rows.drain(..titles).map(left_out));
    let header = match rows.as_slice() {
        [first, below, ..] if is_data(*first, *below) => None,
        [] => None,
        _ => Some(rows.remove(0)),
    };
    match header {
        Some(header) => {
            notes.extend(header_doubt(last_title, header, rows.first().copied()));
            drop_repeats(header, &mut rows, notes);
        }
        None => notes.push(
            words!(
                "The first row looks like data, so the columns are numbered. Add a header to name them.",
                "第一行像是数据，因此各列按序号命名。如需列名，请添加表头。",
            )
            .doubt(),
        ),
    }
    if let [units, below, _, ..] = *rows
        && are_units(units, below)
    {
        notes.push(left_out(rows.remove(0)));
    }
    if width > 1 {
        drop_footer(&mut rows, notes);
    }
    if rows.len() > MAX_ROWS {
        return Err(Problem::TooManyRows);
    }
    let all = || header.iter().chain(&rows);
    let widest = all().map(|row| row.width()).max().unwrap_or(0);
    let is_used = |&column: &usize| all().any(|row| !row.cell(column).text.is_empty());
    let columns: Vec<_> = (0..widest).filter(is_used).collect();
    if let (Some(header), Some(&last), Some(_)) = (header, columns.last(), grid.separator) {
        check_widths(header.width(), last, &rows, notes)?;
    }
    Ok(Layout { header, rows, columns })
}

/// How many cells the fuller rows fill.
fn usual_width(rows: &[Row<'_>]) -> usize {
    let mut counts: Vec<_> =
        rows.iter().take(SAMPLE_ROWS).map(|row| row.filled().count()).collect();
    counts.sort_unstable();
    counts.get(counts.len() * 9 / 10).copied().unwrap_or(0)
}

fn count_titles(rows: &[Row<'_>], width: usize) -> usize {
    let is_title = |window: &[Row<'_>]| {
        let &[row, next, ref below @ ..] = window else { return false };
        let filled = row.filled().count();
        let last_line = row.line as usize + row.text().matches('\n').count();
        let stands_apart = next.line as usize > last_line + 1 && !has_value(next);
        let is_label = row.first().starts_with("# ") || row.first().ends_with([':', '：']);
        let is_odd = stands_apart || has_value(row);
        // A header with blank names is as sparse as a title, but data follows it at once.
        let heads_data = below.first().is_some_and(|&below| {
            is_data(next, below) && next.filled().count() > filled && row.width() >= next.width()
        });
        !heads_data && (filled * 2 <= width || filled < width && is_odd || is_label && filled <= 2)
    };
    let starts = (0..rows.len().min(MAX_MARGIN)).filter_map(|start| rows.get(start..));
    let count = starts.take_while(|window| is_title(window)).count();
    if count == MAX_MARGIN { 0 } else { count }
}

/// Where the lines around `header` leave open which of them names the columns.
fn header_doubt(above: Option<Row<'_>>, header: Row<'_>, below: Option<Row<'_>>) -> Option<Note> {
    let (line, count) = (header.line, header.filled().count());
    let names: BTreeSet<_> = header.filled().map(|(_, cell)| cell.text).collect();
    let note = if names.len() < count && above.is_some_and(|above| above.filled().count() > 1) {
        words!(
            "Line {line} repeats some names, so the line above may be part of the header. If it is, join the two into one row.",
            "第 {line} 行有重复的列名，其上一行可能也是表头。若是，请将两行合为一行。",
        )
    } else if below.is_some_and(|below| below.filled().count() > count && !has_value(below)) {
        words!(
            "Line {line} is taken for the header, but leaves columns unnamed. If it is a title, remove it.",
            "第 {line} 行被当作表头，但有的列没有名称。若它其实是标题，请将其删除。",
        )
    } else {
        return None;
    };
    Some(note.doubt())
}

/// Whether `row` is of a kind with the one below, and so no header. Among text alone nothing
/// tells, and a header is far likelier.
fn is_data(row: Row<'_>, below: Row<'_>) -> bool {
    let pairs = || row.filled().map(|(column, cell)| (cell, below.cell(column)));
    let names_a_value =
        pairs().any(|(cell, below)| !is_value(cell) && !cell.is_missing() && is_value(below));
    let is_year = |cell: Cell<'_>| cell.text.parse().is_ok_and(|n: u32| (1900..=2100).contains(&n));
    // Years and dates also head columns, but then of something else.
    let is_alike = |(cell, below)| {
        is_value(cell)
            && is_value(below)
            && is_date(cell) == is_date(below)
            && (!is_year(cell) || is_year(below))
    };
    let counted: Vec<u64> = row.filled().filter_map(|(_, cell)| cell.text.parse().ok()).collect();
    let counts_up = counted.len() > 2 && counted.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
    !names_a_value && !counts_up && pairs().any(is_alike)
}

/// Whether `row` only has words, or a dash for none, over the numbers of the row below.
fn are_units(row: Row<'_>, below: Row<'_>) -> bool {
    row.filled().all(|(column, cell)| {
        let is_bracketed = cell.text.starts_with(['(', '[', '（']);
        !is_value(cell)
            && (cell.text == "-" || !cell.is_missing())
            && (is_bracketed || is_value(below.cell(column)))
    }) && below.filled().count() > 1
        && has_value(below)
}

/// Files that were joined, or printed in pages, have the header again.
fn drop_repeats(header: Row<'_>, rows: &mut Vec<Row<'_>>, notes: &mut Vec<Note>) {
    let before = rows.len();
    if header.filled().count() > 1 {
        rows.retain(|row| !row.filled().eq(header.filled()));
    }
    let count = before - rows.len();
    if count > 0 {
        notes.push(
            words!("Repeats of the header left out: {count}.", "略去了 {count} 行重复的表头。")
                .fact(),
        );
    }
}

fn drop_footer(rows: &mut Vec<Row<'_>>, notes: &mut Vec<Note>) {
    let lone =
        rows.iter().rev().take(MAX_MARGIN).take_while(|row| row.filled().count() == 1).count();
    let starts_footnotes = |&at: &usize| {
        let Some(&[above, row]) = rows.get(at - 1..=at) else { return false };
        let text = row.first().to_lowercase();
        !is_value(row.cell(0))
            && (row.line > above.line + 1 || FOOTNOTES.iter().any(|start| text.starts_with(start)))
    };
    let end = ((rows.len() - lone).max(1)..rows.len()).find(starts_footnotes);
    let mut footer = rows.split_off(end.unwrap_or(rows.len()));
    // A firm may be called Total, so the sum must be right too.
    if let [above @ .., last] = rows.as_slice()
        && (is_called_total(*last)
            || above.len() > 2
                && last.cell(0).text.is_empty()
                && above.iter().all(|row| !row.cell(0).text.is_empty()))
        && is_sum(*last, above)
    {
        footer.splice(..0, rows.pop());
    }
    notes.extend(footer.into_iter().map(left_out));
    if let Some(row) = rows.iter().find(|row| is_called_total(**row)) {
        let (line, text) = (row.line, quote(&row.text()));
        let note = words!(
            "Line {line}, {text}, may be a total, but is kept as a row. If it is one, leave it out of sums.",
            "第 {line} 行{text}可能是合计，但仍作为数据保留。若确是合计，求和时请排除。",
        );
        notes.push(note.doubt());
    }
}

fn is_called_total(row: Row<'_>) -> bool {
    let label = row.first().split([':', '：', '(', '（']).next().unwrap_or_default().trim_end();
    label.split_once(' ').is_some_and(|(word, _)| word.eq_ignore_ascii_case("total"))
        || TOTALS.iter().any(|total| total.eq_ignore_ascii_case(label))
}

fn is_sum(row: Row<'_>, above: &[Row<'_>]) -> bool {
    let adds_up = |column, mark| {
        let value =
            |row: &Row<'_>| number::parse(row.cell(column), mark)?.literal.parse::<f64>().ok();
        // Ranks 1, 2 and 3 add up by chance.
        let is_rank = above
            .iter()
            .chain([&row])
            .zip(1..)
            .all(|(row, rank)| value(row) == Some(f64::from(rank)));
        value(&row).filter(|&total| total != 0.0 && !is_rank).is_some_and(|total| {
            (above.iter().filter_map(value).sum::<f64>() - total).abs() < 0.011 + total.abs() * 1e-9
        })
    };
    row.filled().any(|(column, _)| MARKS.into_iter().any(|mark| adds_up(column, mark)))
}

/// In a text file, a row of another length has lost or gained a separator.
fn check_widths(
    width: usize,
    last_column: usize,
    rows: &[Row<'_>],
    notes: &mut Vec<Note>,
) -> Result<(), Problem> {
    let is_long = |row: &&Row<'_>| row.width() > width && row.filled().any(|(at, _)| at >= width);
    if let Some(row) = rows.iter().find(is_long) {
        return Err(Problem::ExtraCell(row.line));
    }
    let mut short = rows.iter().filter(|row| row.width() <= last_column);
    if let Some(Row { line, .. }) = short.next() {
        let count = short.count() + 1;
        let note = words!(
            "Rows with fewer cells than the header: {count}, from line {line}. Their last columns are NULL.",
            "有 {count} 行的单元格比表头少，始于第 {line} 行。其末尾各列记为 NULL。",
        );
        notes.push(note.doubt());
    }
    Ok(())
}

fn left_out(row: Row<'_>) -> Note {
    let (line, text) = (row.line, quote(&row.text()));
    words!("Line {line} is left out: {text}.", "略去了第 {line} 行：{text}。").fact()
}

fn has_value(row: Row<'_>) -> bool {
    row.filled().any(|(_, cell)| is_value(cell))
}

fn is_value(cell: Cell<'_>) -> bool {
    MARKS.into_iter().any(|mark| number::parse(cell, mark).is_some()) || is_date(cell)
}

fn is_date(cell: Cell<'_>) -> bool {
    ORDERS.into_iter().any(|order| date::parse(cell.text, order).is_some())
}
