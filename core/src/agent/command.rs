//! What the person can do to a run.

use serde::{Deserialize, Serialize};

use super::{schedule, supervisor};
use crate::event::{self, RunStatus, ThinkingKind, Waiting, Way};
use crate::plan::{End, Phase, Specialist, Status, Task, TaskId};
use crate::run::{Log, Part, Progress, Role, RunState, Update};
use crate::{Failure, FailureKind};

/// An order to a run. Tasks and sections are named by the ids of their events.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Command {
    /// Ends the run, aborting its requests.
    Stop,
    /// Starts no more calls. Those in flight finish, and are kept.
    Pause,
    /// Goes on after a pause.
    Resume,
    /// Adds guidance to the goal, and has the plan revised.
    Steer(String),
    /// Answers the clarifying question.
    Answer(String),
    /// Starts the plan, as edited. Tasks that are left out are skipped.
    Approve(Vec<PlannedTask>),
    /// Lets the call with this `call_id` be made, once.
    Allow(String),
    /// Refuses that call. The research goes on without it.
    Refuse(String),
    /// Does without a task.
    Skip(String),
    /// Tries a task that failed or was cut short again, as a new task, and updates the report.
    Retry(String),
    /// Writes one section of a finished report again.
    Rewrite {
        /// The section's id.
        section: u32,
        /// What to change; may be empty.
        instruction: String,
    },
    /// Researches one section of a finished report further, then writes it again.
    Deepen {
        /// The section's id.
        section: u32,
        /// What to look for; may be empty.
        instruction: String,
    },
}

/// A task in a plan that the person approves.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlannedTask {
    /// `None` for a task that the person added.
    pub id: Option<String>,
    /// What is to be done.
    pub description: String,
}

impl PlannedTask {
    /// A task from its parts.
    pub fn new(id: Option<String>, description: impl Into<String>) -> Self {
        Self { id, description: description.into() }
    }
}

/// Commits what `command` comes to. `None` where it does not apply, and nothing has changed.
pub fn carry_out(log: &Log, command: Command) -> Option<()> {
    let is_approval = matches!(command, Command::Approve(_));
    let updates = log.read(|state| {
        let status = state.status();
        match command {
            Command::Stop => (!status.is_final()).then(|| stop(state)),
            Command::Pause => (status == RunStatus::Running).then(|| vec![Update::Paused(None)]),
            Command::Resume => (status == RunStatus::Paused).then(|| vec![Update::Resumed]),
            Command::Steer(text) | Command::Answer(text) if text.trim().is_empty() => None,
            Command::Steer(text) | Command::Answer(text)
                if matches!(state.waiting, Some(Waiting::Answer(_))) =>
            {
                Some(vec![Update::Clarified(text.trim().to_owned())])
            }
            Command::Answer(_) => None,
            Command::Steer(text) => steer(state, text.trim()),
            Command::Approve(tasks) => approve(state, &tasks),
            Command::Allow(id) => state
                .permission()
                .filter(|asked| asked.call_id == id)
                .map(|_| vec![Update::Allowed]),
            Command::Refuse(id) => refuse(state, &id),
            Command::Skip(id) => {
                let endings = state.tree.endings(id.parse().ok()?, &End::Skipped);
                (!endings.is_empty()).then(|| vec![Update::TasksEnded(endings)])
            }
            Command::Retry(id) => retry(state, id.parse().ok()?),
            Command::Rewrite { section, instruction } => revise(state, section, instruction, false),
            Command::Deepen { section, instruction } => revise(state, section, instruction, true),
        }
    })?;
    let is_edited =
        updates.iter().any(|update| matches!(update, Update::Planned(_) | Update::TasksEnded(_)));
    log.decide(|_| updates);
    if is_approval {
        log.decide(|state| start_approved(state, is_edited));
    }
    Some(())
}

/// What becomes of a run whose program ended under it.
pub fn interrupt(state: &RunState) -> Vec<Update> {
    let pause = (state.status() == RunStatus::Running).then_some(Update::Interrupted);
    pause.into_iter().chain(schedule::abort_calls(state)).collect()
}

fn stop(state: &RunState) -> Vec<Update> {
    let unfinished =
        state.tree.descendants(None).into_iter().rev().filter(|task| task.end().is_none());
    let endings: Vec<_> = unfinished.map(|task| (task.id, End::Stopped)).collect();
    let mut updates = Vec::from_iter((!endings.is_empty()).then_some(Update::TasksEnded(endings)));
    if state.tree.plan(None).is_some_and(|plan| !plan.is_closed()) {
        updates.push(Update::PhaseChanged { scope: None, phase: Phase::Complete(String::new()) });
    }
    // A section that was being revised goes back to what it was.
    let parts = state.manuscript.iter().flat_map(|manuscript| &manuscript.parts);
    let revised = parts.filter(|part| part.checked.is_some() && !part.is_done());
    updates.extend(
        revised.map(|part| Update::Wrote(Part { progress: Progress::Done, ..part.clone() })),
    );
    updates.extend(schedule::finish(state, RunStatus::Cancelled, None));
    updates
}

fn refuse(state: &RunState, call_id: &str) -> Option<Vec<Update>> {
    let asked = state.permission().filter(|asked| asked.call_id == call_id)?;
    let (task, id) = state.open_calls().find(|&(_, id)| call_id == event::call_id(id))?;
    let result = Failure::new(FailureKind::NotAllowed, "").at(&asked.tool).into();
    Some(vec![Update::ToolReturned { id, task: Some(task), result }])
}

fn steer(state: &RunState, text: &str) -> Option<Vec<Update>> {
    let mut updates = vec![Update::Guided(text.to_owned())];
    match state.way.or(state.forced)? {
        _ if state.status().is_final() => return None,
        Way::Research if state.way.is_some() => {
            updates.push(Update::PhaseChanged { scope: None, phase: Phase::Open })
        }
        Way::Research | Way::Specialist => {}
        Way::Quick => return None,
    }
    updates.extend(state.manuscript.is_some().then_some(Update::Reopened { outdated: true }));
    Some(updates)
}

fn approve(state: &RunState, edited: &[PlannedTask]) -> Option<Vec<Update>> {
    let edited: Vec<_> = edited.iter().filter(|task| !task.description.trim().is_empty()).collect();
    let pending: Vec<_> =
        state.tree.children(None).filter(|task| task.status == Status::Pending).collect();
    if state.waiting != Some(Waiting::Approval) || edited.is_empty() {
        return None;
    }
    let specialist = state.tree.children(None).next()?.specialist;
    let mut next = state.tree.next_id();
    let (mut changed, mut kept) = (Vec::new(), Vec::new());
    for PlannedTask { id, description } in edited {
        let description = description.trim().to_owned();
        let Some(id) = id else {
            changed.push(Task::new(next, None, description, specialist));
            next.0 += 1;
            continue;
        };
        let Some(&task) = pending.iter().find(|task| task.id.to_string() == *id) else { continue };
        kept.push(task.id);
        changed.extend(
            (task.description != description).then(|| Task { description, ..task.clone() }),
        );
    }
    let removed = pending.iter().filter(|task| !kept.contains(&task.id));
    let removed: Vec<_> = removed.map(|task| (task.id, End::Dropped)).collect();
    let mut updates = vec![Update::Approved];
    updates.extend((!changed.is_empty()).then_some(Update::Planned(changed)));
    updates.extend((!removed.is_empty()).then_some(Update::TasksEnded(removed)));
    Some(updates)
}

/// The person has just read these tasks, so they start without another turn of the supervisor.
fn start_approved(state: &RunState, is_edited: bool) -> Vec<Update> {
    let ready = state.tree.children(None).filter(|task| state.tree.is_ready(task, &[]));
    let reason = state.language().pick("You edited the plan.", "你修改了计划。");
    let edit =
        is_edited.then(|| supervisor::announce(state, None, ThinkingKind::Replanning, reason));
    edit.into_iter()
        .chain([Update::TasksQueued { tasks: ready.map(|task| task.id).collect(), round: 1 }])
        .collect()
}

fn retry(state: &RunState, id: TaskId) -> Option<Vec<Update>> {
    let old = state.tree.task(id)?;
    if !matches!(old.end()?, End::Failed(_) | End::Cut(_) | End::Stopped)
        || state.tree.is_retried(id)
    {
        return None;
    }
    // If its own plan is over, only the question's plan can still take it.
    let scope =
        old.scope.filter(|_| state.tree.plan(old.scope).is_some_and(|plan| !plan.is_closed()));
    let new = Task::new(state.tree.next_id(), scope, old.description.clone(), old.specialist);
    let task = Task {
        composite: old.composite,
        depends_on: old.depends_on.clone(),
        retries: Some(id),
        ..new
    };
    let queue = Update::TasksQueued { tasks: vec![task.id], round: old.round };
    Some(vec![Update::Reopened { outdated: true }, Update::Planned(vec![task]), queue])
}

fn revise(
    state: &RunState,
    section: u32,
    instruction: String,
    research: bool,
) -> Option<Vec<Update>> {
    let part = state.manuscript.as_ref()?.part(section).filter(|part| part.role != Role::Gaps)?;
    if !state.status().is_final() {
        return None;
    }
    let mut updates = vec![Update::Reopened { outdated: false }];
    let mut progress = Progress::UNWRITTEN;
    if research {
        let task = further_research(state, part, &instruction);
        progress = Progress::Researching(task.id);
        let queue = Update::TasksQueued { tasks: vec![task.id], round: 1 };
        updates.extend([Update::Planned(vec![task]), queue]);
    }
    updates.push(Update::Wrote(Part { instruction: Some(instruction), progress, ..part.clone() }));
    Some(updates)
}

/// A task for whoever found the section's evidence.
fn further_research(state: &RunState, part: &Part, instruction: &str) -> Task {
    let finders =
        part.notes.iter().filter_map(|&index| state.tree.task(state.notes.get(index)?.task?));
    let mut depends_on: Vec<_> = finders.clone().map(|task| task.id).collect();
    depends_on.sort();
    depends_on.dedup();
    let specialist =
        finders.chain(state.tree.tasks()).next().map_or(Specialist::Notes, |task| task.specialist);
    let subject = if part.role == Role::Body && !part.heading.is_empty() {
        &part.heading
    } else {
        &state.question.text
    };
    let description = match instruction.trim() {
        "" => state.language().pick(format!("More on: {subject}"), format!("深入研究：{subject}")),
        wanted => format!("{wanted} ({subject})"),
    };
    Task { depends_on, ..Task::new(state.tree.next_id(), None, description, specialist) }
}
