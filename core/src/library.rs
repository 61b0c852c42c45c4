//! A library of documents that lives in memory.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use futures::future::{LocalBoxFuture, ready};

use crate::evidence::{FileProblem, Index, MAX_DOCUMENTS, text_fingerprint};
use crate::platform::{Hit, Library};
use crate::{Document, Failure};

/// Documents, ranked by BM25 over their passages, headings and titles.
#[derive(Debug, Default)]
pub struct MemoryLibrary(RefCell<Contents>);

#[derive(Debug, Default)]
struct Contents {
    index: Index,
    /// By their numbers in the index.
    documents: Vec<Rc<Document>>,
    by_text: HashMap<String, Rc<Document>>,
}

impl MemoryLibrary {
    /// Indexes `document`, unless it has no text or the library already holds that text.
    pub fn add(&self, document: Document) -> Result<(), FileProblem> {
        let Contents { index, documents, by_text } = &mut *self.0.borrow_mut();
        let key = text_fingerprint(&document);
        if let Some(twin) = by_text.get(&key) {
            let name = twin.file_name.as_ref().unwrap_or(&twin.title);
            return Err(FileProblem::Duplicate(name.clone()));
        }
        if documents.len() >= MAX_DOCUMENTS {
            return Err(FileProblem::LibraryFull);
        }
        index.add(&document).ok_or(FileProblem::Empty)?;
        let document = Rc::new(document);
        by_text.insert(key, Rc::clone(&document));
        documents.push(document);
        Ok(())
    }

    /// The passages that match `query`, best first.
    pub fn find(&self, query: &str, limit: usize) -> Vec<Hit> {
        let Contents { index, documents, .. } = &*self.0.borrow();
        let hits = index.find(query, limit, |_| true).into_iter().filter_map(|found| {
            Some(Hit::new(Rc::clone(documents.get(found.document)?), found.span))
        });
        hits.collect()
    }
}

impl Library for MemoryLibrary {
    fn titles(&self) -> Vec<String> {
        self.0.borrow().documents.iter().map(|document| document.title.clone()).collect()
    }

    fn search<'a>(
        &'a self,
        query: &'a str,
        limit: usize,
    ) -> LocalBoxFuture<'a, Result<Vec<Hit>, Failure>> {
        Box::pin(ready(Ok(self.find(query, limit))))
    }
}
