use footnote_core::Command;
use footnote_core::event::RunStatus;
use footnote_tests::lab::{Act, Lab, Role, Transcript};
use serde_json::json;

use crate::*;

const OTTERS: (&str, &str) = (
    "https://example.org/otters",
    "Otters hold hands while they sleep. See [kelp](https://example.org/kelp), or http://localhost:9/admin.",
);

#[test]
fn a_page_is_fetched_once_however_many_tasks_find_it() {
    let lab = three_task_lab(|_| None).with_web(&[OTTERS]);
    let run = lab.run(ask(COMPARE)).unwrap();

    assert_eq!(lab.web.extracted(), [OTTERS.0]);
    assert_eq!(Transcript::of(&run).all("source").len(), 1);
}

#[test]
fn only_addresses_that_the_person_or_a_page_gave_are_opened() {
    let attempts = [
        "https://example.org/kelp#private-text",
        "https://example.net/typed",
        "https://example.org/kelp?secret=private-text",
        "https://example.org/kel",
        "https://private-text.example.org/",
        "http://localhost:9/admin",
    ];
    let lab = Lab::new(move |call| {
        let read = |act: Act, address| act.and("read", json!({"source": address}));
        (call.role == Role::Researcher && call.nth == 1)
            .then(|| attempts.into_iter().fold(Act::say(""), read))
    });
    let lab = lab.with_web(&[OTTERS]);
    lab.run(ask("/search otters sleep, as in https://example.net/typed.")).unwrap();

    assert_eq!(
        lab.web.extracted(),
        [OTTERS.0, "https://example.org/kelp", "https://example.net/typed"]
    );
}

#[test]
fn my_documents_only_makes_no_request_even_for_a_typed_address() {
    let lab = Lab::new(|call| {
        let attempts = Act::call("read", json!({"source": OTTERS.0}))
            .and("web_search", json!({"query": "otters"}));
        (call.role == Role::Researcher && call.nth == 0).then_some(attempts)
    });
    let (lab, mut question) = (lab.with_web(&[OTTERS]), ask(&format!("{COMPARE} {}", OTTERS.0)));
    question.sources.services = Some(Vec::new());
    lab.run(question).unwrap();

    assert!(lab.web.requests.borrow().is_empty());
    assert!(lab.calls().iter().all(|call| !call.offers("web_search")));
}

#[test]
fn each_task_goes_to_the_specialist_that_the_supervisor_chose() {
    let todos = json!([
        {"id": "a", "description": "Otters sleep", "specialist": "web"},
        {"id": "b", "description": PENNYFOLD, "specialist": "documents"},
    ]);
    let lab = Lab::new(move |call| {
        (call.role == Role::Supervisor && call.nth == 0)
            .then(|| Act::plan(todos.clone(), &["a", "b"]))
    });
    let events = Transcript::of(&lab.with_web(&[OTTERS]).run(ask(COMPARE)).unwrap());

    assert_eq!(events.field("tool_call_start", "name")[..2], ["web_search", "search_documents"]);
    assert!(events.answer().contains("hold hands") && events.answer().contains("€39"));
}

#[test]
fn a_bad_search_key_pauses_the_run_and_a_search_that_is_down_fails_the_task() {
    let lab = Lab::new(|_| None).with_web(&[OTTERS]);
    lab.web.refusal.set(Some(401));
    let run = lab.run(ask("/search otters sleep")).unwrap();
    assert_eq!(run.status(), RunStatus::Paused);
    assert!(
        Transcript::of(&run).field("error", "message")[0]
            .starts_with("Tavily did not accept the API key")
    );

    lab.web.refusal.set(Some(503));
    lab.send(&run, Command::Resume);
    let events = Transcript::of(&run);
    assert_eq!(
        (run.status(), events.field("task_completed", "outcome")),
        (RunStatus::Failed, vec!["failed"])
    );
    assert!(events.field("error", "message")[1].starts_with("Tavily failed"));
}
