//! The state of a run, and its reducers.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::budget::Ledger;
use super::question::Room;
use super::{Change, Manuscript, Question, Update, Worker};
use crate::event::{Permission, RunStatus, Waiting, Way, call_id};
use crate::evidence::Evidence;
use crate::plan::{TaskId, Tree};
use crate::report::export;
use crate::{Failure, Language, PassageId, Report};

/// All that is known of one question. A step needs nothing else to go on.
#[derive(Clone, Default)]
pub struct RunState {
    pub question: Question,
    pub forced: Option<Way>,
    pub earlier: Vec<EarlierTurn>,
    /// The clarifying question, and the person's answer.
    pub clarification: Option<(String, String)>,
    pub guidance: Vec<String>,
    pub way: Option<Way>,
    pub brief: String,
    pub approved: bool,

    pub answer: String,
    pub answer_continuations: u32,

    pub tree: Tree,
    /// The contexts of the atomic tasks that are running.
    pub workers: BTreeMap<TaskId, Worker>,
    pub tool_calls: u32,
    /// The calls that were sent and may or may not have taken effect, with their tools' names.
    unsettled: BTreeMap<u32, String>,
    pub notes: Vec<Note>,
    pub raw_notes: Evidence,
    /// How many of the sources came from earlier questions.
    pub inherited_sources: usize,
    pub setbacks: Vec<Failure>,
    /// The names of the files that go with the answer.
    pub files: BTreeSet<String>,

    pub manuscript: Option<Manuscript>,
    /// Whether research has gone on since the outline was made.
    pub outdated: bool,
    /// How many notes there were when it went on.
    pub notes_before_reopening: usize,

    pub ledger: Ledger,
    /// A ceiling on prompts, learnt from a context overflow.
    pub prompt_ceiling: Option<usize>,
    pub waiting: Option<Waiting>,
    paused: bool,
    ended: Option<RunStatus>,
}

/// A question that came before in the same conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EarlierTurn {
    pub question: String,
    /// Empty where there was none.
    pub answer: String,
}

/// A finding, with the passages that it rests on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// `None` for a finding of an earlier question.
    pub task: Option<TaskId>,
    pub text: String,
    /// Never empty.
    pub passages: Vec<PassageId>,
}

impl Note {
    pub fn count_sources<'a>(notes: impl IntoIterator<Item = &'a Self>) -> usize {
        let passages = notes.into_iter().flat_map(|note| &note.passages);
        passages.map(|id| id.source).collect::<BTreeSet<_>>().len()
    }

    /// Its text with its markers.
    pub fn marked(&self) -> String {
        let markers: String = self.passages.iter().map(|id| format!("[{id}]")).collect();
        format!("{} {markers}", self.text)
    }
}

impl RunState {
    pub fn status(&self) -> RunStatus {
        match self.ended {
            Some(status) => status,
            None if self.paused => RunStatus::Paused,
            None if self.waiting.is_some() => RunStatus::Waiting,
            None => RunStatus::Running,
        }
    }

    pub fn language(&self) -> Language {
        Language::of(&self.question.text)
    }

    pub(crate) fn room(&self) -> Room {
        self.question.effort.room()
    }

    /// The sections that have been checked so far.
    pub fn report(&self) -> Option<Report> {
        let manuscript = self.manuscript.as_ref()?;
        Some(Report {
            title: manuscript.title.clone(),
            language: self.language(),
            sections: manuscript.parts.iter().filter_map(|part| part.checked.clone()).collect(),
            sources: self.raw_notes.sources().to_vec(),
        })
    }

    /// The report, or else the quick answer, as Markdown.
    pub fn answer_text(&self) -> String {
        self.report().map_or_else(|| self.answer.clone(), |report| export::plain(&report))
    }

    /// The call that the run is waiting for leave to make.
    pub fn permission(&self) -> Option<&Permission> {
        match &self.waiting {
            Some(Waiting::Permission(permission)) => Some(permission),
            _ => None,
        }
    }

    /// The sub-agents' calls that have not returned.
    pub fn open_calls(&self) -> impl Iterator<Item = (TaskId, u32)> {
        let workers = self.workers.iter();
        workers.flat_map(|(&task, worker)| worker.waiting_calls().map(move |(id, _)| (task, id)))
    }

    /// Whether call `id` to tool `name` could repeat one whose outcome is unknown: it was sent
    /// before, or another call to that tool has ended with no answer.
    pub fn was_interrupted(&self, id: u32, name: &str) -> bool {
        let mut unsettled = self.unsettled.iter();
        unsettled.any(|(&sent, tool)| tool == name && (sent == id || !self.is_open(sent)))
    }

    /// The reducer. It is total: an update about something unknown changes nothing.
    pub(super) fn apply(&mut self, update: &Update, at_ms: u64) {
        self.ledger
            .tick(at_ms, self.status() == RunStatus::Running && *update != Update::Interrupted);
        match update {
            Update::Asked { question, forced, earlier } => {
                (self.question, self.forced, self.earlier) =
                    (question.clone(), *forced, earlier.clone());
            }
            Update::Routed { way, brief } => (self.way, self.brief) = (Some(*way), brief.clone()),
            Update::Waiting(waiting) => self.waiting = Some(waiting.clone()),
            Update::Clarified(answer) => {
                if let Some(Waiting::Answer(question)) = self.waiting.take() {
                    self.clarification = Some((question, answer.clone()));
                }
            }
            Update::Approved => (self.waiting, self.approved) = (None, true),
            Update::Guided(text) => {
                // A plan that awaited approval is revised first, and then waits again.
                self.waiting = None;
                self.guidance.push(text.clone());
            }
            Update::Thought { .. } | Update::Warned(_) => {}
            Update::Answered { text, continuations } => {
                (self.answer, self.answer_continuations) = (text.clone(), *continuations);
            }

            Update::Planned(tasks) => tasks.iter().for_each(|task| self.tree.put(task.clone())),
            // A plan for a task that does not exist could come to hold that very task.
            Update::Supervised { scope: Some(id), .. }
            | Update::PhaseChanged { scope: Some(id), .. }
                if self.tree.task(*id).is_none() => {}
            Update::Supervised { scope, read, turn } => {
                self.tree.record_turn(*scope, read, turn.clone())
            }
            Update::PhaseChanged { scope, phase } => self.tree.set_phase(*scope, phase.clone()),
            Update::TasksQueued { tasks, round } => {
                tasks.iter().for_each(|&id| self.tree.queue(id, *round))
            }
            Update::TasksStarted(tasks) => {
                for &id in tasks {
                    self.tree.start(id, at_ms);
                    if self.tree.task(id).is_some_and(|task| !task.composite) {
                        self.workers.insert(id, Worker::default());
                    }
                }
            }
            Update::TasksEnded(endings) => {
                for (id, end) in endings {
                    self.tree.finish(*id, end.clone());
                    self.workers.remove(id);
                }
                self.withdraw_idle_request();
            }

            Update::Messages { task, change } => {
                self.with_worker(Some(*task), |worker| change.apply_to(&mut worker.messages));
            }
            Update::Worked { task, slipped } => self.with_worker(Some(*task), |worker| {
                worker.turns += 1;
                worker.slips += u32::from(*slipped);
            }),
            Update::ToolCalled { id, task, call } => {
                self.tool_calls = *id;
                self.with_worker(*task, |worker| worker.call(*id, call));
            }
            Update::Allowed => self.waiting = None,
            Update::ToolSent { id, name } => {
                // The person has been told of the earlier ones, and let this go ahead.
                let mut unsettled = std::mem::take(&mut self.unsettled);
                unsettled.retain(|&sent, tool| tool != name || self.is_open(sent));
                unsettled.insert(*id, name.clone());
                self.unsettled = unsettled;
            }
            Update::ToolReturned { id, task, result } => {
                self.with_worker(*task, |worker| worker.answer(*id, result));
                if result.is_tools_own() {
                    self.unsettled.remove(id);
                }
                self.withdraw_idle_request();
            }
            Update::Setback(failure) => {
                self.setbacks
                    .retain(|old| (old.kind, &old.service) != (failure.kind, &failure.service));
                self.setbacks.push(failure.clone());
            }
            Update::Notes(change) => change.apply_to(&mut self.notes),
            Update::RawNotes(change) => {
                change.apply_to(&mut self.raw_notes);
                if let Change::Override(sources) = change {
                    self.inherited_sources = sources.len();
                }
            }
            Update::FileWritten { name, .. } => _ = self.files.insert(name.clone()),

            Update::Outlined(manuscript) => {
                (self.manuscript, self.outdated) = (Some(manuscript.clone()), false)
            }
            Update::Wrote(part) => {
                let mut parts =
                    self.manuscript.iter_mut().flat_map(|manuscript| &mut manuscript.parts);
                if let Some(old) = parts.find(|old| old.id == part.id) {
                    *old = part.clone();
                }
            }

            Update::CallStarted { id, hold, .. } => self.ledger.open(*id, *hold),
            Update::CallEnded { id, charge, .. } => self.ledger.close(*id, *charge),
            Update::WindowShrunk { prompt_tokens } => self.prompt_ceiling = Some(*prompt_tokens),

            Update::Paused(_) | Update::Interrupted => self.paused = true,
            Update::Resumed => self.paused = false,
            Update::Reopened { outdated } => {
                self.ended = None;
                if !self.outdated {
                    self.notes_before_reopening = self.notes.len();
                }
                if *outdated {
                    self.outdated = true;
                    self.setbacks.clear();
                }
            }
            Update::Finished { status, .. } => {
                (self.ended, self.paused, self.waiting) = (Some(*status), false, None);
            }
        }
    }

    fn is_open(&self, id: u32) -> bool {
        self.open_calls().any(|(_, open)| open == id)
    }

    /// A call that was refused, or whose task has ended, needs no leave.
    fn withdraw_idle_request(&mut self) {
        let is_idle =
            |asked: &Permission| self.open_calls().all(|(_, id)| call_id(id) != asked.call_id);
        if self.permission().is_some_and(is_idle) {
            self.waiting = None;
        }
    }

    fn with_worker(&mut self, task: Option<TaskId>, change: impl FnOnce(&mut Worker)) {
        if let Some(worker) = task.and_then(|id| self.workers.get_mut(&id)) {
            change(worker);
        }
    }
}
