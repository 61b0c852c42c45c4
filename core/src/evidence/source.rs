//! What a claim can rest on.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Computation, Page};

/// A page, paper, file or tool's result, as text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Document {
    /// What sort of thing it is.
    pub kind: SourceKind,
    /// Its title.
    pub title: String,
    /// Its text, plain or Markdown. Every [`Span`] of a source points into this.
    pub text: String,
    /// How much of it `text` holds.
    pub coverage: Coverage,
    /// Its http(s) address.
    pub url: Option<String>,
    /// The name of the person's file.
    pub file_name: Option<String>,
    /// Its authors, in order.
    pub authors: Vec<String>,
    /// When it was published: `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub date: Option<String>,
    /// Its journal or conference.
    pub venue: Option<String>,
    /// Its DOI, in lower case and with no prefix.
    pub doi: Option<String>,
    /// Its pages, in order; none unless it is a PDF.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pages: Vec<Page>,
    /// The call that gave it; none unless it is a tool's result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub computation: Option<Computation>,
}

impl Document {
    /// A whole document of which only the title and text are known.
    pub fn new(kind: SourceKind, title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { kind, title: title.into(), text: text.into(), ..Self::default() }
    }
}

/// Where a [`Document`] came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SourceKind {
    /// A web page.
    #[default]
    Web,
    /// A scholarly work.
    Paper,
    /// One of the person's files.
    File,
    /// What a tool gave back, such as the rows of a query.
    ToolResult,
}

/// How much of a [`Document`] was seen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Coverage {
    /// The whole text.
    #[default]
    Full,
    /// A paper's abstract.
    Abstract,
    /// A search result's excerpt.
    Snippet,
}

/// A document that a run has read. It never changes, so ids and spans stay true.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Source {
    /// Its id within the conversation.
    pub id: SourceId,
    /// Its text and particulars.
    pub document: Rc<Document>,
    /// Its passages, in order.
    pub passages: Vec<Passage>,
}

/// A stretch of a source, about a paragraph long.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Passage {
    /// Where it is in the document's text.
    pub span: Span,
    /// The nearest heading above it; empty where there is none.
    #[serde(default)]
    pub heading: String,
}

/// A range of UTF-8 bytes in some text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// That part of `text`; empty if the span does not fit it.
    pub fn of(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }

    /// Without the white space at either end of that part of `text`.
    pub(crate) fn trimmed(self, text: &str) -> Self {
        let part = self.of(text);
        let start = self.start + part.len() - part.trim_start().len();
        Self { start, end: start + part.trim().len() }
    }

    /// The same range in a text that holds this one's from `offset` on.
    pub(crate) fn shifted(self, offset: usize) -> Self {
        Self { start: self.start + offset, end: self.end + offset }
    }
}

/// Names a source, counting from 1. Written `s3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourceId(pub u32);

/// Names a passage. Written `s3p12`, and cited as `[s3p12]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PassageId {
    /// The source that holds it.
    pub source: SourceId,
    /// Its place in that source, counting from 1.
    pub number: u32,
}

impl fmt::Display for SourceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "s{}", self.0)
    }
}

impl fmt::Display for PassageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}p{}", self.source, self.number)
    }
}

impl FromStr for SourceId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        text.strip_prefix(['s', 'S']).and_then(|n| n.parse().ok()).map(Self).ok_or(())
    }
}

impl FromStr for PassageId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (source, number) = text.split_once(['p', 'P']).ok_or(())?;
        Ok(Self { source: source.parse()?, number: number.parse().map_err(drop)? })
    }
}
