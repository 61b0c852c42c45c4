//! A mock server, and the client's side to try against it.

use std::cell::RefCell;
use std::rc::Rc;

use footnote_core::Failure;
use footnote_core::internal::model::{Message, Model, Reply, Request, ToolSpec, connect};
use footnote_core::internal::search::{Found, Query, Web};
use footnote_core::internal::service::retry_delay_ms;
use footnote_core::settings::{Protocol, SearchService};
use footnote_tests::mock::{Mock, Page, Received};
use footnote_tests::native::Simulation;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub const PROTOCOLS: [Protocol; 4] =
    [Protocol::OpenaiChat, Protocol::OpenaiResponses, Protocol::Anthropic, Protocol::Gemini];

pub const TIDES: &str = "https://www.sea.example/tides";
pub const TIDES_END: &str = "Spring tides come twice a month.";

pub struct Bench {
    pub mock: Mock,
    pub simulation: Simulation,
}

impl Bench {
    pub fn new() -> Self {
        let mock = Mock::start().unwrap();
        let page =
            |url: &str, title: &str, text| Page { url: url.into(), title: title.into(), text };
        mock.set_pages(vec![
            page(
                TIDES,
                "Tides",
                format!("{}{TIDES_END}", "The Moon raises the tides. ".repeat(10)),
            ),
            page("https://blog.sky.example/moon", "Moon", "The Moon has no air.".into()),
        ]);
        Self { mock, simulation: Simulation::default() }
    }

    pub fn script(&self, rule: Value) {
        self.mock.script(rule).unwrap();
    }

    pub fn model(&self, protocol: Protocol, name: &str) -> Rc<dyn Model> {
        let mut settings = self.mock.settings(protocol).model;
        settings.name = name.to_owned();
        connect(&settings, &self.simulation.ports())
    }

    /// One attempt.
    pub fn attempt(&self, model: &Rc<dyn Model>, request: &Request) -> Result<Reply, Failure> {
        self.simulation.run(model.complete(request, &|_| {}))
    }

    /// The reply after retries, and the pieces of text that were streamed.
    pub fn complete(&self, model: &Rc<dyn Model>, request: &Request) -> (Reply, Vec<String>) {
        let mut attempt = 0;
        loop {
            attempt += 1;
            let pieces = RefCell::new(Vec::new());
            let show = |text: &str| pieces.borrow_mut().push(text.to_owned());
            match self.simulation.run(model.complete(request, &show)) {
                Ok(reply) => return (reply, pieces.take()),
                Err(failure) => {
                    assert!(retry_delay_ms(&failure, attempt, 0).is_some(), "{failure}")
                }
            }
        }
    }

    pub fn web(&self, services: &[SearchService]) -> Web {
        Web::new(&self.mock.settings_with(Protocol::OpenaiChat, services), &self.simulation.ports())
    }

    pub fn search(&self, web: &Web, text: &str) -> Found {
        self.simulation.run(web.search(&query(web, text)))
    }

    pub fn last_request(&self) -> Received {
        self.mock.requests().pop().unwrap()
    }

    /// The service of each request so far.
    pub fn asked(&self) -> Vec<String> {
        self.mock.requests().into_iter().map(|request| request.service).collect()
    }

    /// Virtual time.
    pub fn now_ms(&self) -> u64 {
        self.simulation.ports().clock.now_ms()
    }
}

pub fn query(web: &Web, text: &str) -> Query {
    Query { text: text.to_owned(), services: web.services(), limit: 5, ..Query::default() }
}

pub fn plain_request() -> Request {
    Request {
        system: "Be brief.".to_owned(),
        messages: vec![Message::user("Why are there tides?")],
        max_output_tokens: 8_000,
        ..Request::default()
    }
}

/// A request that offers the tool `search`.
pub fn tool_request(expects_call: bool) -> Request {
    let parameters = json!({"type": "object", "properties": {"query": {"type": "string"}}});
    let search = ToolSpec { name: "search".into(), description: "Searches.".into(), parameters };
    Request { tools: vec![search], expects_call, ..plain_request() }
}

/// `request`, followed by `reply` and an answer to each of its calls.
pub fn continued(mut request: Request, reply: Reply) -> Request {
    let Reply { text, calls, echo, .. } = reply;
    request.messages.push(Message::Assistant { text, calls: calls.clone(), echo });
    request.messages.extend(calls.into_iter().map(|call| Message::Tool {
        call_id: call.id,
        name: call.name,
        output: "The Moon.".to_owned(),
        failed: false,
    }));
    request
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}
