//! Writing the report: an outline from the notes, sections from their passages, then the gaps.

mod checking;
mod gaps;
mod outline;
mod section;

pub use checking::check;
pub use outline::outline;
pub use section::write;

use super::schedule;
use crate::event::{RunStatus, Way};
use crate::plan::Phase;
use crate::run::{Manuscript, Part, Progress, Role, RunState, Update};
use crate::{Failure, FailureKind};

/// Once research is over, the next change that needs no model.
pub fn settle(state: &RunState) -> Option<Vec<Update>> {
    let Some(manuscript) = state.manuscript.as_ref().filter(|_| !state.outdated) else {
        if let Some(manuscript) = state.manuscript.as_ref().filter(|old| still_holds(state, old)) {
            return Some(vec![Update::Outlined(manuscript.clone())]);
        }
        if !has_evidence(state) {
            return Some(schedule::finish(state, RunStatus::Failed, Some(why_no_evidence(state))));
        }
        return (state.way == Some(Way::Specialist))
            .then(|| vec![Update::Outlined(outline::single_answer(state))]);
    };
    if let Some(updates) =
        manuscript.parts.iter().find_map(|part| take_further_research(state, part))
    {
        return Some(updates);
    }
    if !manuscript.parts.iter().all(Part::is_done) {
        return None;
    }
    let gaps = gaps::Gaps::of(state, manuscript);
    let last = manuscript.parts.iter().filter(|part| part.role == Role::Gaps);
    let mut updates: Vec<_> = last
        .map(|part| Update::Wrote(Part { checked: gaps.section(&part.heading), ..part.clone() }))
        .collect();
    updates.extend(schedule::finish(
        state,
        if gaps.is_partial() { RunStatus::Partial } else { RunStatus::Done },
        None,
    ));
    Some(updates)
}

/// Research that changed neither the findings nor the goal is no reason to write again.
fn still_holds(state: &RunState, manuscript: &Manuscript) -> bool {
    state.notes.len() == state.notes_before_reopening
        && manuscript.guidance_seen == state.guidance.len()
}

/// Earlier findings count only where the supervisor chose to answer from them alone.
fn has_evidence(state: &RunState) -> bool {
    let answers_from_earlier = state.tree.tasks().next().is_none()
        && state.tree.plan(None).is_some_and(|plan| matches!(plan.phase, Phase::Complete(_)));
    state.notes.iter().any(|note| note.task.is_some() || answers_from_earlier)
}

/// The failure behind an empty result says more than that it is empty.
fn why_no_evidence(state: &RunState) -> Failure {
    let of_task = state
        .tree
        .tasks()
        .filter(|task| !state.tree.is_retried(task.id))
        .find_map(|task| task.end()?.failure());
    let of_plan = state.tree.plan(None).and_then(|plan| match &plan.phase {
        Phase::Abandoned(failure) => Some(failure),
        _ => None,
    });
    let cause = of_task.or(state.setbacks.first()).or(of_plan);
    cause.cloned().unwrap_or_else(|| Failure::new(FailureKind::NoEvidence, ""))
}

/// Gives a section what its further research found. With nothing new it stays as it is.
fn take_further_research(state: &RunState, part: &Part) -> Option<Vec<Update>> {
    let Progress::Researching(task) = part.progress else { return None };
    let found = state.notes.iter().enumerate().filter(|(_, note)| note.task == Some(task));
    let notes: Vec<_> = part.notes.iter().copied().chain(found.map(|(index, _)| index)).collect();
    if notes.len() > part.notes.len() || part.checked.is_none() {
        return Some(vec![Update::Wrote(Part {
            notes,
            progress: Progress::UNWRITTEN,
            ..part.clone()
        })]);
    }
    let failure = state.tree.task(task).and_then(|task| task.end()?.failure().cloned());
    let failure = failure.unwrap_or_else(|| Failure::new(FailureKind::NothingNew, ""));
    Some(vec![
        Update::Wrote(Part { progress: Progress::Done, ..part.clone() }),
        Update::Warned(failure),
    ])
}
