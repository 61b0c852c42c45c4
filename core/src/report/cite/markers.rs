//! Taking citation markers out of a draft, however the writer spelled them.

use pulldown_cmark::{Event, Parser, Tag};
use serde::{Deserialize, Serialize};

use crate::evidence::{is_stop, narrow};
use crate::{PassageId, SourceId, Span};

/// No marker is longer, and the bound keeps the scan linear.
const MAX_MARKER_CHARS: usize = 240;
/// The most passages that a range such as `s1p2-5` stands for.
const MAX_RANGE: u32 = 8;

/// One thing that a marker says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mark {
    Passage(PassageId),
    /// A whole source: `[s3]`.
    Source(SourceId),
    Inference,
    /// Something that would pass for a citation but cannot name a passage, such as `[7]`.
    Other(String),
}

/// `draft` without its markers, and each mark with the offset at which it stood.
pub(super) fn strip(draft: &str) -> (String, Vec<(usize, Mark)>) {
    let mut code = code_spans(draft).into_iter().peekable();
    let mut text = String::with_capacity(draft.len());
    let mut marks = Vec::new();
    let mut rest = draft;
    while let Some(c) = rest.chars().next() {
        let at = draft.len() - rest.len();
        while code.next_if(|span| span.start < at).is_some() {}
        let Some((found, after)) = markers(rest, &text) else {
            let length = code.next_if(|span| span.start == at).map(|span| span.end - at);
            let (kept, after) =
                rest.split_at_checked(length.unwrap_or(c.len_utf8())).unwrap_or((rest, ""));
            text.push_str(kept);
            rest = after;
            continue;
        };
        rest = after;
        let before = text.trim_end_matches([' ', '\t', '\u{A0}']);
        if before.is_empty() || before.ends_with('\n') {
            rest = rest.trim_start_matches([' ', '\t']);
        } else if !before.ends_with('|') {
            text.truncate(before.len());
        }
        marks.extend(found.into_iter().map(|mark| (text.len(), mark)));
        let is_word = |c: char| c.is_ascii_alphanumeric();
        if text.ends_with(|c: char| c.is_ascii_graphic()) && rest.starts_with(is_word) {
            text.push(' ');
        }
    }
    (text, marks)
}

fn code_spans(draft: &str) -> Vec<Span> {
    Parser::new(draft)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
        .map(|(_, range)| Span { start: range.start, end: range.end })
        .collect()
}

/// The markers that `text` starts with, in any wrapper, and what follows them.
fn markers<'a>(text: &'a str, before: &str) -> Option<(Vec<Mark>, &'a str)> {
    const WRAPPERS: [(&str, &str); 8] = [
        ("<sup>", "</sup>"),
        ("`", "`"),
        ("**", "**"),
        ("*", "*"),
        ("(", ")"),
        ("（", "）"),
        ("[", "]"),
        ("", ""),
    ];
    WRAPPERS.into_iter().find_map(|(open, close)| {
        let (mut marks, mut rest) = marker(text.strip_prefix(open)?, before)?;
        while let Some((more, after)) =
            marker(rest.trim_start_matches([' ', ',', ';', '，', '、', '；']), before)
        {
            marks.extend(more);
            rest = after;
        }
        // `[1]` in backticks is code.
        let is_code = open == "`" && marks.iter().any(|mark| matches!(mark, Mark::Other(_)));
        Some((marks, rest.strip_prefix(close).filter(|_| !is_code)?))
    })
}

fn marker<'a>(text: &'a str, before: &str) -> Option<(Vec<Mark>, &'a str)> {
    let text = text.strip_prefix('\\').unwrap_or(text);
    let mut chars = text.chars();
    let close = match narrow(chars.next()?) {
        '[' => ']',
        '【' => '】',
        '(' => ')',
        '{' => '}',
        _ => return None,
    };
    let body = chars.as_str();
    let mut within = body.char_indices().take(MAX_MARKER_CHARS);
    let (end, closer) = within.find(|&(_, c)| narrow(c) == close || matches!(c, '[' | '\n'))?;
    let inner = body.get(..end).filter(|_| narrow(closer) == close)?;
    let after = body.get(end + closer.len_utf8()..)?;
    let is_square = matches!(close, ']' | '】');
    let is_link = after.starts_with('(') && !after.starts_with("(s");

    let marks = read_ids(inner).or_else(|| {
        let is_numbered = is_square && !is_link && is_reference_number(inner, before, after);
        is_numbered.then(|| vec![Mark::Other(inner.to_owned())])
    })?;
    // "(S3)" and "[S3](https://…)" are more likely a product than a source.
    if (is_link || !is_square) && marks.iter().all(|mark| matches!(mark, Mark::Source(_))) {
        return None;
    }
    // "(inference)" may be a gloss in a report on machine learning, unless it ends the sentence.
    if !is_square && marks == [Mark::Inference] && !stands_at_end(before, after) {
        return None;
    }
    // The address of a linked marker stays for the check of addresses, unless it is an anchor.
    let anchor = after.strip_prefix("(#").and_then(|anchor| anchor.split_once(')'));
    Some((marks, anchor.filter(|(name, _)| !name.contains(' ')).map_or(after, |(_, rest)| rest)))
}

/// Reads `s1p2, p3-5; s4 and inference`. Any other word makes the brackets ordinary prose.
fn read_ids(inner: &str) -> Option<Vec<Mark>> {
    let inner: String = inner.chars().map(|c| narrow(c).to_ascii_lowercase()).collect();
    let mut marks = Vec::new();
    let mut rest = inner.as_str();
    let mut in_range = false;
    while let Some(first) = rest.chars().next() {
        let digits = rest.trim_start_matches(|c: char| c.is_alphabetic());
        let word = rest.strip_suffix(digits)?;
        if word.is_empty() && !first.is_ascii_digit() {
            in_range |= matches!(first, '-' | '–' | '~');
            rest = rest.get(first.len_utf8()..)?;
            continue;
        }
        // Chinese puts no space between a word and the id after it.
        let letter = word.trim_start_matches(|c: char| !c.is_ascii());
        if !letter.is_empty() && letter != word {
            read_word(word.strip_suffix(letter)?, &mut marks)?;
            rest = rest.get(word.len() - letter.len()..)?;
            continue;
        }
        let digits = if word == "p" { digits.trim_start_matches(['.', ' ']) } else { digits };
        rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        match digits.strip_suffix(rest)? {
            "" => read_word(word, &mut marks)?,
            // An id too large to parse is an invented one all the same.
            number => read_id(word, number.parse().unwrap_or(u32::MAX), in_range, &mut marks)?,
        }
        in_range = false;
    }
    (!marks.is_empty()).then_some(marks)
}

fn read_word(word: &str, marks: &mut Vec<Mark>) -> Option<()> {
    match word {
        "inference" | "inferred" | "推断" | "推论" | "推理" | "推算" => {
            marks.push(Mark::Inference)
        }
        "source" | "sources" | "passage" | "passages" | "cite" | "ref" | "see" | "from" | "and"
        | "based" | "on" | "来源" | "见" | "参见" | "和" | "依据" => {}
        _ => return None,
    }
    Some(())
}

fn read_id(letter: &str, number: u32, in_range: bool, marks: &mut Vec<Mark>) -> Option<()> {
    match (letter, marks.last().cloned()) {
        ("s", _) => marks.push(Mark::Source(SourceId(number))),
        ("p" | "", Some(Mark::Source(source))) => {
            marks.pop();
            marks.push(Mark::Passage(PassageId { source, number }));
        }
        ("p" | "", Some(Mark::Passage(last))) => {
            let is_range = in_range && (1..MAX_RANGE).contains(&number.saturating_sub(last.number));
            let first = if is_range { last.number + 1 } else { number };
            marks.extend((first..=number).map(|n| Mark::Passage(PassageId { number: n, ..last })));
        }
        _ => return None,
    }
    Some(())
}

/// Whether these brackets hold a writer's own numbering, as opposed to `x[1]` or `[0, 1]`. Left in
/// the text it would look like one of the report's citations.
fn is_reference_number(inner: &str, before: &str, after: &str) -> bool {
    let labelled = ["^", "source", "Source", "来源"].iter().find_map(|l| inner.strip_prefix(l));
    let is_number = |part: &str| {
        let part = part.trim();
        part.len() <= 3 && part.parse::<u32>().is_ok_and(|number| number > 0)
    };
    labelled.unwrap_or(inner).split([',', '，']).all(is_number)
        && (labelled.is_some() || stands_at_end(before, after))
}

fn stands_at_end(before: &str, after: &str) -> bool {
    let follows_stop = before.strip_suffix(' ').unwrap_or(before).ends_with(is_stop);
    let next = after.strip_prefix(' ').unwrap_or(after).chars().next();
    follows_stop || next.is_none_or(|c| is_stop(c) || matches!(c, '\n' | '[' | '|'))
}
