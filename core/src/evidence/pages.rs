//! Where the pages of a paged document fall in its text.

use serde::{Deserialize, Serialize};

use super::Document;
use crate::Language;

/// A page of a [`Document`]. It ends where the next starts, so one with no text is empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Page {
    /// Its first byte in the document's text.
    pub start: usize,
    /// Whether some of it could not be read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub damaged: bool,
}

impl Document {
    /// The page that holds this byte of the text, counting from 1 whatever is printed on it.
    pub fn page_at(&self, offset: usize) -> Option<usize> {
        Some(self.pages.partition_point(|page| page.start <= offset)).filter(|&number| number > 0)
    }
}

/// Rising page numbers in words, such as "page 3" or "pages 2, 5–7".
pub fn name_pages(numbers: &[usize], language: Language) -> Option<String> {
    let ranges = numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(|range| match range {
        [first, .., last] => format!("{first}–{last}"),
        _ => range.iter().map(usize::to_string).collect(),
    });
    let list = ranges.collect::<Vec<_>>().join(language.pick(", ", "、"));
    let plural = if numbers.len() > 1 { "s" } else { "" };
    (!list.is_empty())
        .then(|| language.pick(format!("page{plural} {list}"), format!("第 {list} 页")))
}
