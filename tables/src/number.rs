//! Numbers as people write them.

use crate::grid::Cell;

/// The decimal marks. Whichever is not in use may group thousands.
pub const MARKS: [char; 2] = ['.', ','];
const UNITS: [&str; 14] =
    ["%", "US$", "$", "€", "£", "¥", "￥", "₹", "元", "USD", "EUR", "GBP", "CHF", "CNY"];
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// Every whole number of this many digits fits SQLite's INTEGER.
const MAX_DIGITS: usize = 18;

#[derive(Clone, PartialEq)]
pub struct Number {
    /// As SQL writes it.
    pub literal: String,
    /// The sign of per cent or of a currency that stood with it, if any.
    pub unit: &'static str,
}

impl Number {
    pub fn is_whole(&self) -> bool {
        !self.literal.contains(['.', 'e']) && self.literal.len() <= MAX_DIGITS + 1
    }
}

/// The number in `cell`, where `mark` is the decimal mark.
pub fn parse(cell: Cell<'_>, mark: char) -> Option<Number> {
    let is_plain = !cell.text.is_empty() && is_digits(cell.text);
    if cell.is_number || is_plain {
        return Some(Number { literal: cell.text.to_owned(), unit: "" });
    }
    if cell.text.contains(|c| narrow(c) != c) {
        let text: String = cell.text.chars().map(narrow).collect();
        return parse(Cell { text: &text, ..cell }, mark);
    }
    if !cell.text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // The sign may stand on either side of the currency: -$5 and $-5.
    let (is_outer_minus, text) = sign(cell.text);
    let (unit, text) = unit(text);
    let (is_inner_minus, text) = sign(text);
    let (text, exponent) = match text.split_once(['e', 'E']) {
        Some((text, exponent)) => {
            (text, Some(exponent.parse::<i16>().ok().filter(|e| e.unsigned_abs() < 300)?))
        }
        None => (text, None),
    };
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    // With more digits before it, an E is part of a name, such as 2310009E13.
    let is_sound = is_digits(fraction)
        && is_grouped(whole)
        && !(whole.is_empty() && fraction.is_empty())
        && !(is_outer_minus && is_inner_minus)
        && (exponent.is_none() || whole.len() == 1);
    is_sound.then(|| {
        let mut literal = String::from(if is_outer_minus || is_inner_minus { "-" } else { "" });
        literal.extend(whole.chars().filter(char::is_ascii_digit));
        if !fraction.is_empty() {
            literal.extend([if whole.is_empty() { "0." } else { "." }, fraction]);
        }
        literal.extend(exponent.map(|exponent| format!("e{exponent}")));
        Number { literal, unit }
    })
}

/// Whether reading it as a number would change it: a postcode, a telephone number, a long id.
pub fn is_code(cell: Cell<'_>) -> bool {
    const TELEPHONE_DIGITS: usize = 9;
    let Cell { text, is_number } = cell;
    !is_number
        && match text.strip_prefix('+') {
            Some(digits) => is_digits(digits) && digits.len() >= TELEPHONE_DIGITS,
            None => {
                let whole = text.split_once('.').map_or(text, |(whole, _)| whole);
                let is_padded = whole.len() > 1 && whole.starts_with('0') && is_digits(whole);
                is_padded || text.len() > MAX_DIGITS && is_digits(text)
            }
        }
}

pub fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Chinese and Japanese keyboards can type digits and signs in full width.
fn narrow(c: char) -> char {
    const SHIFT: u32 = '０' as u32 - '0' as u32;
    if ('＄'..='９').contains(&c) { char::from_u32(c as u32 - SHIFT).unwrap_or(c) } else { c }
}

/// Accountants write a loss as (5), and some ledgers as 5-.
fn sign(text: &str) -> (bool, &str) {
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    match bracketed.or(text.strip_prefix(['-', '−', '–'])).or(text.strip_suffix('-')) {
        Some(text) => (true, text.trim()),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn unit(text: &str) -> (&'static str, &str) {
    if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.' || byte == b',') {
        return ("", text);
    }
    let without = |unit| Some((unit, text.strip_prefix(unit).or(text.strip_suffix(unit))?.trim()));
    UNITS.into_iter().find_map(without).unwrap_or(("", text))
}

/// Bare digits, or groups of three, or India's groups of two before a last three.
fn is_grouped(whole: &str) -> bool {
    let Some(spacer) = whole.chars().find(|c| !c.is_ascii_digit()) else { return true };
    let groups: Vec<_> = whole.split(spacer).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return false };
    let are_all = |length| middle.iter().all(|group| group.len() == length);
    (MARKS.contains(&spacer) || SPACERS.contains(&spacer))
        && groups.iter().all(|group| is_digits(group))
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (are_all(3) || spacer == ',' && are_all(2))
}
