//! The little web that the mock's search services search.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use footnote_core::internal::evidence::{read_text_file, terms};
use footnote_core::internal::model::demo::sample_documents;
use footnote_core::{Document, Language};
use serde::Deserialize;
use serde_json::{Value, json};

const SNIPPET_CHARS: usize = 200;

/// A page that a search can find.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Page {
    /// Its address. One under `https://pages.example` is made up if this is empty.
    pub url: String,
    /// Its title.
    pub title: String,
    /// Its text.
    pub text: String,
}

impl From<Document> for Page {
    fn from(document: Document) -> Self {
        Self { url: document.url.unwrap_or_default(), title: document.title, text: document.text }
    }
}

impl Page {
    pub(crate) fn as_tavily(&self) -> Value {
        let Self { url, title, text } = self;
        json!({"url": url, "title": title, "content": self.snippet(), "raw_content": text})
    }

    pub(super) fn snippet(&self) -> String {
        self.text.chars().take(SNIPPET_CHARS).collect()
    }
}

/// The Markdown and text files in a folder, by name.
pub fn read_folder(folder: &Path) -> Result<Vec<Document>> {
    let entries = fs::read_dir(folder).with_context(|| format!("reading {}", folder.display()))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|kind| kind == "md" || kind == "txt"));
    paths.sort();
    let read = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        read_text_file(&name, &fs::read(path)?)
            .map_err(|problem| anyhow!("{name}: {}", problem.describe(Language::English)))
    };
    paths.iter().map(|path| read(path)).collect()
}

/// Pages, each with how often it has each term.
pub(super) struct Pages(Vec<(Page, HashMap<String, u32>)>);

impl Pages {
    pub fn new(pages: Vec<Page>) -> Self {
        let index = |(id, mut page): (usize, Page)| {
            if page.url.is_empty() {
                page.url = format!("https://pages.example/{id}");
            }
            let mut counts = HashMap::new();
            for term in terms(&format!("{} {}", page.title, page.text)) {
                *counts.entry(term).or_default() += 1;
            }
            (page, counts)
        };
        Self((1..).zip(pages).map(index).collect())
    }

    pub fn samples() -> Self {
        Self::new(sample_documents().into_iter().map(Page::from).collect())
    }

    /// The pages that share words with `query`, best first, each with its id.
    pub fn search(&self, query: &str, limit: usize) -> Vec<(usize, &Page)> {
        let terms = terms(query);
        let weight = |counts: &HashMap<String, u32>, term: &String| {
            let holders = self.0.iter().filter(|(_, counts)| counts.contains_key(term)).count();
            counts.get(term).map_or(0.0, |&count| f64::from(count).ln_1p() / holders as f64)
        };
        let scored = (1..).zip(&self.0).map(|(id, (page, counts))| {
            (terms.iter().map(|term| weight(counts, term)).sum::<f64>(), id, page)
        });
        let mut scored: Vec<_> = scored.filter(|&(score, ..)| score > 0.0).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(limit).map(|(_, id, page)| (id, page)).collect()
    }

    /// The first page that `is_wanted` accepts, given its id.
    pub fn find(&self, is_wanted: impl Fn(usize, &Page) -> bool) -> Option<&Page> {
        (1..).zip(&self.0).find(|(id, (page, _))| is_wanted(*id, page)).map(|(_, (page, _))| page)
    }
}
