//! A run's journal, as shared by the steps that work on it side by side.

use std::cell::RefCell;
use std::rc::Rc;

use futures::channel::mpsc::UnboundedReceiver;

use super::journal::Journal;
use super::{Record, RunState, Sink, Update};
use crate::event::Envelope;
use crate::ports::Clock;

/// No method here awaits or calls back into the run, so no borrow can outlive its call.
pub struct Log {
    journal: RefCell<Journal>,
    clock: Rc<dyn Clock>,
}

impl Log {
    pub fn new(records: Vec<Record>, clock: Rc<dyn Clock>) -> Self {
        Self { journal: RefCell::new(Journal::from_records(records)), clock }
    }

    /// Looks at the state. `look` must not commit.
    pub fn read<T>(&self, look: impl FnOnce(&RunState) -> T) -> T {
        look(self.journal.borrow().state())
    }

    pub fn commit(&self, update: Update) {
        self.journal.borrow_mut().commit(update, self.clock.now_ms());
    }

    /// Commits the updates that `decide` draws from the state as it is now.
    pub fn decide(&self, decide: impl FnOnce(&RunState) -> Vec<Update>) {
        self.read(decide).into_iter().for_each(|update| self.commit(update));
    }

    /// Makes one record of all that was committed since the last.
    pub fn seal(&self) {
        self.journal.borrow_mut().seal();
    }

    pub fn records(&self) -> Vec<Record> {
        self.journal.borrow().records().to_vec()
    }

    /// Rises with every update.
    pub fn revision(&self) -> u64 {
        self.journal.borrow().revision()
    }

    pub fn stream(&self, sink: Sink, text: &str) {
        self.journal.borrow_mut().stream(sink, text);
    }

    pub fn rewind(&self, sink: Sink) {
        self.journal.borrow_mut().rewind(sink);
    }

    pub fn events_after(&self, id: u64) -> UnboundedReceiver<Envelope> {
        self.journal.borrow_mut().events_after(id)
    }
}
