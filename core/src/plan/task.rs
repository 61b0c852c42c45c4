//! One piece of research.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::prompt::one_line;
use crate::{Failure, FailureKind};

const MAX_DESCRIPTION_TOKENS: usize = 400;

/// Names a task within its run, counting from 1. Written `t7`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TaskId(pub u32);

/// Names a plan by its composite task. `None` is the plan for the question itself.
pub type Scope = Option<TaskId>;

/// An entry in a plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub id: TaskId,
    /// The plan that holds it.
    pub scope: Scope,
    /// What its supervisor calls it; unique within that plan only.
    pub name: String,
    pub description: String,
    /// Whether it gets a plan of its own instead of a sub-agent.
    pub composite: bool,
    pub specialist: Specialist,
    /// Lower numbers leave the queue first.
    pub priority: u8,
    pub depends_on: Vec<TaskId>,
    /// The task that this one tries again.
    pub retries: Option<TaskId>,
    pub status: Status,
    /// The round of delegation in which it was handed out; 0 before that.
    pub round: u32,
    pub started_ms: Option<u64>,
}

/// Who does an atomic task.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Specialist {
    Web,
    Documents,
    /// Works from what earlier questions gathered.
    Notes,
    /// Queries the person's tables.
    Sql,
    /// Calls a program's tools and those of MCP servers.
    Tools,
}

/// How far a task is. Code owns this; a model can only ask for a start or a skip.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pending,
    /// Handed out, and waiting for a free place.
    Queued,
    Running,
    Ended(End),
}

/// How a task ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Completed(Summary),
    Failed(Failure),
    /// A limit, or the failure of its plan, left no way to finish it.
    Cut(Failure),
    /// The person stopped the run.
    Stopped,
    /// The person chose to do without it.
    Skipped,
    /// Its supervisor no longer needs it.
    Dropped,
}

/// What a supervisor learns from a finished task. It holds no text of a page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub key_finding: String,
    pub findings: Vec<String>,
    pub open_questions: Vec<String>,
    /// How many sources its findings rest on.
    pub sources: usize,
}

impl Task {
    /// A pending atomic task, named after its id.
    pub fn new(id: TaskId, scope: Scope, description: String, specialist: Specialist) -> Self {
        Self {
            id,
            scope,
            name: id.to_string(),
            description,
            composite: false,
            specialist,
            priority: 2,
            depends_on: Vec::new(),
            retries: None,
            status: Status::Pending,
            round: 0,
            started_ms: None,
        }
    }

    /// A model's description of a task, as it is kept.
    pub fn tidy(description: &str) -> String {
        one_line(description, MAX_DESCRIPTION_TOKENS)
    }

    /// Whether it has been handed out and has not ended.
    pub fn is_active(&self) -> bool {
        matches!(self.status, Status::Queued | Status::Running)
    }

    pub fn is_unstarted(&self) -> bool {
        matches!(self.status, Status::Pending | Status::Queued)
    }

    pub fn end(&self) -> Option<&End> {
        match &self.status {
            Status::Ended(end) => Some(end),
            _ => None,
        }
    }

    pub fn summary(&self) -> Option<&Summary> {
        match self.end()? {
            End::Completed(summary) => Some(summary),
            _ => None,
        }
    }
}

impl End {
    /// The end for a task that `failure` kept from finishing.
    pub fn by(failure: Failure) -> Self {
        match failure.kind {
            FailureKind::LimitReached => Self::Cut(failure),
            _ => Self::Failed(failure),
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Self::Failed(failure) | Self::Cut(failure) => Some(failure),
            _ => None,
        }
    }
}

impl Specialist {
    /// Its name in prompts and events.
    pub fn name(self) -> &'static str {
        match self {
            Self::Web => "web",
            Self::Documents => "documents",
            Self::Notes => "notes",
            Self::Sql => "sql",
            Self::Tools => "tools",
        }
    }

    /// The one of `choices` that a model means by `name`.
    pub fn among(choices: &[Self], name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        choices.iter().copied().find(|choice| name.contains(choice.name().trim_end_matches('s')))
    }
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "t{}", self.0)
    }
}

impl FromStr for TaskId {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        text.strip_prefix('t').and_then(|number| number.parse().ok()).map(Self).ok_or(())
    }
}
