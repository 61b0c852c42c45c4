//! Fetching each page once, and keeping it as a source.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, WeakShared};

use super::Workbench;
use crate::evidence::Evidence;
use crate::run::{Change, Log, Update};
use crate::search::identity;
use crate::{Coverage, Document, Failure, FailureKind, Source, SourceId, SourceKind};

type Page = Result<Rc<Document>, Failure>;

enum Fetch {
    /// Only the tasks that wait for it keep it alive. Left with none to poll it, a request would
    /// hold its place at the service for ever.
    Running(WeakShared<LocalBoxFuture<'static, Page>>),
    Ended(Page),
}

/// The fetches of a run, so that tasks which find the same page at once share one request, and a
/// page that could not be read is not tried again.
#[derive(Default)]
pub struct PageCache(RefCell<HashMap<String, Fetch>>);

/// The whole text of a page or paper.
pub async fn fetch(bench: &Workbench<'_>, document: &Document) -> Page {
    let key = identity(document);
    let known = bench.log.read(|state| find(&state.raw_notes, document, Coverage::Full).cloned());
    if let Some(source) = known {
        return Ok(source.document.clone());
    }
    let cache = &bench.pages.0;
    let running = match cache.borrow().get(&key) {
        Some(Fetch::Ended(page)) => return page.clone(),
        Some(Fetch::Running(fetch)) => fetch.upgrade(),
        None => None,
    };
    let fetch = running.unwrap_or_else(|| {
        let (web, document) = (bench.shelves.web.clone(), document.clone());
        async move { web.read(&document).await.map(Rc::new) }.boxed_local().shared()
    });
    cache.borrow_mut().extend(fetch.downgrade().map(|weak| (key.clone(), Fetch::Running(weak))));
    let page = fetch.await;
    if !page.as_ref().is_err_and(|failure| failure.kind == FailureKind::Offline) {
        cache.borrow_mut().insert(key, Fetch::Ended(page.clone()));
    }
    page
}

/// The source for `document`, which is added to the run's `raw_notes` unless it is there.
pub fn keep(log: &Log, document: Rc<Document>) -> SourceId {
    let (known, id) = log.read(|state| {
        let evidence = &state.raw_notes;
        let known = find(evidence, &document, Coverage::Full)
            .or_else(|| find(evidence, &document, document.coverage));
        (known.map(|source| source.id), evidence.next_id())
    });
    known.unwrap_or_else(|| {
        log.commit(Update::RawNotes(Change::Append(vec![Rc::new(Source::new(id, document))])));
        id
    })
}

fn find<'a>(
    evidence: &'a Evidence,
    document: &Document,
    coverage: Coverage,
) -> Option<&'a Rc<Source>> {
    // Two files can share a name, and two searches can give different snippets of one page.
    let goes_by_text = matches!(document.kind, SourceKind::File | SourceKind::ToolResult)
        || coverage == Coverage::Snippet;
    let key = identity(document);
    evidence.sources().iter().find(|source| {
        let known = &source.document;
        known.coverage == coverage
            && known.computation == document.computation
            && (!goes_by_text || known.text == document.text)
            && ((known.url.is_some() && known.url == document.url) || identity(known) == key)
    })
}
