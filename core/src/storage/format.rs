//! The keys and values of the store. Every later release must read these.

use serde::{Deserialize, Serialize};

use crate::SourceId;
use crate::evidence::Choice;
use crate::run::Update;

/// Rises whenever something is written that an earlier release could not read.
pub const FORMAT: u64 = 1;

pub(super) const FORMAT_KEY: &str = "format";
pub(super) const HEADINGS: &str = "conversation/";
pub(super) const CARDS: &str = "card/";
pub(super) const DOCUMENTS: &str = "document/";
pub(super) const FILES: &str = "file/";
pub(super) const LOGS: &str = "log/";

/// Every heading is read at start-up, so it holds only the start of a long text.
const HEADING_CHARS: usize = 500;

/// What the history shows of a conversation without opening it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    /// Empty where the stored heading was damaged.
    pub title: String,
    /// The start of each turn's question.
    pub questions: Vec<String>,
    /// When the last question was asked.
    pub updated_ms: u64,
    /// Whether it came from a file, so that its checks were made elsewhere.
    #[serde(default)]
    pub imported: bool,
}

impl Heading {
    /// Sets the title, unless `title` is blank.
    pub fn rename(&mut self, title: &str) {
        if !title.trim().is_empty() {
            self.title = shorten(title);
        }
    }

    /// Whether every word of `query` is in its title or questions.
    pub fn matches(&self, query: &str) -> bool {
        let text = format!("{} {}", self.title, self.questions.join(" ")).to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}

/// Who worked on a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    /// The rule-based stand-in.
    Demo,
    /// A real model.
    Model,
}

/// One record of a run, as it stands in its conversation's log.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    /// Counts from 0.
    pub turn: u32,
    /// The question as it was typed, in a turn's first entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub typed: Option<String>,
    /// What it may use of the library, likewise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub library: Option<Choice>,
    /// Repeated in every entry, so that no damaged one can hide it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Author>,
    /// The sources of the turn before, which stand in for the emptied `raw_notes` override.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inherits: Vec<SourceId>,
    pub updates: Vec<(u64, Update)>,
}

/// What a write was about, for others who use the same store.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// The list of conversations.
    History,
    /// The documents.
    Library,
    /// The log of the conversation with this id.
    Log(String),
}

impl Topic {
    /// The topic of a key that was set, or of a prefix that was cleared.
    pub fn of(key: &str) -> Option<Self> {
        match key.strip_prefix(LOGS).and_then(|rest| rest.split_once('/')) {
            Some((id, _)) => Some(Self::Log(id.to_owned())),
            None if key.starts_with(HEADINGS) => Some(Self::History),
            None => key.starts_with(CARDS).then_some(Self::Library),
        }
    }
}

pub(super) fn log_prefix(id: &str) -> String {
    format!("{LOGS}{id}/")
}

/// Padded, so that the keys sort as the numbers do.
pub(super) fn log_key(id: &str, number: u32) -> String {
    format!("{}{number:010}", log_prefix(id))
}

pub(super) fn shorten(text: &str) -> String {
    text.trim().chars().take(HEADING_CHARS).collect()
}

/// No stored type has a map with keys that are not strings, so this cannot fail.
pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
