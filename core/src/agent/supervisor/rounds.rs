//! Whether a plan may start more work. Pure.

use crate::plan::{Scope, Status, Task, TaskId};
use crate::run::RunState;
use crate::{Failure, FailureKind};

/// Rounds after which research that has found nothing at all stops.
const MAX_EMPTY_ROUNDS: u32 = 2;

/// A sub-plan has half the rounds. Each piece of guidance adds one, so that it can be followed.
pub fn max_rounds(state: &RunState, scope: Scope) -> u32 {
    match scope {
        None => state.room().rounds + state.guidance.len() as u32,
        Some(_) => state.room().rounds.div_ceil(2),
    }
}

/// The task of this name, or why it may not start, worded for the model.
pub fn may_start(
    state: &RunState,
    scope: Scope,
    name: &str,
    unread: &[TaskId],
) -> Result<TaskId, &'static str> {
    let task: &Task =
        state.tree.named(scope, name).ok_or("it is not in the plan; add it with write_todos")?;
    match task.status {
        Status::Queued | Status::Running => Err("it is running already"),
        Status::Ended(_) => Err("it has ended; add a new task instead"),
        Status::Pending if out_of_rounds(state, scope).is_some() => Err("no rounds are left"),
        Status::Pending if found_nothing(state, scope) => Err("no search has found anything"),
        Status::Pending if state.tree.is_ready(task, unread) => Ok(task.id),
        Status::Pending => Err("you have not yet seen the results that it depends on"),
    }
}

pub fn out_of_rounds(state: &RunState, scope: Scope) -> Option<Failure> {
    let rounds = max_rounds(state, scope);
    let detail = state
        .language()
        .pick(format!("{rounds} rounds at this effort"), format!("当前研究力度最多 {rounds} 轮"));
    (state.tree.next_round(scope) > rounds).then(|| Failure::new(FailureKind::LimitReached, detail))
}

pub fn found_nothing(state: &RunState, scope: Scope) -> bool {
    state.raw_notes.sources().is_empty()
        && state.tree.next_round(scope) > MAX_EMPTY_ROUNDS + state.guidance.len() as u32
}
