//! Everything that can happen to a run. These are what the log holds.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Charge, EarlierTurn, Hold, Manuscript, Note, Part, Question, ToolResult};
use crate::event::{Purpose, RunStatus, ThinkingKind, Waiting, Way};
use crate::model::{Message, ToolCall};
use crate::plan::{End, Phase, Scope, Task, TaskId, Turn};
use crate::{Failure, Source};

/// The override reducer: a change to a list either adds to it or replaces it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change<T> {
    Append(Vec<T>),
    Override(Vec<T>),
}

impl<T: Clone> Change<T> {
    pub fn apply_to<List: Default + Extend<T>>(&self, list: &mut List) {
        if let Self::Override(_) = self {
            *list = List::default();
        }
        list.extend(self.items().iter().cloned());
    }

    pub fn items(&self) -> &[T] {
        let (Self::Append(items) | Self::Override(items)) = self;
        items
    }
}

/// One change to a [`RunState`](super::RunState). It records a decision, never the way to reach
/// it, so a changed prompt cannot break a log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    /// `question` no longer holds the command that `forced` stands for.
    Asked {
        question: Question,
        forced: Option<Way>,
        earlier: Vec<EarlierTurn>,
    },
    Routed {
        way: Way,
        brief: String,
    },
    Waiting(Waiting),
    /// The person answered the clarifying question.
    Clarified(String),
    Approved,
    Guided(String),
    /// An entry for the thinking bubble, with the task list where that changed.
    Thought {
        kind: ThinkingKind,
        text: String,
        plan: Vec<String>,
    },
    /// The quick answer so far.
    Answered {
        text: String,
        continuations: u32,
    },

    /// Tasks that are new or redefined.
    Planned(Vec<Task>),
    Supervised {
        scope: Scope,
        read: Vec<TaskId>,
        turn: Turn,
    },
    PhaseChanged {
        scope: Scope,
        phase: Phase,
    },
    TasksQueued {
        tasks: Vec<TaskId>,
        round: u32,
    },
    TasksStarted(Vec<TaskId>),
    TasksEnded(Vec<(TaskId, End)>),

    Messages {
        task: TaskId,
        change: Change<Message>,
    },
    /// A sub-agent took a turn, well or badly.
    Worked {
        task: TaskId,
        slipped: bool,
    },
    /// `task` is `None` for a call by the question's own supervisor.
    ToolCalled {
        id: u32,
        task: Option<TaskId>,
        call: ToolCall,
    },
    /// The person allowed the call that the run was waiting on.
    Allowed,
    /// A call is about to go to a tool that may change the world.
    ToolSent {
        id: u32,
        name: String,
    },
    ToolReturned {
        id: u32,
        task: Option<TaskId>,
        result: ToolResult,
    },
    /// Something outside any one task went wrong, and the report must say so.
    Setback(Failure),
    Notes(Change<Note>),
    RawNotes(Change<Rc<Source>>),
    /// A file to go with the answer. It replaces one of the same name.
    FileWritten {
        name: String,
        text: String,
    },

    Outlined(Manuscript),
    /// One part of the report moved on.
    Wrote(Part),

    CallStarted {
        id: u32,
        task: Option<TaskId>,
        purpose: Purpose,
        attempt: u32,
        hold: Hold,
    },
    /// `failure` is `None` for a success; an aborted call ends as `Cancelled`.
    CallEnded {
        id: u32,
        charge: Charge,
        failure: Option<Failure>,
    },
    /// A model's window proved smaller than the settings say.
    WindowShrunk {
        prompt_tokens: usize,
    },

    Paused(Option<Failure>),
    /// The program ended under the run. The time since its last update was not work.
    Interrupted,
    Resumed,
    /// The person asked for more work. `outdated` says whether the report needs a new outline.
    Reopened {
        outdated: bool,
    },
    /// Something went wrong that the run outlives, but that the person must hear of.
    Warned(Failure),
    Finished {
        status: RunStatus,
        failure: Option<Failure>,
    },
}
