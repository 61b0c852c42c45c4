use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::Poll;

use footnote_core::internal::storage::{Store, Trouble};
use futures::FutureExt;
use futures::future::{LocalBoxFuture, poll_fn};

pub type Entries = BTreeMap<String, Rc<str>>;

/// A store whose writes take a moment, as a browser's do.
#[derive(Default)]
pub struct MemoryStore {
    pub entries: RefCell<Entries>,
    /// What a crash after each write would have left.
    pub history: RefCell<Vec<Entries>>,
    pub is_full: Cell<bool>,
    /// If set, a longer value does not fit.
    pub largest: Cell<Option<usize>>,
    pub is_forbidden: Cell<bool>,
}

impl MemoryStore {
    pub fn holding(entries: Entries) -> Rc<Self> {
        Rc::new(Self { entries: RefCell::new(entries), ..Self::default() })
    }

    pub fn snapshot(&self) -> Entries {
        self.entries.borrow().clone()
    }

    pub fn log(&self) -> Vec<(String, Rc<str>)> {
        self.snapshot().into_iter().filter(|(key, _)| key.starts_with("log/")).collect()
    }

    pub fn set(&self, key: &str, value: &str) {
        self.entries.borrow_mut().insert(key.to_owned(), value.into());
    }
}

impl Store for MemoryStore {
    fn read<'a>(
        &'a self,
        prefix: &'a str,
        from: &'a str,
    ) -> LocalBoxFuture<'a, Result<Vec<(String, String)>, Trouble>> {
        let found = self.snapshot().into_iter();
        let found = found.filter(|(key, _)| key.starts_with(prefix) && key.as_str() >= from);
        let found = found.map(|(key, value)| (key, value.to_string())).collect();
        async { if self.is_forbidden.get() { Err(Trouble::Unavailable) } else { Ok(found) } }
            .boxed_local()
    }

    fn write<'a>(
        &'a self,
        cleared: &'a [String],
        entries: &'a [(String, Rc<str>)],
    ) -> LocalBoxFuture<'a, Result<(), Trouble>> {
        async move {
            let mut has_waited = false;
            poll_fn(|context| {
                context.waker().wake_by_ref();
                if std::mem::replace(&mut has_waited, true) {
                    Poll::Ready(())
                } else {
                    Poll::Pending
                }
            })
            .await;
            let largest = self.largest.get().unwrap_or(usize::MAX);
            if entries.iter().any(|(_, value)| self.is_full.get() || value.len() > largest) {
                return Err(Trouble::Full);
            }
            let mut stored = self.entries.borrow_mut();
            stored.retain(|key, _| !cleared.iter().any(|prefix| key.starts_with(prefix)));
            stored.extend(entries.iter().cloned());
            self.history.borrow_mut().push(stored.clone());
            Ok(())
        }
        .boxed_local()
    }
}
