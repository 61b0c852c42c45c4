//! Text whose sentences have been checked against their passages.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{Language, PassageId, Source, Span};

/// A researched answer.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Its title; empty for a specialist's short answer.
    pub title: String,
    /// The language of the words that code adds.
    pub language: Language,
    /// Its sections, in reading order.
    pub sections: Vec<Rc<Section>>,
    /// Everything that was read, cited or not.
    pub sources: Vec<Rc<Source>>,
}

/// One part of a report.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Section {
    /// Its heading, as plain text; empty where it has none.
    pub heading: String,
    /// Its body. It holds no citation markers: `claims` say where they go.
    pub markdown: String,
    /// Its factual sentences and table rows, in order and not overlapping.
    pub claims: Vec<Claim>,
    /// Whether the writer broke off before the end.
    #[serde(default)]
    pub incomplete: bool,
}

/// A sentence or table row, and what it rests on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// Where it is in the section's Markdown. Its markers go at the end.
    pub span: Span,
    /// What the check found.
    pub verdict: Verdict,
    /// Why it is doubtful, if it is.
    pub doubt: Option<Doubt>,
    /// Its passages; for an inference, its premises.
    pub citations: Vec<Citation>,
}

/// A pointer to the words that a claim rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Citation {
    /// The passage.
    pub passage: PassageId,
    /// The words to highlight, in the source's text and within the passage.
    pub span: Span,
}

/// What the citation agent found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The checks pass, and a model judged that the passage supports the sentence.
    Supported,
    /// A matching passage was found by its words; nobody judged its meaning.
    Located,
    /// The writer's own comparison, sum or conclusion.
    Inference,
    /// The check could not run.
    Unchecked,
    /// No passage backs it.
    Unsupported,
    /// The passage says otherwise.
    Contradicted,
}

impl Verdict {
    /// Whether a reader should be warned.
    pub fn is_doubtful(self) -> bool {
        matches!(self, Self::Unchecked | Self::Unsupported | Self::Contradicted)
    }
}

/// Why a claim is doubtful.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "detail", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Doubt {
    /// No passage matches.
    NoPassage,
    /// This marker names no passage.
    UnknownMarker(String),
    /// This address is not that of a source.
    UnknownAddress(String),
    /// This number is not in the passages.
    MissingNumber(String),
    /// This quotation is not in the passages.
    MissingQuotation(String),
    /// The passage is in another language, and no model judged it.
    OtherLanguage,
    /// The model that judges could not be asked.
    NotJudged,
    /// The model that judges gave this reason.
    Judged(String),
}
