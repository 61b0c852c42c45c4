//! Everything that a run has read.

use std::cell::OnceCell;
use std::rc::Rc;

use super::index::{Index, search};
use super::{Passage, PassageId, Source, SourceId};

/// A run's sources, searchable by words. A clone shares their text and indexes.
#[derive(Debug, Clone, Default)]
pub struct Evidence {
    sources: Vec<Rc<Source>>,
    /// One for each source, built when first searched: opening a stored run needs none.
    indexes: Vec<Rc<OnceCell<Index>>>,
}

impl Evidence {
    /// Adds a source, unless its id is taken: what an id names never changes.
    pub fn push(&mut self, source: Rc<Source>) {
        if self.source(source.id).is_none() {
            self.sources.push(source);
            self.indexes.push(Rc::default());
        }
    }

    /// The id for the next source.
    pub fn next_id(&self) -> SourceId {
        let last = self.sources.iter().map(|source| source.id.0).max();
        SourceId(last.unwrap_or(0).saturating_add(1))
    }

    /// Every source, in the order of arrival.
    pub fn sources(&self) -> &[Rc<Source>] {
        &self.sources
    }

    /// The source with this id.
    pub fn source(&self, id: SourceId) -> Option<&Rc<Source>> {
        self.sources.iter().find(|source| source.id == id)
    }

    /// The passage with this id, and its source.
    pub fn passage(&self, id: PassageId) -> Option<(&Rc<Source>, &Passage)> {
        let source = self.source(id.source)?;
        Some((source, source.passages.get(id.number.checked_sub(1)? as usize)?))
    }

    /// The words of the passage with this id.
    pub fn text(&self, id: PassageId) -> Option<&str> {
        self.passage(id).map(|(source, passage)| passage.span.of(&source.document.text))
    }

    /// The passages that match `query`, best first.
    pub fn search(&self, query: &str, limit: usize) -> Vec<PassageId> {
        self.search_where(|_| true, query, limit)
    }

    /// The passages of one source that match `query`, best first.
    pub fn search_in(&self, source: SourceId, query: &str, limit: usize) -> Vec<PassageId> {
        self.search_where(|id| id == source, query, limit)
    }

    fn search_where(
        &self,
        wanted: impl Fn(SourceId) -> bool,
        query: &str,
        limit: usize,
    ) -> Vec<PassageId> {
        let (sources, indexes): (Vec<_>, Vec<_>) = std::iter::zip(&self.sources, &self.indexes)
            .filter(|(source, _)| wanted(source.id))
            .map(|(source, index)| {
                (source, index.get_or_init(|| Index::of(&source.document, &source.passages)))
            })
            .unzip();
        search(&indexes, query, limit, |_| true)
            .into_iter()
            .filter_map(|found| sources.get(found.index)?.passage_at(found.span.start))
            .collect()
    }
}

impl Extend<Rc<Source>> for Evidence {
    fn extend<I: IntoIterator<Item = Rc<Source>>>(&mut self, sources: I) {
        sources.into_iter().for_each(|source| self.push(source));
    }
}
