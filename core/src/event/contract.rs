//! The event contract: that of DeepAgents-style backends, with Footnote's additions.
//!
//! A reader that knows only the events up to [`Event::Done`] still shows every tool call and the
//! answer, once.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Failure, Language, Section, Source};

/// An event with its id. Ids rise, with gaps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Envelope {
    /// What to resume after.
    pub id: u64,
    /// What happened.
    #[serde(flatten)]
    pub event: Event,
}

impl Envelope {
    /// The event as a server would send it: `id`, `event` and `data` lines, and a blank one.
    pub fn to_sse(&self) -> String {
        // Events hold nothing that JSON cannot express, and compact JSON has no line break.
        let tagged = serde_json::to_value(&self.event).unwrap_or_default();
        let name = tagged.get("event").and_then(|name| name.as_str()).unwrap_or_default();
        let data = tagged.get("data").map(|data| data.to_string()).unwrap_or_default();
        format!("id: {}\nevent: {name}\ndata: {data}\n\n", self.id)
    }
}

/// Something that happened in a run. Times are milliseconds since the Unix epoch.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", content = "data", rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "docs/events.md describes the fields")]
pub enum Event {
    /// More of the answer. A report comes this way once it is checked, with its source list.
    #[non_exhaustive]
    TextDelta { text: String },
    /// An entry for the thinking bubble. `plan` lists the tasks as they then stand.
    #[non_exhaustive]
    Thinking {
        #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
        kind: Option<ThinkingKind>,
        content: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        plan: Vec<String>,
    },
    /// The whole task list, parents before their children.
    #[non_exhaustive]
    TodosUpdated {
        todos: Vec<Todo>,
        #[serde(default)]
        timestamp: String,
    },
    /// A task began.
    #[non_exhaustive]
    TaskSpawned {
        task_id: String,
        #[serde(default)]
        subagent_type: String,
        #[serde(default)]
        description: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_ms: Option<u64>,
    },
    /// A tool call began.
    #[non_exhaustive]
    ToolCallStart {
        id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        task_id: Option<String>,
        name: String,
        #[serde(default)]
        args: Value,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_ms: Option<u64>,
    },
    /// A tool call ended.
    #[non_exhaustive]
    ToolCallResult {
        id: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        task_id: Option<String>,
        #[serde(default)]
        name: String,
        status: Ending,
        #[serde(default)]
        output: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        outcome: Option<Outcome>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_ms: Option<u64>,
    },
    /// A task that began has ended.
    #[non_exhaustive]
    TaskCompleted {
        task_id: String,
        #[serde(default)]
        duration_ms: u64,
        status: Ending,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        outcome: Option<Outcome>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        failure: Option<Failure>,
    },
    /// The run failed, or paused for the person to mend something.
    #[non_exhaustive]
    Error {
        message: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        failure: Option<Failure>,
    },
    /// The stream ends. A retry or a rewrite starts another, with higher ids.
    #[non_exhaustive]
    Done {},

    /// The text so far is withdrawn.
    #[non_exhaustive]
    TextReset {},
    /// The run's state or way changed. `Running` clears an earlier error.
    #[non_exhaustive]
    Status { state: RunStatus, way: Option<Way>, waiting: Option<Waiting> },
    /// A source was read, or carried over from an earlier question.
    #[non_exhaustive]
    Source { source: Rc<Source> },
    /// The report's shape, in reading order. Sections that it no longer lists are withdrawn.
    #[non_exhaustive]
    Outline { title: String, language: Language, sections: Vec<Heading> },
    /// More of a section's unchecked text, which still holds markers such as `[s3p12]`.
    #[non_exhaustive]
    Draft { section: u32, text: String },
    /// A section's draft is withdrawn. Its checked text, if it has one, stays until replaced.
    #[non_exhaustive]
    DraftReset { section: u32 },
    /// A section, checked. It replaces its draft and any earlier version.
    #[non_exhaustive]
    Section { section: u32, content: Rc<Section> },
    /// A generated text file, to offer with the answer. It replaces one of the same name.
    #[non_exhaustive]
    File { name: String, text: String },
    /// A request went to a model. `attempt` counts from 1.
    #[non_exhaustive]
    ModelCallStart { id: u32, task_id: Option<String>, purpose: Purpose, attempt: u32, at_ms: u64 },
    /// That request ended; `spend` is the run's total so far.
    #[non_exhaustive]
    ModelCallEnd {
        id: u32,
        input_tokens: u64,
        output_tokens: u64,
        status: Ending,
        failure: Option<Failure>,
        spend: Spend,
        at_ms: u64,
    },
}

/// What an entry in the thinking bubble is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ThinkingKind {
    /// A first plan, for the question or for a composite task.
    Planning,
    /// A change of plan, or a reflection on results.
    Replanning,
    /// The choice of a way, and what the person said during the run.
    Routing,
}

/// A task in the list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Todo {
    /// What is to be done.
    pub content: String,
    /// How far it is. A task that ended badly is `Pending`, with an `outcome`.
    pub status: TodoStatus,
    /// The `task_id` of its events.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The id of the composite task that it is part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// How it ended, if not in success.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
}

/// How far a [`Todo`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TodoStatus {
    /// Not begun, or ended badly.
    Pending,
    /// Under way.
    InProgress,
    /// Done.
    Completed,
}

/// Whether a task or call succeeded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    /// It did.
    Success,
    /// It did not.
    Error,
}

/// How a task or call ended without success.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It went wrong.
    Failed,
    /// It was stopped.
    Cancelled,
    /// The supervisor or the person chose to do without it.
    Skipped,
}

/// Where a run stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RunStatus {
    /// At work.
    #[default]
    Running,
    /// Paused by the person, or by a failure that they can mend.
    Paused,
    /// Waiting for the person's answer or approval.
    Waiting,
    /// Answered.
    Done,
    /// Answered, with gaps that the answer names.
    Partial,
    /// Ended with no answer.
    Failed,
    /// Stopped by the person.
    Cancelled,
}

impl RunStatus {
    /// Whether the run has ended.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Done | Self::Partial | Self::Failed | Self::Cancelled)
    }
}

/// The three ways to answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Way {
    /// From the model's own knowledge, with no sources.
    Quick,
    /// By one specialist, as one task.
    Specialist,
    /// By planned research.
    Research,
}

/// What a waiting run needs from the person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "for", content = "question", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Waiting {
    /// An answer to this question.
    Answer(String),
    /// Approval of the task list.
    Approval,
    /// Leave to make this call: [`Allow`](crate::Command::Allow) or
    /// [`Refuse`](crate::Command::Refuse).
    Permission(Permission),
}

/// A tool call that is not made until the person allows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Permission {
    /// The `id` of its events.
    pub call_id: String,
    /// The tool, as its program or server names it.
    pub tool: String,
    /// The name of its MCP server, if it has one.
    pub server: Option<String>,
    /// That server's address.
    pub address: Option<String>,
    /// All that the tool would be sent.
    pub arguments: Value,
    /// Whether an earlier call to this tool broke off, and may have taken effect.
    pub interrupted: bool,
}

/// A section, as the outline announces it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Heading {
    /// The `section` of its events.
    pub id: u32,
    /// Its heading; empty where it has none.
    pub text: String,
    /// Whether the person can have it rewritten. The list of gaps is written by code.
    pub revisable: bool,
}

/// Why a model was called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Purpose {
    /// To answer, or to pick another way.
    Route,
    /// To plan or replan.
    Supervise,
    /// For a sub-agent's next step.
    Research,
    /// To outline the report.
    Outline,
    /// To write a section.
    Write,
    /// To judge citations.
    Check,
}

/// What a run has used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spend {
    /// Requests to a model, retries included.
    pub model_calls: u32,
    /// Input tokens; estimated where a provider does not count.
    pub input_tokens: u64,
    /// Output tokens, likewise.
    pub output_tokens: u64,
    /// US dollars, where prices are set.
    pub cost: Option<f64>,
}
