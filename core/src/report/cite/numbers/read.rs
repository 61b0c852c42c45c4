//! Finding the numbers in a text.

use super::spelled::{self, Spelled};
use super::{Hedge, Number, Reading};
use crate::evidence::{narrow, terms};

/// The numbers of `text`, in order. `tabular` says that it is a table's row.
pub fn read(text: &str, tabular: bool) -> Vec<Number> {
    // A full-width comma parts clauses, never the thousands.
    let text: String = text.chars().map(|c| if c == '，' { c } else { narrow(c) }).collect();
    let mut numbers: Vec<Number> = Vec::new();
    let mut rest = text.as_str();
    let mut last_end = 0;
    while let Some(c) = rest.chars().next() {
        let start = text.len() - rest.len();
        let before = text.get(..start).unwrap_or_default();
        let Some((mut number, after)) = number(before, rest) else {
            let word = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
            rest =
                if word.len() < rest.len() { word } else { rest.get(c.len_utf8()..).unwrap_or("") };
            continue;
        };
        number.tabular = tabular;
        if let Some(previous) = numbers.last_mut()
            && is_range_mark(text.get(last_end..start).unwrap_or_default())
        {
            join_range(previous, &mut number);
        }
        numbers.push(number);
        last_end = text.len() - after.len();
        rest = after;
    }
    numbers
}

/// The number that `text` starts with, and what follows it.
fn number<'a>(before: &str, text: &'a str) -> Option<(Number, &'a str)> {
    let (mut readings, mut rest, mut incidental) = match figures(before, text) {
        Some((readings, rest)) => {
            // The digits of "Q3" and "p53" are part of a name; those of "FY2024" and "USD500" are not.
            let in_name = before.ends_with(|c: char| c.is_ascii_alphabetic());
            let opens_clause =
                before.trim_end().chars().last().is_none_or(|c| "(:;，。".contains(c));
            let numbers_item = opens_clause && rest.starts_with(')');
            (readings, rest, (in_name || numbers_item) && text.len() - rest.len() < 3)
        }
        None => {
            let Spelled { reading, rest, incidental } = spelled::read(text)?;
            (vec![reading], rest, incidental)
        }
    };
    while let Some((scale, certain, after)) = scale(before, rest) {
        let scaled = readings.iter().map(|r| Reading { scale: r.scale * scale, ..*r });
        let unscaled = readings.iter().copied().filter(|_| !certain);
        readings = scaled.chain(unscaled).take(4).collect();
        (rest, incidental) = (after, false);
    }
    if let Some(after) = percent(rest) {
        readings.iter_mut().for_each(|reading| reading.percent = true);
        (rest, incidental) = (after, false);
    } else if before.ends_with("百分之") {
        readings.iter_mut().for_each(|reading| reading.percent = true);
        incidental = false;
    }
    let is_count = !before.ends_with(|c: char| c.is_ascii_alphabetic() || c == '第')
        && !spelled::is_ordinal(text)
        && !rest.starts_with(')')
        && readings.iter().all(|r| r.is_bare() && r.figure > 1.0 && !r.is_year());
    let number = Number {
        text: text.strip_suffix(rest)?.to_owned(),
        readings,
        hedge: hedge(before, text.strip_suffix(rest)?, rest),
        incidental,
        counted: next_term(rest).filter(|_| is_count),
        tabular: false,
    };
    Some((number, rest))
}

/// Reads "1,200.5", and as a second reading "1.200,5", which is how much of Europe writes it.
fn figures<'a>(before: &str, text: &'a str) -> Option<(Vec<Reading>, &'a str)> {
    let skip_digits = |text: &'a str| text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits_in = |text: &'a str| text.len() - skip_digits(text).len();
    let bare_point = text.starts_with('.') && before.ends_with([' ', '=', '<', '>']);
    if digits_in(text.get(usize::from(bare_point)..)?) == 0 {
        return None;
    }
    let mut rest = skip_digits(text);
    while let Some(group) = rest.strip_prefix([',', '\u{A0}', '\u{2009}', '\u{202F}'])
        && digits_in(group) == 3
        && digits_in(text) <= 3
    {
        rest = skip_digits(group);
    }
    let whole: String = text.strip_suffix(rest)?.chars().filter(char::is_ascii_digit).collect();
    let with_decimals = |decimals: &str| {
        let figure: f64 = format!("0{whole}.{decimals}").parse().ok()?;
        let place = 0.1_f64.powi(decimals.len().try_into().ok()?);
        Some(Reading { place, ..Reading::plain(figure) }).filter(|_| figure.is_finite())
    };
    let decimals = rest.strip_prefix(['.', '·', ',']).filter(|rest| digits_in(rest) > 0);
    let is_list =
        |after: &str| rest.starts_with(',') && (after.starts_with(',') || whole.len() > 3);
    let Some(decimals) = decimals.filter(|decimals| !is_list(skip_digits(decimals))) else {
        return Some((vec![with_decimals("")?], rest));
    };
    let after = skip_digits(decimals);
    let reading = with_decimals(decimals.strip_suffix(after)?)?;
    let mut readings = vec![reading];
    if digits_in(decimals) == 3 && (1.0..1000.0).contains(&reading.figure) {
        readings.insert(0, Reading::plain((reading.figure * 1000.0).round()));
    }
    Some((readings, after))
}

/// The "million" or "亿" that `text` starts with, and whether it can mean nothing else.
fn scale<'a>(before: &str, text: &'a str) -> Option<(f64, bool, &'a str)> {
    let spaced = text.trim_start_matches([' ', '\u{A0}', '\n', '-', '多', '余']);
    let rest = spaced.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_money = before.ends_with(['$', '€', '£', '¥', '￥']);
    let (scale, certain) = match &*spaced.strip_suffix(rest)?.to_ascii_lowercase() {
        "hundred" => (1e2, true),
        "thousand" => (1e3, true),
        "million" | "millions" | "mn" | "mln" | "mio" | "millionen" | "millones" => (1e6, true),
        "billion" | "billions" | "bn" | "milliards" | "milliarden" => (1e9, true),
        "trillion" | "trillions" | "tn" => (1e12, true),
        "k" => (1e3, is_money),
        "m" => (1e6, is_money),
        "b" => (1e9, is_money),
        "t" if is_money => (1e12, true),
        "" => {
            let mut chars = spaced.chars();
            let scale = chars.next().and_then(spelled::chinese_unit)?;
            // 千克, 千米 and 千瓦 are units of their own, and 十 here starts another number.
            let is_unit = chars.as_str().starts_with(['克', '米', '瓦', '卡', '分']);
            return (!spaced.starts_with("百分") && (scale > 10.0 || spaced.starts_with("十亿")))
                .then_some((scale, scale > 1e3 || !is_unit, chars.as_str()));
        }
        _ => return None,
    };
    Some((scale, certain, rest))
}

fn percent(text: &str) -> Option<&str> {
    const SPELLINGS: [&str; 8] = [
        "%",
        "percentage point",
        "percent",
        "per cent",
        "pct",
        "个百分点",
        "prozent",
        "por ciento",
    ];
    let text = text.trim_start_matches([' ', '\u{A0}', '\u{202F}', '\n', '-']);
    let rest = SPELLINGS.iter().find_map(|spelling| {
        let (start, rest) = text.split_at_checked(spelling.len())?;
        start.eq_ignore_ascii_case(spelling).then_some(rest)
    });
    rest.filter(|rest| !rest.starts_with("ile"))
}

fn hedge(before: &str, number: &str, after: &str) -> Option<Hedge> {
    const BEFORE: [(Hedge, &str); 3] = [
        (Hedge::Under, "nearly|almost|under|less than|fewer than|below|不到|不足|近"),
        (
            Hedge::Over,
            "over|more than|above|at least|exceeded|exceeding|exceeds|超过|超|逾|至少|突破",
        ),
        (
            Hedge::About,
            "about|around|roughly|approximately|some|estimated|close to|circa|~|≈|约|约为|约有|大概",
        ),
    ];
    let before = before.strip_suffix("US$").unwrap_or(before);
    let before = before.trim_end_matches([' ', '$', '€', '£', '¥', '￥']);
    let ends_with = |word: &str| {
        let start = before.len().checked_sub(word.len());
        start
            .and_then(|start| before.get(start..))
            .is_some_and(|end| end.eq_ignore_ascii_case(word))
    };
    if after.starts_with(['多', '余', '+']) || number.contains(['多', '余']) {
        return Some(Hedge::Over);
    }
    let found = BEFORE.into_iter().find(|(_, words)| words.split('|').any(ends_with));
    let trailing = after.chars().take(4).any(|c| c == '左');
    found.map(|(hedge, _)| hedge).or(trailing.then_some(Hedge::About))
}

fn next_term(text: &str) -> Option<String> {
    let near: String =
        text.chars().take(24).take_while(|&c| c.is_alphabetic() || c == ' ').collect();
    terms(&near).into_iter().next()
}

fn is_range_mark(between: &str) -> bool {
    let mark = between.trim_matches([' ', '$', '€', '£', '¥']);
    matches!(mark, "-" | "–" | "—" | "~" | "/" | "to" | "and" | "or" | "至" | "到")
}

/// In "10 to 15 million" the unit covers both ends; in "2019–20" the century does.
fn join_range(first: &mut Number, second: &mut Number) {
    let (Some(&from), Some(&to)) = (first.readings.last(), second.readings.last()) else { return };
    if from.is_year() && to.is_bare() && second.text.len() == 2 {
        let century = from.figure - from.figure % 100.0;
        second.readings.push(Reading::plain(century + to.figure));
    } else if from.is_bare() && !to.is_bare() && !from.is_year() {
        first.readings.push(Reading { scale: to.scale, percent: to.percent, ..from });
    }
}
