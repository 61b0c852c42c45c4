//! What the library knows of a file without opening its text.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::index::hash;
use super::{Document, Page, Remarks};

/// The most entries that one library holds.
pub const MAX_DOCUMENTS: usize = 10_000;
/// A longer text is kept in parts, since a run stores and searches the whole of what it cites.
const PART_BYTES: usize = 1 << 20;

/// An entry of the library.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Card {
    /// The file's name.
    pub name: String,
    /// What a model is told of it.
    pub title: String,
    /// The name of its collection; empty for the main one.
    pub collection: String,
    /// The same for the same contents, whatever the file's name or encoding.
    pub fingerprint: String,
    /// The fingerprint of each part of its text.
    pub parts: Vec<String>,
    /// What the person should know of how it was read.
    pub remarks: Remarks,
    /// Whether the person has left it out of new questions.
    pub unused: bool,
    /// What it holds, if that is tables and not text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tables: Option<serde_json::Value>,
}

impl Card {
    /// The card of a document, and the parts in which it is kept.
    pub fn of(document: Document) -> (Self, Vec<Document>) {
        let card = Self {
            name: document.file_name.clone().unwrap_or_else(|| document.title.clone()),
            title: document.title.clone(),
            remarks: Remarks::of(&document),
            ..Self::default()
        };
        let parts = cut(document);
        (card.with_parts(&parts), parts)
    }

    pub(crate) fn with_parts(self, parts: &[Document]) -> Self {
        let parts: Vec<_> = parts.iter().map(text_fingerprint).collect();
        Self { fingerprint: fingerprint(parts.concat().as_bytes()), parts, ..self }
    }

    /// Whether `document` is its text, or a part of that.
    pub fn holds(&self, document: &Document) -> bool {
        self.parts.contains(&text_fingerprint(document))
    }

    /// Whether it describes anything. One that is damaged, or was stored ahead of a long text
    /// that never followed, does not.
    pub fn is_whole(&self) -> bool {
        !self.parts.is_empty()
    }
}

/// The entries of the library that a question may use.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    /// The name of their collection; `None` for no entry at all.
    pub collection: Option<String>,
    /// The fingerprints of those that are left out, which outlast a backup as ids do not.
    pub except: BTreeSet<String>,
    /// Whether the built-in samples are among them.
    pub samples: bool,
}

impl Choice {
    /// Whether `card` is chosen.
    pub fn takes(&self, card: &Card) -> bool {
        self.collection.as_ref() == Some(&card.collection)
            && !self.except.contains(&card.fingerprint)
    }
}

/// A short name for these bytes. It tells files apart, but is no proof against forgery.
pub fn fingerprint(bytes: &[u8]) -> String {
    format!("{:016x}", hash(bytes))
}

/// What [`Card::parts`] lists for a part.
pub fn text_fingerprint(part: &Document) -> String {
    fingerprint(part.text.trim().as_bytes())
}

fn cut(mut document: Document) -> Vec<Document> {
    if document.text.len() <= PART_BYTES {
        return vec![document];
    }
    let text = std::mem::take(&mut document.text);
    let mut bounds = vec![0];
    while let Some(&start) = bounds.last().filter(|&&start| start < text.len()) {
        bounds.push(end_of_part(&text, &document.pages, start));
    }
    let part = |(number, (&start, &end)): (usize, (&usize, &usize))| {
        // Earlier pages stay, empty, so that the part's own keep their numbers.
        let pages = document.pages.iter().take_while(|page| page.start < end);
        let pages = pages.map(|&page| Page { start: page.start.saturating_sub(start), ..page });
        Document {
            title: format!("{} ({number}/{})", document.title, bounds.len() - 1),
            text: text.get(start..end).unwrap_or_default().to_owned(),
            pages: pages.collect(),
            ..document.clone()
        }
    };
    (1..).zip(bounds.iter().zip(bounds.iter().skip(1))).map(part).collect()
}

/// The best break in the second half of the room: a page's, a paragraph's, a line's or less.
fn end_of_part(text: &str, pages: &[Page], start: usize) -> usize {
    let limit = text.floor_char_boundary(start + PART_BYTES);
    if limit == text.len() {
        return limit;
    }
    let half = text.floor_char_boundary(start + PART_BYTES / 2);
    let window = text.get(half..limit).unwrap_or_default();
    let is_break = |at: &usize| (half..=limit).contains(at) && text.is_char_boundary(*at);
    let after = |mark: &str| Some(half + window.rfind(mark)? + mark.len());
    let page = pages.iter().map(|page| page.start).rfind(is_break);
    page.or_else(|| ["\n\n", "\n", "。", ". ", " "].into_iter().find_map(after)).unwrap_or(limit)
}
