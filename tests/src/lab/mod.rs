//! Whole runs with a scripted model, on virtual time and with no sockets.

mod script;
mod transcript;
mod web;

use std::cell::RefCell;
use std::rc::Rc;

use footnote_core::internal::agent::with_models;
use footnote_core::internal::evidence::MemoryLibrary;
use footnote_core::internal::model::demo::sample_documents;
use footnote_core::ports::{Database, Ports};
use footnote_core::settings::{Protocol, Settings};
use footnote_core::{Agent, Command, Document, Failure, Question, Run, Tool};
use futures::future::join;

pub use script::{Act, Call, Role};
pub use transcript::Transcript;
pub use web::FakeWeb;

use crate::native::Simulation;

/// An agent's surroundings. What the script does not answer, the demo's rules and a judge who
/// agrees with everything do.
pub struct Lab {
    /// They take effect when a run is next asked or driven. At first there is no search service.
    pub settings: Settings,
    /// At first it holds the sample documents.
    pub library: Rc<MemoryLibrary>,
    /// At first there is none.
    pub database: Option<Rc<dyn Database>>,
    /// At first there are none. One that the agent refuses leaves it with none.
    pub tools: Vec<Rc<dyn Tool>>,
    /// What answers as Tavily, once [`with_web`](Self::with_web) has switched that on.
    pub web: Rc<FakeWeb>,
    model: Rc<script::Scripted>,
    simulation: Simulation,
}

impl Lab {
    /// A lab whose model follows `script`.
    pub fn new(script: impl FnMut(&Call) -> Option<Act> + 'static) -> Self {
        let simulation = Simulation::default();
        let mut settings = Settings::default();
        (settings.search, settings.reader) = (Vec::new(), None);
        settings.model.protocol = Protocol::OpenaiChat;
        let clock = simulation.ports().clock;
        let model = script::Scripted {
            script: RefCell::new(Box::new(script)),
            calls: RefCell::default(),
            clock,
        };
        Self {
            settings,
            library: Rc::default(),
            database: None,
            tools: Vec::new(),
            web: Rc::default(),
            model: Rc::new(model),
            simulation,
        }
        .with_documents(sample_documents())
    }

    /// Replaces the library. Documents that it refuses are left out.
    #[must_use]
    pub fn with_documents(mut self, documents: impl IntoIterator<Item = Document>) -> Self {
        self.library = Rc::default();
        for document in documents {
            self.library.add(document).ok();
        }
        self
    }

    /// Switches on web search, which finds these pages, as address and text, for any query.
    #[must_use]
    pub fn with_web(mut self, pages: &[(&str, &str)]) -> Self {
        let tavily = serde_json::json!([{"service": "tavily", "baseUrl": "http://127.0.0.1:1", "apiKey": "key"}]);
        self.settings.search = serde_json::from_value(tavily).unwrap_or_default();
        self.web
            .pages
            .replace(pages.iter().map(|&(url, text)| (url.to_owned(), text.to_owned())).collect());
        self
    }

    /// The lab's network, clock, library and database.
    pub fn ports(&self) -> Ports {
        let mut ports = Ports::new(self.web.clone(), self.model.clock.clone());
        ports.database.clone_from(&self.database);
        let ports = ports.with_library(self.library.clone());
        self.tools.iter().cloned().try_fold(ports.clone(), Ports::with_tool).unwrap_or(ports)
    }

    /// An agent with the scripted model, or with the real demo where the settings name that.
    pub fn agent(&self) -> Agent {
        match self.settings.model.protocol {
            Protocol::Demo => Agent::new(&self.settings, self.ports()),
            _ => with_models(&self.settings, self.ports(), |_| self.model.clone()),
        }
    }

    /// Asks, and drives the run until it ends, pauses or waits.
    pub fn run(&self, question: Question) -> Result<Run, Failure> {
        let run = self.agent().ask(question, None)?;
        self.drive(&run);
        Ok(run)
    }

    /// Drives `run` until it ends, pauses or waits.
    pub fn drive(&self, run: &Run) {
        self.drive_with(run, Vec::new());
    }

    /// Drives `run` while a person sends each command after its delay, counted from the one before.
    pub fn drive_with(&self, run: &Run, commands: Vec<(u64, Command)>) {
        let (agent, mut drives) = (self.agent(), Vec::new());
        let mut at_ms = 0;
        for (delay_ms, command) in commands {
            at_ms += delay_ms;
            let (agent, moment) = (&agent, self.model.clock.sleep(at_ms));
            drives.push(async move {
                moment.await;
                run.send(command);
                agent.drive(run).await;
            });
        }
        self.simulation.run(join(agent.drive(run), futures::future::join_all(drives)));
    }

    /// Sends a command and drives the run on. Says whether the command applied.
    pub fn send(&self, run: &Run, command: Command) -> bool {
        let applied = run.send(command);
        self.drive(run);
        applied
    }

    /// Every request that the model has had.
    pub fn calls(&self) -> Vec<Rc<Call>> {
        self.model.calls.borrow().clone()
    }

    /// The requests made of the model in one role.
    pub fn calls_as(&self, role: Role) -> Vec<Rc<Call>> {
        self.calls().into_iter().filter(|call| call.role == role).collect()
    }

    /// The virtual time.
    pub fn now_ms(&self) -> u64 {
        self.model.clock.now_ms()
    }
}
