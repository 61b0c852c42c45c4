//! The whole agent, with scripted models.
#![cfg(test)]

mod chaos;
mod context;
mod controls;
mod demo;
mod garbage;
mod limits;
mod long_runs;
mod mistakes;
mod planning;
mod properties;
mod resuming;
mod routing;
mod small_models;
mod sources;
mod sql;
mod thrift;
mod tools;
mod writing;

use footnote_core::{Effort, Question};
use footnote_tests::lab::{Act, Call, Lab, Role};
use serde_json::{Value, json};

const COMPARE: &str = "Compare the market strategies of the three companies";
const ALDERWICK: &str = "Alderwick showroom leases";
const PENNYFOLD: &str = "Pennyfold subscription costs";
const TARNLOW: &str = "Tarnlow largest customers";

fn ask(text: &str) -> Question {
    Question::new(text)
}

fn thorough(text: &str) -> Question {
    let mut question = ask(text);
    question.effort = Effort::Thorough;
    question
}

/// Tasks a, b and c, each of which the sample documents answer.
fn three_tasks() -> Value {
    json!([
        {"id": "a", "description": ALDERWICK},
        {"id": "b", "description": PENNYFOLD},
        {"id": "c", "description": TARNLOW},
    ])
}

/// A lab whose supervisor first plans and starts [`three_tasks`].
fn three_task_lab(mut script: impl FnMut(&Call) -> Option<Act> + 'static) -> Lab {
    Lab::new(move |call| match (call.role, call.nth) {
        (Role::Supervisor, 0) => Some(Act::plan(three_tasks(), &["a", "b", "c"])),
        _ => script(call),
    })
}

fn works_on(call: &Call, task: &str) -> bool {
    call.role == Role::Researcher && call.task() == task
}

fn statuses(tasks: &[(&str, &str)]) -> Vec<String> {
    tasks.iter().map(|(task, status)| format!("{task}: {status}")).collect()
}
