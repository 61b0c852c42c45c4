//! Accepting requests, and answering each as its rule says.

use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use footnote_core::internal::search::SERVICES;
use footnote_core::internal::service::Json;
use footnote_core::settings::{Key, Protocol, ReaderSettings, SearchSettings, Settings};
use serde_json::{Value, json};

use super::http::{Received, Response, write_end, write_piece};
use super::model::{self, Asked};
use super::pages::{Page, Pages};
use super::relay::Relay;
use super::rule::{self, Fault, Rule};
use super::{KEY, STALL_HEADER, Workload, search};

pub(super) struct Server {
    pub url: String,
    state: Mutex<State>,
    changed: Condvar,
    started: Instant,
}

#[derive(Default)]
pub(super) struct State {
    pub rules: Vec<Rule>,
    pub received: Vec<Received>,
    pub relay: Option<Arc<Relay>>,
    pub workload: Option<Arc<dyn Workload>>,
    pages: Option<Arc<Pages>>,
    released: Vec<String>,
    stopped: bool,
}

impl Server {
    pub fn new(url: String) -> Self {
        Self { url, state: Mutex::default(), changed: Condvar::new(), started: Instant::now() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_pages(&self, pages: Vec<Page>) {
        self.state().pages = Some(Arc::new(Pages::new(pages)));
    }

    pub fn release(&self, name: &str) {
        self.state().released.push(name.to_owned());
        self.changed.notify_all();
    }

    pub fn stop(&self) {
        self.state().stopped = true;
        self.changed.notify_all();
    }

    /// Settings with every service pointed here.
    pub fn settings(&self, protocol: Protocol) -> Settings {
        let url = &self.url;
        let mut settings = Settings::default();
        let model = &mut settings.model;
        let version = if protocol == Protocol::Gemini { "v1beta" } else { "v1" };
        (model.protocol, model.base_url) = (protocol, format!("{url}/{version}"));
        (model.api_key, model.name) = (Key::new(KEY), "mock".to_owned());
        let search = SERVICES.iter().map(|info| {
            let mut search = SearchSettings::new(info.service);
            let name = json!(info.service).as_str().unwrap_or_default().to_owned();
            search.api_key = Key::new(if search::needs_key(&name) { KEY } else { "" });
            search.base_url = format!("{url}/{name}");
            search
        });
        settings.search = search.collect();
        settings.reader.insert(ReaderSettings::default()).base_url = format!("{url}/reader");
        settings
    }

    pub fn serve(self: &Arc<Self>, listener: &TcpListener) {
        for socket in listener.incoming().flatten().take_while(|_| !self.state().stopped) {
            let server = Arc::clone(self);
            // An error here is a client that went away, which tests do on purpose.
            thread::spawn(move || server.handle(&socket).ok());
        }
    }

    fn handle(&self, socket: &TcpStream) -> Result<()> {
        socket.set_nodelay(true)?;
        let received = Received::read(socket)?;
        if received.method == "OPTIONS" {
            return Response::json(200, &Value::Null).with_cors(&received).write(socket);
        }
        if received.service == "mock" {
            let refuse = |error| Response::json(400, &json!({"error": format!("{error}")}));
            let done = |value| Response::json(200, &value);
            return self.control(&received).map_or_else(refuse, done).write(socket);
        }

        let asked = Asked::read(&received);
        let request = asked.as_ref().ok().map(|asked| &asked.request);
        let mut state = self.state();
        state.received.push(received.clone());
        let number = state.received.len();
        let rule = rule::take(&mut state.rules, &received, request);
        let pages = Arc::clone(state.pages.get_or_insert_with(|| Arc::new(Pages::samples())));
        let relay = state.relay.clone().filter(|_| !rule.speaks());
        let workload = state.workload.clone();
        drop(state);

        if let Some(workload) = workload {
            let (response, rule) = self.played(&*workload, &received, asked, number);
            return self.deliver(socket, &received, response, &rule);
        }
        let response = match (rule.response(), asked, relay) {
            (Some(scripted), ..) => scripted,
            _ if received.service != "model" => search::answer(&received, &pages),
            (_, Err(other), _) => other,
            (_, Ok(asked), Some(relay)) => {
                return relayed(socket, &received, &asked, &relay, number);
            }
            (_, Ok(asked), None) => {
                let reply = rule.reply(|| model::think(&asked));
                Response::events(asked.frames(reply, number, &pages))
            }
        };
        self.deliver(socket, &received, response, &rule)
    }

    /// The workload's answer, and its pace. A model's reply streams once the first half second is up.
    fn played(
        &self,
        workload: &dyn Workload,
        received: &Received,
        asked: Result<Asked, Response>,
        number: usize,
    ) -> (Response, Rule) {
        let Ok(asked) = asked else {
            let (found, delay_ms) = workload.search(received.body.text("query"));
            let body = json!({"results": found.iter().map(Page::as_tavily).collect::<Vec<_>>()});
            return (Response::json(200, &body), Rule { delay_ms, ..Rule::default() });
        };
        let (reply, ms) = workload.reply(&asked.request, self.started.elapsed().as_millis() as u64);
        let frames = asked.frames(reply, number, &Pages::new(Vec::new()));
        let pieces = frames.len().max(1) as u64;
        let piece_delay_ms = ms.saturating_sub(500) / pieces;
        let delay_ms = ms - piece_delay_ms * pieces;
        (Response::events(frames), Rule { delay_ms, piece_delay_ms, ..Rule::default() })
    }

    fn control(&self, request: &Received) -> Result<Value> {
        let body = request.body.clone();
        match request.path().trim_start_matches("/mock/") {
            "script" => self.state().rules.push(serde_json::from_value(body)?),
            "pages" => self.set_pages(serde_json::from_value(body)?),
            "requests" => return Ok(json!(self.state().received)),
            "tally" => {
                return Ok(json!(
                    self.state().workload.as_ref().map(|workload| workload.figures())
                ));
            }
            "settings" => {
                let protocol = serde_json::from_value(request.parameter("protocol").into());
                return Ok(json!(self.settings(protocol.unwrap_or(Protocol::OpenaiChat))));
            }
            path => match path.strip_prefix("release/") {
                Some(name) => self.release(name),
                None => bail!("there is no control request `{path}`"),
            },
        }
        Ok(Value::Null)
    }

    fn deliver(
        &self,
        socket: &TcpStream,
        received: &Received,
        mut response: Response,
        rule: &Rule,
    ) -> Result<()> {
        if let Some(name) = &rule.hold {
            self.wait_until(|state| state.released.contains(name));
        }
        thread::sleep(Duration::from_millis(rule.delay_ms));
        if rule.fault == Some(Fault::Hang) {
            self.wait_until(|_| false);
        }
        if matches!(rule.fault, Some(Fault::Reset | Fault::Hang)) {
            return Ok(());
        }
        if matches!(rule.fault, Some(Fault::Stall | Fault::Cut | Fault::Break)) {
            let mut body = response.pieces.concat();
            body.truncate(body.floor_char_boundary(body.len() / 2));
            response.pieces = vec![body];
        }
        if rule.fault == Some(Fault::Stall) {
            response.headers.insert(STALL_HEADER.to_owned(), "1".to_owned());
        }
        if rule.fault != Some(Fault::NoCors) {
            response = response.with_cors(received);
        }
        response.headers.extend(rule.headers.clone());

        response.write_head(socket)?;
        // By the clock, since each sleep lasts a little longer than it was asked to.
        let mut due = Instant::now();
        for piece in &response.pieces {
            due += Duration::from_millis(rule.piece_delay_ms);
            thread::sleep(due.saturating_duration_since(Instant::now()));
            write_piece(socket, piece)?;
        }
        match rule.fault {
            Some(Fault::Stall) => self.wait_until(|_| false),
            Some(Fault::Break) => {}
            _ => write_end(socket)?,
        }
        Ok(())
    }

    fn wait_until(&self, done: impl Fn(&State) -> bool) {
        drop(self.changed.wait_while(self.state(), |state| !state.stopped && !done(state)));
    }
}

fn relayed(
    socket: &TcpStream,
    received: &Received,
    asked: &Asked,
    relay: &Relay,
    number: usize,
) -> Result<()> {
    Response::events(Vec::new()).with_cors(received).write_head(socket)?;
    let reply = relay.ask(&asked.request, || write_piece(socket, ": waiting\n\n"))?;
    write_piece(socket, &asked.frames(reply, number, &Pages::new(Vec::new())).concat())?;
    write_end(socket)
}
