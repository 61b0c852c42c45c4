use footnote_core::event::RunStatus;
use footnote_core::internal::model::{Reply, Usage, demo, estimate_request};
use footnote_core::{Command, FailureKind};
use footnote_tests::lab::{Act, Lab, Role, Transcript};
use serde_json::{Value, json};

use crate::*;

/// A supervisor that always wants three more tasks.
fn insatiable(limits: Value) -> Lab {
    let mut lab = Lab::new(|call| {
        let ids = [0, 1, 2].map(|n| format!("{}.{n}", call.nth));
        let todos: Vec<_> = ids
            .iter()
            .zip([ALDERWICK, PENNYFOLD, TARNLOW])
            .map(|(id, text)| json!({"id": id, "description": text}))
            .collect();
        (call.role == Role::Supervisor)
            .then(|| Act::plan(todos.into(), &ids.each_ref().map(String::as_str)))
    });
    lab.settings.limits = serde_json::from_value(limits).unwrap();
    (lab.settings.model.input_price, lab.settings.model.output_price) = (Some(3.0), Some(15.0));
    lab.settings.model.max_output_tokens = Some(1_000);
    lab
}

#[test]
fn each_limit_holds_and_still_gives_a_report_that_names_it() {
    let cases = [
        (json!({"maxModelCalls": 20}), "20 model calls"),
        (json!({"maxTokens": 60_000}), "60000 tokens"),
        (json!({"maxCost": 0.25}), "0.25 US dollars"),
        (json!({"maxMinutes": 0.4}), "0.4 minutes"),
    ];
    for (limits, named) in cases {
        let lab = insatiable(limits.clone());
        let run = lab.run(thorough(COMPARE)).unwrap();
        let events = Transcript::of(&run);
        let spend = &events.all("model_call_end").pop().unwrap()["spend"];
        let number = |value: &Value| value.as_f64().unwrap_or(f64::INFINITY);

        assert_eq!(run.status(), RunStatus::Partial, "{named}");
        assert!(
            events.answer().contains("€14 million") && events.answer().contains(named),
            "{}",
            events.answer()
        );
        assert!(!lab.calls_as(Role::Writer).is_empty(), "{named}: nothing was kept for the writer");
        assert!(lab.calls().len() as f64 <= number(&limits["maxModelCalls"]));
        assert!(
            number(&spend["input_tokens"]) + number(&spend["output_tokens"])
                <= number(&limits["maxTokens"])
        );
        assert!(number(&spend["cost"]) <= number(&limits["maxCost"]));
        assert!(
            lab.calls().last().unwrap().at_ms as f64 <= number(&limits["maxMinutes"]) * 60_000.0
        );
    }
}

#[test]
fn any_limit_on_calls_that_allows_one_search_gives_a_report() {
    for limit in 5..30 {
        let lab = insatiable(json!({"maxModelCalls": limit}));
        let run = lab.run(ask(COMPARE)).unwrap();

        assert!(lab.calls().len() <= limit);
        assert!(
            run.report().is_some_and(|report| !report.sections[0].claims.is_empty()),
            "limit {limit}"
        );
    }
}

#[test]
fn time_spent_paused_does_not_count() {
    let mut lab = three_task_lab(|_| None);
    lab.settings.limits.max_minutes = Some(1.0);
    let run = lab.agent().ask(ask(COMPARE), None).unwrap();
    lab.drive_with(&run, vec![(3_500, Command::Pause), (3_600_000, Command::Resume)]);

    assert_eq!(run.status(), RunStatus::Done);
}

#[test]
fn a_retry_that_meets_the_limit_leaves_the_finished_report_standing() {
    // Research may use none of these calls, which are kept for the report.
    for calls_left in [0, 2, 4] {
        let mut has_failed = false;
        let mut lab = three_task_lab(move |call| {
            (works_on(call, PENNYFOLD) && !std::mem::replace(&mut has_failed, true))
                .then(|| Act::fail(FailureKind::Rejected))
        });
        let run = lab.run(ask(COMPARE)).unwrap();
        let before = run.report().unwrap().sections;
        lab.settings.limits.max_model_calls = Some(lab.calls().len() as u32 + calls_left);
        lab.send(&run, Command::Retry("t2".into()));

        assert_eq!(run.report().unwrap().sections[..3], before[..3], "{calls_left}");
        assert_eq!(run.status(), RunStatus::Partial);
    }
}

#[test]
fn a_server_that_reports_no_tokens_used_cannot_pass_the_limit() {
    let mut lab = Lab::new(|call| {
        let reply = Reply { usage: Some(Usage::default()), ..demo::reply(&call.request) };
        Some(reply.into())
    });
    lab.settings.limits.max_tokens = Some(15_000);
    lab.settings.model.max_output_tokens = Some(1_000);
    lab.run(ask(COMPARE)).unwrap();

    assert!(
        lab.calls().iter().map(|call| estimate_request(&call.request)).sum::<usize>() <= 15_000
    );
}
