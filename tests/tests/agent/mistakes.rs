use footnote_core::event::RunStatus;
use footnote_tests::lab::{Act, Call, Lab, Role, Transcript};
use serde_json::{Value, json};

use crate::*;

#[test]
fn wrapped_or_sloppy_json_is_repaired_without_another_call() {
    let sloppy = [
        "Sure! ```json\n{\"query\": \"Pennyfold subscription\"}\n``` Hope that helps.",
        "{'query': 'Pennyfold subscription',}",
        "\"{\\\"query\\\": \\\"Pennyfold subscription\\\"}\"",
    ];
    for arguments in sloppy {
        let lab = Lab::new(move |call| {
            (call.role == Role::Researcher && call.nth == 0)
                .then(|| Act::call("search_documents", json!(arguments)))
        });
        lab.run(ask(&format!("/docs {PENNYFOLD}"))).unwrap();

        assert!(lab.calls()[1].outputs()[0].contains("€39"), "{arguments}");
    }
}

#[test]
fn a_sub_agent_that_keeps_slipping_fails_alone_after_a_few_turns() {
    type Slip = fn(&Call) -> Act;
    let slips: [(Slip, &str); 7] = [
        (|_| Act::call("teleport", json!({})), "not available"),
        (|_| Act::call("search_documents", json!({"words": 1})), "missing field `query`"),
        (
            |_| Act::call("search_documents", json!("{\"query\": \"cut o")),
            "not one whole JSON object",
        ),
        (|_| Act::call("search_documents", json!({"query": "same"})), "this very call"),
        (
            |call| Act::call("search_documents", json!({"query": format!("more {}", call.nth)})),
            "no room for more",
        ),
        (|_| Act::report("From memory.", &["s9p9"]), "Search first"),
        (|_| Act::say(""), "Call one of your tools"),
    ];
    for (slip, told) in slips {
        let lab = three_task_lab(move |call| works_on(call, PENNYFOLD).then(|| slip(call)));
        let run = lab.run(ask(COMPARE)).unwrap();

        let turns: Vec<_> =
            lab.calls().into_iter().filter(|call| works_on(call, PENNYFOLD)).collect();
        assert!(turns.len() <= 9 && turns.last().unwrap().text().contains(told), "{told}");
        assert_eq!(
            Transcript::of(&run).todos(),
            statuses(&[(ALDERWICK, "completed"), (PENNYFOLD, "failed"), (TARNLOW, "completed")]),
            "{told}"
        );
        assert_eq!(run.status(), RunStatus::Partial);
    }
}

#[test]
fn findings_written_as_prose_are_tied_to_the_passages_that_were_seen() {
    let prose =
        "A subscription costs €39 a month, with repairs included.\nThe moon is made of cheese.";
    let lab = Lab::new(move |call| {
        (call.role == Role::Researcher && call.nth == 1).then(|| Act::say(prose))
    });
    let answer = Transcript::of(&lab.run(ask(&format!("/docs {PENNYFOLD}"))).unwrap()).answer();

    assert!(answer.contains("€39") && !answer.contains("cheese"));
}

#[test]
fn a_supervisor_that_only_reflects_is_stopped_and_what_was_found_is_still_reported() {
    let lab = three_task_lab(|call| {
        (call.role == Role::Supervisor)
            .then(|| Act::call("think_tool", json!({"reflection": "Hmm."})))
    });
    let run = lab.run(ask(COMPARE)).unwrap();
    let answer = Transcript::of(&run).answer();

    assert_eq!((run.status(), lab.calls_as(Role::Supervisor).len()), (RunStatus::Partial, 6));
    assert!(answer.contains("€39") && answer.contains("Research ended early"));
}

#[test]
fn a_supervisor_may_make_one_call_a_turn() {
    let lab = Lab::new(|call| match (call.role, call.nth) {
        (Role::Supervisor, 0) => {
            Some(Act::call("think_tool", json!({"reflection": "Three firms."})))
        }
        (Role::Supervisor, 1) => Some(Act::call("write_todos", json!({"todos": three_tasks()}))),
        (Role::Supervisor, 2) => Some(Act::call("ConductResearch", json!({"task_id": "a"}))),
        (Role::Supervisor, 3) => {
            Some(Act::call("ConductResearch", json!({"research_topic": PENNYFOLD})))
        }
        _ => None,
    });
    let run = lab.run(ask(COMPARE)).unwrap();

    assert!(lab.calls_as(Role::Supervisor)[1].block("latest_thought").contains("Three firms."));
    assert_eq!(
        Transcript::of(&run).field("task_spawned", "description"),
        [ALDERWICK, PENNYFOLD, TARNLOW]
    );
}

#[test]
fn a_router_that_calls_unknown_tools_fails_with_the_reason() {
    let lab = Lab::new(|_| Some(Act::call("teleport", json!({}))));
    let run = lab.run(ask(COMPARE)).unwrap();

    assert_eq!((run.status(), lab.calls().len()), (RunStatus::Failed, 3));
    assert!(Transcript::of(&run).field("error", "message")[0].contains("teleport"));
}

#[test]
fn a_list_that_is_encoded_twice_or_null_is_read_without_another_call() {
    let twice = |value: Value| Value::from(value.to_string());
    let lab = Lab::new(move |call| match call.role {
        Role::Supervisor if call.nth == 0 => Some(
            Act::call("write_todos", json!({"todos": twice(three_tasks())}))
                .and("ConductResearch", json!({"task_ids": twice(json!(["a", "b", "c"]))})),
        ),
        Role::Researcher => call.passages().first().map(|(id, _)| {
            let finding = json!({"text": format!("About {}.", call.task()), "passages": [id]});
            let arguments = json!({"key_finding": twice(finding), "findings": null});
            Act::call("compressed_research", arguments)
        }),
        Role::Outliner => {
            let sections = json!([{"heading": "All three", "findings": twice(json!(["f1"]))}]);
            Some(Act::call("write_outline", json!({"sections": twice(sections)})))
        }
        _ => None,
    });
    let run = lab.run(ask(COMPARE)).unwrap();

    assert_eq!(run.report().unwrap().sections[0].heading, "All three");
    assert_eq!(lab.calls_as(Role::Researcher).len(), 6);
    let findings = lab.calls_as(Role::Writer)[0].block("findings");
    assert!(findings.starts_with(&format!("About {ALDERWICK}. [s")), "{findings}");
}

#[test]
fn a_reply_that_would_end_a_task_with_nothing_from_what_it_read_is_sent_back_once() {
    type Slip = fn() -> Act;
    let slips: [Slip; 2] = [
        || Act::say("Let me look at this more closely."),
        || Act::report("订阅每月三十九欧元。", &["Pennyfold Bikes"]),
    ];
    for slip in slips {
        let once =
            Lab::new(move |call| (call.role == Role::Researcher && call.nth == 1).then(slip));
        let run = once.run(ask(&format!("/docs {PENNYFOLD}"))).unwrap();
        assert!(Transcript::of(&run).answer().contains("€39"));

        let always =
            Lab::new(move |call| (call.role == Role::Researcher && call.nth > 0).then(slip));
        let run = always.run(ask(&format!("/docs {PENNYFOLD}"))).unwrap();
        assert_eq!((run.status(), always.calls().len()), (RunStatus::Failed, 3));
    }
}

#[test]
fn a_model_whose_call_was_cut_off_is_told_to_write_less() {
    let cut = |tool| Act::call(tool, json!("{\"cut o")).cut_off();
    let lab = Lab::new(move |call| match (call.role, call.nth) {
        (Role::Supervisor, 0) => Some(cut("write_todos")),
        (Role::Researcher, 0) => Some(cut("compressed_research")),
        _ => None,
    });
    lab.run(ask(&format!("/research {PENNYFOLD}"))).unwrap();

    for role in [Role::Supervisor, Role::Researcher] {
        assert!(lab.calls_as(role).iter().any(|call| call.text().contains("output limit")));
    }
}

#[test]
fn a_supervisor_that_always_takes_its_first_tool_still_gets_a_report() {
    let lab = Lab::new(|call| {
        let first = call.request.tools.first().filter(|_| call.role == Role::Supervisor)?;
        let arguments = match first.name.as_str() {
            "write_todos" => json!({"todos": [{"id": "a", "description": PENNYFOLD}]}),
            "ConductResearch" => json!({"task_ids": ["a"]}),
            _ => json!({"reflection": "This is an important question."}),
        };
        Some(Act::call(&first.name, arguments))
    });
    let run = lab.run(ask(COMPARE)).unwrap();

    let report = run.report().unwrap();
    assert!(report.sections.iter().any(|section| !section.claims.is_empty()));
}
