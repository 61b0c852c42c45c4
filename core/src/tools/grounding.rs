//! Tying a finding to passages that its sub-agent saw. Pure.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use crate::PassageId;
use crate::builtin::Builtin;
use crate::evidence::distinct_terms;
use crate::plan::TaskId;
use crate::prompt::one_line;
use crate::run::{Note, RunState};

pub const FINDING_TOKENS: usize = 220;
/// The share of a finding's words that a passage must hold to stand in for missing ids.
const MATCHING_SHARE: f64 = 0.6;
/// How many of a finding's entries are tried as quotations.
const MAX_QUOTATIONS: usize = 4;

/// The passages whose ids reached one task: in its results, or in the findings that it was given.
pub struct Seen<'a> {
    task: TaskId,
    state: &'a RunState,
    /// Each with its terms, once those are needed.
    passages: BTreeMap<PassageId, OnceCell<BTreeSet<String>>>,
}

impl<'a> Seen<'a> {
    pub fn by(task: TaskId, state: &'a RunState) -> Self {
        let (tree, worker) = (&state.tree, state.workers.get(&task));
        let needed = tree.task(task).into_iter().flat_map(|task| &task.depends_on);
        let below = needed.clone().flat_map(|&id| tree.descendants(Some(id))).map(|task| task.id);
        let givers: BTreeSet<_> = needed.copied().chain(below).collect();
        let mut calls = worker.into_iter().flat_map(|worker| &worker.calls);
        let has_searched_notes = calls.any(|call| call.name == Builtin::SearchNotes.name());
        let is_given =
            |note: &&Note| has_searched_notes || note.task.is_some_and(|id| givers.contains(&id));

        let given = state.notes.iter().filter(is_given).map(|note| &note.passages);
        let ids = worker.into_iter().flat_map(|worker| &worker.shown).chain(given).flatten();
        Self { task, state, passages: ids.map(|&id| (id, OnceCell::new())).collect() }
    }

    pub fn ids(&self) -> impl Iterator<Item = PassageId> {
        self.passages.keys().copied()
    }

    /// A finding with those of the passages that it names, or else with one whose words match.
    pub fn ground(&self, text: &str, named: &[String]) -> Note {
        let entries = named.iter().map(String::as_str);
        let words = entries.clone().chain([text]);
        let words = words.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
        let mut passages = Vec::new();
        for id in words.filter_map(|word| word.parse::<PassageId>().ok()) {
            if self.passages.contains_key(&id) && !passages.contains(&id) {
                passages.push(id);
            }
        }
        let text = one_line(&without_markers(text), FINDING_TOKENS);
        if passages.is_empty() {
            // A small model copies a passage's words where its id belongs.
            let mut descriptions = [text.as_str()].into_iter().chain(entries.take(MAX_QUOTATIONS));
            passages.extend(descriptions.find_map(|words| self.closest(words)));
        }
        Note { task: Some(self.task), text, passages }
    }

    /// The passage that holds most of `words`, if that is enough.
    fn closest(&self, words: &str) -> Option<PassageId> {
        let wanted = distinct_terms(words);
        let overlaps = self.passages.iter().map(|(&id, own)| {
            let text = self.state.raw_notes.text(id).unwrap_or_default();
            (own.get_or_init(|| distinct_terms(text)).intersection(&wanted).count(), id)
        });
        let (overlap, id) = overlaps.max()?;
        (overlap > 2 && overlap as f64 >= wanted.len() as f64 * MATCHING_SHARE).then_some(id)
    }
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
