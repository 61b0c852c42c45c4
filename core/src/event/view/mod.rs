//! The fold from events to what the page shows.
//!
//! The work for an event depends on its own size, not on the run's length, and the fold names the
//! parts that it changed, so that the page redraws only those.

mod answer;
mod trace;
mod work;

pub use answer::{Answer, GeneratedFile, SectionView, Streamed};
pub use trace::{ModelCall, Step, Trace};
pub use work::{Call, Progress, Task, Work};

use super::{Event, RunStatus, ThinkingKind, Waiting, Way};
use crate::{Failure, Language};

/// One run, as the page shows it.
#[derive(Debug, Default)]
pub struct View {
    /// Where the run stands.
    pub status: RunStatus,
    /// How it answers. Inferred, for a backend that does not say.
    pub way: Option<Way>,
    /// What it needs from the person.
    pub waiting: Option<Waiting>,
    /// Why it failed or paused.
    pub error: Option<Problem>,
    /// The thinking bubble's entries.
    pub thoughts: Vec<Thought>,
    /// The task tree.
    pub work: Work,
    /// The result.
    pub answer: Answer,
    /// The calls, in the order in which they began.
    pub trace: Trace,
    /// Whether the backend sends `status` events, so that nothing need be inferred.
    states_itself: bool,
}

/// A piece of a [`View`] that changes by itself. A task of `None` is the top level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// The status, way, error and what is waited for.
    Status,
    /// The list of thoughts.
    Thoughts,
    /// Which tasks lie directly under this one.
    Children(Option<usize>),
    /// One task's own fields.
    Task(usize),
    /// Which calls this task has made.
    Calls(Option<usize>),
    /// One tool call.
    Call(usize),
    /// The text of `text_delta`.
    Text,
    /// The report's title and headings.
    Outline,
    /// One section's draft.
    Draft(u32),
    /// One section's checked text.
    Section(u32),
    /// The outline, or any section's checked text.
    Checked,
    /// The list of sources.
    Sources,
    /// The generated files.
    Files,
    /// The list of steps in the trace.
    Steps,
    /// One model call.
    ModelCall(u32),
    /// What the run has used.
    Spend,
}

/// An entry in the thinking bubble.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Thought {
    /// What it is about.
    pub kind: Option<ThinkingKind>,
    /// Its reasoning.
    pub content: String,
    /// The tasks as they then stood.
    pub plan: Vec<String>,
}

/// Something that went wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Problem {
    /// Footnote's own, which can be told in either language.
    Known(Failure),
    /// In another backend's words.
    Told(String),
}

impl Problem {
    /// The cause, for a person.
    pub fn describe(&self, language: Language) -> String {
        match self {
            Self::Known(failure) => failure.describe(language),
            Self::Told(message) => message.clone(),
        }
    }
}

impl View {
    /// Takes in an event, and names what changed. `now_ms` dates an event that bears no time.
    pub fn apply(&mut self, event: &Event, now_ms: u64) -> Vec<Part> {
        let mut changed = Vec::new();
        let calls_before = self.work.calls.len();
        self.work.apply(event, now_ms, &mut changed);
        self.answer.apply(event, &mut changed);
        self.trace.apply(event, calls_before..self.work.calls.len(), &mut changed);
        self.think(event, &mut changed);
        self.follow_status(event, now_ms, &mut changed);
        // Footnote names a quick answer only at its end, since until then a tool call may follow.
        if !self.states_itself || (self.way.is_none() && matches!(event, Event::TextDelta { .. })) {
            self.infer_way(event, &mut changed);
        }
        changed
    }

    /// Ends a run whose events will not end it: the person stopped watching, or `failure` cut
    /// them off.
    pub fn abandon(&mut self, failure: Option<Failure>, now_ms: u64) -> Vec<Part> {
        let mut changed = Vec::new();
        let status = if failure.is_some() { RunStatus::Failed } else { RunStatus::Cancelled };
        self.error = self.error.take().or(failure.map(Problem::Known));
        self.set_status(status, now_ms, &mut changed);
        changed
    }

    fn think(&mut self, event: &Event, changed: &mut Vec<Part>) {
        match event {
            Event::Thinking { kind, content, plan } => {
                let (content, plan) = (content.clone(), plan.clone());
                self.thoughts.push(Thought { kind: *kind, content, plan });
            }
            // Other backends give the reason first, and the plan in the next list.
            Event::TodosUpdated { todos, .. } if !self.states_itself => {
                let awaits_plan = |thought: &&mut Thought| {
                    thought.plan.is_empty() && thought.kind != Some(ThinkingKind::Routing)
                };
                let Some(thought) = self.thoughts.last_mut().filter(awaits_plan) else { return };
                thought.plan = todos.iter().map(|todo| todo.content.clone()).collect();
            }
            _ => return,
        }
        changed.push(Part::Thoughts);
    }

    fn follow_status(&mut self, event: &Event, now_ms: u64, changed: &mut Vec<Part>) {
        match event {
            Event::Status { state, way, waiting } => {
                self.states_itself = true;
                self.way = *way;
                self.waiting.clone_from(waiting);
                if *state == RunStatus::Running {
                    self.error = None;
                }
                self.set_status(*state, now_ms, changed);
            }
            Event::Error { message, failure } => {
                let told = || Problem::Told(message.clone());
                self.error = Some(failure.clone().map_or_else(told, Problem::Known));
                changed.push(Part::Status);
            }
            Event::Done {} if !self.status.is_final() => {
                let status = match (&self.error, self.work.has_gaps()) {
                    (Some(_), _) => RunStatus::Failed,
                    (None, true) => RunStatus::Partial,
                    (None, false) => RunStatus::Done,
                };
                self.set_status(status, now_ms, changed);
            }
            _ => {}
        }
    }

    fn set_status(&mut self, status: RunStatus, now_ms: u64, changed: &mut Vec<Part>) {
        self.status = status;
        changed.push(Part::Status);
        if status.is_final() {
            self.waiting = None;
            self.work.cancel_running(now_ms, changed);
            self.trace.cancel_running(now_ms, changed);
        }
    }

    fn infer_way(&mut self, event: &Event, changed: &mut Vec<Part>) {
        let idle = self.work.tasks.is_empty();
        let way = match event {
            Event::Thinking { kind: Some(ThinkingKind::Planning), .. } => Way::Research,
            Event::TodosUpdated { .. } if idle => Way::Quick,
            Event::TodosUpdated { .. } => Way::Research,
            Event::TaskSpawned { .. } if self.work.tasks.len() > 1 => Way::Research,
            Event::TaskSpawned { .. } if self.way != Some(Way::Research) => Way::Specialist,
            Event::TextDelta { .. } if idle && self.thoughts.is_empty() => Way::Quick,
            _ => return,
        };
        if self.way.replace(way) != Some(way) {
            changed.push(Part::Status);
        }
    }
}
