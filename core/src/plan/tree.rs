//! All plans of a run, and the rules for what is ready.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{End, Scope, Status, Task, TaskId};
use crate::Failure;

/// Every task and plan of a run. Tasks are never removed.
#[derive(Debug, Clone, Default)]
pub struct Tree {
    tasks: BTreeMap<TaskId, Task>,
    plans: BTreeMap<Scope, Plan>,
    /// In the order in which they completed.
    completed: Vec<TaskId>,
}

/// One supervisor's task list and memory.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub tasks: Vec<TaskId>,
    pub phase: Phase,
    /// Tasks that have ended and whose results have reached no prompt yet.
    pub unread: Vec<TaskId>,
    /// `None` before the first turn.
    pub last_turn: Option<Turn>,
}

/// Whether a plan's supervisor is still at work.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    Open,
    /// The goal is met, but tasks that were already paid for are finishing.
    WindingDown,
    /// Closed, with the supervisor's summary.
    Complete(String),
    /// Closed before the supervisor had finished.
    Abandoned(Failure),
}

/// What one turn of a supervisor leaves to the next, which is a fresh request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// The latest reflection.
    pub thought: String,
    /// What was wrong with its calls.
    pub notices: Vec<String>,
    /// What its search of the notes found.
    pub retrieved: String,
    /// How many pieces of the person's guidance it has seen.
    pub guidance_seen: usize,
    /// Turns in a row that neither read a result nor started a task.
    pub idle_turns: u32,
    /// Whether the next turn is due without waiting for a result.
    pub again: bool,
}

impl Plan {
    pub fn is_closed(&self) -> bool {
        matches!(self.phase, Phase::Complete(_) | Phase::Abandoned(_))
    }
}

impl Tree {
    pub fn task(&self, id: TaskId) -> Option<&Task> {
        self.tasks.get(&id)
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> + Clone {
        self.tasks.values()
    }

    pub fn plan(&self, scope: Scope) -> Option<&Plan> {
        self.plans.get(&scope)
    }

    pub fn plans(&self) -> impl Iterator<Item = (Scope, &Plan)> {
        self.plans.iter().map(|(&scope, plan)| (scope, plan))
    }

    pub fn next_id(&self) -> TaskId {
        TaskId(self.tasks.last_key_value().map_or(1, |(id, _)| id.0 + 1))
    }

    /// The tasks of one plan, in order.
    pub fn children(&self, scope: Scope) -> impl Iterator<Item = &Task> + Clone {
        self.plan(scope).into_iter().flat_map(|plan| &plan.tasks).filter_map(|&id| self.task(id))
    }

    /// The tasks of a plan and of all plans below it, parents before their children.
    pub fn descendants(&self, scope: Scope) -> Vec<&Task> {
        self.children(scope)
            .flat_map(|task| std::iter::once(task).chain(self.descendants(Some(task.id))))
            .collect()
    }

    /// The chain of composite tasks from `scope` up to the question, nearest first.
    pub fn ancestors(&self, scope: Scope) -> impl Iterator<Item = &Task> {
        let task = |scope: Scope| self.task(scope?);
        std::iter::successors(task(scope), move |child| task(child.scope))
    }

    /// 0 for the question's own plan.
    pub fn depth(&self, scope: Scope) -> usize {
        self.ancestors(scope).count()
    }

    pub fn named(&self, scope: Scope, name: &str) -> Option<&Task> {
        self.children(scope).find(|task| task.name == name)
    }

    /// The task with this description, however it is spaced.
    pub fn described(&self, scope: Scope, description: &str) -> Option<&Task> {
        let description = Task::tidy(description);
        self.children(scope).find(|task| task.description == description)
    }

    pub fn latest_completed(&self) -> impl Iterator<Item = &Task> {
        self.completed.iter().rev().filter_map(|&id| self.task(id))
    }

    /// What the question's supervisor said as it ended the research.
    pub fn closing_words(&self) -> Option<&str> {
        match &self.plan(None)?.phase {
            Phase::Complete(summary) => Some(summary),
            _ => None,
        }
    }

    pub fn has_active(&self, scope: Scope) -> bool {
        self.children(scope).any(Task::is_active)
    }

    pub fn is_retried(&self, id: TaskId) -> bool {
        self.tasks().any(|task| task.retries == Some(id))
    }

    /// Whether `task` may be handed out: its dependencies have ended, in whatever way, and its
    /// supervisor has read their results, so that it had the chance to refine the task.
    pub fn is_ready(&self, task: &Task, unread: &[TaskId]) -> bool {
        let is_known =
            |id: &TaskId| self.task(*id).and_then(Task::end).is_some() && !unread.contains(id);
        task.status == Status::Pending && task.depends_on.iter().all(is_known)
    }

    /// The round that a task handed out now belongs to. It counts generations, not turns, so
    /// that following up each result as it arrives costs no more rounds than waiting for all.
    pub fn next_round(&self, scope: Scope) -> u32 {
        let ended = self.children(scope).filter(|task| task.end().is_some());
        ended.map(|task| task.round).max().unwrap_or(0) + 1
    }

    /// What ending `id` comes to: the same end for all below it that is unfinished, children first.
    pub fn endings(&self, id: TaskId, end: &End) -> Vec<(TaskId, End)> {
        let all = self.descendants(Some(id)).into_iter().rev().chain(self.task(id));
        all.filter(|task| task.end().is_none()).map(|task| (task.id, end.clone())).collect()
    }

    /// Adds a task, or redefines one.
    pub fn put(&mut self, task: Task) {
        let (id, scope) = (task.id, task.scope);
        if self.tasks.insert(id, task).is_none() {
            self.plans.entry(scope).or_default().tasks.push(id);
        }
    }

    pub fn queue(&mut self, id: TaskId, round: u32) {
        if let Some(task) = self.tasks.get_mut(&id) {
            (task.status, task.round) = (Status::Queued, round);
        }
    }

    pub fn start(&mut self, id: TaskId, at_ms: u64) {
        let Some(task) = self.tasks.get_mut(&id) else { return };
        (task.status, task.started_ms) = (Status::Running, Some(at_ms));
        if task.composite {
            self.plans.entry(Some(id)).or_default();
        }
    }

    pub fn finish(&mut self, id: TaskId, end: End) {
        let Some(task) = self.tasks.get_mut(&id) else { return };
        if end != End::Dropped {
            self.plans.entry(task.scope).or_default().unread.push(id);
        }
        if matches!(end, End::Completed(_)) {
            self.completed.push(id);
        }
        task.status = Status::Ended(end);
        if let Some(plan) = self.plans.get_mut(&Some(id)).filter(|plan| !plan.is_closed()) {
            plan.phase = Phase::Complete(String::new());
        }
    }

    pub fn record_turn(&mut self, scope: Scope, read: &[TaskId], turn: Turn) {
        let plan = self.plans.entry(scope).or_default();
        plan.unread.retain(|id| !read.contains(id));
        plan.last_turn = Some(turn);
    }

    pub fn set_phase(&mut self, scope: Scope, phase: Phase) {
        self.plans.entry(scope).or_default().phase = phase;
    }
}
