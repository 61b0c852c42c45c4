//! Joining a line to the one before, across a hyphen or not.

use std::collections::HashSet;

use super::lines::Line;
use crate::characters::is_wide;

const HYPHENS: [char; 3] = ['-', '\u{2010}', SOFT_HYPHEN];
const SOFT_HYPHEN: char = '\u{AD}';

/// The words that a document has unbroken, in lower case. They tell a compound's own hyphen from
/// one that only breaks a word, in any language.
pub(super) struct Vocabulary(HashSet<String>);

impl Vocabulary {
    pub fn of<'a>(lines: impl Iterator<Item = &'a Line>) -> Self {
        let mut known = HashSet::new();
        let mut after_hyphen = false;
        for line in lines {
            let lower = line.text.to_lowercase();
            let words = lower.split(|c: char| !c.is_alphabetic() && c != '-');
            for word in words.skip(usize::from(after_hyphen)) {
                if !word.starts_with(is_wide) && !known.contains(word) {
                    known.insert(word.to_owned());
                }
            }
            after_hyphen = lower.ends_with(HYPHENS);
        }
        Self(known)
    }

    /// Appends the next line of a paragraph.
    pub fn join(&self, text: &mut String, line: &str) {
        let before =
            text.strip_suffix(HYPHENS).filter(|text| text.ends_with(char::is_alphanumeric));
        if let Some(before) = before {
            let head = before.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            let tail = line.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            if text.ends_with(SOFT_HYPHEN) || self.is_one_word(head, tail) {
                text.pop();
            }
        } else if !text.is_empty() && !text.ends_with(is_wide) && !line.starts_with(is_wide) {
            text.push(' ');
        }
        text.push_str(line);
    }

    fn is_one_word(&self, head: &str, tail: &str) -> bool {
        let knows = |word: &str| self.0.contains(&word.to_lowercase());
        if head.is_empty() || tail.is_empty() {
            return false;
        }
        if knows(&format!("{head}{tail}")) {
            return true;
        }
        let is_word = |part: &str| part.len() > 2 && knows(part);
        let is_compound = knows(&format!("{head}-{tail}")) || (is_word(head) && is_word(tail));
        !is_compound && head.ends_with(char::is_lowercase) && tail.starts_with(char::is_lowercase)
    }
}
