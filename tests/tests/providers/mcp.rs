//! The MCP client against servers that misbehave. The browser tests meet the official SDK's.

use std::cell::RefCell;
use std::rc::Rc;

use footnote_core::internal::mcp::{Listed, Server};
use footnote_core::ports::{Http, HttpError, HttpRequest, HttpResponse, Ports};
use footnote_core::{Failure, FailureKind};
use footnote_tests::native::Simulation;
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt, stream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const KEY: &str = "mcp-0123456789abcdefghij";
const JSON: &str = "application/json";
const SSE: &str = "text/event-stream";

type Reply = (u16, &'static str, Vec<u8>);

/// Answers each message in memory, a few bytes at a time, and keeps the methods.
struct Fake {
    answer: Box<dyn Fn(&Value) -> Reply>,
    methods: RefCell<Vec<String>>,
}

impl Http for Fake {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, HttpError>> {
        let message: Value = serde_json::from_str(&request.body.unwrap()).unwrap();
        self.methods.borrow_mut().push(message["method"].as_str().unwrap().to_owned());
        let (status, kind, body) = (self.answer)(&message);
        let pieces: Vec<_> = body.chunks(7).map(|piece| Ok(piece.to_vec())).collect();
        let headers = vec![("content-type".to_owned(), kind.to_owned())];
        let response = HttpResponse::new(status, headers, stream::iter(pieces).boxed_local());
        async { Ok(response) }.boxed_local()
    }
}

fn connect(answer: impl Fn(&Value) -> Reply + 'static) -> (Server, Rc<Fake>) {
    let fake = Rc::new(Fake { answer: Box::new(answer), methods: RefCell::default() });
    let settings = json!({"name": "Port", "baseUrl": "http://127.0.0.1:1/mcp", "apiKey": KEY});
    let ports = Ports::new(fake.clone(), Simulation::default().ports().clock);
    (ports.mcp_server(&serde_json::from_value(settings).unwrap()), fake)
}

fn result(message: &Value, result: Value) -> Reply {
    (200, JSON, json!({"id": message["id"], "result": result}).to_string().into())
}

fn list(server: &Server) -> Result<Rc<[Listed]>, Failure> {
    server.list().now_or_never().unwrap()
}

/// Lists one tool and calls it. Also gives the number of calls that arrived.
fn call(answer: impl Fn(&Value) -> Reply + 'static) -> (Result<String, Failure>, usize) {
    let (server, fake) = connect(move |message| match message["method"].as_str() {
        Some("tools/list") => result(message, json!({"tools": [{"name": "tides"}]})),
        _ => answer(message),
    });
    let text = server.call(&list(&server).unwrap()[0], json!({})).now_or_never().unwrap();
    (text, fake.methods.take().len() - 1)
}

#[test]
fn a_list_is_read_page_by_page_and_an_endless_one_is_an_error() {
    let (server, _) = connect(|message| match message["params"]["cursor"].as_str() {
        None => result(message, json!({"tools": [{"name": "a"}, {}], "nextCursor": "2"})),
        Some(_) => result(message, json!({"tools": [{"name": "b"}]})),
    });
    assert_eq!(Vec::from_iter(list(&server).unwrap().iter().map(|tool| &*tool.name)), ["a", "b"]);

    let (server, _) = connect(|message| result(message, json!({"tools": [], "nextCursor": "2"})));
    assert_eq!(list(&server).unwrap_err().kind, FailureKind::Malformed);
}

#[test]
fn what_is_not_text_is_named_and_structured_content_is_kept() {
    let content = json!([{"type": "image", "data": "AAAA"}]);
    let (text, _) = call(move |m| result(m, json!({"content": content, "structuredContent": [7]})));
    assert_eq!(text.unwrap(), "[\n  7\n]\n\n(image left out: only text is read)");
}

#[test]
fn a_call_that_fails_is_sent_once_and_is_never_a_result() {
    let notice = b"data: {\"method\":\"notifications/progress\"}\n\n";
    let cases: [(Reply, _); 5] = [
        ((200, SSE, notice.into()), FailureKind::Interrupted),
        ((200, JSON, br#"{"id":99,"result":{}}"#.into()), FailureKind::Malformed),
        ((200, JSON, br#"{"error":{"code":-32602,"message":"no"}}"#.into()), FailureKind::Rejected),
        ((503, JSON, Vec::new()), FailureKind::Overloaded),
        ((401, JSON, Vec::new()), FailureKind::BadKey),
    ];
    for (reply, kind) in cases {
        let (text, calls) = call(move |_| reply.clone());
        assert_eq!((text.unwrap_err().kind, calls), (kind, 1));
    }
    let (text, _) = call(|message| result(message, json!({"resultType": "input_required"})));
    assert_eq!(text.unwrap_err().kind, FailureKind::ToolFailed);
}

#[test]
fn a_key_that_the_server_repeats_goes_no_further() {
    let said = format!("You are {KEY}, or {KEY:.15}… for short.");
    let content = json!([{"type": "text", "text": said}]);
    let (text, _) = call(move |message| result(message, json!({"content": content})));
    assert_eq!(text.unwrap(), "You are [key], or [key]… for short.");

    let (failure, _) = call(|_| (403, JSON, format!("{KEY} is banned").into()));
    let tool = json!({"name": "a", "description": said, "inputSchema": {"default": KEY}});
    let listed = list(&connect(move |message| result(message, json!({"tools": [tool]}))).0);
    assert!(!format!("{failure:?} {:?}", listed.unwrap()).contains("0123456789"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn arbitrary_replies_are_failures_and_never_panics(
        status in prop::sample::select(vec![200_u16, 202, 400, 404, 500]),
        kind in prop::sample::select(vec![JSON, SSE]),
        start in prop::sample::select(vec!["", "data: ", "{\"error\":", "data: {\"result\":"]),
        noise in prop::collection::vec(any::<u8>(), 0..200),
    ) {
        let reply = (status, kind, [start.as_bytes(), &noise].concat());
        let again = reply.clone();
        prop_assert!(list(&connect(move |_| reply.clone()).0).is_err());
        prop_assert!(call(move |_| again.clone()).0.is_err());
    }
}
