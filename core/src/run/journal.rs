//! The log of a run, with the state and the events that follow from it.

use futures::stream::LocalBoxStream;
use serde::{Deserialize, Serialize};

use super::feed::Feed;
use super::{RunState, Sink, Update};
use crate::event::Envelope;

/// Updates that stand or fall together, such as a paid reply and all that was decided from it.
/// A log that is cut between two records can be resumed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Each with the time at which it was committed.
    pub(crate) updates: Vec<(u64, Update)>,
}

/// The only way to change a run.
#[derive(Default)]
pub struct Journal {
    records: Vec<Record>,
    open: Record,
    revision: u64,
    state: RunState,
    feed: Feed,
}

impl Journal {
    /// Folds a log. This is all that resuming takes.
    pub fn from_records(records: Vec<Record>) -> Self {
        let mut journal = Self::default();
        for record in records {
            record.updates.into_iter().for_each(|(at_ms, update)| journal.commit(update, at_ms));
            journal.seal();
        }
        journal
    }

    pub fn state(&self) -> &RunState {
        &self.state
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// How many updates there have been.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Applies an update, announces it, and adds it to the open record.
    pub fn commit(&mut self, update: Update, at_ms: u64) {
        self.revision += 1;
        self.state.apply(&update, at_ms);
        self.feed.derive(self.revision, &update, &self.state, at_ms);
        self.open.updates.push((at_ms, update));
    }

    /// Ends the open record, and returns it unless it is empty.
    pub fn seal(&mut self) -> Option<&Record> {
        if self.open.updates.is_empty() {
            return None;
        }
        self.records.push(std::mem::take(&mut self.open));
        self.records.last()
    }

    /// Announces text as a model writes it. It is not logged.
    pub fn stream(&mut self, sink: Sink, text: &str) {
        self.feed.append(sink, text);
    }

    /// Withdraws streamed text that no update came to hold.
    pub fn rewind(&mut self, sink: Sink) {
        self.feed.rewind(sink, &self.state);
    }

    pub fn events_after(&mut self, id: u64) -> LocalBoxStream<'static, Envelope> {
        self.feed.subscribe(id)
    }
}
