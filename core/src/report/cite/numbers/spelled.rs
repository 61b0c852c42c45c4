//! Numbers written in words, in English and Chinese.

use super::Reading;

#[rustfmt::skip]
const SMALL: &[&str] = &[
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
#[rustfmt::skip]
const TENS: &[&str] = &[
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];
#[rustfmt::skip]
const ORDINALS: &[&str] = &[
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
];
#[rustfmt::skip]
const MONTHS: &[&str] = &[
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
];

/// A number in words, and the text after it.
pub(super) struct Spelled<'a> {
    pub reading: Reading,
    pub rest: &'a str,
    /// Whether it may well be a manner of speaking, or the writer's own count.
    pub incidental: bool,
}

/// The number in words that `text` starts with.
pub(super) fn read(text: &str) -> Option<Spelled<'_>> {
    if text.starts_with(|c: char| c.is_ascii_alphabetic()) { english(text) } else { chinese(text) }
}

/// What a Chinese character multiplies by.
pub(super) fn chinese_unit(c: char) -> Option<f64> {
    match c {
        '十' => Some(10.0),
        '百' => Some(1e2),
        '千' => Some(1e3),
        '万' | '萬' => Some(1e4),
        '亿' | '億' => Some(1e8),
        _ => None,
    }
}

/// Whether `text` starts with the likes of "third" or "March", which count nothing.
pub(super) fn is_ordinal(text: &str) -> bool {
    ordinal(word(text).0).is_some()
}

fn ordinal(word: &str) -> Option<f64> {
    let month = MONTHS.iter().position(|&month| month == word || month.get(..3) == Some(word));
    month.or_else(|| position(ORDINALS, &word.to_ascii_lowercase())).map(|at| at as f64 + 1.0)
}

fn english(text: &str) -> Option<Spelled<'_>> {
    let (written, rest) = word(text);
    let first = written.to_ascii_lowercase();
    let incidental = |reading, rest| Some(Spelled { reading, rest, incidental: true });
    if let Some(place) = ordinal(written) {
        let reading =
            if rest.starts_with(" of") { share(1.0, place) } else { Reading::plain(place) };
        return incidental(reading, rest);
    }
    let (second, after_second) = word(rest.strip_prefix([' ', '-']).unwrap_or(rest));
    let (mut value, mut rest) = match &*first {
        "half" => return incidental(share(1.0, 2.0), rest),
        "dozen" => return incidental(Reading::plain(12.0), rest),
        "twice" | "double" | "doubled" => return incidental(Reading::plain(2.0), rest),
        "triple" | "tripled" => return incidental(Reading::plain(3.0), rest),
        "a" if matches!(second, "hundred" | "thousand" | "million" | "billion") => (1.0, rest),
        "a" if second == "quarter" => (1.0, rest),
        _ => below_hundred(text)?,
    };
    match second {
        "third" | "thirds" => return incidental(share(value, 3.0), after_second),
        "quarter" | "quarters" if after_second.starts_with(" of") => {
            return incidental(share(value, 4.0), after_second);
        }
        _ => {}
    }
    if let Some(tail) = rest.strip_prefix(" hundred")
        && let Some((more, after)) = below_hundred(tail.trim_start_matches(" and").trim_start())
    {
        (value, rest) = (value * 100.0 + more, after);
    }
    Some(Spelled { reading: Reading::plain(value), rest, incidental: value <= 12.0 })
}

fn below_hundred(text: &str) -> Option<(f64, &str)> {
    let (first, rest) = word(text);
    let first = first.to_ascii_lowercase();
    if let Some(small) = position(SMALL, &first) {
        return Some((small as f64, rest));
    }
    let tens = (position(TENS, &first)? + 2) * 10;
    let (second, after) = word(rest.strip_prefix([' ', '-']).unwrap_or(rest));
    Some(match position(SMALL, second) {
        Some(units @ 1..=9) => ((tens + units) as f64, after),
        _ => (tens as f64, rest),
    })
}

fn chinese(text: &str) -> Option<Spelled<'_>> {
    if let Some(rest) = text.strip_prefix("一半") {
        return Some(Spelled { reading: share(1.0, 2.0), rest, incidental: true });
    }
    let (reading, rest) = chinese_numeral(text)?;
    let numeral = text.strip_suffix(rest)?;
    if let Some((part, rest)) = rest.strip_prefix("分之").and_then(chinese_numeral) {
        return Some(Spelled {
            reading: share(part.value(), reading.value()),
            rest,
            incidental: true,
        });
    }
    let is_single = numeral.chars().count() == 1;
    if is_single && let Some(rest) = rest.strip_prefix('成') {
        let reading = Reading { place: 10.0, ..share(reading.figure, 10.0) };
        return Some(Spelled { reading, rest, incidental: true });
    }
    // Single numerals fill idioms and names, and "三四个" is a guess.
    let has_unit = numeral.contains(|c| chinese_unit(c).is_some());
    let is_year = rest.starts_with('年') && reading.is_year();
    Some(Spelled { reading, rest, incidental: is_single || !(has_unit || is_year) })
}

/// Reads "一千二百", "三点五亿" or "二〇二四".
fn chinese_numeral(text: &str) -> Option<(Reading, &str)> {
    const MAX_CHARS: usize = 24;
    let digit = |c| match c {
        '〇' => Some(0.0),
        '两' => Some(2.0),
        _ => "零一二三四五六七八九".chars().position(|digit| digit == c).map(|at| at as f64),
    };
    if !text.starts_with(|c| c == '十' || digit(c).is_some()) {
        return None;
    }
    // What 万 or 亿 has closed, what 十, 百 or 千 has closed since, and the digits after that.
    let (mut total, mut group, mut digits) = (0.0, 0.0, 0.0);
    let (mut place, mut scale, mut in_decimals) = (1.0, 1.0, false);
    let mut rest = text;
    for c in text.chars().take(MAX_CHARS) {
        let after = rest.get(c.len_utf8()..)?;
        match (digit(c), chinese_unit(c)) {
            (Some(digit), _) if in_decimals => {
                place /= 10.0;
                digits += digit * place;
            }
            (Some(digit), _) => (digits, scale) = (digits * 10.0 + digit, 1.0),
            (_, Some(_)) if c == '百' && after.starts_with("分之") => break,
            (_, Some(unit)) if unit < 1e4 => {
                group += f64::max(digits, 1.0) * unit;
                (digits, scale) = (0.0, 1.0);
            }
            (_, Some(unit)) => {
                let open = group + digits;
                total = if total < unit { (total + open) * unit } else { total + open * unit };
                scale = if open == 0.0 { scale * unit } else { unit };
                (group, digits, in_decimals) = (0.0, 0.0, false);
            }
            _ if c == '点' && after.starts_with(|c| digit(c).is_some()) => in_decimals = true,
            _ => break,
        }
        rest = after;
    }
    Some((Reading { figure: (total + group + digits) / scale, scale, place, percent: false }, rest))
}

fn share(part: f64, whole: f64) -> Reading {
    Reading { percent: true, ..Reading::plain(100.0 * part / whole.max(1.0)) }
}

fn word(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len());
    text.split_at_checked(end).unwrap_or((text, ""))
}

fn position(words: &[&str], word: &str) -> Option<usize> {
    words.iter().position(|&known| known == word)
}
