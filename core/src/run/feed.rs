//! The one place where updates become events.

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use futures::stream::{self, LocalBoxStream};
use serde_json::Value;

use super::{Progress, Role, RunState, Update};
use crate::event::history::History;
use crate::event::{
    Ending, Envelope, Event, Heading, Outcome, RunStatus, ThinkingKind, Todo, TodoStatus, Waiting,
    Way, call_id,
};
use crate::model::parse_arguments;
use crate::plan::{End, Status, Task, TaskId};
use crate::report::export;
use crate::{Failure, Section, time};

/// Each update starts a new block of ids. Streamed text, which is not logged, takes ids inside
/// the current block, so a folded log gives its events the ids that they had, and ids keep rising.
const IDS_PER_UPDATE: u64 = 1 << 20;

/// Where streamed text goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sink {
    Answer,
    Draft(u32),
}

/// The events so far, and enough of what they said to say nothing twice.
#[derive(Default)]
pub struct Feed {
    events: History,
    next_id: u64,
    subscribers: Vec<UnboundedSender<Envelope>>,
    status: Option<(RunStatus, Option<Way>, Option<Waiting>)>,
    texts: BTreeMap<Sink, String>,
    open_calls: BTreeMap<u32, (Option<TaskId>, String)>,
    outline: Option<Event>,
    sections: BTreeMap<u32, Rc<Section>>,
}

impl Feed {
    pub fn subscribe(&mut self, after: u64) -> LocalBoxStream<'static, Envelope> {
        let (sender, later) = unbounded();
        self.subscribers.push(sender);
        stream::iter(self.events.clone().replay(move |id| id > after)).chain(later).boxed_local()
    }

    pub fn append(&mut self, sink: Sink, text: &str) {
        if text.is_empty() {
            return;
        }
        self.texts.entry(sink).or_default().push_str(text);
        let text = text.to_owned();
        self.emit(match sink {
            Sink::Answer => Event::TextDelta { text },
            Sink::Draft(section) => Event::Draft { section, text },
        });
    }

    /// Makes `sink` show just what the state holds for it.
    pub fn rewind(&mut self, sink: Sink, state: &RunState) {
        let Sink::Draft(id) = sink else { return self.show(sink, &state.answer) };
        match state
            .manuscript
            .as_ref()
            .and_then(|manuscript| manuscript.part(id))
            .map(|part| &part.progress)
        {
            Some(Progress::Writing { text, .. }) => self.show(sink, text),
            // Nothing was streamed into a log that is being folded.
            Some(Progress::Drafted { text, .. }) if !self.texts.contains_key(&sink) => {
                self.show(sink, text);
            }
            Some(Progress::Checking { review, .. }) if !self.texts.contains_key(&sink) => {
                self.show(sink, review.draft());
            }
            Some(Progress::Drafted { .. } | Progress::Checking { .. }) => {}
            Some(Progress::Researching(_) | Progress::Done) | None => self.show(sink, ""),
        }
    }

    /// Announces `update`, which `state` already reflects.
    pub fn derive(&mut self, revision: u64, update: &Update, state: &RunState, at_ms: u64) {
        self.next_id = self.next_id.max(revision * IDS_PER_UPDATE);
        match update {
            Update::Thought { kind, text, plan } => {
                self.emit(Event::Thinking {
                    kind: Some(*kind),
                    content: text.clone(),
                    plan: plan.clone(),
                });
            }
            Update::Guided(text) | Update::Clarified(text) => {
                let content = format!("{}{text}", state.language().pick("You said: ", "你说："));
                self.emit(Event::Thinking {
                    kind: Some(ThinkingKind::Routing),
                    content,
                    plan: Vec::new(),
                });
            }
            Update::Answered { text, .. } => self.show(Sink::Answer, text),
            Update::Planned(_) => self.todos(state, at_ms),
            Update::TasksStarted(ids) => {
                self.todos(state, at_ms);
                ids.iter()
                    .filter_map(|&id| state.tree.task(id))
                    .for_each(|task| self.task_started(task));
            }
            Update::TasksEnded(endings) => {
                let tasks = endings.iter().filter_map(|(id, _)| state.tree.task(*id));
                tasks.for_each(|task| self.task_ended(task, at_ms));
                self.todos(state, at_ms);
            }
            Update::ToolCalled { id, task, call } => {
                self.open_calls.insert(*id, (*task, call.name.clone()));
                self.emit(Event::ToolCallStart {
                    id: call_id(*id),
                    task_id: task.map(|task| task.to_string()),
                    name: call.name.clone(),
                    args: parse_arguments(&call.arguments)
                        .unwrap_or_else(|_| Value::from(&*call.arguments)),
                    at_ms: Some(at_ms),
                });
            }
            Update::ToolReturned { id, result, .. } => {
                self.call_ended(
                    *id,
                    result.output.clone(),
                    result.failed.then_some(Outcome::Failed),
                    at_ms,
                );
            }
            Update::RawNotes(change) => {
                change
                    .items()
                    .iter()
                    .for_each(|source| self.emit(Event::Source { source: source.clone() }));
            }
            Update::FileWritten { name, text } => {
                self.emit(Event::File { name: name.clone(), text: text.clone() });
            }
            Update::Outlined(_) => self.manuscript(state),
            Update::Wrote(part) => {
                self.manuscript(state);
                self.rewind(Sink::Draft(part.id), state);
            }
            Update::CallStarted { id, task, purpose, attempt, .. } => {
                self.emit(Event::ModelCallStart {
                    id: *id,
                    task_id: task.map(|task| task.to_string()),
                    purpose: *purpose,
                    attempt: *attempt,
                    at_ms,
                })
            }
            Update::CallEnded { id, charge, failure } => self.emit(Event::ModelCallEnd {
                id: *id,
                input_tokens: charge.input,
                output_tokens: charge.output,
                status: ending(failure.is_none()),
                failure: failure.clone(),
                spend: state.ledger.spend,
                at_ms,
            }),
            Update::Paused(Some(failure)) | Update::Warned(failure) => self.error(failure, state),
            Update::Finished { failure, .. } => {
                if let Some(report) = state.report().filter(|report| !report.sections.is_empty()) {
                    self.show(Sink::Answer, &export::plain(&report));
                }
                failure.iter().for_each(|failure| self.error(failure, state));
                self.status(state);
                self.emit(Event::Done {});
            }
            Update::Asked { .. }
            | Update::Routed { .. }
            | Update::Waiting(_)
            | Update::Approved
            | Update::Allowed
            | Update::ToolSent { .. }
            | Update::Supervised { .. }
            | Update::PhaseChanged { .. }
            | Update::TasksQueued { .. }
            | Update::Messages { .. }
            | Update::Worked { .. }
            | Update::Setback(_)
            | Update::Notes(_)
            | Update::WindowShrunk { .. }
            | Update::Paused(None)
            | Update::Interrupted
            | Update::Resumed
            | Update::Reopened { .. } => {}
        }
        self.status(state);
    }

    fn emit(&mut self, event: Event) {
        let envelope = Envelope { id: self.next_id, event };
        self.next_id += 1;
        self.subscribers.retain(|subscriber| subscriber.unbounded_send(envelope.clone()).is_ok());
        self.events.push(envelope);
    }

    /// Makes `sink` show `text`, repeating none of what was streamed.
    fn show(&mut self, sink: Sink, text: &str) {
        let shown = self.texts.get(&sink).map_or("", String::as_str);
        let rest = text.strip_prefix(shown).unwrap_or_else(|| {
            self.texts.remove(&sink);
            self.emit(match sink {
                Sink::Answer => Event::TextReset {},
                Sink::Draft(section) => Event::DraftReset { section },
            });
            text
        });
        self.append(sink, rest);
    }

    fn status(&mut self, state: &RunState) {
        let status = (state.status(), state.way, state.waiting.clone());
        if self.status.replace(status.clone()).as_ref() != Some(&status) {
            self.emit(Event::Status { state: status.0, way: status.1, waiting: status.2 });
        }
    }

    fn error(&mut self, failure: &Failure, state: &RunState) {
        self.emit(Event::Error {
            message: failure.describe(state.language()),
            failure: Some(failure.clone()),
        });
    }

    fn todos(&mut self, state: &RunState, at_ms: u64) {
        // A specialist's one task has no list, until a retry or further research adds another.
        if state.way == Some(Way::Specialist) && state.tree.tasks().nth(1).is_none() {
            return;
        }
        let todo = |task: &Task| Todo {
            content: task.description.clone(),
            status: match task.status {
                Status::Running => TodoStatus::InProgress,
                Status::Ended(End::Completed(_)) => TodoStatus::Completed,
                _ => TodoStatus::Pending,
            },
            id: Some(task.id.to_string()),
            parent: task.scope.map(|parent| parent.to_string()),
            outcome: task.end().and_then(outcome),
        };
        let todos = state.tree.descendants(None).into_iter().map(todo).collect();
        self.emit(Event::TodosUpdated { todos, timestamp: time::timestamp(at_ms) });
    }

    fn task_started(&mut self, task: &Task) {
        self.emit(Event::TaskSpawned {
            task_id: task.id.to_string(),
            subagent_type: if task.composite { "supervisor" } else { task.specialist.name() }
                .to_owned(),
            description: task.description.clone(),
            at_ms: task.started_ms,
        });
    }

    fn task_ended(&mut self, task: &Task, at_ms: u64) {
        let (Some(started_ms), Some(end)) = (task.started_ms, task.end()) else { return };
        let open = self.open_calls.iter().filter(|(_, (owner, _))| *owner == Some(task.id));
        for id in open.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.call_ended(id, String::new(), Some(Outcome::Cancelled), at_ms);
        }
        self.emit(Event::TaskCompleted {
            task_id: task.id.to_string(),
            duration_ms: at_ms.saturating_sub(started_ms),
            status: ending(task.summary().is_some()),
            outcome: outcome(end),
            failure: end.failure().cloned(),
        });
    }

    fn call_ended(&mut self, id: u32, output: String, outcome: Option<Outcome>, at_ms: u64) {
        let Some((task, name)) = self.open_calls.remove(&id) else { return };
        self.emit(Event::ToolCallResult {
            id: call_id(id),
            task_id: task.map(|task| task.to_string()),
            name,
            status: ending(outcome.is_none()),
            output,
            outcome,
            at_ms: Some(at_ms),
        });
    }

    fn manuscript(&mut self, state: &RunState) {
        let Some(manuscript) = &state.manuscript else { return };
        let parts = manuscript.parts.iter().filter(|part| !part.is_void());
        let sections = parts.clone().map(|part| Heading {
            id: part.id,
            text: part.heading.clone(),
            revisable: part.role != Role::Gaps,
        });
        let outline = Event::Outline {
            title: manuscript.title.clone(),
            language: state.language(),
            sections: sections.collect(),
        };
        if self.outline.replace(outline.clone()).as_ref() != Some(&outline) {
            self.emit(outline);
        }
        for (section, content) in parts.filter_map(|part| Some((part.id, part.checked.clone()?))) {
            if self.sections.insert(section, content.clone()).as_ref() != Some(&content) {
                self.texts.remove(&Sink::Draft(section));
                self.emit(Event::Section { section, content });
            }
        }
    }
}

fn ending(success: bool) -> Ending {
    if success { Ending::Success } else { Ending::Error }
}

fn outcome(end: &End) -> Option<Outcome> {
    match end {
        End::Completed(_) => None,
        End::Failed(_) => Some(Outcome::Failed),
        End::Cut(_) | End::Stopped => Some(Outcome::Cancelled),
        End::Skipped | End::Dropped => Some(Outcome::Skipped),
    }
}
