//! A library of the person's documents that lives in memory.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::future::{LocalBoxFuture, ready};

use super::index::{Index, search};
use super::passages::passages;
use super::{Document, FileProblem, Span};
use crate::Failure;
use crate::ports::{Hit, Library};

/// The most documents that one library holds.
pub const MAX_DOCUMENTS: usize = 10_000;

/// Names a document within its library. It is never used again, even after a removal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(pub u64);

/// Documents, ranked by BM25 over their passages, headings and titles.
#[derive(Debug, Default)]
pub struct MemoryLibrary {
    entries: RefCell<Vec<Entry>>,
    added: Cell<u64>,
}

#[derive(Debug)]
struct Entry {
    id: DocumentId,
    document: Rc<Document>,
    spans: Vec<Span>,
    index: Index,
}

impl MemoryLibrary {
    /// Indexes `document`, unless it has no text or the library already holds that text.
    pub fn add(&self, document: Document) -> Result<DocumentId, FileProblem> {
        let mut entries = self.entries.borrow_mut();
        let text = document.text.trim();
        if let Some(twin) = entries.iter().find(|entry| entry.document.text.trim() == text) {
            let name = twin.document.file_name.as_ref().unwrap_or(&twin.document.title);
            return Err(FileProblem::Duplicate(name.clone()));
        }
        if entries.len() >= MAX_DOCUMENTS {
            return Err(FileProblem::LibraryFull);
        }
        let passages = passages(&document);
        if passages.is_empty() {
            return Err(FileProblem::Empty);
        }
        self.added.set(self.added.get() + 1);
        let id = DocumentId(self.added.get());
        entries.push(Entry {
            id,
            index: Index::new(&document, &passages),
            spans: passages.iter().map(|passage| passage.span).collect(),
            document: Rc::new(document),
        });
        Ok(id)
    }

    /// Forgets a document, and says whether it was there. Runs that cite it keep their copy.
    pub fn remove(&self, id: DocumentId) -> bool {
        let mut entries = self.entries.borrow_mut();
        let position = entries.iter().position(|entry| entry.id == id);
        position.map(|position| entries.remove(position)).is_some()
    }

    /// The passages that match `query`, best first.
    pub fn find(&self, query: &str, limit: usize) -> Vec<Hit> {
        let entries = self.entries.borrow();
        let indexes: Vec<_> = entries.iter().map(|entry| &entry.index).collect();
        let hits = search(&indexes, query, limit).into_iter().filter_map(|found| {
            let entry = entries.get(found.document)?;
            Some(Hit::new(Rc::clone(&entry.document), *entry.spans.get(found.passage)?))
        });
        hits.collect()
    }
}

impl Library for MemoryLibrary {
    fn titles(&self) -> Vec<String> {
        self.entries.borrow().iter().map(|entry| entry.document.title.clone()).collect()
    }

    fn search<'a>(
        &'a self,
        query: &'a str,
        limit: usize,
    ) -> LocalBoxFuture<'a, Result<Vec<Hit>, Failure>> {
        Box::pin(ready(Ok(self.find(query, limit))))
    }
}
