//! Whole runs over HTTP while a fifth of all requests fail.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use footnote_core::event::RunStatus;
use footnote_core::ports::{Http, HttpError, HttpRequest, HttpResponse, Ports};
use footnote_core::settings::Protocol;
use footnote_core::{Agent, Command, Run};
use footnote_tests::lab::Transcript;
use footnote_tests::mock::{KEY, Mock};
use footnote_tests::native::Simulation;
use futures::future::{LocalBoxFuture, pending};
use futures::{FutureExt, StreamExt, stream};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::ask;

const PROTOCOLS: [Protocol; 4] =
    [Protocol::OpenaiChat, Protocol::OpenaiResponses, Protocol::Anthropic, Protocol::Gemini];

struct Unreliable {
    network: Rc<dyn Http>,
    random: RefCell<TestRng>,
    faults: Cell<u32>,
}

impl Unreliable {
    fn below(&self, bound: usize) -> usize {
        self.random.borrow_mut().next_u32() as usize % bound
    }

    async fn misbehave(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let whole = |status, body: Vec<u8>| {
            HttpResponse::new(status, Vec::new(), stream::iter([Ok(body)]).boxed_local())
        };
        let fault = self.below(8);
        match fault {
            0 => return Ok(whole(429, b"{}".to_vec())),
            // Services echo the key in their errors.
            1 => {
                return Ok(whole(
                    503,
                    format!("{{\"error\": \"No capacity for {KEY}\"}}").into_bytes(),
                ));
            }
            2 => return Err(HttpError::Failed),
            3 => return pending().await,
            4 => return Ok(whole(200, (0..200).map(|_| self.below(256) as u8).collect())),
            _ => {}
        }
        let response = self.network.send(request).await?;
        let mut body = response.body.map(Result::unwrap).concat().await;
        body.truncate(self.below(body.len()));
        let ending = match fault {
            5 => stream::empty().boxed_local(),
            6 => stream::iter([Err(HttpError::Failed)]).boxed_local(),
            _ => stream::pending().boxed_local(),
        };
        Ok(HttpResponse::new(
            response.status,
            response.headers,
            stream::iter([Ok(body)]).chain(ending).boxed_local(),
        ))
    }
}

impl Http for Unreliable {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, HttpError>> {
        if self.below(5) > 0 {
            return self.network.send(request);
        }
        self.faults.update(|faults| faults + 1);
        self.misbehave(request).boxed_local()
    }
}

/// A run, and how many of its requests failed. A pause with a reason is resumed, as a person would.
fn research(mock: &Mock, seed: u8) -> (Run, u32) {
    let simulation = Simulation::default();
    let random = RefCell::new(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
    let network =
        Rc::new(Unreliable { network: simulation.ports().http, random, faults: Cell::new(0) });
    let settings = mock.settings(PROTOCOLS[usize::from(seed) % 4]);
    let agent = Agent::new(&settings, Ports::new(network.clone(), simulation.ports().clock));
    let run =
        agent.ask(ask("Alderwick showroom leases? Pennyfold subscription costs?"), None).unwrap();
    simulation.run(agent.drive(&run));
    while run.status() == RunStatus::Paused {
        assert!(!Transcript::of(&run).all("error").is_empty(), "seed {seed} paused with no reason");
        run.send(Command::Resume);
        simulation.run(agent.drive(&run));
    }
    (run, network.faults.get())
}

#[test]
fn two_hundred_runs_end_in_a_report_or_a_clear_error_and_lose_no_finished_work() {
    let mock = Mock::start().unwrap();
    let (mut faults, mut whole) = (0, 0);
    for seed in 0..200 {
        let (run, met) = research(&mock, seed);
        let events = Transcript::of(&run);
        faults += met;

        let found = events
            .all("tool_call_result")
            .into_iter()
            .filter(|call| call["name"] == "compressed_research");
        let findings: Vec<_> =
            found.filter_map(|call| call["output"].as_str()?.split_once(" [s")).collect();
        for (finding, _) in &findings {
            assert!(events.answer().contains(finding), "seed {seed} lost: {finding}");
        }
        match run.status() {
            RunStatus::Done => {
                whole += 1;
                assert!(
                    events.answer().contains("€14 million") && events.answer().contains("€39"),
                    "seed {seed}"
                );
                assert!(
                    events
                        .field("task_completed", "status")
                        .iter()
                        .all(|&status| status == "success")
                );
                assert!(run.report().unwrap().sections.iter().all(|section| !section.incomplete));
            }
            RunStatus::Partial => {
                assert!(events.answer().contains("What could not be found"), "seed {seed}")
            }
            RunStatus::Failed => {
                assert!(findings.is_empty() && !events.all("error").is_empty(), "seed {seed}")
            }
            other => panic!("seed {seed} ended as {other:?}"),
        }
        let calls = 1..=events.all("model_call_start").len() as u32;
        let trace: String = calls
            .filter_map(|id| run.exchange(id))
            .map(|call| call.sent + &call.received)
            .collect();
        assert!(!trace.contains(KEY) && !serde_json::to_string(&events.0).unwrap().contains(KEY));
    }
    println!("{faults} faults; {whole} runs whole");
    assert!(faults > 600 && whole > 180, "{faults} faults; {whole} runs whole");
}
