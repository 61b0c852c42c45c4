//! What `www/library-worker.js` calls. Structured values cross as JSON, and an error is the JSON of
//! a [`FileProblem`].

use footnote_core::Document;
use footnote_core::internal::evidence::{Card, FileProblem, Index, Remarks};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::pdf;

/// A worker's state: the PDF that it is reading, or the index that it searches.
#[wasm_bindgen]
#[derive(Default)]
pub struct Desk {
    pages: pdf::Pages,
    index: Index,
}

/// A [`FileProblem`] on its way to the page.
pub struct Refusal(FileProblem);

#[wasm_bindgen]
impl Desk {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// A file's card, then each part of its text.
    pub fn read(&self, name: &str, bytes: Vec<u8>) -> Result<Vec<String>, Refusal> {
        let (document, remarks) = crate::read(name, &bytes)?;
        drop(bytes);
        Ok(filed(document, remarks))
    }

    pub fn start_pdf(&mut self, page_count: usize) -> Result<(), Refusal> {
        self.pages = pdf::Pages::expecting(page_count)?;
        Ok(())
    }

    /// Adds the next page. One that is not there, or makes no sense, counts as damaged.
    pub fn add_page(&mut self, page: &str) -> Result<(), Refusal> {
        let lost = pdf::DrawnPage { damaged: true, ..pdf::DrawnPage::default() };
        Ok(self.pages.add(&parse(page).unwrap_or(lost))?)
    }

    /// As [`read`](Self::read).
    pub fn finish_pdf(&mut self, name: &str, info: &str) -> Result<Vec<String>, Refusal> {
        let pages = std::mem::take(&mut self.pages);
        let document = pages.finish(name, &parse(info).unwrap_or_default())?;
        let remarks = Remarks::of(&document);
        Ok(filed(document, remarks))
    }

    /// The four numbers of each box that covers `quotation`.
    pub fn highlight(&self, page: &str, before: &str, quotation: &str) -> Vec<f32> {
        pdf::highlight(&parse(page).unwrap_or_default(), before, quotation).concat()
    }

    /// Indexes a part, and gives its number; nothing if it has no passage.
    pub fn index(&mut self, part: &str) -> Result<Option<usize>, Refusal> {
        Ok(self.index.add(&parse(part).ok_or(FileProblem::Damaged)?))
    }

    /// The part's number, the start and the end of each passage found. `wanted` has a byte for each
    /// part, which is 1 if it is to be searched.
    pub fn search(&self, query: &str, limit: usize, wanted: &[u8]) -> Vec<usize> {
        let found = self.index.find(query, limit, |number| wanted.get(number) == Some(&1));
        found.iter().flat_map(|each| [each.document, each.span.start, each.span.end]).collect()
    }
}

fn filed(document: Document, remarks: Remarks) -> Vec<String> {
    let (card, parts) = Card::of(document);
    let card = json(&Card { remarks, ..card });
    [card].into_iter().chain(parts.into_iter().map(|part| json(&part))).collect()
}

fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_str(json).ok()
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

impl From<FileProblem> for Refusal {
    fn from(problem: FileProblem) -> Self {
        Self(problem)
    }
}

impl From<Refusal> for JsValue {
    fn from(refusal: Refusal) -> Self {
        json(&refusal.0).into()
    }
}
