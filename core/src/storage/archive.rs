//! The store, with the edits that have not reached it yet.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::lock::Mutex;

use super::format::{FORMAT, FORMAT_KEY, HEADINGS, Heading, LOGS, log_prefix, to_json};
use super::{Store, Trouble};
use crate::ports::Clock;

/// Each attempt on a full store sends all that is unsaved, so they are spaced out.
const RETRY_MS: u64 = 10_000;

/// All that is stored. Clones refer to the same archive.
///
/// An edit takes effect for readers at once, and stays in memory until a [flush](Self::flush)
/// has stored it. So where the store is full or forbidden, everything still works, exports too.
///
/// The caller chooses ids, which must all have one length and no slash.
#[derive(Clone)]
pub struct Archive(Rc<Shared>);

struct Shared {
    store: Rc<dyn Store>,
    clock: Rc<dyn Clock>,
    on_edit: Box<dyn Fn(&Archive)>,
    unsaved: RefCell<Edits>,
    /// Held while the store is checked or written, so that writes keep their order.
    turnstile: Mutex<()>,
    /// `None` before the first use. An error is final: the store is not touched again.
    access: Cell<Option<Result<(), Trouble>>>,
    /// The last write's failure, and its time.
    failed: Cell<Option<(Trouble, u64)>>,
}

#[derive(Clone, Default)]
struct Edits {
    /// Prefixes, which are cleared before any of `entries` is set.
    cleared: Vec<String>,
    entries: BTreeMap<String, Rc<str>>,
}

impl Archive {
    /// An archive that calls `on_edit` after each edit, for the platform to spawn a flush.
    pub fn new(
        store: Rc<dyn Store>,
        clock: Rc<dyn Clock>,
        on_edit: impl Fn(&Self) + 'static,
    ) -> Self {
        Self(Rc::new(Shared {
            store,
            clock,
            on_edit: Box::new(on_edit),
            unsaved: RefCell::default(),
            turnstile: Mutex::new(()),
            access: Cell::new(None),
            failed: Cell::new(None),
        }))
    }

    /// Why edits are only in memory, if they are.
    pub fn trouble(&self) -> Option<Trouble> {
        let refusal = self.0.access.get().and_then(Result::err);
        refusal.or(self.0.failed.get().map(|(trouble, _)| trouble))
    }

    /// Whether every edit has been stored.
    pub fn is_saved(&self) -> bool {
        let unsaved = self.0.unsaved.borrow();
        unsaved.cleared.is_empty() && unsaved.entries.is_empty()
    }

    /// Resolves once the edits so far are stored, or [cannot be](Self::trouble).
    pub async fn flush(&self) {
        if self.is_saved() || self.access().await.is_err() {
            return;
        }
        let _turn = self.0.turnstile.lock().await;
        let now_ms = self.now_ms();
        let is_too_soon = self.0.failed.get().is_some_and(|(_, at)| now_ms.abs_diff(at) < RETRY_MS);
        if !is_too_soon && self.0.access.get() == Some(Ok(())) {
            let written = self.write_unsaved().await;
            self.0.failed.set(written.err().map(|trouble| (trouble, self.now_ms())));
        }
    }

    /// Whether the trouble is with a write, which may succeed another time.
    pub fn can_retry(&self) -> bool {
        self.0.failed.get().is_some_and(|(trouble, _)| trouble != Trouble::Newer)
    }

    /// Lets the next flush try a store that has just failed.
    pub fn retry(&self) {
        self.0.failed.set(self.0.failed.get().map(|(trouble, _)| (trouble, 0)));
        (self.0.on_edit)(self);
    }

    /// Drops what is unsaved and writes nothing more, so that the store can be erased.
    pub fn abandon(&self) {
        self.0.access.set(Some(Err(Trouble::Unavailable)));
        self.0.unsaved.take();
    }

    /// Every conversation's id and heading, the latest first.
    pub async fn headings(&self) -> Result<Vec<(String, Heading)>, Trouble> {
        let stored = self.read(HEADINGS, "").await?.into_iter();
        let mut headings: Vec<(String, Heading)> = stored
            .map(|(id, json)| (id, serde_json::from_str(&json).unwrap_or_default()))
            .collect();
        headings.sort_by_key(|(_, heading)| std::cmp::Reverse(heading.updated_ms));
        Ok(headings)
    }

    /// Stores a conversation's heading.
    pub fn put_heading(&self, id: &str, heading: &Heading) {
        self.put(format!("{HEADINGS}{id}"), to_json(heading));
    }

    /// Removes a conversation.
    pub fn delete_conversation(&self, id: &str) {
        self.clear(log_prefix(id));
        self.clear(format!("{HEADINGS}{id}"));
    }

    pub(super) fn clock(&self) -> Rc<dyn Clock> {
        self.0.clock.clone()
    }

    pub(super) fn now_ms(&self) -> u64 {
        self.0.clock.now_ms()
    }

    /// The values under `prefix`, from the key `from` on, each with the rest of its key.
    pub(super) async fn read(
        &self,
        prefix: &str,
        from: &str,
    ) -> Result<Vec<(String, String)>, Trouble> {
        let access = self.access().await;
        // No write may come between the store's entries and the edits that are laid over them.
        let _turn = self.0.turnstile.lock().await;
        let mut found = BTreeMap::new();
        if access.is_ok() {
            found.extend(self.0.store.read(prefix, from.max(prefix)).await?);
        }
        let unsaved = self.0.unsaved.borrow();
        found.retain(|key, _| !unsaved.cleared.iter().any(|gone| key.starts_with(gone)));
        let edited = unsaved.entries.iter().filter(|(key, _)| key.starts_with(prefix));
        let edited = edited.filter(|(key, _)| key.as_str() >= from);
        found.extend(edited.map(|(key, value)| (key.clone(), value.to_string())));
        let named = |(key, value): (String, _)| Some((key.strip_prefix(prefix)?.to_owned(), value));
        Ok(found.into_iter().filter_map(named).collect())
    }

    pub(super) fn put(&self, key: String, value: String) {
        self.0.unsaved.borrow_mut().entries.insert(key, value.into());
        (self.0.on_edit)(self);
    }

    pub(super) fn clear(&self, prefix: String) {
        let mut unsaved = self.0.unsaved.borrow_mut();
        unsaved.entries.retain(|key, _| !key.starts_with(&prefix));
        unsaved.cleared.push(prefix);
        drop(unsaved);
        // This may be what makes room.
        self.retry();
    }

    /// Whether the store may be used. The first call finds out.
    async fn access(&self) -> Result<(), Trouble> {
        let _turn = self.0.turnstile.lock().await;
        if let Some(known) = self.0.access.get() {
            return known;
        }
        let is_newer =
            |(_, format): &(String, String)| format.parse().is_ok_and(|n: u64| n > FORMAT);
        let access = match self.0.store.read(FORMAT_KEY, FORMAT_KEY).await {
            Ok(found) if found.iter().any(is_newer) => Err(Trouble::Newer),
            found => found.map(drop),
        };
        self.0.access.set(self.0.access.get().or(Some(access)));
        access
    }

    async fn write_unsaved(&self) -> Result<(), Trouble> {
        let Edits { cleared, entries } = self.0.unsaved.borrow().clone();
        // Apart from the entries, or a full store could never be emptied.
        if !cleared.is_empty() {
            self.0.store.write(&cleared, &[]).await?;
            let mut unsaved = self.0.unsaved.borrow_mut();
            unsaved.cleared = unsaved.cleared.iter().skip(cleared.len()).cloned().collect();
        }
        // Conversations go first and apart, so that a document too large to fit blocks no paid work.
        let is_paid = |(key, _): &(String, _)| key.starts_with(LOGS) || key.starts_with(HEADINGS);
        let (paid, others): (BTreeMap<_, _>, _) = entries.into_iter().partition(is_paid);
        for entries in [paid, others] {
            if entries.is_empty() || self.0.access.get() != Some(Ok(())) {
                continue;
            }
            let stamp = (FORMAT_KEY.to_owned(), FORMAT.to_string().into());
            let batch: Vec<_> = entries.clone().into_iter().chain([stamp]).collect();
            self.0.store.write(&[], &batch).await?;
            let is_written = |key: &String, value: &_| {
                entries.get(key).is_some_and(|old| Rc::ptr_eq(old, value))
            };
            self.0.unsaved.borrow_mut().entries.retain(|key, value| !is_written(key, value));
        }
        Ok(())
    }
}
