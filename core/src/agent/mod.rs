//! The agent: what to do next, and doing it.
//!
//! [`schedule`] reads from the state which steps are due. A step reads the state, makes one call
//! and commits what follows from it; it keeps nothing for the next step. So pausing, steering
//! and resuming need no code of their own in any step.

mod author;
mod call;
mod command;
mod driver;
mod external;
mod goal;
mod handle;
mod history;
mod inheritance;
mod route;
mod schedule;
mod start;
mod supervisor;
mod worker;

use std::rc::Rc;

pub use command::{Command, PlannedTask};
pub use handle::{Exchange, Run};
pub use start::COMMANDS;

use self::call::Engine;
use crate::Failure;
use crate::model::{Model, connect, demo};
use crate::plan::Specialist;
use crate::ports::Ports;
use crate::run::{Budget, Question, Record, RunState};
use crate::settings::{Limits, ModelSettings, Protocol, Settings};
use crate::tools::Shelves;

/// Answers questions with one set of settings.
///
/// It holds no question's state: when the settings change, make another agent and let it
/// [`drive`](Self::drive) the same [`Run`].
#[derive(Clone)]
pub struct Agent(Rc<Setup>);

struct Setup {
    /// Routes, plans and writes.
    lead: Engine,
    /// Researches and checks.
    worker: Engine,
    /// Whether the models are the demo, which cannot judge a citation.
    is_demo: bool,
    shelves: Shelves,
    limits: Limits,
    ports: Ports,
}

impl Agent {
    /// An agent that reaches the services in `settings` through `ports`.
    pub fn new(settings: &Settings, ports: Ports) -> Self {
        let model_ports = ports.clone();
        with_models(settings, ports, |model| match model.protocol {
            Protocol::Demo => Rc::new(demo::Demo::new(model_ports.clock.clone())),
            _ => connect(model, &model_ports),
        })
    }

    /// Begins a run, which does nothing until it is [driven](Self::drive). `earlier` is the last
    /// run of the same conversation, whose evidence stays available.
    pub fn ask(&self, question: Question, earlier: Option<&Run>) -> Result<Run, Failure> {
        let run = Run::new(Vec::new(), self.0.ports.clock.clone());
        start::begin(self, run.log(), question, earlier.map(Run::log))?;
        run.log().seal();
        Ok(run)
    }

    /// Works until `run` ends, pauses or waits for the person. Call it again after each
    /// [`Run::send`]. If the run is being driven already, that goes on with this agent's
    /// settings, and this call returns at once.
    pub async fn drive(&self, run: &Run) {
        driver::drive(self, run).await;
    }

    fn budget<'a>(&'a self, state: &'a RunState) -> Budget<'a> {
        Budget { state, limits: &self.0.limits }
    }

    /// Those who have something to work with for this question.
    fn specialists(&self, state: &RunState) -> Vec<Specialist> {
        use Specialist::*;
        let mut all = vec![Web, Documents, Notes, Sql, Tools];
        all.retain(|&specialist| self.0.shelves.serves(specialist, state));
        // A calculator alone is nothing to research with.
        if all == [Tools] && !self.0.shelves.is_extended(state) {
            all.clear();
        }
        all
    }
}

/// An agent whose models come from `make`.
pub fn with_models(
    settings: &Settings,
    ports: Ports,
    make: impl Fn(&ModelSettings) -> Rc<dyn Model>,
) -> Agent {
    let is_demo = settings.model.protocol == Protocol::Demo;
    let lead = Engine::new(make(&settings.model), &settings.model);
    let cheaper =
        settings.worker_model.as_ref().filter(|model| !is_demo && model.protocol != Protocol::Demo);
    let worker = cheaper.map_or_else(|| lead.clone(), |model| Engine::new(make(model), model));
    let shelves = Shelves::new(settings, &ports);
    Agent(Rc::new(Setup { lead, worker, is_demo, shelves, limits: settings.limits.clone(), ports }))
}

/// The log of `run`, up to its last whole record.
pub fn records(run: &Run) -> Vec<Record> {
    run.log().records()
}

/// The run that a log describes, paused unless it had ended or was waiting.
pub fn restore(records: Vec<Record>, ports: &Ports) -> Run {
    let run = Run::new(records, ports.clock.clone());
    run.interrupt();
    run
}
