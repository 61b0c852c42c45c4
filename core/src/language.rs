//! The languages in which Footnote itself speaks.

use serde::{Deserialize, Serialize};

/// A language for the words that code writes: errors, fixed headings and the demo's prose.
///
/// A model answers in whatever language the question has; this does not limit it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Language {
    /// English, also used for languages that have no translation.
    #[default]
    #[serde(rename = "en")]
    English,
    /// Simplified Chinese.
    #[serde(rename = "zh")]
    Chinese,
}

impl Language {
    /// The language that `text` is mostly written in.
    #[doc(hidden)]
    pub fn of(text: &str) -> Self {
        let ideographs = text.chars().filter(|&c| is_ideograph(c)).count();
        // Words, not letters: a Chinese sentence often holds long Latin names.
        let words =
            text.split(|c: char| !c.is_ascii_alphabetic()).filter(|w| !w.is_empty()).count();
        // Japanese shares the ideographs, but no sentence of it does without these.
        let hiragana = text.chars().filter(|c| ('ぁ'..='ゖ').contains(c)).count();
        if ideographs > words.max(hiragana * 10) { Self::Chinese } else { Self::English }
    }

    /// Chooses between two translations.
    pub(crate) fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

/// Whether `c` is a Chinese character.
pub fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}
