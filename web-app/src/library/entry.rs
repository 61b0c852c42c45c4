//! A file that was offered to the library, and how it fared.

use std::sync::Arc;

use footnote_core::internal::evidence::{Card, FileProblem};
use futures::future::AbortHandle;
use leptos::prelude::*;
use web_sys::File;

/// Clones refer to the same entry.
#[derive(Clone)]
pub(super) struct Entry {
    /// What it is stored under, once it is ready.
    pub id: String,
    pub name: String,
    pub collection: String,
    pub state: ArcRwSignal<State>,
    /// The page of a PDF that is being read, and how many there are.
    pub progress: ArcRwSignal<Option<(usize, usize)>>,
}

#[derive(Clone)]
pub(super) enum State {
    /// Being read, or waiting for its turn.
    Reading(AbortHandle),
    Ready(Arc<Card>),
    Refused(FileProblem),
    /// A PDF that waits for its password.
    Locked(File, FileProblem),
}

impl Entry {
    pub fn new(id: String, name: String, collection: String, state: State) -> Self {
        Self {
            id,
            name,
            collection,
            state: ArcRwSignal::new(state),
            progress: ArcRwSignal::default(),
        }
    }

    /// Its card, if it is ready.
    pub fn card(&self) -> Option<Arc<Card>> {
        match &*self.state.read() {
            State::Ready(card) => Some(card.clone()),
            _ => None,
        }
    }

    pub fn is_reading(&self) -> bool {
        matches!(*self.state.read(), State::Reading(_))
    }
}

impl State {
    /// The state of what is stored with this card.
    pub fn of(card: Card) -> Self {
        if card.is_whole() { Self::Ready(card.into()) } else { Self::Refused(FileProblem::Damaged) }
    }
}
