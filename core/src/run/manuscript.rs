//! The report while it is being written.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::Section;
use crate::plan::TaskId;
use crate::report::cite::Review;

/// The outline, with how far each of its parts is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manuscript {
    pub title: String,
    /// In reading order.
    pub parts: Vec<Part>,
    /// What the person asked for that the research did not establish.
    pub unanswered: Vec<String>,
    /// How many pieces of the person's guidance the outline knew of.
    pub guidance_seen: usize,
}

/// One section of the outline.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub id: u32,
    pub role: Role,
    pub heading: String,
    /// What it is to say.
    pub brief: String,
    /// Its findings, as places in the run's notes.
    pub notes: Vec<usize>,
    /// What the person wants changed, if it is they who asked for it to be written again.
    pub instruction: Option<String>,
    pub progress: Progress,
    /// Its last checked text, which stays while a new one is written.
    pub checked: Option<Rc<Section>>,
}

/// What a part is written from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Findings and their passages.
    Body,
    /// The checked body.
    Summary,
    /// The checked body.
    Conclusion,
    /// The run's state, by code.
    Gaps,
}

/// How far a part is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    /// It waits for the findings of this task.
    Researching(TaskId),
    /// `text` is what earlier replies wrote before their output limit.
    Writing {
        text: String,
        continuations: u32,
    },
    /// Its whole draft is in, with markers, and no check has run.
    Drafted {
        text: String,
        incomplete: bool,
    },
    Checking {
        review: Review,
        incomplete: bool,
    },
    Done,
}

impl Progress {
    pub const UNWRITTEN: Self = Self::Writing { text: String::new(), continuations: 0 };
}

impl Part {
    pub fn new(id: u32, role: Role, heading: String) -> Self {
        Self {
            id,
            role,
            heading,
            brief: String::new(),
            notes: Vec::new(),
            instruction: None,
            progress: if role == Role::Gaps { Progress::Done } else { Progress::UNWRITTEN },
            checked: None,
        }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.progress, Progress::Done)
    }

    /// Whether it was finished with nothing to say, and so is left out.
    pub fn is_void(&self) -> bool {
        self.is_done() && self.checked.is_none()
    }
}

impl Manuscript {
    pub fn part(&self, id: u32) -> Option<&Part> {
        self.parts.iter().find(|part| part.id == id)
    }

    pub fn body(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.role == Role::Body)
    }
}
