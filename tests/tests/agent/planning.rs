use footnote_core::event::RunStatus;
use footnote_core::{Effort, FailureKind};
use footnote_tests::lab::{Act, Call, Lab, Role, Transcript};
use serde_json::{Value, json};

use crate::*;

/// A lab whose supervisors' turns are these, in order, and then the usual.
fn supervised(turns: Vec<Act>) -> Lab {
    let mut turns = turns.into_iter();
    Lab::new(move |call| if call.role == Role::Supervisor { turns.next() } else { None })
}

fn started_at(lab: &Lab, task: &str) -> u64 {
    lab.calls().iter().find(|call| works_on(call, task)).unwrap().at_ms
}

#[test]
fn tasks_run_side_by_side_and_results_that_arrive_together_share_a_turn() {
    let lab = three_task_lab(|_| None);
    let run = lab.run(ask(COMPARE)).unwrap();

    assert_eq!(run.status(), RunStatus::Done);
    assert_eq!(started_at(&lab, ALDERWICK), started_at(&lab, TARNLOW));
    assert_eq!(lab.calls_as(Role::Supervisor).len(), 2);
    assert_eq!(lab.calls_as(Role::Supervisor)[1].text().matches("<result>").count(), 3);
}

#[test]
fn refinement_keeps_skips_modifies_splits_and_adds() {
    let first = json!([
        {"id": "a", "description": ALDERWICK},
        {"id": "kept", "description": PENNYFOLD},
        {"id": "skipped", "description": "Needless"},
        {"id": "modified", "description": "Vague"},
        {"id": "split", "description": "Too big"},
        {"id": "after", "description": "Tarnlow fleets pay", "depends_on": ["split"]},
    ]);
    let edits = json!([
        {"id": "skipped", "skip": true},
        {"id": "modified", "description": TARNLOW},
        {"id": "s1", "description": "Alderwick revenue", "replaces": "split"},
        {"id": "s2", "description": "Pennyfold revenue", "replaces": "split"},
        {"id": "added", "description": "Tarnlow revenue"},
    ]);
    let all = ["kept", "modified", "s1", "s2", "added", "after"];
    let lab = supervised(vec![Act::plan(first, &["a"]), Act::plan(edits, &all)]);
    let events = Transcript::of(&lab.run(ask(COMPARE)).unwrap());

    let done = "completed";
    let expected = [
        (ALDERWICK, done),
        (PENNYFOLD, done),
        ("Needless", "skipped"),
        (TARNLOW, done),
        ("Too big", "skipped"),
        ("Tarnlow fleets pay", done),
        ("Alderwick revenue", done),
        ("Pennyfold revenue", done),
        ("Tarnlow revenue", done),
    ];
    assert_eq!(events.todos(), statuses(&expected));
    assert!(started_at(&lab, "Tarnlow fleets pay") > started_at(&lab, "Pennyfold revenue"));
    assert_eq!(events.field("thinking", "type"), ["routing", "planning", "replanning"]);
}

#[test]
fn a_cyclic_or_dangling_dependency_goes_back_to_the_model() {
    let plan = |needs: &str| {
        json!([
            {"id": "a", "description": ALDERWICK, "depends_on": ["b"]},
            {"id": "b", "description": PENNYFOLD, "depends_on": [needs]},
        ])
    };
    let lab = supervised(vec![
        Act::plan(plan("a"), &["a"]),
        Act::plan(plan("z"), &["a"]),
        Act::plan(three_tasks(), &["a"]),
    ]);
    let run = lab.run(ask(COMPARE)).unwrap();

    let turns = lab.calls_as(Role::Supervisor);
    assert!(turns[1].block("now").contains("cycle") && turns[1].block("plan").is_empty());
    assert!(turns[2].block("now").contains("\"z\", which is not in this plan"));
    assert_eq!(run.status(), RunStatus::Done);
}

#[test]
fn tasks_over_the_limit_queue_by_priority() {
    let mut todos = three_tasks();
    todos[2]["priority"] = json!(1);
    let mut lab = supervised(vec![Act::plan(todos, &["a", "b", "c"])]);
    lab.settings.limits.max_parallel_tasks = 1;
    let events = Transcript::of(&lab.run(ask(COMPARE)).unwrap());

    assert_eq!(events.field("task_spawned", "description"), [TARNLOW, ALDERWICK, PENNYFOLD]);
    let order: Vec<_> =
        events.iter().map(|(name, _)| name).filter(|name| name.starts_with("task_")).collect();
    assert_eq!(order, ["task_spawned", "task_completed"].repeat(3));
}

#[test]
fn a_slow_task_does_not_delay_its_siblings_follow_ups() {
    let lab = three_task_lab(|call| match (call.role, call.nth) {
        (Role::Supervisor, 1) => Some(Act::plan(
            json!([{"id": "d", "description": "Tarnlow revenue", "depends_on": ["c"]}]),
            &["d"],
        )),
        _ => works_on(call, ALDERWICK).then(|| Act::usual(call).after(60_000)),
    });
    let events = Transcript::of(&lab.run(ask(COMPARE)).unwrap());

    assert_eq!(events.field("task_completed", "task_id"), ["t2", "t3", "t4", "t1"]);
}

/// Plans one composite task and one that depends on it, at every depth.
fn nest(call: &Call) -> Option<Act> {
    let depth = call.block("parents").lines().count();
    let todos: Value = json!([
        {"id": "deep", "description": format!("{ALDERWICK} {depth}"), "kind": "composite"},
        {"id": "rest", "description": format!("{TARNLOW} {depth}"), "depends_on": ["deep"]},
    ]);
    let reflection = json!({"reflection": format!("Thought at depth {depth}")});
    (call.role == Role::Supervisor && call.block("plan").is_empty())
        .then(|| Act::plan(todos, &["deep"]).and("think_tool", reflection))
}

#[test]
fn composite_tasks_recurse_to_depth_five_and_each_parent_is_restored_on_return() {
    let lab = Lab::new(nest);
    let run = lab.run(ask(COMPARE)).unwrap();
    let events = Transcript::of(&run);

    assert_eq!(run.status(), RunStatus::Done);
    let types = events.field("task_spawned", "subagent_type");
    assert_eq!(types, [["supervisor"; 5].as_slice(), &["documents"; 7]].concat());
    let turns = lab.calls_as(Role::Supervisor);
    assert!(turns[5].block("parents").contains(&format!("Left to others: {TARNLOW} 0")));
    assert!(turns[5].block("parents").contains("Thought at depth 4"));
    let back_at_the_top =
        turns.iter().skip(1).find(|turn| turn.block("parents").is_empty()).unwrap();
    assert!(back_at_the_top.block("latest_thought").contains("depth 0"));
    assert!(back_at_the_top.block("result").contains("€14 million"));
    assert_eq!(back_at_the_top.tasks("ready"), ["rest"]);
    assert!(turns.iter().all(|turn| turn.request.system.contains("Example") == turn.block("parents").is_empty()));
}

#[test]
fn work_stops_early_once_the_goal_is_met() {
    let lab = supervised(vec![
        Act::plan(three_tasks(), &["a"]),
        Act::call("ResearchComplete", json!({})),
    ]);
    let run = lab.run(ask(COMPARE)).unwrap();

    assert_eq!(run.status(), RunStatus::Done);
    assert_eq!(
        Transcript::of(&run).todos(),
        statuses(&[(ALDERWICK, "completed"), (PENNYFOLD, "skipped"), (TARNLOW, "skipped")])
    );
}

#[test]
fn completing_while_a_task_runs_loses_neither_it_nor_its_result() {
    let lab = three_task_lab(|call| match call.role {
        Role::Supervisor => Some(Act::call("ResearchComplete", json!({}))),
        _ => works_on(call, TARNLOW).then(|| Act::usual(call).after(60_000)),
    });
    let events = Transcript::of(&lab.run(ask(COMPARE)).unwrap());

    assert!(lab.calls_as(Role::Supervisor)[2].block("result").contains("46%"));
    assert!(events.answer().contains("46%"));
}

/// Each round asks about the vault that the last round's finding names, for as long as it can.
fn follow_the_trail(effort: Effort) -> (Lab, footnote_core::Run) {
    let names = [
        "amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "jetty",
        "knoll",
    ];
    let documents = names.windows(2).map(|pair| {
        footnote_core::Document::new(
            footnote_core::SourceKind::File,
            pair[0],
            format!("This vault holds the key that opens {}.", pair[1]),
        )
    });
    let lab = Lab::new(|call| match call.role {
        Role::Supervisor => {
            let result = call.block("result");
            let next = if call.nth == 0 {
                "amber"
            } else {
                result.split("opens ").nth(1)?.split('.').next()?
            };
            (next != "knoll")
                .then(|| Act::plan(json!([{"id": next, "description": next}]), &[next]))
        }
        Role::Researcher if !call.outputs().is_empty() => {
            let (id, text) =
                call.passages().into_iter().find(|(_, text)| !text.contains(&call.task()))?;
            Some(Act::report(&text, &[&id]))
        }
        _ => None,
    });
    let (lab, mut question) =
        (lab.with_documents(documents), ask("/research Where does the trail end?"));
    question.effort = effort;
    let run = lab.run(question).unwrap();
    (lab, run)
}

#[test]
fn a_thorough_run_takes_ten_rounds_each_led_by_the_last_finding() {
    let (_, run) = follow_the_trail(Effort::Thorough);
    let events = Transcript::of(&run);

    assert_eq!(run.status(), RunStatus::Done);
    assert_eq!(events.all("task_spawned").len(), 10);
    assert!(events.answer().contains("opens knoll"));
}

#[test]
fn lesser_efforts_run_out_of_rounds_and_say_what_was_left() {
    for (effort, rounds, left) in [(Effort::Brief, 3, "delta"), (Effort::Standard, 6, "grove")] {
        let (_, run) = follow_the_trail(effort);
        let events = Transcript::of(&run);

        assert_eq!((run.status(), events.all("task_spawned").len()), (RunStatus::Partial, rounds));
        assert!(events.answer().contains(&format!("Left undone: {left}")), "{}", events.answer());
    }
}

#[test]
fn a_failed_task_leaves_its_siblings_running_and_is_named_in_the_report() {
    let lab = three_task_lab(|call| {
        works_on(call, PENNYFOLD).then(|| Act::fail(FailureKind::Overloaded))
    });
    let run = lab.run(ask(COMPARE)).unwrap();
    let events = Transcript::of(&run);

    assert_eq!(run.status(), RunStatus::Partial);
    assert_eq!(
        events.todos(),
        statuses(&[(ALDERWICK, "completed"), (PENNYFOLD, "failed"), (TARNLOW, "completed")])
    );
    assert!(
        lab.calls_as(Role::Supervisor)
            .iter()
            .any(|turn| turn.block("result").contains("b [failed]"))
    );
    assert!(events.answer().contains(&format!("Failed: {PENNYFOLD} — Lab failed on its side")));
}

#[test]
fn when_every_search_is_empty_the_run_stops_soon_and_invents_nothing() {
    let lab = Lab::new(|call| {
        let id = call.nth.to_string();
        (call.role == Role::Supervisor)
            .then(|| Act::plan(json!([{"id": id, "description": format!("Try {id}")}]), &[&id]))
    });
    let run =
        lab.with_documents([]).with_web(&[]).run(thorough("/research Unicorn prices")).unwrap();
    let events = Transcript::of(&run);

    assert_eq!((run.status(), events.all("task_spawned").len()), (RunStatus::Failed, 2));
    assert!(events.field("error", "message")[0].starts_with("No evidence"));
    assert!(run.report().is_none());
}
