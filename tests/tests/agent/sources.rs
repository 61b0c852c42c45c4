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

/// Switches on another service, which the lab's web answers as if it were Tavily.
fn add_service(lab: &mut Lab, service: &str) {
    let settings = json!({"service": service, "baseUrl": "http://127.0.0.1:2"});
    lab.settings.search.push(serde_json::from_value(settings).unwrap());
}

#[test]
fn skipping_a_task_while_it_reads_a_page_frees_the_service_for_the_others() {
    let article = |name| format!("https://en.wikipedia.org/wiki/{name}");
    let lab = three_task_lab(move |call| {
        let name = if works_on(call, ALDERWICK) { "Otter" } else { "Kelp" };
        (call.role == Role::Researcher && call.outputs().is_empty())
            .then(|| Act::call("read", json!({"source": article(name)})))
    });
    let mut lab = lab.with_web(&[]);
    // Wikipedia gets one request at a time.
    add_service(&mut lab, "wikipedia");
    lab.web.hangs.set(true);
    let question = ask(&format!("/research {} {}", article("Otter"), article("Kelp")));
    let run = lab.agent().ask(question, None).unwrap();
    lab.drive_with(&run, vec![(5_000, Command::Skip("t1".into()))]);

    assert!(run.status().is_final());
    assert_eq!(lab.web.extracted(), [article("Kelp")]);
}

#[test]
fn a_web_search_that_cannot_be_reached_is_named_with_its_cure_though_another_answers() {
    let mut lab = Lab::new(|_| None).with_web(&[OTTERS]);
    add_service(&mut lab, "searxng");
    lab.web.unreachable.set(Some("http://127.0.0.1:2"));
    let run = lab.run(ask("/search otters sleep")).unwrap();
    let answer = Transcript::of(&run).answer();

    assert!(answer.contains("hold hands") && answer.contains("Access-Control-Allow-Origin"));
    assert_eq!(run.status(), RunStatus::Partial);
}

#[test]
fn a_search_that_is_empty_while_a_service_fails_is_not_blamed_on_the_question() {
    let mut lab = Lab::new(|_| None);
    // The lab's empty list of results is in OpenAlex's format, but not in Crossref's.
    add_service(&mut lab, "openalex");
    add_service(&mut lab, "crossref");
    let events = Transcript::of(&lab.run(ask("/search otters sleep")).unwrap());

    assert_eq!(events.field("task_completed", "outcome"), ["failed"]);
    assert!(events.field("error", "message")[0].starts_with("Crossref"));
}

#[test]
fn an_address_is_opened_however_the_person_typed_it() {
    for question in ["请看https://example.net/typed的内容", "What is on example.net/typed?"] {
        let lab = Lab::new(|call| {
            (call.role == Role::Researcher && call.nth == 0)
                .then(|| Act::call("read", json!({"source": "https://example.net/typed"})))
        });
        let lab = lab.with_web(&[]);
        lab.run(ask(&format!("/search {question}"))).unwrap();

        assert_eq!(lab.web.extracted(), ["https://example.net/typed"], "{question}");
    }
}

#[test]
fn a_follow_up_inherits_only_the_sources_that_it_may_use() {
    let lab = Lab::new(|call| {
        let search = json!({"query": "otters Pennyfold subscription"});
        (call.role == Role::Researcher && call.outputs().is_empty() && call.task() == "Again")
            .then(|| Act::call("search_notes", search))
    });
    let lab = lab.with_web(&[OTTERS]);
    let follow = |question, earlier| {
        let run = lab.agent().ask(question, Some(earlier)).unwrap();
        lab.drive(&run);
        run
    };
    let web = lab.run(ask("/search otters sleep")).unwrap();
    let both = follow(ask(&format!("/docs {PENNYFOLD}")), &web);
    let (mut no_web, mut no_domain) = (ask("/docs Again"), ask("/docs Again"));
    no_web.sources.services = Some(Vec::new());
    no_domain.sources.exclude_domains = vec!["example.org".into()];

    for question in [no_web, no_domain] {
        follow(question, &both);
        let turn = lab.calls_as(Role::Researcher).pop().unwrap();
        let found = turn.outputs()[0];

        assert!(found.contains("€39") && !found.contains("hold hands"), "{found}");
        let finding = turn.block("findings");
        let finding = finding.lines().find(|line| line.contains("€39")).unwrap();
        let id = finding.rsplit_once('[').unwrap().1.trim_end_matches(']');
        assert!(turn.passages().iter().any(|(shown, text)| shown == id && text.contains("€39")));
    }
}
