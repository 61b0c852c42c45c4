use footnote_core::event::RunStatus;
use footnote_core::internal::model::estimate_request;
use footnote_core::{Document, FailureKind, SourceKind};
use footnote_tests::lab::{Act, Lab, Role, Transcript};
use serde_json::json;

use crate::*;

fn long_file() -> Document {
    let section = |n| {
        format!(
            "## Part {n}\n\n{}\n\n",
            format!("Ledger entry {n} records a payment to a supplier of rope. ").repeat(18)
        )
    };
    Document::new(SourceKind::File, "Ledger", (1..=200).map(section).collect::<String>())
}

#[test]
fn a_sub_agent_sees_its_dependencies_findings_but_never_a_siblings_messages() {
    let mut todos = three_tasks();
    todos[2]["depends_on"] = json!(["a"]);
    let lab = Lab::new(move |call| match call.role {
        Role::Supervisor if call.nth == 0 => Some(Act::plan(todos.clone(), &["a", "b"])),
        Role::Researcher => {
            let secret = json!({"reflection": format!("Secret {} of {}", call.nth, call.task())});
            Some(Act::usual(call).and("think_tool", secret))
        }
        _ => None,
    });
    lab.run(ask(COMPARE)).unwrap();

    for call in lab.calls() {
        for other in
            [ALDERWICK, PENNYFOLD, TARNLOW].into_iter().filter(|&other| !works_on(&call, other))
        {
            assert!(!call.text().contains(&format!(" of {other}")), "{:?} saw {other}", call.role);
        }
    }
    let dependent: Vec<_> =
        lab.calls().into_iter().filter(|call| works_on(call, TARNLOW)).collect();
    assert!(
        dependent[0].block("known").contains("€14 million") && !dependent[0].text().contains("€39")
    );
    assert!(dependent[1].text().contains(&format!(" of {TARNLOW}")));
}

#[test]
fn the_supervisor_sees_no_page_text_until_it_asks() {
    let lab = three_task_lab(|call| match call.role {
        Role::Supervisor if call.nth == 1 => {
            Some(Act::call("search_notes", json!({"query": "Alderwick welds frame"})))
        }
        Role::Researcher => {
            call.passages().first().map(|(id, _)| Act::report("It was looked into.", &[id]))
        }
        _ => None,
    });
    lab.run(ask(COMPARE)).unwrap();

    let turns = lab.calls_as(Role::Supervisor);
    let seen: Vec<_> =
        lab.calls_as(Role::Researcher).iter().flat_map(|call| call.passages()).collect();
    assert!(
        seen.len() > 3
            && seen
                .iter()
                .all(|(_, text)| !turns[1].text().contains(text.split('.').next().unwrap()))
    );
    assert!(turns[2].block("retrieved").contains("still welds every frame"));
}

#[test]
fn every_prompt_fits_a_small_window_and_a_summarised_history_keeps_the_goal() {
    let lab = Lab::new(|call| match call.role {
        Role::Researcher if call.offers("read") && call.nth > 0 => {
            let read = |offset| json!({"source": "s1", "offset": offset});
            Some(Act::call("read", read(call.nth * 10)).and("read", read(call.nth * 10 + 5)))
        }
        _ => None,
    });
    let mut lab = lab.with_documents([long_file()]);
    lab.settings.model.context_window = Some(4_096);
    let run = lab.run(thorough("/research Ledger payment rope")).unwrap();

    assert_eq!(run.status(), RunStatus::Done);
    for call in lab.calls() {
        let size = estimate_request(&call.request) + call.request.max_output_tokens as usize;
        assert!(size <= 4_096, "{:?} takes {size}", call.role);
    }
    let last = lab.calls_as(Role::Researcher).pop().unwrap();
    assert!(
        last.block("passages_seen").contains("[s1p")
            && last.block("goal").contains("Ledger payment rope")
    );
    assert_eq!(last.task(), "Ledger payment rope");
}

#[test]
fn a_context_overflow_shrinks_the_request_and_the_run_goes_on() {
    let lab = Lab::new(|call| {
        (estimate_request(&call.request) > 3_000).then(|| Act::fail(FailureKind::ContextOverflow))
    });
    let run = lab.with_documents([long_file()]).run(ask("/research Ledger payment rope")).unwrap();

    assert_eq!(run.status(), RunStatus::Done);
    assert!(Transcript::of(&run).field("model_call_end", "status").contains(&"error"));
}

#[test]
fn a_question_too_long_for_the_model_fails_with_that_reason() {
    let lab = Lab::new(|_| Some(Act::fail(FailureKind::ContextOverflow)));
    let run = lab.run(ask(&"why ".repeat(50_000))).unwrap();

    assert!(Transcript::of(&run).field("error", "message")[0].contains("context window"));
    assert!(lab.calls().len() <= 3);
}

#[test]
fn results_that_do_not_fit_wait_for_the_next_turn() {
    let todos: Vec<_> =
        (0..20).map(|n| json!({"id": n, "description": format!("{ALDERWICK} {n}")})).collect();
    let mut lab = Lab::new(move |call| match call.role {
        Role::Supervisor if call.nth == 0 => {
            Some(Act::call("write_todos", json!({"todos": todos})))
        }
        Role::Supervisor if call.nth > 1 => Some(Act::call("ResearchComplete", json!({}))),
        Role::Researcher => {
            let text = format!("Found for {}. {}", call.task(), "很长的发现。".repeat(30));
            call.passages().first().map(|(id, _)| Act::report(&text, &[id]))
        }
        _ => None,
    });
    (lab.settings.limits.max_prompt_tokens, lab.settings.limits.max_parallel_tasks) =
        (Some(4_000), 20);
    lab.run(ask(COMPARE)).unwrap();

    let turns = lab.calls_as(Role::Supervisor);
    assert!(turns.len() > 3 && turns.iter().all(|turn| estimate_request(&turn.request) <= 4_000));
    let read: String = turns.iter().map(|turn| turn.block("result")).collect();
    assert!((0..20).all(|n| read.matches(&format!("Found for {ALDERWICK} {n}.")).count() == 1));
}

#[test]
fn a_small_window_that_nobody_named_is_learnt_where_the_reply_counts_against_it() {
    for window in [4_096, 8_192] {
        let lab = Lab::new(move |call| {
            let size = estimate_request(&call.request) + call.request.max_output_tokens as usize;
            (size > window).then(|| Act::fail(FailureKind::ContextOverflow))
        });
        let lab = lab.with_documents([long_file()]);
        let run = lab.run(ask("/research Ledger payment rope")).unwrap();

        assert_eq!(run.status(), RunStatus::Done, "{window}");
    }
}
