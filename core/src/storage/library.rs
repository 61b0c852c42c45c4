//! The library's cards and texts.

use super::format::{CARDS, DOCUMENTS, FILES, to_json};
use super::{Archive, Trouble};
use crate::Document;
use crate::evidence::Card;

impl Archive {
    /// Every card with its id, the oldest first. One that is damaged is blank.
    pub async fn cards(&self) -> Result<Vec<(String, Card)>, Trouble> {
        let stored = self.read(CARDS, "").await?.into_iter();
        Ok(stored.map(|(id, json)| (id, serde_json::from_str(&json).unwrap_or_default())).collect())
    }

    /// Stores a card.
    pub fn put_card(&self, id: &str, card: &Card) {
        self.put(format!("{CARDS}{id}"), to_json(card));
    }

    /// A part of a document, counting from 0, as the JSON of a [`Document`].
    pub async fn part(&self, id: &str, number: usize) -> Result<Option<String>, Trouble> {
        Ok(self.read(&part_key(id, number), "").await?.pop().map(|(_, json)| json))
    }

    /// Stores a part of a document.
    pub fn put_part(&self, id: &str, number: usize, json: String) {
        self.put(part_key(id, number), json);
    }

    pub(super) fn put_entry(&self, id: &str, card: &Card, parts: &[Document]) {
        parts
            .iter()
            .enumerate()
            .for_each(|(number, part)| self.put_part(id, number, to_json(part)));
        self.put_card(id, card);
    }

    /// Removes an entry: its card, its text and its file. Runs that cite it keep their copy.
    pub fn delete_document(&self, id: &str) {
        for prefix in [CARDS, DOCUMENTS, FILES] {
            self.clear(format!("{prefix}{id}"));
        }
    }
}

/// Where a platform that can store bytes keeps an entry's own file.
pub fn file_key(id: &str) -> String {
    format!("{FILES}{id}")
}

fn part_key(id: &str, number: usize) -> String {
    format!("{DOCUMENTS}{id}/{number:04}")
}
