//! A run's journal, as shared by the steps that work on it side by side.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use futures::future::LocalBoxFuture;
use futures::stream::LocalBoxStream;

use super::journal::Journal;
use super::{Record, RunState, Sink, Update};
use crate::event::Envelope;
use crate::ports::Clock;

/// Where the records of a run go to be stored.
pub trait Recorder {
    /// Takes a record as it is sealed. It must not call back into the run.
    fn record(&self, record: &Record);

    /// Resolves once the records so far are stored, or are known not to be storable.
    fn settled(&self) -> LocalBoxFuture<'static, ()>;
}

/// No method here holds a borrow across an await, or calls back into the run.
pub struct Log {
    journal: RefCell<Journal>,
    clock: Rc<dyn Clock>,
    recorder: OnceCell<Rc<dyn Recorder>>,
}

impl Log {
    pub fn new(records: Vec<Record>, clock: Rc<dyn Clock>) -> Self {
        let journal = RefCell::new(Journal::from_records(records));
        Self { journal, clock, recorder: OnceCell::new() }
    }

    /// Hands every later record to `recorder`. A log keeps the first that it is given.
    pub fn record_with(&self, recorder: Rc<dyn Recorder>) {
        self.recorder.get_or_init(|| recorder);
    }

    /// Folds a record that is stored already. `is_sound` sees each update just before its turn.
    pub fn replay(&self, updates: Vec<(u64, Update)>, mut is_sound: impl FnMut(&Update) -> bool) {
        for (at_ms, update) in updates.into_iter().filter(|(_, update)| is_sound(update)) {
            self.journal.borrow_mut().commit(update, at_ms);
        }
        self.journal.borrow_mut().seal();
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
        if let Some((record, recorder)) = self.journal.borrow_mut().seal().zip(self.recorder.get())
        {
            recorder.record(record);
        }
    }

    /// Waits until all that has been committed is stored, where the run is stored at all.
    pub async fn stored(&self) {
        if let Some(recorder) = self.recorder.get() {
            self.seal();
            recorder.settled().await;
        }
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

    pub fn events_after(&self, id: u64) -> LocalBoxStream<'static, Envelope> {
        self.journal.borrow_mut().events_after(id)
    }
}
