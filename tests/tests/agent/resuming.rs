use footnote_core::event::RunStatus;
use footnote_core::internal::agent::{Record, records, restore};
use footnote_core::{Command, Run};
use footnote_tests::lab::{Act, Lab, Role, Transcript};
use serde_json::json;

use crate::*;

fn nested_and_parallel() -> Lab {
    Lab::new(|call| {
        let todos = match call.task().as_str() {
            "" => {
                json!([{"id": "a", "description": ALDERWICK}, {"id": "b", "description": "Rivals", "kind": "composite"}])
            }
            _ => {
                json!([{"id": "a", "description": PENNYFOLD}, {"id": "b", "description": TARNLOW}])
            }
        };
        (call.role == Role::Supervisor && call.block("plan").is_empty())
            .then(|| Act::plan(todos, &["a", "b"]))
    })
}

/// The ids of the model calls that gave a reply.
fn finished_calls(run: &Run) -> Vec<u32> {
    let events = Transcript::of(run);
    let finished =
        events.all("model_call_end").into_iter().filter(|call| call["status"] == "success");
    finished.map(|call| call["id"].as_u64().unwrap() as u32).collect()
}

#[test]
fn a_log_cut_after_any_record_resumes_to_the_same_report_and_repeats_no_finished_call() {
    let whole = nested_and_parallel().run(ask(COMPARE)).unwrap();
    let (log, expected) = (records(&whole), Transcript::of(&whole));
    assert!(log.len() > 20 && expected.answer().contains("46%"));

    for cut in 1..=log.len() {
        let stored: Vec<Record> =
            serde_json::from_str(&serde_json::to_string(&log[..cut]).unwrap()).unwrap();
        let lab = nested_and_parallel();
        let run = restore(stored, &lab.ports());
        let paid_for: Vec<_> =
            finished_calls(&run).into_iter().map(|id| whole.exchange(id).unwrap().sent).collect();
        lab.send(&run, Command::Resume);
        let events = Transcript::of(&run);

        assert_eq!(
            (run.status(), events.answer()),
            (RunStatus::Done, expected.answer()),
            "cut {cut}"
        );
        let mut made_now = finished_calls(&run).into_iter().filter_map(|id| run.exchange(id));
        assert!(made_now.all(|exchange| !paid_for.contains(&exchange.sent)), "cut {cut}");
        assert_eq!(events.all("tool_call_start").len(), expected.all("tool_call_start").len());
        assert!(events.0.is_sorted_by(|a, b| a["id"].as_u64() < b["id"].as_u64()));
    }
}
