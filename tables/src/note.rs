//! What a person, and a model, is told of how a file was read.

use serde::Serialize;

const QUOTED_CHARS: usize = 80;

/// A message in both of the page's languages.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Words {
    /// In English.
    pub english: String,
    /// In Simplified Chinese.
    pub chinese: String,
}

/// Something that was left out, rewritten or assumed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// What happened, and where.
    pub words: Words,
    /// Whether results may be wrong because of it.
    pub is_doubt: bool,
}

/// [`Words`] from two format strings.
macro_rules! words {
    ($english:literal, $chinese:literal $(,)?) => {
        $crate::Words { english: format!($english), chinese: format!($chinese) }
    };
}
pub(crate) use words;

impl Words {
    pub(crate) fn fact(self) -> Note {
        Note { words: self, is_doubt: false }
    }

    pub(crate) fn doubt(self) -> Note {
        Note { words: self, is_doubt: true }
    }
}

/// A file's text as a message shows it: short, in quotes, and on one line.
pub fn quote(text: &str) -> String {
    let mut shown: String = text.chars().take(QUOTED_CHARS).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    format!("“{}”", shown.replace(char::is_control, " "))
}
