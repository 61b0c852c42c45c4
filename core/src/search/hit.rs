//! What a search finds, and the parts that services' replies share.

use serde_json::Value;

use super::markup;
use crate::address::parse_http;
use crate::json::Json;
use crate::service::classify;
use crate::{Coverage, Document, Failure, FailureKind, SourceKind};

/// About a hundred printed pages. A longer text is cut, and no longer counts as whole.
const MAX_TEXT_BYTES: usize = 500_000;
const MAX_TITLE_CHARS: usize = 300;
const MAX_AUTHORS: usize = 50;

pub(super) struct Hit {
    pub document: Document,
    pub full_text: Option<FullText>,
}

/// A way to a hit's whole text that is better than its address.
#[derive(Clone)]
pub(super) enum FullText {
    Wikipedia { language: String, page_id: u64 },
    EuropePmc { pmcid: String },
    OpenCopy { url: String },
}

/// The text of one page.
pub(super) struct Page {
    pub title: String,
    pub text: String,
    /// Where it was found in the end, after redirects. May be empty.
    pub url: String,
}

impl Hit {
    /// A web page, whole if the reply had its text. `None` unless its address is http(s).
    pub fn page(url: &str, title: &str, snippet: &str, whole: &str) -> Option<Self> {
        parse_http(url)?;
        let title = Some(tidy_title(title)).filter(|title| !title.is_empty());
        let mut document =
            Document::new(SourceKind::Web, title.unwrap_or_else(|| tidy_title(url)), "");
        document.url = Some(url.trim().to_owned());
        match whole.trim() {
            "" => set_text(&mut document, snippet, Coverage::Snippet),
            whole => set_text(&mut document, whole, Coverage::Full),
        }
        Some(Self { document, full_text: None })
    }

    /// A paper, whose title and abstract may hold markup. `None` without a title.
    pub fn paper(title: &str, summary: &str, doi: &str, url: &str) -> Option<Self> {
        let title = tidy_title(&markup::to_text(title));
        let mut document = Document::new(SourceKind::Paper, &title, "");
        match markup::to_text(summary).as_str() {
            "" => set_text(&mut document, &title, Coverage::Snippet),
            summary => set_text(&mut document, summary, Coverage::Abstract),
        }
        document.doi = normal_doi(doi);
        let by_doi = document.doi.as_ref().map(|doi| format!("https://doi.org/{doi}"));
        document.url = by_doi.or_else(|| parse_http(url).map(String::from));
        (!title.is_empty()).then_some(Self { document, full_text: None })
    }

    pub fn by(mut self, authors: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let names = authors.map(|name| tidy_title(name.as_ref())).filter(|name| !name.is_empty());
        self.document.authors = names.take(MAX_AUTHORS).collect();
        self
    }

    /// Keeps as much of `YYYY-MM-DD` as `date` starts with.
    pub fn dated(mut self, date: &str) -> Self {
        let fits = |part: &&str| {
            part.bytes().zip("0000-00-00".bytes()).all(|(byte, shape)| match shape {
                b'0' => byte.is_ascii_digit(),
                _ => byte == shape,
            })
        };
        let date = [10, 7, 4].into_iter().filter_map(|length| date.get(..length)).find(fits);
        self.document.date = date.map(str::to_owned);
        self
    }

    pub fn published_in(mut self, venue: Option<&str>) -> Self {
        self.document.venue = venue.map(|venue| tidy_title(&markup::to_text(venue)));
        self
    }

    pub fn with_open_copy(self, url: Option<&str>) -> Self {
        Self { full_text: url.map(|url| FullText::OpenCopy { url: url.to_owned() }), ..self }
    }
}

impl Page {
    /// A page that has some text.
    pub fn new(title: &str, text: &str, url: &str) -> Result<Self, Failure> {
        if text.trim().is_empty() {
            return Err(unreadable("it has no text"));
        }
        Ok(Self { title: tidy_title(title), text: text.to_owned(), url: url.to_owned() })
    }
}

pub(super) fn unreadable(why: &str) -> Failure {
    Failure::new(FailureKind::Rejected, format!("the page could not be read: {why}"))
}

pub(super) fn set_text(document: &mut Document, text: &str, coverage: Coverage) {
    let text = text.trim();
    let kept = text.get(..text.floor_char_boundary(MAX_TEXT_BYTES)).unwrap_or_default();
    document.coverage = if kept.len() < text.len() { Coverage::Snippet } else { coverage };
    document.text = kept.to_owned();
}

/// A DOI in lower case, with no prefix.
pub(super) fn normal_doi(doi: &str) -> Option<String> {
    let doi = doi.get(doi.find("10.")?..)?.trim();
    doi.contains('/').then(|| doi.to_lowercase())
}

/// The results at `path`. A reply without them is an error, lest it pass for an empty search.
pub(super) fn results<'a>(reply: &'a Value, path: &str) -> Result<&'a [Value], Failure> {
    match reply.at(path) {
        Value::Array(results) => Ok(results),
        _ if !reply.at("error").is_null() => Err(classify(400, &reply.to_string())),
        _ => Err(Failure::new(FailureKind::Malformed, "the reply has no list of results")),
    }
}

fn tidy_title(title: &str) -> String {
    title.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_TITLE_CHARS).collect()
}
