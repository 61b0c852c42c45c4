use footnote_core::event::RunStatus;
use footnote_core::{Command, FailureKind, Language};
use footnote_tests::lab::{Act, Lab, Role, Transcript};
use serde_json::json;

use crate::{ALDERWICK, COMPARE, PENNYFOLD, ask};

/// The names of the events that any reader knows, with repeats joined.
fn contract(events: &Transcript) -> Vec<&str> {
    let known = [
        "text_delta",
        "thinking",
        "todos_updated",
        "task_spawned",
        "tool_call_start",
        "tool_call_result",
        "task_completed",
        "error",
        "done",
    ];
    let mut names: Vec<_> =
        events.iter().map(|(name, _)| name).filter(|name| known.contains(name)).collect();
    names.dedup();
    names
}

#[test]
fn the_first_call_streams_a_quick_answer_and_knows_the_date() {
    let lab = Lab::new(|_| Some(Act::say("Paris is the capital.")));
    let run = lab.run(ask("Capital of France?")).unwrap();
    let events = Transcript::of(&run);

    assert_eq!(contract(&events), ["text_delta", "done"]);
    assert_eq!(events.field("text_delta", "text"), ["Paris ", "is ", "the ", "capital."]);
    assert_eq!((run.status(), lab.calls().len()), (RunStatus::Done, 1));
    assert!(lab.calls()[0].request.system.contains("Today is 1970-01-01"));
}

#[test]
fn text_written_before_picking_a_specialist_moves_to_the_thinking_bubble() {
    let lab = Lab::new(|call| {
        let choice = json!({"specialist": "documents", "task": ALDERWICK});
        (call.role == Role::Router).then(|| Act::say("Let me look.").and("ask_specialist", choice))
    });
    let events = Transcript::of(&lab.run(ask("What do the leases cost?")).unwrap());

    assert_eq!(events.field("thinking", "content"), ["Let me look."]);
    assert_eq!(events.field("task_spawned", "subagent_type"), ["documents"]);
    assert!(events.answer().contains("€14 million") && !events.answer().contains("Let me look"));
}

#[test]
fn a_command_forces_a_specialist_with_no_routing_call() {
    let lab = Lab::new(|_| None);
    let events = Transcript::of(&lab.run(ask(&format!("/docs {ALDERWICK}"))).unwrap());

    assert!(lab.calls_as(Role::Router).is_empty());
    let calls = ["tool_call_start", "tool_call_result"].repeat(3);
    assert_eq!(
        contract(&events),
        [&["task_spawned"], &*calls, &["task_completed", "text_delta", "done"]].concat()
    );
}

#[test]
fn forced_ways_leave_the_model_no_other() {
    let lab = Lab::new(|call| (call.role == Role::Router).then(|| Act::say("From memory.")));
    let quick = lab.run(ask(&format!("/quick {COMPARE}"))).unwrap();
    let research = lab.run(ask(&format!("/research {COMPARE}"))).unwrap();

    assert!(lab.calls()[0].request.tools.is_empty());
    assert_eq!(Transcript::of(&quick).answer(), "From memory.");
    assert!(
        research.report().is_some() && !Transcript::of(&research).answer().contains("From memory")
    );
}

#[test]
fn questions_that_cannot_begin_say_why() {
    let lab = Lab::new(|_| None).with_documents([]);
    let refusal = |text| lab.run(ask(text)).err().map(|failure| failure.kind);

    assert_eq!(refusal(" \n"), Some(FailureKind::EmptyQuestion));
    assert_eq!(refusal("/research"), Some(FailureKind::EmptyQuestion));
    assert_eq!(refusal("/frobnicate this"), Some(FailureKind::UnknownCommand));
    assert_eq!(refusal("/docs 租金"), Some(FailureKind::NoDocuments));
    assert_eq!(refusal("/search租金"), Some(FailureKind::NoSources));
    assert_eq!(refusal("/etc/hosts is what?"), None);
}

#[test]
fn an_empty_plan_becomes_a_quick_answer() {
    let lab = Lab::new(|call| match (call.role, call.nth) {
        (Role::Supervisor, _) => Some(Act::call("write_todos", json!({"todos": []}))),
        (Role::Router, 1) => Some(Act::say("It needs no research.")),
        _ => None,
    });
    let run = lab.run(ask(COMPARE)).unwrap();

    assert_eq!(
        (run.status(), Transcript::of(&run).answer()),
        (RunStatus::Done, "It needs no research.".into())
    );
}

#[test]
fn one_clarifying_question_is_asked_and_its_answer_stays_in_every_prompt() {
    let lab = Lab::new(|call| match (call.role, call.nth) {
        (Role::Router, 0) => Some(Act::call("ask_person", json!({"question": "Which three?"}))),
        _ => None,
    });
    let run = lab.run(ask(COMPARE)).unwrap();
    assert_eq!(run.status(), RunStatus::Waiting);

    assert!(lab.send(&run, Command::Answer("The bicycle makers".into())));
    assert_eq!(run.status(), RunStatus::Done);
    assert!(!lab.calls()[1].offers("ask_person"));
    for call in lab.calls().iter().skip(1).filter(|call| call.role != Role::Judge) {
        assert!(
            call.text().contains(COMPARE) && call.text().contains("The bicycle makers"),
            "{:?}",
            call.role
        );
    }
}

#[test]
fn a_follow_up_is_answered_from_the_evidence_already_gathered() {
    let lab = Lab::new(|call| {
        let choice = json!({"specialist": "notes", "task": ALDERWICK});
        (call.role == Role::Router && call.nth == 1).then(|| Act::call("ask_specialist", choice))
    });
    let first = lab.run(ask(COMPARE)).unwrap();
    let lab = lab.with_documents([]);
    let second = lab.agent().ask(ask("And its leases?"), Some(&first)).unwrap();
    lab.drive(&second);

    assert!(lab.calls_as(Role::Router)[1].text().contains("Pennyfold"));
    assert!(Transcript::of(&second).answer().contains("€14 million"));
}

#[test]
fn a_quick_answer_is_continued_at_the_output_limit_and_reset_when_its_stream_breaks() {
    let lab = Lab::new(|call| match call.nth {
        0 => Some(Act::say("One, two, ").cut_off()),
        1 => Some(Act::say("thr").then_fail(FailureKind::Interrupted)),
        _ => Some(Act::say("three.")),
    });
    let run = lab.run(ask("Count")).unwrap();

    assert_eq!(
        (run.status(), Transcript::of(&run).answer()),
        (RunStatus::Done, "One, two, three.".into())
    );
}

#[test]
fn a_quick_answer_that_never_ends_is_marked_incomplete() {
    let run = Lab::new(|_| Some(Act::say("and ").cut_off())).run(ask("Count")).unwrap();

    assert_eq!(run.status(), RunStatus::Partial);
    assert!(Transcript::of(&run).field("error", "message")[0].contains("incomplete"));
}

#[test]
fn a_bad_key_on_the_first_call_fails_the_run_without_a_retry() {
    let lab = Lab::new(|_| Some(Act::fail(FailureKind::BadKey)));
    let run = lab.run(ask("Hello")).unwrap();

    assert_eq!((run.status(), lab.calls().len()), (RunStatus::Failed, 1));
    assert_eq!(contract(&Transcript::of(&run)), ["error", "done"]);
}

#[test]
fn several_look_ups_in_one_reply_are_all_made() {
    let look_up = |task| json!({"specialist": "documents", "task": task});
    let lab = Lab::new(move |call| {
        (call.role == Role::Router).then(|| {
            Act::call("ask_specialist", look_up(ALDERWICK))
                .and("ask_specialist", look_up(PENNYFOLD))
        })
    });
    let events =
        Transcript::of(&lab.run(ask("What do the leases and subscriptions cost?")).unwrap());

    assert_eq!(events.field("task_spawned", "description"), [ALDERWICK, PENNYFOLD]);
    let findings = lab.calls_as(Role::Writer)[0].block("findings");
    assert!(findings.contains("€14 million") && findings.contains("€39"));
}

#[test]
fn a_japanese_question_does_not_get_chinese_headings_and_errors() {
    assert_eq!(Language::of("日本の電気自動車市場を比較してください"), Language::English);
    assert_eq!(Language::of("比较トヨタ和比亚迪的市场策略"), Language::Chinese);
}
