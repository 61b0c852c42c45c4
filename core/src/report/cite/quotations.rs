//! Checking that quoted words are really there.

use crate::evidence::{each_word, is_unspaced};

/// What `text` puts in quotation marks.
pub(super) fn quotations(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut open: Option<(usize, char)> = None;
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        // Apostrophes and inch marks touch the word before them, or stand inside one.
        let before_word = text.get(end..).is_some_and(|rest| rest.starts_with(is_spaced_letter));
        match open {
            Some((start, close)) if c == close && !(before_word && matches!(c, '’' | '\'')) => {
                found.extend(text.get(start..at).filter(|words| !key(words).is_empty()));
                open = None;
            }
            Some(_) => {}
            None => {
                let close = match c {
                    '“' => Some('”'),
                    '‘' => Some('’'),
                    '「' => Some('」'),
                    '『' => Some('』'),
                    '«' => Some('»'),
                    '"' if !is_spaced_letter(previous) => Some(c),
                    '\'' if previous == ' ' && before_word => Some(c),
                    _ => None,
                };
                open = close.map(|close| (end, close));
            }
        }
        previous = c;
    }
    found
}

/// Whether `quotation` occurs in the text of this [`key`]. An ellipsis or an editor's brackets
/// may stand for other words, but the parts must come in order.
pub(super) fn occurs(quotation: &str, mut text_key: &str) -> bool {
    let quotation = quotation.replace("...", "…");
    let unedited = quotation.split('[').map(|part| part.split_once(']').map_or(part, |(_, r)| r));
    unedited.flat_map(|part| part.split('…')).map(key).all(|part| {
        let rest = text_key.find(&part).and_then(|at| text_key.get(at + part.trim_end().len()..));
        rest.map(|rest| text_key = rest).is_some()
    })
}

/// The words of `text` in a form that case, punctuation and line breaks do not change. One key
/// holds another only where whole words match.
pub(super) fn key(text: &str) -> String {
    let mut key = String::new();
    each_word(text, |word| {
        if word.starts_with(is_unspaced) {
            return key.push_str(word);
        }
        if !key.ends_with(' ') {
            key.push(' ');
        }
        key.push_str(word);
        key.push(' ');
    });
    key
}

fn is_spaced_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}
