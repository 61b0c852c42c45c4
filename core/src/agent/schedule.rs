//! What a run needs next, read from its state alone. Pure.

use std::collections::BTreeSet;

use super::author;
use crate::event::{RunStatus, Way};
use crate::plan::{End, Phase, Plan, Scope, Status, Summary, Task, TaskId};
use crate::run::{Note, Progress, Role, RunState, Update};
use crate::settings::Limits;
use crate::{Failure, FailureKind};

/// A piece of work that waits on a service.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Route,
    Answer,
    Work(TaskId),
    Tool(TaskId, u32),
    Supervise(Scope),
    Outline,
    Write(u32),
    Check(u32),
}

/// The steps that should be in flight. A step stays due until it commits its result.
pub fn due(state: &RunState, limits: &Limits) -> BTreeSet<Step> {
    // While the person weighs one call, those in flight finish, as in a pause.
    if state.status().is_final() || (state.waiting.is_some() && state.permission().is_none()) {
        return BTreeSet::new();
    }
    match state.way {
        None => [Step::Route].into(),
        Some(Way::Quick) => [Step::Answer].into(),
        Some(_) if !research_is_over(state) => research_steps(state),
        Some(_) => writing_steps(state, limits),
    }
}

/// The next change that needs no service: a task leaving the queue, a composite task returning
/// to its parent, or the run ending.
pub fn settle(state: &RunState, limits: &Limits) -> Option<Vec<Update>> {
    if state.status() != RunStatus::Running || matches!(state.way, None | Some(Way::Quick)) {
        return None;
    }
    if research_is_over(state) {
        return author::settle(state);
    }
    start_queued(state, limits).or_else(|| return_to_parent(state)).map(|update| vec![update])
}

/// The updates that close a plan. Tasks that have not started never will; running ones finish,
/// but the plans below start nothing more.
pub fn close(state: &RunState, scope: Scope, phase: Phase, unstarted: &End) -> Vec<Update> {
    let below = state.tree.descendants(scope);
    let endings: Vec<_> = below
        .iter()
        .filter(|task| task.is_unstarted())
        .map(|task| (task.id, unstarted.clone()))
        .collect();
    let is_open =
        |task: &&&Task| state.tree.plan(Some(task.id)).is_some_and(|plan| !plan.is_closed());
    let below_phase = match &phase {
        Phase::Abandoned(failure) => Phase::Abandoned(failure.clone()),
        _ => Phase::Complete(String::new()),
    };
    let phases = below.iter().filter(is_open).map(|task| (Some(task.id), below_phase.clone()));
    let phases =
        phases.chain([(scope, phase)]).map(|(scope, phase)| Update::PhaseChanged { scope, phase });
    phases.chain((!endings.is_empty()).then_some(Update::TasksEnded(endings))).collect()
}

/// The updates that end a run. Calls in flight end first, so that nothing follows `done`.
pub fn finish(state: &RunState, status: RunStatus, failure: Option<Failure>) -> Vec<Update> {
    abort_calls(state).chain([Update::Finished { status, failure }]).collect()
}

pub fn abort_calls(state: &RunState) -> impl Iterator<Item = Update> {
    state.ledger.holds.keys().filter_map(|&id| abort_call(state, id))
}

/// Nobody reports what an aborted call used, so it is charged for its input.
pub fn abort_call(state: &RunState, id: u32) -> Option<Update> {
    let failure = Some(Failure::new(FailureKind::Cancelled, ""));
    Some(Update::CallEnded { id, charge: state.ledger.holds.get(&id)?.unanswered(), failure })
}

fn research_is_over(state: &RunState) -> bool {
    state.tree.plan(None).is_some_and(Plan::is_closed) && !state.tree.has_active(None)
}

fn research_steps(state: &RunState) -> BTreeSet<Step> {
    let mut steps = BTreeSet::new();
    for (&task, worker) in &state.workers {
        let before = steps.len();
        steps.extend(worker.waiting_calls().map(|(call, _)| Step::Tool(task, call)));
        if steps.len() == before {
            steps.insert(Step::Work(task));
        }
    }
    let plans = state.tree.plans().filter(|&(scope, plan)| needs_turn(state, scope, plan));
    steps.extend(plans.map(|(scope, _)| Step::Supervise(scope)));
    steps
}

fn needs_turn(state: &RunState, scope: Scope, plan: &Plan) -> bool {
    if plan.is_closed() {
        return false;
    }
    let Some(last) = &plan.last_turn else { return true };
    let has_guidance = scope.is_none() && last.guidance_seen < state.guidance.len();
    let has_news = plan.phase == Phase::Open && (last.again || !plan.unread.is_empty());
    has_guidance || has_news || !state.tree.has_active(scope)
}

fn writing_steps(state: &RunState, limits: &Limits) -> BTreeSet<Step> {
    let Some(manuscript) = state.manuscript.as_ref().filter(|_| !state.outdated) else {
        return [Step::Outline].into();
    };
    let body_is_done = manuscript.body().all(|part| part.is_done());
    let parts = manuscript.parts.iter().filter(|part| part.role == Role::Body || body_is_done);
    let steps = parts.filter_map(|part| match part.progress {
        Progress::Writing { .. } => Some(Step::Write(part.id)),
        Progress::Drafted { .. } | Progress::Checking { .. } => Some(Step::Check(part.id)),
        Progress::Researching(_) | Progress::Done => None,
    });
    steps.take(places(limits)).collect()
}

fn start_queued(state: &RunState, limits: &Limits) -> Option<Update> {
    let queued = state.tree.tasks().filter(|task| task.status == Status::Queued);
    // A composite task takes no place: it would hold one while its own tasks wait for it.
    let (composite, mut atomic): (Vec<_>, Vec<_>) = queued.partition(|task| task.composite);
    atomic.sort_by_key(|task| task.priority);
    atomic.truncate(places(limits).saturating_sub(state.workers.len()));
    let starting: Vec<_> = composite.into_iter().chain(atomic).map(|task| task.id).collect();
    (!starting.is_empty()).then_some(Update::TasksStarted(starting))
}

fn places(limits: &Limits) -> usize {
    limits.max_parallel_tasks.max(1) as usize
}

/// ReCAP's re-injection: a sub-plan that is over becomes one result in its parent's plan.
fn return_to_parent(state: &RunState) -> Option<Update> {
    let running =
        state.tree.tasks().filter(|task| task.composite && task.status == Status::Running);
    running.filter(|task| !state.tree.has_active(Some(task.id))).find_map(|task| {
        let end = match &state.tree.plan(Some(task.id))?.phase {
            Phase::Open | Phase::WindingDown => return None,
            Phase::Abandoned(failure) => End::by(failure.clone()),
            Phase::Complete(summary) => conclude(state, task.id, summary),
        };
        Some(Update::TasksEnded(state.tree.endings(task.id, &end)))
    })
}

fn conclude(state: &RunState, id: TaskId, summary: &str) -> End {
    let children = state.tree.children(Some(id));
    let found: Vec<_> = children.clone().filter_map(Task::summary).collect();
    let failure = children.filter_map(|child| child.end()?.failure()).last();
    match (found.first(), failure) {
        (None, Some(failure)) => End::by(failure.clone()),
        (None, None) if summary.is_empty() => End::Dropped,
        (first, _) => {
            let below: BTreeSet<_> =
                state.tree.descendants(Some(id)).iter().map(|task| task.id).collect();
            let notes = state
                .notes
                .iter()
                .filter(|note| note.task.is_some_and(|task| below.contains(&task)));
            End::Completed(Summary {
                key_finding: first
                    .filter(|_| summary.is_empty())
                    .map_or(summary, |first| &first.key_finding)
                    .to_owned(),
                findings: found.iter().map(|child| child.key_finding.clone()).collect(),
                open_questions: found
                    .iter()
                    .filter_map(|child| child.open_questions.first().cloned())
                    .collect(),
                sources: Note::count_sources(notes),
            })
        }
    }
}
