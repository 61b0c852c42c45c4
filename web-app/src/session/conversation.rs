//! Conversations and their turns.

use footnote_core::Run;
use footnote_core::event::{RunStatus, Waiting, Way};
use footnote_core::internal::view::Part;
use futures::FutureExt;
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Route, watcher};
use crate::live::Live;

/// Questions that follow one another. Its runs go on while another conversation is open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Conversation {
    pub title: StoredValue<String>,
    pub turns: RwSignal<Vec<Turn>>,
    /// What is typed and not yet sent.
    pub draft: RwSignal<String>,
    route: StoredValue<Route>,
    owner: StoredValue<Owner>,
}

/// One question with its answer.
#[derive(Clone, Copy)]
pub struct Turn {
    pub question: StoredValue<String>,
    pub live: Live,
    /// Whether the demo did any of its work.
    pub is_demo: RwSignal<bool>,
    /// Whether a watched backend has been out of reach for a while.
    pub is_cut_off: RwSignal<bool>,
    /// `None` where another backend is watched.
    run: StoredValue<Option<Run>, LocalStorage>,
    watcher: StoredValue<Option<AbortHandle>>,
}

impl Conversation {
    pub(super) fn new(owner: Owner, route: Route, title: &str) -> Self {
        owner.with(|| Self {
            title: StoredValue::new(title.to_owned()),
            turns: RwSignal::default(),
            draft: RwSignal::default(),
            route: StoredValue::new(route),
            owner: StoredValue::new(owner.clone()),
        })
    }

    pub fn route(self) -> Route {
        self.route.get_value()
    }

    /// The latest turn that has not ended.
    pub fn active_turn(self) -> Option<Turn> {
        self.turns.read().iter().copied().rfind(|turn| !turn.status().is_final())
    }

    pub(super) fn add_turn(self, question: &str, run: Option<Run>) -> Turn {
        let turn = self.owner.get_value().with(|| Turn {
            question: StoredValue::new(question.to_owned()),
            live: Live::new(),
            is_demo: RwSignal::default(),
            is_cut_off: RwSignal::default(),
            run: StoredValue::new_local(run),
            watcher: StoredValue::default(),
        });
        self.turns.update(|turns| turns.push(turn));
        turn
    }

    /// Puts a failed question back in the box, unless the person has typed another.
    pub(super) fn restore_draft(self, question: &str) {
        if self.draft.try_with_untracked(String::is_empty) == Some(true) {
            self.draft.set(question.to_owned());
        }
    }

    pub(super) fn dispose(self) {
        self.owner.get_value().cleanup();
    }
}

impl PartialEq for Turn {
    fn eq(&self, other: &Self) -> bool {
        self.question == other.question
    }
}

impl Turn {
    pub fn run(self) -> Option<Run> {
        self.run.try_get_value().flatten()
    }

    pub fn status(self) -> RunStatus {
        self.live.read(Part::Status, |view| view.status)
    }

    pub fn way(self) -> Option<Way> {
        self.live.read(Part::Status, |view| view.way)
    }

    pub fn waiting(self) -> Option<Waiting> {
        self.live.read(Part::Status, |view| view.waiting.clone())
    }

    pub(super) fn watch(self, url: String) {
        let (watching, handle) = abortable(watcher::follow(url, self));
        self.watcher.set_value(Some(handle));
        spawn_local(watching.map(drop));
    }

    pub(super) fn stop_watching(self) {
        if let Some(watcher) = self.watcher.get_value() {
            watcher.abort();
            self.is_cut_off.set(false);
            self.live.abandon(None);
        }
    }
}
