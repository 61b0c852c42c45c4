//! The page's side of storage: the archive in IndexedDB, and what tabs tell one another.

mod bridge;

use std::collections::BTreeSet;
use std::rc::Rc;

use footnote_core::internal::storage::{Archive, Topic, Trouble};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use bridge::{Lock, Usage, get_file, put_file, usage};

use crate::browser;

const WANT: &str = "want ";
const FORGET: &str = "forget";

/// The archive, with its state as signals.
#[derive(Clone, Copy)]
pub struct Storage {
    /// Why new work is only in memory.
    pub trouble: RwSignal<Option<Trouble>>,
    /// Why the last export, or the last attempt to read, failed.
    pub unreadable: RwSignal<Option<Trouble>>,
    /// Set once the page is on its way to a restart.
    is_forgotten: StoredValue<bool>,
    has_asked_to_persist: StoredValue<bool>,
    archive: StoredValue<Archive, LocalStorage>,
}

/// What another tab has to say.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum News {
    Wrote(Topic),
    /// It would like to work on the conversation with this id.
    Wants(String),
}

impl Storage {
    pub fn new() -> Self {
        let trouble = RwSignal::new(None);
        let save = move |archive: &Archive| {
            let archive = archive.clone();
            spawn_local(async move {
                archive.flush().await;
                show(trouble, archive.trouble());
            });
        };
        let archive = Archive::new(Rc::new(bridge::Database), browser::ports().clock, save);
        Self {
            trouble,
            unreadable: RwSignal::default(),
            is_forgotten: StoredValue::default(),
            has_asked_to_persist: StoredValue::default(),
            archive: StoredValue::new_local(archive),
        }
    }

    pub fn archive(self) -> Archive {
        self.archive.get_value()
    }

    /// What was read, if anything was. A failure is shown.
    pub fn checked<T>(self, read: Result<T, Trouble>) -> Option<T> {
        show(self.trouble, self.archive().trouble());
        read.inspect_err(|&trouble| self.unreadable.set(Some(trouble))).ok()
    }

    /// Whether closing the tab would lose what the store has refused.
    pub fn has_unsaved_work(self) -> bool {
        let archive = self.archive();
        archive.trouble().is_some() && !archive.is_saved()
    }

    pub fn is_forgotten(self) -> bool {
        self.is_forgotten.get_value()
    }

    /// Asks the browser, once a visit, never to evict what is stored.
    pub fn ask_to_persist(self) {
        if !self.has_asked_to_persist.get_value() {
            self.has_asked_to_persist.set_value(true);
            spawn_local(async { _ = bridge::usage(true).await });
        }
    }

    /// Asks whichever tab holds a conversation to let go of it.
    pub fn want(self, id: &str) {
        bridge::tell(&format!("{WANT}{id}"));
    }

    pub fn listen(self, hear: impl Fn(News) + 'static) {
        bridge::listen(move |words| {
            if words.iter().any(|word| word == FORGET) {
                self.abandon();
                return bridge::restart();
            }
            let news = words.iter().filter_map(|word| match word.strip_prefix(WANT) {
                Some(id) => Some(News::Wants(id.to_owned())),
                None => Topic::of(word).map(News::Wrote),
            });
            news.collect::<BTreeSet<_>>().into_iter().for_each(&hear);
        });
    }

    /// Downloads the conversation with this id, or else everything.
    pub fn export(self, only: Option<String>) {
        spawn_local(async move {
            let Some(file) = self.checked(self.archive().export(only.as_deref()).await) else {
                return;
            };
            let what = if only.is_some() { "conversation" } else { "everything" };
            let name = format!("footnote-{what}.jsonl");
            browser::download(&name, "application/jsonl", file.as_bytes());
        });
    }

    /// Erases keys, settings, conversations and documents, and restarts every tab. It says
    /// whether the browser let it.
    pub async fn forget_everything(self) -> bool {
        self.abandon();
        // First, so that no other tab writes anything after the erasure.
        bridge::tell(FORGET);
        let is_erased = bridge::erase().await;
        if is_erased {
            bridge::restart();
        }
        is_erased
    }

    fn abandon(self) {
        self.is_forgotten.set_value(true);
        self.archive().abandon();
    }
}

/// An id for a conversation or document. Later ones sort later, and all have one length.
pub fn fresh_id() -> String {
    format!("{:011x}{:08x}", browser::now_ms(), (js_sys::Math::random() * 2f64.powi(32)) as u32)
}

fn show(signal: RwSignal<Option<Trouble>>, trouble: Option<Trouble>) {
    if signal.get_untracked() != trouble {
        signal.set(trouble);
    }
}
