//! Compression: what a sub-agent hands in, and what of it becomes notes. Pure.

use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::grounding::{FINDING_TOKENS, Seen};
use crate::builtin::Builtin;
use crate::evidence::sentences;
use crate::json::Json;
use crate::model::{ToolSpec, parse_arguments};
use crate::plan::{Summary, TaskId};
use crate::prompt::one_line;
use crate::run::{Note, RunState};
use crate::{PassageId, lenient};

const MAX_FINDINGS: usize = 30;
const MAX_OPEN_QUESTIONS: usize = 4;
const SALVAGED_PASSAGES: usize = 6;
/// More ids than this would take too much of a small window.
const MAX_LISTED_IDS: usize = 24;

#[derive(Deserialize, JsonSchema)]
pub struct Compressed {
    /// The answer to your task
    key_finding: Finding,
    #[serde(default, deserialize_with = "lenient::list")]
    findings: Vec<Finding>,
    /// What you could not establish, and leads worth following
    #[serde(default, deserialize_with = "lenient::texts")]
    open_questions: Vec<String>,
}

#[derive(JsonSchema)]
struct Finding {
    text: String,
    /// Ids of passages that you were shown
    passages: Vec<String>,
}

impl<'de> Deserialize<'de> for Finding {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a finding needs `text` and `passages`")]
        enum Written {
            Bare(String),
            Whole {
                text: String,
                #[serde(default, alias = "passage_ids", deserialize_with = "lenient::texts")]
                passages: Vec<String>,
            },
        }
        let written = serde_json::from_value(lenient::nested(deserializer)?);
        Ok(match written.map_err(D::Error::custom)? {
            Written::Bare(text) => Self { text, passages: Vec::new() },
            Written::Whole { text, passages } => Self { text, passages },
        })
    }
}

/// A task's result: a summary for its supervisor, and notes for the writer.
pub struct Findings {
    pub summary: Summary,
    pub notes: Vec<Note>,
    /// Whether it claims to have found something, yet none of that could be tied to a passage.
    pub is_ungrounded: bool,
}

impl Findings {
    /// The tool that hands findings in, with a schema that lists the passages that `task` saw, if
    /// they are few. A small model that is held to the schema then cannot make ids up.
    pub fn strict_spec(task: TaskId, state: &RunState) -> ToolSpec {
        let mut spec = Builtin::Finish.spec();
        let ids: Vec<_> = Seen::by(task, state).ids().map(|id| id.to_string()).collect();
        if !(1..=MAX_LISTED_IDS).contains(&ids.len()) {
            return spec;
        }
        for finding in ["key_finding", "findings/items"] {
            let path = format!("/properties/{finding}/properties/passages/items");
            spec.parameters.pointer_mut(&path).into_iter().for_each(|id| id.set("enum", &*ids));
        }
        spec
    }

    /// The error is for the model.
    pub fn from_call(arguments: &str, task: TaskId, state: &RunState) -> Result<Self, String> {
        let Compressed { key_finding, findings, open_questions } = parse_arguments(arguments)?;
        Ok(Self::new(std::iter::once(key_finding).chain(findings), &open_questions, task, state))
    }

    pub fn from_prose(text: &str, task: TaskId, state: &RunState) -> Self {
        let lines = text
            .lines()
            .map(|line| line.trim_start_matches(['-', '*', ' ']))
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        Self::new(
            lines.map(|line| Finding { text: line.to_owned(), passages: Vec::new() }),
            &[],
            task,
            state,
        )
    }

    /// Notes for a task that never handed any in: the openings of the best passages that it saw.
    pub fn salvage(task: TaskId, state: &RunState) -> Vec<Note> {
        let shown = state.workers.get(&task).into_iter().flat_map(|worker| &worker.shown);
        let best: BTreeSet<_> =
            shown.flat_map(|ids| ids.iter().take(2)).take(SALVAGED_PASSAGES).collect();
        let note = |&id: &PassageId| {
            let text = state.raw_notes.text(id)?;
            Some(Note {
                task: Some(task),
                text: one_line(sentences(text).first()?.of(text), FINDING_TOKENS),
                passages: vec![id],
            })
        };
        best.into_iter().filter_map(note).collect()
    }

    /// A finding that rests on no passage is no note, and the supervisor is told as much.
    fn new(
        findings: impl Iterator<Item = Finding>,
        open: &[String],
        task: TaskId,
        state: &RunState,
    ) -> Self {
        let findings: Vec<_> = findings.take(MAX_FINDINGS).collect();
        let names_passages = findings.iter().any(|finding| !finding.passages.is_empty());
        let seen = Seen::by(task, state);
        let findings = findings
            .iter()
            .map(|finding| seen.ground(&finding.text, &finding.passages))
            .filter(|note| note.text.contains(char::is_alphanumeric));
        let mut notes: Vec<_> = findings.collect();
        let mut lines = notes.iter().map(|note| {
            if note.passages.is_empty() {
                format!("{} (no source)", note.text)
            } else {
                note.marked()
            }
        });
        let summary = Summary {
            key_finding: lines.next().unwrap_or_else(|| "Nothing was found.".to_owned()),
            findings: lines.collect(),
            open_questions: open
                .iter()
                .take(MAX_OPEN_QUESTIONS)
                .map(|question| one_line(question, 80))
                .collect(),
            sources: Note::count_sources(&notes),
        };
        let mut known: BTreeSet<_> =
            state.notes.iter().filter(|note| note.task.is_some()).map(Note::marked).collect();
        notes.retain(|note| !note.passages.is_empty() && known.insert(note.marked()));
        let is_ungrounded =
            summary.sources == 0 && (names_passages || !summary.findings.is_empty());
        Self { summary, notes, is_ungrounded }
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.summary.key_finding)?;
        self.summary.findings.iter().try_for_each(|finding| write!(f, "\n- {finding}"))
    }
}
