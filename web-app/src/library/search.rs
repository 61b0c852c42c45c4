//! Searching the chosen documents. Each is indexed when a search first needs it.

use std::collections::HashMap;
use std::rc::Rc;

use footnote_core::internal::evidence::{Choice, FileProblem, MemoryLibrary};
use footnote_core::internal::model::demo::sample_documents;
use footnote_core::ports::{self, Hit};
use footnote_core::{Document, Failure, FailureKind, Span};
use futures::future::LocalBoxFuture;
use futures::{StreamExt, TryStreamExt, stream};
use js_sys::{Uint8Array, Uint32Array};
use leptos::prelude::*;

use super::worker::Worker;
use super::{Library, State};
use crate::i18n::language;

/// So that the store is read while the worker indexes.
const PARTS_IN_FLIGHT: usize = 16;

/// A worker, and the parts that it has indexed.
#[derive(Default)]
pub(super) struct Index {
    worker: Worker,
    /// Each part's number in the worker; `None` for one with nothing to find.
    numbers: HashMap<Part, Option<usize>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Part {
    Sample(usize),
    /// Of the entry with this id.
    Stored(String, usize),
}

/// The library as one question sees it.
struct Chosen(Library, Choice);

impl Library {
    /// The part of the library that `choice` takes, for the agent.
    pub fn port(self, choice: Choice) -> Rc<dyn ports::Library> {
        Rc::new(Chosen(self, choice))
    }

    /// The passages that best match `query`, best first.
    pub(super) async fn search(
        self,
        choice: &Choice,
        query: &str,
        limit: usize,
    ) -> Result<Vec<Hit>, Failure> {
        let shared = self.shared.get_value();
        let mut index = shared.index.lock().await;
        let texts = self.chosen(choice).into_iter().filter(|(_, card)| card.tables.is_none());
        let stored = texts.flat_map(|(id, card)| {
            (0..card.parts.len()).map(move |number| Part::Stored(id.clone(), number))
        });
        let mut parts: Vec<_> = stored.collect();
        // The samples alone are too few to be worth a worker's download.
        if parts.is_empty() {
            let library = MemoryLibrary::default();
            samples(choice).into_iter().for_each(|sample| _ = library.add(sample));
            return Ok(library.find(query, limit));
        }
        parts.extend((0..samples(choice).len()).map(Part::Sample));
        let found = index.get_or_insert_default().search(self, &parts, query, limit).await;
        // A worker that has failed has lost its index.
        found.inspect_err(|_| *index = None)
    }

    /// A part's JSON; empty if it is not there.
    async fn json(self, part: &Part) -> Result<String, Failure> {
        let json = match part {
            Part::Sample(number) => {
                sample_documents().get(*number).and_then(|each| serde_json::to_string(each).ok())
            }
            Part::Stored(id, number) => {
                let read = self.storage.archive().part(id, *number).await;
                read.map_err(|trouble| failure(trouble.describe(untrack(language))))?
            }
        };
        Ok(json.unwrap_or_default())
    }

    fn mark_damaged(self, part: &Part) {
        let entries = self.entries.read_untracked();
        if let Part::Stored(id, _) = part
            && let Some(entry) = entries.iter().find(|entry| entry.id == *id)
        {
            entry.state.set(State::Refused(FileProblem::Damaged));
        }
    }
}

impl Index {
    async fn search(
        &mut self,
        library: Library,
        parts: &[Part],
        query: &str,
        limit: usize,
    ) -> Result<Vec<Hit>, Failure> {
        self.catch_up(library, parts).await?;
        let mut by_number = Vec::new();
        for part in parts {
            let Some(&Some(number)) = self.numbers.get(part) else { continue };
            by_number.resize(by_number.len().max(number + 1), None);
            by_number.get_mut(number).into_iter().for_each(|slot| *slot = Some(part));
        }
        let wanted: Vec<_> = by_number.iter().map(|part| u8::from(part.is_some())).collect();
        let values = [query.into(), limit.into(), Uint8Array::from(&*wanted).into()];
        let found = self.worker.call("search", &values).await.map_err(worker_failure)?;

        let mut documents: HashMap<u32, Option<Rc<Document>>> = HashMap::new();
        let mut hits = Vec::new();
        for &[number, start, end] in Uint32Array::new(&found).to_vec().as_chunks().0 {
            if !documents.contains_key(&number)
                && let Some(Some(part)) = by_number.get(number as usize)
            {
                documents.insert(number, serde_json::from_str(&library.json(part).await?).ok());
            }
            let span = Span { start: start as usize, end: end as usize };
            hits.extend(documents.get(&number).cloned().flatten().map(|each| Hit::new(each, span)));
        }
        Ok(hits)
    }

    /// Indexes those of `parts` that are new. One that is damaged is marked and left out.
    async fn catch_up(&mut self, library: Library, parts: &[Part]) -> Result<(), Failure> {
        let Self { worker, numbers } = self;
        let index = async |part| {
            let json = library.json(part).await?;
            Ok::<_, Failure>((part, worker.call("index", &[json.into()]).await))
        };
        let new: Vec<_> = parts.iter().filter(|part| !numbers.contains_key(part)).collect();
        let mut indexed = stream::iter(new).map(&index).buffered(PARTS_IN_FLIGHT);
        while let Some((part, number)) = indexed.try_next().await? {
            if number == Err(FileProblem::Damaged) {
                library.mark_damaged(part);
            } else {
                let number = number.map_err(worker_failure)?.as_f64();
                numbers.insert(part.clone(), number.map(|number| number as usize));
            }
        }
        Ok(())
    }
}

impl ports::Library for Chosen {
    fn titles(&self) -> Vec<String> {
        let Self(library, choice) = self;
        let cards = library.chosen(choice).into_iter().filter(|(_, card)| card.tables.is_none());
        let own = cards.map(|(_, card)| card.title.clone()).chain(library.awaited(choice));
        own.chain(samples(choice).into_iter().map(|sample| sample.title)).collect()
    }

    fn search<'a>(
        &'a self,
        query: &'a str,
        limit: usize,
    ) -> LocalBoxFuture<'a, Result<Vec<Hit>, Failure>> {
        let Self(library, choice) = self;
        Box::pin(async move {
            library.settled(choice).await;
            library.search(choice, query, limit).await
        })
    }
}

fn samples(choice: &Choice) -> Vec<Document> {
    if choice.samples { sample_documents() } else { Vec::new() }
}

fn worker_failure(problem: FileProblem) -> Failure {
    failure(&problem.describe(untrack(language)))
}

fn failure(cause: &str) -> Failure {
    Failure::new(FailureKind::Library, cause)
}
