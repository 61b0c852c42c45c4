//! Dates as people write them.

use crate::number::is_digits;

/// How 01/02/2024 can be meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

pub const ORDERS: [Order; 2] = [Order::DayFirst, Order::MonthFirst];
const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const MAX_BYTES: usize = 50;
/// As in POSIX, 69 is 1969 and 68 is 2068.
const FIRST_SHORT_YEAR: u32 = 69;

#[derive(Clone, PartialEq)]
pub struct Date {
    /// `YYYY-MM-DD`.
    pub day: String,
    /// `HH:MM:SS`, with any fraction and zone.
    pub time: String,
}

impl Date {
    const MIDNIGHT: &str = "00:00:00";

    pub fn has_time(&self) -> bool {
        self.time != Self::MIDNIGHT
    }
}

pub fn parse(text: &str, order: Order) -> Option<Date> {
    if text.len() > MAX_BYTES || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let (text, time) = match text.split_once(':') {
        Some((before, _)) => {
            let start = before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
            let (day, clock) = text.split_at(start);
            (day.trim_end_matches(['T', ' ', ',']), time(clock)?)
        }
        None => (text, Date::MIDNIGHT.to_owned()),
    };
    let (year, month, day) = calendar(text, order)?;
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let days = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => return None,
    };
    (1..=days).contains(&day).then(|| Date { day: format!("{year:04}-{month:02}-{day:02}"), time })
}

/// The first and last numbers of a date such as 24-01-31, if the first could be the year.
pub fn short_ends(text: &str) -> Option<(&str, &str)> {
    let day = text.get(..8).filter(|day| day.bytes().filter(u8::is_ascii_digit).count() == 6)?;
    parse(&format!("20{text}"), Order::DayFirst)?;
    day.get(..2).zip(day.get(6..))
}

fn calendar(text: &str, order: Order) -> Option<(u32, u32, u32)> {
    let parts = text.split(['-', '/', '.', ',', ' ', '年', '月', '日']);
    let mut parts = parts.filter(|part| !part.is_empty()).peekable();
    parts.next_if(|part| named(WEEKDAYS, part).is_some());
    let (a, b, c) = (parts.next()?, parts.next()?, parts.next()?);
    let month = |part| named(MONTHS, part).or_else(|| small(part));
    let is_dotted = text.contains('.');
    let (year, month, day) = match (named(MONTHS, a), named(MONTHS, b)) {
        _ if parts.next().is_some() => return None,
        (Some(month), _) => (c, month, b),
        _ if a.len() == 4 && is_digits(a) => (a, month(b)?, c),
        (_, Some(month)) => (c, month, a),
        // Three small numbers are as likely a version or a score, unless written as dates are.
        _ if c.len() == 2 && !text.contains('/') && text.len() != "dd.mm.yy".len() => return None,
        // Nobody who writes dots puts the month first.
        _ if is_dotted || order == Order::DayFirst => (c, small(b)?, a),
        _ => (c, small(a)?, b),
    };
    let year = match small(year).filter(|_| year.len() == 2) {
        Some(short) => short + if short < FIRST_SHORT_YEAR { 2000 } else { 1900 },
        None => year.parse().ok().filter(|year| (1000..=9999).contains(year))?,
    };
    let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|suffix| day.strip_suffix(suffix));
    Some((year, month, small(ordinal.unwrap_or(day))?))
}

fn time(clock: &str) -> Option<String> {
    let end = clock.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.');
    let (digits, suffix) = clock.split_at(end.unwrap_or(clock.len()));
    let (digits, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut parts = digits.splitn(3, ':').map(small);
    let (hour, minute, second) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);
    let suffix = suffix.trim().to_ascii_uppercase();
    let (hour, zone) = match (suffix.as_str(), suffix.as_bytes()) {
        ("AM", _) if hour <= 12 => (hour % 12, ""),
        ("PM", _) if hour <= 12 => (hour % 12 + 12, ""),
        ("UTC" | "GMT", _) => (hour, "Z"),
        (zone @ ("" | "Z"), _) | (zone, [b'+' | b'-', _, _, b':', _, _]) => (hour, zone),
        _ => return None,
    };
    let fraction = fraction.trim_end_matches('0');
    let point = if fraction.is_empty() { "" } else { "." };
    (hour < 24 && minute < 60 && second < 60 && is_digits(fraction))
        .then(|| format!("{hour:02}:{minute:02}:{second:02}{point}{fraction}{zone}"))
}

/// The place, from 1, of the name that `part` is or abbreviates.
fn named(names: &str, part: &str) -> Option<u32> {
    let is_start =
        |name: &str| name.get(..part.len()).is_some_and(|s| s.eq_ignore_ascii_case(part));
    let is_word = part.len() >= 3 && !is_digits(part);
    is_word.then(|| (1..).zip(names.split(' ')).find(|(_, name)| is_start(name)))?.map(|(at, _)| at)
}

fn small(part: &str) -> Option<u32> {
    part.parse().ok().filter(|_| part.len() <= 2 && is_digits(part))
}
