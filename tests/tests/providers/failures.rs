//! Faults, time-outs, limits, and what the person is told.

use std::cell::RefCell;
use std::rc::Rc;

use footnote_core::internal::model::{Model, connect};
use footnote_core::internal::service::{classify, retry_delay_ms};
use footnote_core::ports::{Clock, Http, HttpError, HttpRequest, HttpResponse, Ports};
use footnote_core::settings::{Key, ModelSettings, Protocol};
use footnote_core::{Failure, FailureKind, Language};
use footnote_tests::native::Simulation;
use futures::future::{LocalBoxFuture, join_all, select};
use futures::{StreamExt, stream};
use serde_json::json;

use crate::bench::{Bench, PROTOCOLS, plain_request};

const WORD: &str = "data: {\"choices\":[{\"delta\":{\"content\":\"word \"}}]}\n\n";
const END: &str = "data: {\"choices\":[{\"finish_reason\":\"stop\"}]}\n\n";

/// A server in virtual time, which opens no socket.
struct Scripted {
    clock: Rc<dyn Clock>,
    /// The status of request number n, and the wait before each piece. `None` is unreachable.
    script: Box<dyn Fn(usize) -> Option<Script>>,
    /// How many requests were open as each one came.
    crowds: RefCell<Vec<usize>>,
    /// Each open request holds a clone.
    open: Rc<()>,
}

type Script = (u16, Vec<(u64, &'static str)>);

impl Http for Scripted {
    fn send(&self, _: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, HttpError>> {
        let script = (self.script)(self.crowds.borrow().len());
        self.crowds.borrow_mut().push(Rc::strong_count(&self.open));
        let (clock, open) = (Rc::clone(&self.clock), Rc::clone(&self.open));
        let response = script.map(|(status, pieces)| {
            let body = stream::iter(pieces).then(move |(ms, piece)| {
                let (_held, wait) = (&open, clock.sleep(ms));
                async move {
                    wait.await;
                    Ok(piece.into())
                }
            });
            HttpResponse::new(status, Vec::new(), body.boxed_local())
        });
        Box::pin(async { response.ok_or(HttpError::Failed) })
    }
}

struct Stage {
    simulation: Simulation,
    server: Rc<Scripted>,
    model: Rc<dyn Model>,
}

impl Stage {
    fn new(url: &str, script: impl Fn(usize) -> Option<Script> + 'static) -> Self {
        let simulation = Simulation::default();
        let (clock, script) = (simulation.ports().clock, Box::new(script));
        let (crowds, open) = Default::default();
        let server = Rc::new(Scripted { clock: Rc::clone(&clock), script, crowds, open });
        let mut settings = ModelSettings::default();
        (settings.protocol, settings.base_url) = (Protocol::OpenaiChat, url.to_owned());
        Self { model: connect(&settings, &Ports::new(server.clone(), clock)), simulation, server }
    }

    /// The failures of so many requests, made at once.
    fn failures(&self, requests: usize) -> Vec<Failure> {
        let request = plain_request();
        let all = join_all((0..requests).map(|_| self.model.complete(&request, &|_| {})));
        self.simulation.run(all).into_iter().filter_map(Result::err).collect()
    }
}

#[test]
fn a_reply_that_goes_wrong_is_a_failure_worth_retrying() {
    use FailureKind::*;
    let faults = [
        ("cut", Interrupted),
        ("break", Interrupted),
        ("stall", Interrupted),
        ("reset", Unreachable),
        ("garbage", Malformed),
    ];
    for protocol in PROTOCOLS {
        for (fault, kind) in faults {
            let bench = Bench::new();
            bench.script(json!({"text": "The Moon pulls the sea. ".repeat(9), "fault": fault}));
            let failure =
                bench.attempt(&bench.model(protocol, "mock"), &plain_request()).unwrap_err();
            assert_eq!(failure.kind, kind, "{protocol:?} {fault}");
            assert!(failure.service.starts_with("127.0.0.1:"));
            assert!(retry_delay_ms(&failure, 1, 0).is_some());
        }
    }
}

#[test]
fn a_wrong_key_is_named_and_neither_retried_nor_repeated() {
    for (protocol, key) in PROTOCOLS.into_iter().zip(["sk-0aB9/zZ+8yY7xX6w", "k3y", "a.b", "密钥"])
    {
        let bench = Bench::new();
        let mut settings = bench.mock.settings(protocol).model;
        settings.api_key = Key::new(key);
        let model = connect(&settings, &bench.simulation.ports());
        let failure = bench.attempt(&model, &plain_request()).unwrap_err();
        assert_eq!((failure.kind, retry_delay_ms(&failure, 1, 0)), (FailureKind::BadKey, None));
        assert!(!format!("{failure:?}").contains(key), "{failure:?}");
    }
}

#[test]
fn no_part_of_a_key_survives_in_an_error() {
    let key = footnote_tests::mock::KEY;
    let (start, _) = key.split_at(12);
    let bodies = [
        (500, format!("{} {key}", "x".repeat(290))),
        (401, format!("Key {start}**** is wrong")),
        (200, format!("data: {{\"error\":{{\"message\":\"Bearer:{key}\"}}}}\n\n")),
        (200, format!("{{\"error\":\"({key})\"}}")),
    ];
    for (status, body) in bodies {
        let bench = Bench::new();
        bench.script(json!({"status": status, "body": body}));
        let model = bench.model(Protocol::OpenaiChat, "mock");
        let detail = bench.attempt(&model, &plain_request()).unwrap_err().detail;
        assert!(!detail.contains("sk-"), "{detail}");
    }
}

#[test]
fn errors_of_which_there_is_no_recording_are_classed_too() {
    use FailureKind::*;
    let cases = [
        (429, r#"{"error":{"code":"insufficient_quota"}}"#, Quota),
        (429, r#"{"error":{"details":[{"quotaId":"GenerateRequestsPerDayPerProject"}]}}"#, Quota),
        (400, r#"{"error":{"message":"Your credit balance is too low"}}"#, Quota),
        (402, "", Quota),
        (432, r#"{"detail":{"error":"This request exceeds your plan"}}"#, Quota),
        (529, r#"{"error":{"type":"overloaded_error"}}"#, Overloaded),
        (200, r#"{"type":"error","error":{"type":"overloaded_error"}}"#, Overloaded),
        (502, "<html>Bad gateway</html>", Overloaded),
        (404, r#"{"error":{"message":"model 'qwen9' not found"}}"#, UnknownModel),
        (404, "404 page not found", Rejected),
    ];
    for (status, body, kind) in cases {
        assert_eq!(classify(status, body).kind, kind, "{body}");
    }
}

#[test]
fn back_off_grows_is_spread_out_and_ends() {
    let delays = |kind, seed| -> Vec<u64> {
        (1..).map_while(|attempt| retry_delay_ms(&Failure::new(kind, ""), attempt, seed)).collect()
    };
    let overloaded = delays(FailureKind::Overloaded, 1);
    assert!(overloaded.len() > 2 && overloaded.is_sorted());
    assert_ne!(overloaded, delays(FailureKind::Overloaded, 2));
    assert!(delays(FailureKind::Unreachable, 1).iter().sum::<u64>() <= 2_000);
    assert!(delays(FailureKind::Quota, 1).is_empty());
}

#[test]
fn retry_after_holds_back_every_request_to_that_service_unless_it_is_endless() {
    let bench = Bench::new();
    let attempt = || bench.attempt(&bench.model(Protocol::OpenaiChat, "mock"), &plain_request());
    bench.script(json!({"status": 429, "headers": {"retry-after": "7"}}));
    let delay = retry_delay_ms(&attempt().unwrap_err(), 1, 0).unwrap();
    assert!((7_000..=7_700).contains(&delay));

    bench.script(json!({"status": 429, "headers": {"retry-after": "1e300"}}));
    assert_eq!(retry_delay_ms(&attempt().unwrap_err(), 1, 0), None);
    assert_eq!(bench.now_ms(), 7_000);
}

#[test]
fn a_local_server_gets_six_requests_at_once_and_the_rest_wait_without_timing_out() {
    let slow = [vec![(50_000, WORD); 9], vec![(0, END)]].concat();
    let stage = Stage::new("http://localhost:9/v1", move |_| Some((200, slow.clone())));
    assert_eq!(stage.failures(14), []);
    assert_eq!(stage.server.crowds.borrow().iter().max(), Some(&6));
}

#[test]
fn a_request_waiting_its_turn_inside_a_local_server_has_not_stalled() {
    let stage = Stage::new("http://localhost:9/v1", |number| {
        let turn = [(number as u64 * 500_000, WORD)];
        Some((200, [&turn[..], &[(50_000, WORD); 9], &[(0, END)]].concat()))
    });
    assert_eq!(stage.failures(3), []);
}

#[test]
fn keep_alives_hold_off_the_time_out_and_silence_does_not() {
    let stage = Stage::new("https://model.example/v1", |number| match number {
        0 => Some((200, [vec![(100_000, ": ping\n\n"); 9], vec![(0, END)]].concat())),
        _ => Some((200, vec![(0, WORD), (100_000, END)])),
    });
    assert_eq!(stage.failures(1), []);
    assert_eq!(stage.failures(1)[0].detail, "nothing came for 60 s");
    // The retry is more patient.
    assert_eq!(stage.failures(1), []);
}

#[test]
fn refusals_halve_the_requests_at_once_and_successes_bring_them_back() {
    let stage = Stage::new("https://model.example/v1", |number| {
        Some(if number < 8 { (429, vec![(10, "")]) } else { (200, vec![(10, END)]) })
    });
    assert_eq!(stage.failures(8).len(), 8);
    assert_eq!(stage.failures(60), []);
    let crowds = stage.server.crowds.borrow();
    assert_eq!(crowds[8..16].iter().max(), Some(&4));
    assert!(crowds[50..].iter().any(|&crowd| crowd >= 8), "{crowds:?}");
}

#[test]
fn dropping_requests_closes_them_and_frees_their_places() {
    let stage = Stage::new("http://localhost:9/v1", |_| Some((200, vec![(10_000, END)])));
    let request = plain_request();
    let all = join_all((0..30).map(|_| stage.model.complete(&request, &|_| {})));
    drop(stage.simulation.run(select(all, stage.server.clock.sleep(1_000))));
    assert_eq!((Rc::strong_count(&stage.server.open), stage.server.crowds.take().len()), (1, 6));

    assert_eq!(stage.failures(6), []);
    assert_eq!(stage.server.crowds.take(), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn an_endless_reply_is_given_up() {
    let line: &str = format!("data: {}", "x".repeat(1 << 20)).leak();
    let stage =
        Stage::new("https://model.example/v1", move |_| Some((200, vec![(1, line); 1_000])));
    assert_eq!(stage.failures(1)[0].detail, "one event is over 16 MB");
}

#[test]
fn an_unreachable_server_is_named_with_its_cure_in_both_languages() {
    let cases = [
        ("http://localhost:11434/v1", "Ollama", ["OLLAMA_ORIGINS", "OLLAMA_ORIGINS"]),
        ("http://192.168.1.9:1234/v1", "LM Studio", ["--cors", "--cors"]),
        ("http://nas.local:81/v1", "nas.local:81", ["local network", "本地网络"]),
        ("https://api.deepseek.com", "DeepSeek", ["check the key", "检查密钥"]),
    ];
    for (url, name, cures) in cases {
        // The scripted server answers in place of the network, so nothing goes to these addresses.
        let failure = Stage::new(url, |_| None).failures(1).remove(0);
        for (language, cure) in [Language::English, Language::Chinese].into_iter().zip(cures) {
            let message = failure.describe(language);
            assert!(message.contains(name) && message.contains(cure), "{message}");
        }
    }
}

#[test]
fn an_address_without_its_version_is_pointed_out() {
    let bench = Bench::new();
    let mut settings = bench.mock.settings(Protocol::OpenaiChat).model;
    settings.base_url = bench.mock.url().to_owned();
    let model = connect(&settings, &bench.simulation.ports());
    assert!(
        bench.attempt(&model, &plain_request()).unwrap_err().to_string().contains("such as /v1")
    );
}
