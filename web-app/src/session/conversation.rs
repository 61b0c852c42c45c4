//! Conversations and their turns.

use footnote_core::event::{RunStatus, Waiting, Way};
use footnote_core::internal::storage::{Author, Heading, StoredTurn, Thread};
use footnote_core::internal::view::{Part, Problem};
use footnote_core::{Command, FailureKind, Run};
use futures::FutureExt;
use futures::channel::mpsc::UnboundedSender;
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Control, Route, watcher};
use crate::i18n::pick;
use crate::live::Live;

/// Questions that follow one another. Its runs go on while another conversation is open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Conversation {
    pub heading: RwSignal<Heading>,
    /// Empty until it is first opened.
    pub turns: RwSignal<Vec<Turn>>,
    /// What is typed and not yet sent.
    pub draft: RwSignal<String>,
    pub control: RwSignal<Control>,
    /// The numbers of the stored records that could not be used.
    pub damaged: RwSignal<Vec<u32>>,
    /// `None` until it is first opened, and where another backend is watched.
    pub(super) thread: StoredValue<Option<Thread>, LocalStorage>,
    /// Passes on other tabs' wishes to take it over.
    pub(super) wishes: StoredValue<Option<UnboundedSender<()>>>,
    /// How many of its runs this tab is driving.
    pub(super) drivers: StoredValue<u32>,
    pub(super) owner: StoredValue<Owner>,
    route: StoredValue<Route>,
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
    /// Whether it will go on by itself when the network is back.
    pub awaits_network: RwSignal<bool>,
    pub(super) conversation: Conversation,
    /// `None` where another backend is watched.
    stored: StoredValue<Option<StoredTurn>, LocalStorage>,
    watcher: StoredValue<Option<AbortHandle>>,
}

impl Conversation {
    pub(super) fn new(owner: Owner, route: Route, heading: Heading) -> Self {
        owner.with(|| Self {
            heading: RwSignal::new(heading),
            turns: RwSignal::default(),
            draft: RwSignal::default(),
            control: RwSignal::new(Control::Closed),
            damaged: RwSignal::default(),
            thread: StoredValue::new_local(None),
            wishes: StoredValue::default(),
            drivers: StoredValue::default(),
            owner: StoredValue::new(owner.clone()),
            route: StoredValue::new(route),
        })
    }

    pub fn route(self) -> Route {
        self.route.try_get_value().unwrap_or(Route::Blank)
    }

    /// What it is stored under. A watched backend is not stored.
    pub fn id(self) -> Option<String> {
        match self.route() {
            Route::Conversation(id) => Some(id),
            Route::Blank | Route::Watch(_) => None,
        }
    }

    pub fn title(self) -> String {
        let title = self.heading.try_with(|heading| heading.title.clone());
        let damaged = || pick("(damaged title)", "（标题已损坏）").to_owned();
        title.filter(|title| !title.is_empty()).unwrap_or_else(damaged)
    }

    /// The latest turn that has not ended.
    pub fn active_turn(self) -> Option<Turn> {
        self.turns.read().iter().copied().rfind(|turn| !turn.status().is_final())
    }

    /// Whether any of its runs is running, in whichever tab.
    pub(super) fn is_running(self) -> bool {
        let turns = self.turns.try_get_untracked().unwrap_or_default();
        turns.iter().filter_map(|turn| turn.run()).any(|run| run.status() == RunStatus::Running)
    }

    pub(super) fn add_turn(self, question: &str, stored: Option<StoredTurn>) -> Turn {
        let turn = self.owner.get_value().with(|| Turn {
            question: StoredValue::new(question.to_owned()),
            live: Live::new(),
            is_demo: RwSignal::default(),
            is_cut_off: RwSignal::default(),
            awaits_network: RwSignal::default(),
            conversation: self,
            stored: StoredValue::new_local(stored),
            watcher: StoredValue::default(),
        });
        if let Some(run) = turn.run() {
            turn.live.follow(run.events_after(0));
        }
        self.turns.update(|turns| turns.push(turn));
        turn
    }

    /// Stops what this tab is running or watching.
    pub(super) fn stop_runs(self) {
        let is_held = self.control.get_untracked() == Control::Holding;
        for turn in self.turns.get_untracked() {
            turn.stop_watching();
            turn.run().filter(|_| is_held).map(|run| run.send(Command::Stop));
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
        self.stored().map(|stored| stored.run)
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

    pub(super) fn stored(self) -> Option<StoredTurn> {
        self.stored.try_get_value().flatten()
    }

    pub(super) fn is_by(self, author: Author) -> bool {
        self.stored().is_some_and(|stored| stored.is_by(author))
    }

    pub(super) fn show_authors(self) {
        if self.is_by(Author::Demo) && !self.is_demo.get_untracked() {
            self.is_demo.set(true);
        }
    }

    pub(super) fn is_paused_offline(self) -> bool {
        self.live.peek(|view| {
            view.status == RunStatus::Paused
                && matches!(&view.error, Some(Problem::Known(why)) if why.kind == FailureKind::Offline)
        })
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
