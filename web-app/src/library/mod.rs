//! The person's documents.
//!
//! The page holds only their cards. Their text stays in the store until a search finds it, and
//! workers do the reading and the indexing.

mod entry;
mod finder;
mod intake;
mod original;
mod panel;
mod password;
mod pdf;
mod row;
mod search;
mod worker;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use footnote_core::internal::evidence::{Card, Choice, FileProblem};
use footnote_core::internal::storage::file_key;
use footnote_core::ports::Database;
use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Blob;

pub use original::original_page;
pub use panel::LibraryPanel;
pub use row::LATER;

use crate::storage::{self, Storage};
use crate::{browser, tables};
use entry::{Entry, State};

/// Set while the person wants the samples with a real model.
const SAMPLES: &str = "samples";
/// The name of the open collection.
const COLLECTION: &str = "collection";
/// How often a question looks whether the files that it waits for have been read.
const PATIENCE_STEP_MS: u64 = 50;

/// The library, and how each file that was offered to it fared.
#[derive(Clone, Copy)]
pub struct Library {
    entries: RwSignal<Vec<Entry>>,
    /// The one that is shown, added to and asked; empty for the main one.
    collection: RwSignal<String>,
    has_samples: RwSignal<bool>,
    /// How many files are being read, or wait for their turn.
    pending: RwSignal<usize>,
    /// The files that the store did not take, by id. They last for this visit.
    unstored: RwSignal<HashMap<String, Blob>>,
    /// The ready entries, by collection and fingerprint.
    by_contents: StoredValue<HashMap<(String, String), Entry>>,
    shared: StoredValue<Rc<Shared>, LocalStorage>,
    is_loaded: StoredValue<bool>,
    is_demo: Memo<bool>,
    storage: Storage,
}

/// What tasks take turns with.
#[derive(Default)]
struct Shared {
    /// One file is read at a time, which bounds memory and keeps duplicates out.
    reader: Mutex<Option<worker::Worker>>,
    index: Mutex<Option<search::Index>>,
    /// Held while the cards are read.
    listing: Mutex<()>,
    /// Held by the one task that waits to read them next.
    next_listing: Mutex<()>,
}

impl Library {
    pub fn new(is_demo: Memo<bool>, storage: Storage) -> Self {
        let library = Self {
            entries: RwSignal::default(),
            collection: RwSignal::new(browser::recall(COLLECTION).unwrap_or_default()),
            has_samples: RwSignal::default(),
            pending: RwSignal::default(),
            unstored: RwSignal::default(),
            by_contents: StoredValue::default(),
            shared: StoredValue::new_local(Rc::default()),
            is_loaded: StoredValue::default(),
            is_demo,
            storage,
        };
        // Fiction must not slip into real research unasked.
        Effect::new(move |earlier: Option<()>| {
            let was_chosen = earlier.is_none() && browser::recall(SAMPLES).is_some();
            library.use_samples(is_demo.get() || was_chosen);
        });
        spawn_local(library.read_stored());
        library
    }

    /// Whether the documents of earlier visits have been listed.
    pub fn is_loaded(self) -> bool {
        self.is_loaded.get_value()
    }

    /// Makes the library list what is stored, which another tab or an import may have changed.
    pub async fn read_stored(self) {
        let shared = self.shared.get_value();
        let Some(queued) = shared.next_listing.try_lock() else { return };
        let _turn = shared.listing.lock().await;
        drop(queued);
        if let Some(cards) = self.storage.checked(self.storage.archive().cards().await) {
            untrack(|| self.list(cards.into_iter().collect()));
        }
        self.is_loaded.set_value(true);
    }

    /// What a question that is asked now may use.
    pub fn choice(self) -> Choice {
        untrack(|| {
            let cards = self.shown().into_iter().filter_map(|entry| entry.card());
            Choice {
                collection: Some(self.collection.get()),
                except: cards.filter(|card| card.unused).map(|c| c.fingerprint.clone()).collect(),
                samples: self.has_samples.get(),
            }
        })
    }

    /// The tables that `choice` takes, for the agent.
    pub fn database(self, choice: &Choice) -> Rc<dyn Database> {
        // Fiction must not stand in for a table that is on its way.
        let is_awaited = self.awaited(choice).iter().any(|name| tables::takes(name, &[]));
        tables::database(self.chosen(choice), choice.samples && !is_awaited, self.storage.archive())
    }

    /// The id and card of each ready entry that `choice` takes.
    fn chosen(self, choice: &Choice) -> Vec<(String, Arc<Card>)> {
        let take = |entry: &Entry| {
            entry.card().filter(|card| choice.takes(card)).map(|card| (entry.id.clone(), card))
        };
        untrack(|| self.entries.read().iter().filter_map(take).collect())
    }

    /// The names of the files that `choice` will take once they have been read.
    fn awaited(self, choice: &Choice) -> Vec<String> {
        let is_awaited = |entry: &&Entry| {
            choice.collection.as_ref() == Some(&entry.collection) && entry.is_reading()
        };
        untrack(|| self.entries.read().iter().filter(is_awaited).map(|e| e.name.clone()).collect())
    }

    /// Resolves once no file is [awaited](Self::awaited).
    async fn settled(self, choice: &Choice) {
        while !self.awaited(choice).is_empty() {
            browser::sleep(PATIENCE_STEP_MS).await;
        }
    }

    /// An entry's own file, which is kept where it is a PDF.
    async fn file(self, id: &str) -> Option<Blob> {
        let unstored = self.unstored.read_untracked().get(id).cloned();
        if unstored.is_some() { unstored } else { storage::get_file(&file_key(id)).await }
    }

    /// Puts the fictional samples in the library, or takes them out.
    pub fn use_samples(self, wanted: bool) {
        if wanted && !self.is_demo.get_untracked() {
            browser::remember(SAMPLES, "on");
        } else {
            browser::forget(SAMPLES);
        }
        self.has_samples.set(wanted);
    }

    /// The entries of the open collection.
    fn shown(self) -> Vec<Entry> {
        let open = self.collection.read();
        self.entries.read().iter().filter(|entry| entry.collection == *open).cloned().collect()
    }

    /// A collection lasts while it has an entry or is open.
    fn collections(self) -> BTreeSet<String> {
        let mut names = BTreeSet::from([String::new(), self.collection.get()]);
        names.extend(self.entries.read().iter().map(|entry| entry.collection.clone()));
        names
    }

    fn open_collection(self, name: &str) {
        browser::remember(COLLECTION, name);
        self.collection.set(name.to_owned());
    }

    fn set_used(self, entry: &Entry, is_used: bool) {
        if let Some(card) = untrack(|| entry.card()).filter(|card| card.unused == is_used) {
            let card = Card { unused: !is_used, ..Card::clone(&card) };
            self.storage.archive().put_card(&entry.id, &card);
            entry.state.set(State::of(card));
        }
    }

    fn remove(self, entries: &[Entry]) {
        for entry in entries {
            if let State::Reading(reading) = entry.state.get_untracked() {
                reading.abort();
            }
            self.storage.archive().delete_document(&entry.id);
        }
        self.unlist(&entries.iter().map(|entry| entry.id.clone()).collect());
    }

    fn unlist(self, ids: &HashSet<String>) {
        self.by_contents.update_value(|all| all.retain(|_, entry| !ids.contains(&entry.id)));
        self.unstored.update(|all| all.retain(|id, _| !ids.contains(id)));
        self.entries.update(|all| all.retain(|entry| !ids.contains(&entry.id)));
    }

    fn list(self, mut stored: HashMap<String, Card>) {
        let mut gone = HashSet::new();
        for entry in self.entries.read().iter() {
            match (entry.state.get(), stored.remove(&entry.id)) {
                (State::Ready(_) | State::Refused(FileProblem::Damaged), None) => {
                    gone.insert(entry.id.clone());
                }
                (State::Ready(old), Some(card)) if *old == card => {}
                (State::Ready(_) | State::Refused(FileProblem::Damaged), Some(card)) => {
                    self.set_card(entry, card);
                }
                _ => {}
            }
        }
        let listed = stored.into_iter().map(|(id, card)| {
            let name = if card.name.is_empty() { id.clone() } else { card.name.clone() };
            let unknown = State::Refused(FileProblem::Damaged);
            let entry = Entry::new(id, name, card.collection.clone(), unknown);
            self.set_card(&entry, card);
            entry
        });
        let mut listed: Vec<_> = listed.collect();
        listed.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        self.unlist(&gone);
        self.entries.update(|all| all.extend(listed));
    }

    fn set_card(self, entry: &Entry, card: Card) {
        let contents = (card.collection.clone(), card.fingerprint.clone());
        self.by_contents.write_value().insert(contents, entry.clone());
        entry.state.set(State::of(card));
    }
}
