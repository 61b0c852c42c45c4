//! Deciding whether a column holds numbers, dates or text, from every one of its cells.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::Note;
use crate::date::{self, ORDERS, Order};
use crate::grid::{Cell, Row};
use crate::note::{quote, words};
use crate::number::{self, MARKS};

/// From 1954 to 2064, as spreadsheets count days.
const SERIAL_DAYS: Range<u32> = 20_000..60_000;

/// How a column's cells become values.
#[derive(Clone, Copy)]
pub enum Reading {
    Text,
    Numbers { mark: char, are_whole: bool },
    Dates { order: Order, have_time: bool },
}

/// A cell and its line.
type Example<'a> = Option<(u32, &'a str)>;

/// What a column's cells are, under each way to read them.
#[derive(Default)]
pub struct Survey<'a> {
    filled: usize,
    /// By decimal mark.
    numbers: Tally<'a>,
    /// By the order of day and month.
    dates: Tally<'a>,
    has_fraction: [bool; 2],
    has_time: bool,
    /// How many are numbers in [`SERIAL_DAYS`].
    serials: usize,
    units: BTreeSet<&'static str>,
    code: Example<'a>,
    missing: Example<'a>,
    short_dates: ShortDates<'a>,
}

/// The cells such as 24-01-31, whose year could be at either end.
#[derive(Default)]
struct ShortDates<'a> {
    count: usize,
    example: Example<'a>,
    firsts: BTreeSet<&'a str>,
    lasts: BTreeSet<&'a str>,
}

/// How two conventions fare on the same cells.
#[derive(Default)]
struct Tally<'a> {
    fits: [usize; 2],
    misfits: [Example<'a>; 2],
    /// A cell that fits both, with different values.
    ambiguous: Example<'a>,
}

/// What the table as a whole says, for the columns that are ambiguous on their own.
pub struct Habits {
    mark: Option<usize>,
    order: Option<usize>,
    /// Spreadsheets write semicolons where the comma is the decimal mark, commas where the point
    /// is, and tabs with either.
    separator: Option<char>,
}

impl Habits {
    pub fn of(surveys: &[Survey<'_>], separator: Option<char>) -> Self {
        let agreed = |tally: for<'a, 'b> fn(&'b Survey<'a>) -> &'b Tally<'a>| {
            let clean = surveys.iter().filter(|each| tally(each).fits.contains(&each.filled));
            let winners: BTreeSet<_> = clean.filter_map(|each| tally(each).winner()).collect();
            winners.first().copied().filter(|_| winners.len() == 1)
        };
        Self {
            mark: agreed(|survey| &survey.numbers),
            order: agreed(|survey| &survey.dates),
            separator,
        }
    }
}

impl<'a> ShortDates<'a> {
    fn add(&mut self, line: u32, text: &'a str) {
        let Some((first, last)) = date::short_ends(text) else { return };
        self.count += 1;
        self.example = self.example.or(Some((line, text)));
        self.firsts.insert(first);
        self.lasts.insert(last);
    }

    /// A cell, if the year may come first in all `dates`: years usually vary less than days.
    fn suspect(&self, dates: usize) -> Example<'a> {
        self.example.filter(|_| self.count >= dates && self.firsts.len() < self.lasts.len())
    }
}

impl<'a> Tally<'a> {
    fn add<T: PartialEq>(&mut self, example: Example<'a>, values: &[Option<T>; 2]) {
        for ((value, fits), misfit) in values.iter().zip(&mut self.fits).zip(&mut self.misfits) {
            *fits += usize::from(value.is_some());
            *misfit = misfit.or(example.filter(|_| value.is_none()));
        }
        if matches!(values, [Some(one), Some(other)] if one != other) {
            self.ambiguous = self.ambiguous.or(example);
        }
    }

    fn winner(&self) -> Option<usize> {
        let [first, second] = self.fits;
        (first != second).then_some(usize::from(second > first))
    }

    fn best(&self) -> usize {
        self.fits.into_iter().max().unwrap_or(0)
    }
}

impl<'a> Survey<'a> {
    pub fn of(rows: &[Row<'a>], column: usize) -> Self {
        let mut survey = Self::default();
        for row in rows {
            survey.add(row.line, row.cell(column));
        }
        survey
    }

    /// `name` is the column's, for the notes.
    pub fn decide(&self, name: &str, habits: &Habits, notes: &mut Vec<Note>) -> Reading {
        let name = quote(name);
        let reading = if self.numbers.best() * 2 > self.filled {
            self.as_numbers(&name, habits, notes)
        } else if self.dates.best() * 2 > self.filled {
            self.as_dates(&name, habits, notes)
        } else {
            Reading::Text
        };
        if let Some((_, mark)) = self.missing.filter(|_| !matches!(reading, Reading::Text)) {
            notes.push(
                words!("{name}: “{mark}” and the like are NULL.", "{name}：“{mark}”等记为 NULL。")
                    .fact(),
            );
        }
        reading
    }

    fn add(&mut self, line: u32, cell: Cell<'a>) {
        let example = Some((line, cell.text));
        if cell.is_missing() {
            self.missing = self.missing.or(example.filter(|_| !cell.text.is_empty()));
            return;
        }
        self.filled += 1;
        self.code = self.code.or(example.filter(|_| number::is_code(cell)));
        let numbers = MARKS.map(|mark| number::parse(cell, mark));
        self.numbers.add(example, &numbers);
        for (number, has_fraction) in numbers.iter().zip(&mut self.has_fraction) {
            *has_fraction |= number.as_ref().is_some_and(|number| !number.is_whole());
            self.units
                .extend(number.as_ref().map(|number| number.unit).filter(|unit| !unit.is_empty()));
        }
        let days = cell.text.split(MARKS).next().and_then(|whole| whole.parse().ok());
        self.serials += usize::from(days.is_some_and(|days| SERIAL_DAYS.contains(&days)));
        let is_number = numbers.iter().any(Option::is_some);
        let dates =
            ORDERS.map(|order| (!is_number).then(|| date::parse(cell.text, order)).flatten());
        self.dates.add(example, &dates);
        // One date of another kind settles it, and spares the rest a third parse.
        if !is_number && self.short_dates.count + 1 >= self.dates.best() {
            self.short_dates.add(line, cell.text);
        }
        self.has_time |= dates.iter().flatten().any(date::Date::has_time);
    }

    fn as_numbers(&self, name: &str, habits: &Habits, notes: &mut Vec<Note>) -> Reading {
        if let Some((_, code)) = self.code {
            let code = quote(code);
            notes.push(
                words!(
                    "{name} stays text, to keep {code} as it is.",
                    "{name}保留为文本，以免改变{code}。"
                )
                .fact(),
            );
            return Reading::Text;
        }
        if self.has_fraction.contains(&true) && names_a_version(name) {
            let note = words!(
                "{name} stays text, to tell version 1.10 from 1.1.",
                "{name}保留为文本，以区分版本 1.10 与 1.1。"
            );
            notes.push(note.fact());
            return Reading::Text;
        }
        let units = Vec::from_iter(self.units.iter().copied()).join(", ");
        if self.units.len() > 1 {
            let note = words!(
                "{name} mixes units ({units}), so it stays text. Give the unit a column of its own.",
                "{name}混用了不同单位（{units}），因此保留为文本。请将单位另列一列。",
            );
            notes.push(note.doubt());
            return Reading::Text;
        }
        if !units.is_empty() {
            notes.push(words!("{name} is in {units}.", "{name}的单位是 {units}。").fact());
        }
        if self.serials == self.filled && names_a_date(name) {
            let note = words!(
                "{name} may hold dates as a spreadsheet's day numbers. They stay numbers; date(x + 2415018.5) gives the date.",
                "{name}可能是以电子表格序列号表示的日期。现保留为数字；可用 date(x + 2415018.5) 得到日期。",
            );
            notes.push(note.doubt());
        }
        let choice = self.decimal_mark(name, habits, notes);
        let (mark, are_whole) = (either(MARKS, choice), !either(self.has_fraction, choice));
        if mark == ',' && !are_whole {
            notes.push(words!("{name} has decimal commas.", "{name}以逗号为小数点。").fact());
        }
        notes.extend(misfit(name, &self.numbers, choice, self.filled));
        Reading::Numbers { mark, are_whole }
    }

    fn decimal_mark(&self, name: &str, habits: &Habits, notes: &mut Vec<Note>) -> usize {
        let (None, Some((line, text))) = (self.numbers.winner(), self.numbers.ambiguous) else {
            return self.numbers.winner().unwrap_or(0);
        };
        let has_comma = text.contains(',');
        let choice = habits.mark.unwrap_or(usize::from(has_comma && habits.separator == Some(';')));
        let cell = Cell { text, is_number: false };
        let value =
            |choice| number::parse(cell, either(MARKS, choice)).map(|number| number.literal);
        let (taken, other) =
            (value(choice).unwrap_or_default(), value(1 - choice).unwrap_or_default());
        // Between commas, 1.234 is how every program writes a fraction.
        if habits.mark.is_none() && (has_comma || habits.separator != Some(',')) {
            let note = words!(
                "{name} is ambiguous: “{text}” on line {line} is read as {taken}, but could mean {other}. If it does, save the numbers with no thousands separator and a decimal point.",
                "{name}有歧义：第 {line} 行的“{text}”读作 {taken}，但也可能是 {other}。若是后者，请去掉千位分隔符并以句点为小数点后重新保存。",
            );
            notes.push(note.doubt());
        } else if taken != text {
            notes.push(
                words!("{name}: “{text}” is read as {taken}.", "{name}：“{text}”读作 {taken}。")
                    .fact(),
            );
        }
        choice
    }

    fn as_dates(&self, name: &str, habits: &Habits, notes: &mut Vec<Note>) -> Reading {
        if let Some((line, text)) = self.short_dates.suspect(self.dates.best()) {
            let note = words!(
                "{name} is ambiguous: “{text}” on line {line} could have the year first or last, so the column stays text. Save the dates as YYYY-MM-DD.",
                "{name}有歧义：第 {line} 行的“{text}”分不清年份在前还是在后，因此该列保留为文本。请将日期另存为 YYYY-MM-DD。",
            );
            notes.push(note.doubt());
            return Reading::Text;
        }
        let choice = self.dates.winner().or(habits.order);
        if let (None, Some((line, text))) = (choice, self.dates.ambiguous) {
            let note = words!(
                "{name} is ambiguous: “{text}” on line {line} could have the day or the month first, so the column stays text. Save the dates as YYYY-MM-DD.",
                "{name}有歧义：第 {line} 行的“{text}”分不清日和月，因此该列保留为文本。请将日期另存为 YYYY-MM-DD。",
            );
            notes.push(note.doubt());
            return Reading::Text;
        }
        let order = either(ORDERS, choice.unwrap_or(0));
        let note = match choice.filter(|_| self.dates.ambiguous.is_some()).map(|_| order) {
            Some(Order::DayFirst) => words!(
                "{name} holds dates, read day first, as YYYY-MM-DD.",
                "{name}是日期，按日在前读取，记为 YYYY-MM-DD。"
            ),
            Some(Order::MonthFirst) => words!(
                "{name} holds dates, read month first, as YYYY-MM-DD.",
                "{name}是日期，按月在前读取，记为 YYYY-MM-DD。"
            ),
            None => words!("{name} holds dates, as YYYY-MM-DD.", "{name}是日期，记为 YYYY-MM-DD。"),
        };
        notes.push(note.fact());
        notes.extend(misfit(name, &self.dates, choice.unwrap_or(0), self.filled));
        Reading::Dates { order, have_time: self.has_time }
    }
}

impl Reading {
    pub fn sql_type(self) -> &'static str {
        match self {
            Self::Numbers { are_whole: true, .. } => "INTEGER",
            Self::Numbers { .. } => "REAL",
            Self::Text | Self::Dates { .. } => "TEXT",
        }
    }

    /// Appends `cell` as an SQL literal. One that does not fit its column is kept as text.
    pub fn write(self, cell: Cell<'_>, sql: &mut String) {
        match self {
            _ if cell.text.is_empty() => *sql += "NULL",
            Self::Text => write_text(cell.text, sql),
            _ if cell.is_missing() => *sql += "NULL",
            Self::Numbers { mark, .. } => match number::parse(cell, mark) {
                Some(number) => *sql += &number.literal,
                None => write_text(cell.text, sql),
            },
            Self::Dates { order, have_time } => match date::parse(cell.text, order) {
                Some(date) if have_time => write_text(&format!("{} {}", date.day, date.time), sql),
                Some(date) => write_text(&date.day, sql),
                None => write_text(cell.text, sql),
            },
        }
    }
}

fn names_a_date(name: &str) -> bool {
    let name = name.to_lowercase();
    ["date", "datum", "day", "time", "日期", "时间"].iter().any(|word| name.contains(word))
}

fn names_a_version(name: &str) -> bool {
    let name = name.to_lowercase();
    // By whole words, since a conversion rate is a number.
    let mut words = name.split(|c: char| !c.is_alphabetic());
    words.any(|word| {
        matches!(word, "version" | "ver" | "release" | "section") || word.contains("版本")
    })
}

fn write_text(text: &str, sql: &mut String) {
    sql.push('\'');
    if text.contains(['\'', '\0']) {
        // SQLite would take a zero byte for the end of the statement.
        *sql += &text.replace('\'', "''").replace('\0', "\u{fffd}");
    } else {
        *sql += text;
    }
    sql.push('\'');
}

fn misfit(name: &str, tally: &Tally<'_>, choice: usize, filled: usize) -> Option<Note> {
    let (line, text) = either(tally.misfits, choice)?;
    let (text, count) = (quote(text), filled - either(tally.fits, choice));
    let note = words!(
        "{name} has cells unlike the rest: {count}, such as {text} on line {line}. They stay text, which can distort sums and sorting. Mend them, or filter them out.",
        "{name}有 {count} 个单元格与其余的不同，如第 {line} 行的{text}。它们保留为文本，可能影响求和与排序。请修正或将其筛除。",
    );
    Some(note.doubt())
}

fn either<T>([first, second]: [T; 2], choice: usize) -> T {
    if choice == 0 { first } else { second }
}
