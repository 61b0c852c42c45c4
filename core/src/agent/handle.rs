//! What a program holds of a run.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::Stream;
use futures::task::AtomicWaker;

use super::{Agent, Command, command};
use crate::Report;
use crate::event::{Envelope, Permission, RunStatus, Waiting};
use crate::ports::Clock;
use crate::run::{Log, Record, RunState};

/// One question, with all the work on it. Clones refer to the same run.
#[derive(Clone)]
pub struct Run(pub(super) Rc<Shared>);

pub(super) struct Shared {
    log: Log,
    /// The agent that new steps use, while the run is being driven.
    pub driver: RefCell<Option<Agent>>,
    /// Tells the driver that a command has changed the state.
    pub waker: AtomicWaker,
    /// Kept out of the log, which they would swell many times over.
    pub exchanges: RefCell<BTreeMap<u32, Exchange>>,
    /// The calls that the person has allowed and that are yet to be made. Kept out of the log, so
    /// that an imported one can grant nothing.
    pub grants: RefCell<Vec<Permission>>,
}

/// What one model call sent and received, as text in no provider's format. It holds no key.
#[doc(hidden)]
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exchange {
    /// The request.
    pub sent: String,
    /// The reply or the failure; empty until there is one.
    pub received: String,
}

impl Run {
    pub(crate) fn new(records: Vec<Record>, clock: Rc<dyn Clock>) -> Self {
        Self(Rc::new(Shared {
            log: Log::new(records, clock),
            driver: RefCell::default(),
            waker: AtomicWaker::new(),
            exchanges: RefCell::default(),
            grants: RefCell::default(),
        }))
    }

    /// Carries out a command at once, and says whether it applied. Any work that it calls for
    /// happens when the run is [driven](Agent::drive).
    pub fn send(&self, command: Command) -> bool {
        let grant = match (&command, self.waiting()) {
            (Command::Allow(_), Some(Waiting::Permission(permission))) => Some(permission),
            _ => None,
        };
        let applied = command::carry_out(self.log(), command).is_some();
        self.0.grants.borrow_mut().extend(grant.filter(|_| applied));
        self.log().seal();
        self.0.waker.wake();
        applied
    }

    /// The events after `id` (0 for all), then new ones as they happen.
    ///
    /// The stream goes on past `done`, since a retry or a rewrite may follow. It ends when the
    /// run is dropped.
    pub fn events_after(&self, id: u64) -> impl Stream<Item = Envelope> + Unpin + use<> {
        self.log().events_after(id)
    }

    /// Where the run stands.
    pub fn status(&self) -> RunStatus {
        self.log().read(RunState::status)
    }

    /// What the run needs from the person, if it is waiting.
    pub fn waiting(&self) -> Option<Waiting> {
        self.log().read(|state| state.waiting.clone())
    }

    /// The answer as Markdown. A report has numbered citations, its doubts and its list of sources.
    pub fn answer(&self) -> String {
        self.log().read(RunState::answer_text)
    }

    /// The sections that have been checked so far. A quick answer has no report.
    pub fn report(&self) -> Option<Report> {
        self.log().read(RunState::report)
    }

    /// The model call with this id, as `model_call_start` gave it.
    #[doc(hidden)]
    pub fn exchange(&self, id: u32) -> Option<Exchange> {
        self.0.exchanges.borrow().get(&id).cloned()
    }

    /// Pauses a run whose program ended under it.
    pub(crate) fn interrupt(&self) {
        self.log().decide(command::interrupt);
        self.log().seal();
    }

    pub(crate) fn log(&self) -> &Log {
        &self.0.log
    }
}
