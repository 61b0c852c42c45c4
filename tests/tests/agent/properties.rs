//! Whatever a model plans, and however calls fail or race, a run keeps its promises.

use std::collections::{BTreeMap, BTreeSet};

use footnote_core::event::RunStatus;
use footnote_core::internal::model::estimate_request;
use footnote_core::{Command, Effort, FailureKind};
use footnote_tests::lab::{Act, Call, Lab, Role, Transcript};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::*;

/// Deals out a test case's numbers, over and over.
struct Dice(std::iter::Cycle<std::vec::IntoIter<u16>>);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        usize::from(self.0.next().unwrap()) % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// New tasks name their dependencies in their descriptions, where the events show them.
fn random_plan(call: &Call, dice: &mut Dice) -> Act {
    let mut ids = call.tasks("");
    let mut todos = Vec::new();
    for n in 0..dice.below(4) + usize::from(ids.is_empty()) {
        let id = format!("n{}x{n}", call.nth);
        let mut needs: Vec<_> =
            ids.iter().filter(|id| id.starts_with('n') && dice.below(4) == 0).cloned().collect();
        needs.extend(match dice.below(25) {
            0 => Some(id.clone()),
            1 => Some("missing".to_owned()),
            _ => None,
        });
        let description =
            format!("{} |{id}|{}", dice.pick(&[ALDERWICK, PENNYFOLD, TARNLOW]), needs.join(" "));
        let kind = if dice.below(7) == 0 { "composite" } else { "atomic" };
        todos.push(json!({"id": id, "description": description, "kind": kind, "depends_on": needs, "priority": dice.below(4)}));
        ids.push(id);
    }
    todos.extend(
        call.tasks("")
            .iter()
            .filter(|_| dice.below(15) == 0)
            .map(|id| json!({"id": id, "skip": true})),
    );
    let start: Vec<_> = ids.iter().filter(|_| dice.below(4) > 0).map(String::as_str).collect();
    Act::plan(todos.into(), &start)
}

fn random_act(call: &Call, dice: &mut Dice) -> Act {
    use FailureKind::*;
    let act = match dice.below(20) {
        0 | 1 => Act::say("Half").then_fail(dice.pick(&[
            RateLimited,
            Overloaded,
            Interrupted,
            Malformed,
            Rejected,
            ContextOverflow,
        ])),
        2 if call.role != Role::Router => Act::call(
            dice.pick(&["teleport", "read", "write_todos", "search_notes"]),
            json!("{\"broken"),
        ),
        3 => Act::usual(call).cut_off(),
        4..12 if call.role == Role::Supervisor => random_plan(call, dice),
        12..15 if call.role == Role::Supervisor && call.nth > 0 => {
            Act::call("ResearchComplete", json!({}))
        }
        _ if call.role == Role::Supervisor && call.block("plan").is_empty() => {
            random_plan(call, dice)
        }
        _ => Act::usual(call),
    };
    act.after(dice.below(5_000) as u64)
}

fn random_command(dice: &mut Dice) -> Vec<(u64, Command)> {
    let (delay, task) = (dice.below(20_000) as u64, format!("t{}", dice.below(6)));
    match dice.below(12) {
        0 => vec![(delay, Command::Stop)],
        1..3 => vec![(delay, Command::Pause), (dice.below(9_000) as u64, Command::Resume)],
        3..5 => vec![(delay, Command::Steer("Tarnlow revenue".into()))],
        5..7 => vec![(delay, Command::Skip(task))],
        7..10 => vec![(delay, Command::Retry(task))],
        10 => vec![(
            delay * 5,
            Command::Rewrite { section: dice.below(4) as u32, instruction: "Again".into() },
        )],
        _ => vec![(
            delay * 5,
            Command::Deepen { section: dice.below(4) as u32, instruction: "Revenue".into() },
        )],
    }
}

fn assert_each_start_ends_once(events: &Transcript, start: &str, end: &str, key: &str) {
    let (mut started, mut open) = (BTreeSet::new(), BTreeSet::new());
    for (name, data) in events.iter() {
        let id = data[key].to_string();
        if name == start {
            assert!(started.insert(id.clone()) && open.insert(id), "{start} twice: {data}");
        } else if name == end {
            assert!(open.remove(&id), "{end} with no start: {data}");
        } else if name == "done" {
            assert!(open.is_empty(), "{start} with no end: {open:?}");
        }
    }
}

fn assert_order_and_concurrency(events: &Transcript, places: usize) {
    let (mut todos, mut running): (&[Value], _) = (&[], BTreeMap::new());
    let mut started = BTreeSet::new();
    for (name, data) in events.iter() {
        match name {
            "todos_updated" => todos = data["todos"].as_array().unwrap(),
            "task_completed" => drop(running.remove(data["task_id"].as_str().unwrap())),
            "task_spawned" => {
                running.insert(
                    data["task_id"].as_str().unwrap(),
                    data["subagent_type"] != "supervisor",
                );
                assert!(running.values().filter(|&&atomic| atomic).count() <= places);
                let description = data["description"].as_str().unwrap();
                // The person may retry a task, or research a section, whatever else has ended.
                let is_planned = started.insert(description) && !description.starts_with("Revenue");
                let original = todos.iter().find(|todo| todo["content"] == description).unwrap();
                let needs = description
                    .split('|')
                    .nth(2)
                    .filter(|_| is_planned && original["id"] == data["task_id"]);
                for needed in needs.unwrap_or_default().split_whitespace() {
                    let todo = todos
                        .iter()
                        .find(|todo| {
                            todo["content"].as_str().unwrap().contains(&format!("|{needed}|"))
                        })
                        .unwrap();
                    assert!(
                        todo["status"] == "completed" || todo["outcome"].is_string(),
                        "{description} began before {todo}"
                    );
                }
            }
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn every_run_ends_in_order_and_within_its_limits(
        numbers in prop::collection::vec(any::<u16>(), 997),
        max_calls in 3_u32..90,
        max_tokens in 5_000_u64..400_000,
        places in 1_usize..5,
    ) {
        let mut dice = Dice(numbers.into_iter().cycle());
        let mut question = ask(&format!("/research {COMPARE}"));
        question.effort = dice.pick(&[Effort::Brief, Effort::Standard, Effort::Thorough]);
        let commands = (0..dice.below(4)).flat_map(|_| random_command(&mut dice)).collect();
        let is_limited = dice.below(4) > 0;
        let mut lab = Lab::new(move |call| Some(random_act(call, &mut dice)));
        let limits = &mut lab.settings.limits;
        (limits.max_model_calls, limits.max_tokens) = (is_limited.then_some(max_calls), is_limited.then_some(max_tokens));
        (limits.max_parallel_tasks, limits.max_prompt_tokens) = (places as u32, Some(4_000));

        let run = lab.agent().ask(question, None).unwrap();
        lab.drive_with(&run, commands);
        let events = Transcript::of(&run);

        prop_assert!(run.status().is_final(), "{:?}", run.status());
        prop_assert_eq!(events.iter().last().unwrap().0, "done");
        assert_each_start_ends_once(&events, "task_spawned", "task_completed", "task_id");
        assert_each_start_ends_once(&events, "tool_call_start", "tool_call_result", "id");
        assert_each_start_ends_once(&events, "model_call_start", "model_call_end", "id");
        assert_order_and_concurrency(&events, places);
        let used = |call: &&Value| call["input_tokens"].as_u64().unwrap() + call["output_tokens"].as_u64().unwrap();
        let tokens: u64 = events.all("model_call_end").iter().map(used).sum();
        prop_assert!(!is_limited || (lab.calls().len() <= max_calls as usize && tokens <= max_tokens));
        prop_assert!(lab.calls_as(Role::Supervisor).iter().all(|turn| estimate_request(&turn.request) <= 4_000));
        match run.status() {
            RunStatus::Failed => prop_assert!(!events.all("error").is_empty()),
            RunStatus::Done | RunStatus::Partial => prop_assert!(!events.answer().trim().is_empty()),
            _ => {}
        }
        let was_retried = events.todos().iter().map(|todo| todo.rsplit_once(": ").unwrap().0).collect::<BTreeSet<_>>().len() < events.todos().len();
        if run.status() == RunStatus::Done && !was_retried {
            let failed: Vec<_> = events.todos().into_iter().filter(|todo| todo.ends_with("failed") || todo.ends_with("cancelled")).collect();
            prop_assert!(failed.is_empty(), "shown as success despite {failed:?}");
        }
    }
}
