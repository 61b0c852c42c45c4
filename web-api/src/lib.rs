//! The agent for JavaScript, with JSON at the border. `package/index.js` is its only caller, and
//! the public API.

mod tool;

use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;

use footnote_core::event::Envelope;
use footnote_core::ports::Ports;
use footnote_core::settings::Settings;
use footnote_core::{Agent, Run, TextLibrary};
use futures::{FutureExt, StreamExt, future};
use js_sys::{Function, Promise};
use serde_json::json;
use wasm_bindgen::prelude::*;

use self::tool::ScriptTool;

/// Settings, with the documents and tools that go with them.
#[wasm_bindgen]
pub struct Setup {
    settings: Settings,
    ports: Ports,
    library: Rc<TextLibrary>,
}

/// A run, and how far its events have been passed on.
#[wasm_bindgen]
pub struct Job {
    run: Run,
    last_event: Rc<Cell<u64>>,
}

#[wasm_bindgen]
impl Setup {
    /// Reads a settings file.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str) -> Result<Self, JsError> {
        let library = Rc::<TextLibrary>::default();
        let ports = footnote_web_ports::ports().with_library(library.clone());
        Ok(Self { settings: Settings::from_json(settings.as_bytes())?, ports, library })
    }

    /// Indexes a text.
    #[wasm_bindgen(js_name = addDocument)]
    pub fn add_document(&self, name: &str, text: &str) -> Result<(), JsError> {
        self.library.add(name, text).map_err(|error| JsError::new(&format!("{name}: {error}")))
    }

    /// Adds a tool. `call` takes JSON and a signal, and gives JSON with `text` and perhaps `title`.
    #[wasm_bindgen(js_name = addTool)]
    pub fn add_tool(&mut self, declaration: &str, call: Function) -> Result<(), JsError> {
        let tool = ScriptTool { declaration: serde_json::from_str(declaration)?, call };
        self.ports = self.ports.clone().with_tool(Rc::new(tool))?;
        Ok(())
    }

    /// Begins a conversation.
    pub fn ask(&self, question: &str) -> Result<Job, JsError> {
        self.begin(question, None)
    }

    /// Goes on with one.
    #[wasm_bindgen(js_name = askAfter)]
    pub fn ask_after(&self, question: &str, earlier: &Job) -> Result<Job, JsError> {
        self.begin(question, Some(&earlier.run))
    }

    /// Works until the run ends, pauses or waits, and gives each new event to `on_event`.
    pub fn drive(&self, job: &Job, on_event: Function) -> Promise {
        let (agent, run, last_event) = (self.agent(), job.run.clone(), job.last_event.clone());
        wasm_bindgen_futures::future_to_promise(async move {
            let pass_on = |envelope: Envelope| {
                last_event.set(envelope.id);
                on_event.call1(&JsValue::NULL, &json!(envelope).to_string().into()).ok();
            };
            let mut following = run.events_after(last_event.get()).map(pass_on).count();
            future::select(pin!(agent.drive(&run)), &mut following).await;
            // Those of the last moment.
            following.now_or_never();
            Ok(JsValue::UNDEFINED)
        })
    }

    fn begin(&self, question: &str, earlier: Option<&Run>) -> Result<Job, JsError> {
        let run = self.agent().ask(serde_json::from_str(question)?, earlier)?;
        Ok(Job { run, last_event: Rc::default() })
    }

    fn agent(&self) -> Agent {
        Agent::new(&self.settings, self.ports.clone())
    }
}

#[wasm_bindgen]
impl Job {
    /// Carries out a command, and says whether it applied.
    pub fn send(&self, command: &str) -> Result<bool, JsError> {
        Ok(self.run.send(serde_json::from_str(command)?))
    }

    /// What the run needs from the person, or null.
    pub fn waiting(&self) -> String {
        json!(self.run.waiting()).to_string()
    }

    /// Its status, its answer and its report.
    pub fn result(&self) -> String {
        let run = &self.run;
        json!({"status": run.status(), "text": run.answer(), "report": run.report()}).to_string()
    }
}
