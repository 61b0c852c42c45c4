//! Compression: what a sub-agent hands in, and what of it becomes notes. Pure.

use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::builtin::Builtin;
use crate::evidence::{sentences, terms};
use crate::json::Json;
use crate::model::{ToolSpec, parse_arguments};
use crate::plan::{Summary, TaskId};
use crate::prompt::one_line;
use crate::run::{Note, RunState};
use crate::{PassageId, lenient};

const MAX_FINDINGS: usize = 30;
const MAX_OPEN_QUESTIONS: usize = 4;
const FINDING_TOKENS: usize = 220;
const SALVAGED_PASSAGES: usize = 6;
/// The share of a finding's words that a passage must hold to stand in for missing ids.
const MATCHING_SHARE: f64 = 0.6;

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
    /// The tool that hands findings in, with a schema that allows only these passages.
    pub fn spec_citing(passages: &BTreeSet<PassageId>) -> ToolSpec {
        let mut spec = Builtin::Finish.spec();
        let ids: Vec<_> = passages.iter().map(PassageId::to_string).collect();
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
        let findings = findings
            .iter()
            .map(|finding| ground(finding, task, state))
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

/// The finding with the passages that it names, or else with one that the task saw and that matches.
fn ground(finding: &Finding, task: TaskId, state: &RunState) -> Note {
    let words = finding
        .passages
        .iter()
        .chain([&finding.text])
        .flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
    let mut passages = Vec::new();
    for id in words.filter_map(|word| word.parse::<PassageId>().ok()) {
        if state.raw_notes.passage(id).is_some() && !passages.contains(&id) {
            passages.push(id);
        }
    }
    let text = one_line(&without_markers(&finding.text), FINDING_TOKENS);
    if passages.is_empty() {
        // A small model copies a passage's words where its id belongs.
        let mut descriptions = [&text].into_iter().chain(&finding.passages);
        passages.extend(descriptions.find_map(|words| closest_shown(words, task, state)));
    }
    Note { task: Some(task), text, passages }
}

/// Of the passages that the task saw, the one that holds most of `words`, if that is enough.
fn closest_shown(words: &str, task: TaskId, state: &RunState) -> Option<PassageId> {
    let wanted: BTreeSet<_> = terms(words).into_iter().collect();
    let overlap = |id| {
        let own: BTreeSet<_> = terms(state.raw_notes.text(id)?).into_iter().collect();
        Some((own.intersection(&wanted).count(), id))
    };
    let shown = state.workers.get(&task)?.shown.iter().flatten();
    let (overlap, id) = shown.filter_map(|&id| overlap(id)).max_by_key(|&(overlap, _)| overlap)?;
    (overlap > 2 && overlap as f64 >= wanted.len() as f64 * MATCHING_SHARE).then_some(id)
}

fn without_markers(text: &str) -> String {
    let is_marker =
        |inside: &str| inside.split([',', ';']).all(|id| id.trim().parse::<PassageId>().is_ok());
    let mut pieces = text.split('[');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(']') {
            Some((inside, rest)) if is_marker(inside) => plain = plain.trim_end().to_owned() + rest,
            _ => plain.extend(["[", piece]),
        }
    }
    plain
}
