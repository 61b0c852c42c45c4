//! Finding where sentences end, in English and Chinese.

use super::Span;
use super::blocks::{Block, BlockKind, blocks};

/// The sentences of plain text or Markdown, in order. A table's row counts as one. Headings,
/// bullets and surrounding space are left out.
pub fn sentences(text: &str) -> Vec<Span> {
    blocks(text)
        .into_iter()
        .filter(|block| !matches!(block.kind, BlockKind::Heading(_)))
        .flat_map(|block| block_sentences(text, block))
        .collect()
}

pub(super) fn block_sentences(text: &str, block: Block) -> Vec<Span> {
    if block.kind != BlockKind::Prose {
        return vec![block.span];
    }
    let prose = block.span.of(text);
    let mut start = 0;
    sentence_ends(prose)
        .into_iter()
        .map(|end| Span { start: std::mem::replace(&mut start, end), end })
        .map(|span| span.trimmed(prose).shifted(block.span.start))
        .filter(|span| span.start < span.end)
        .collect()
}

/// The offset after each sentence of one paragraph. The last is the paragraph's end.
pub(crate) fn sentence_ends(prose: &str) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut line_start = 0;
    let mut chars = prose.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        if c == '\n' {
            let line = Span { start: line_start, end: at }.of(prose);
            line_start = at + 1;
            if !is_wrapped(line, prose.get(line_start..).unwrap_or_default()) {
                ends.push(at);
            }
        } else if is_stop(c) {
            let mut end = at + c.len_utf8();
            while let Some((at, c)) = chars.next_if(|&(_, c)| is_stop(c) || is_closer(c)) {
                end = at + c.len_utf8();
            }
            end += reference_marks(prose.get(end..).unwrap_or_default());
            let before = prose.get(..at).unwrap_or_default();
            if ends_sentence(before, c, prose.get(end..).unwrap_or_default()) {
                ends.push(end);
            }
        }
    }
    ends.push(prose.len());
    ends.dedup();
    ends
}

/// Whether `c` can end a sentence.
pub fn is_stop(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '。' | '！' | '？' | '।' | '؟' | '۔')
}

fn is_closer(c: char) -> bool {
    matches!(c, '"' | '\'' | '”' | '’' | '»' | '」' | '』' | '》' | ')' | '）' | ']' | '*' | '_')
}

/// The length of the `[1][2]` that `text` starts with, as an encyclopedia puts after a stop.
fn reference_marks(text: &str) -> usize {
    let mut rest = text;
    while let Some(after) = rest
        .strip_prefix('[')
        .and_then(|mark| mark.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(']'))
        .filter(|after| !after.starts_with('('))
    {
        rest = after;
    }
    text.len() - rest.len()
}

fn ends_sentence(before: &str, stop: char, after: &str) -> bool {
    let next = after.trim_start();
    if next.starts_with([',', ';', ':', '，', '；', '、']) {
        return false;
    }
    if !stop.is_ascii() {
        return true;
    }
    if next.len() == after.len() {
        // Chinese typed with ASCII punctuation has no space after it.
        return before.ends_with(super::terms::is_unspaced)
            && next.starts_with(super::terms::is_unspaced);
    }
    let next_word = next.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    // "iPhone" and "p53" can open a sentence; a word wholly in lower case does not.
    if !next_word.is_empty() && next_word.chars().all(char::is_lowercase) {
        return false;
    }
    stop != '.' || !is_abbreviated(before, next_word)
}

/// Whether the full stop after `before` belongs to an abbreviation within the sentence.
#[rustfmt::skip]
fn is_abbreviated(before: &str, next_word: &str) -> bool {
    // No abbreviation is longer, and the bound keeps the whole scan linear.
    const MAX_LETTERS: usize = 12;
    let letters = before.bytes().rev().take(MAX_LETTERS);
    let length = letters.take_while(|&b| b.is_ascii_alphanumeric() || b == b'.').count();
    let word = before.get(before.len() - length..).unwrap_or_default();
    let opens_sentence = matches!(
        next_word,
        "A" | "After" | "An" | "As" | "At" | "Both" | "But" | "By" | "For" | "He" | "However" | "In"
            | "It" | "Its" | "On" | "She" | "That" | "The" | "Their" | "There" | "These" | "They"
            | "This" | "We"
    );
    match word {
        "Dr" | "Mr" | "Mrs" | "Ms" | "Prof" | "Gen" | "Gov" | "Sen" | "Rep" | "Rev" | "Lt" | "Col"
        | "Capt" | "Sgt" | "Mt" | "e.g" | "E.g" | "i.e" | "cf" | "vs" | "v" | "viz" => true,
        "No" | "no" | "Nos" | "Fig" | "fig" | "Figs" | "Eq" | "Vol" | "vol" | "p" | "pp" | "Ch"
        | "Sec" | "Art" | "approx" | "c" | "ca" | "est" | "Jan" | "Feb" | "Mar" | "Apr" | "Jun"
        | "Jul" | "Aug" | "Sep" | "Sept" | "Oct" | "Nov" | "Dec" => {
            !next_word.starts_with(char::is_alphabetic)
        }
        "Inc" | "Ltd" | "Co" | "Corp" | "Bros" | "Jr" | "Sr" | "St" | "al" | "Ph.D" | "a.m"
        | "p.m" => !opens_sentence,
        "etc" => !next_word.starts_with(char::is_uppercase),
        // Initials, and the likes of "U.S."
        _ => {
            let is_initial = |part: &str| part.len() == 1 && part.starts_with(char::is_uppercase);
            word.split('.').all(is_initial) && !opens_sentence
        }
    }
}

/// Whether the break between `line` and `rest` only wraps a sentence. Text taken from a page often
/// has one unpunctuated item a line, and those lines are much shorter or longer than wrapped ones.
fn is_wrapped(line: &str, rest: &str) -> bool {
    const WRAPPED_BYTES: std::ops::Range<usize> = 45..150;
    WRAPPED_BYTES.contains(&line.len())
        || line.trim_end().ends_with([',', '，', '、'])
        || rest.trim_start().starts_with(char::is_lowercase)
}
