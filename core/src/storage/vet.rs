//! The checks on a stored record, which a stranger may have written.
//!
//! The reducers are total, but the steps rely on what the agent itself never gets wrong: that the
//! plans form a shallow tree, that ids are unique, and that numbers are far from overflowing.

use std::cell::Cell;
use std::collections::BTreeSet;

use serde_json::Value;

use super::format::Entry;
use crate::plan::{Status, Task, Tree};
use crate::run::{Part, RunState, Update};
use crate::{Section, Source, Span};

pub const MAX_TURNS: usize = 10_000;
/// Above any real id, count or offset, and small enough that sums of a few fit 32 bits.
const MAX_NUMBER: u64 = 1 << 28;
/// In the year 2248.
const MAX_TIME_MS: u64 = 1 << 43;
/// A parsed value takes many times the room of its text.
const MAX_VALUES: usize = 1 << 22;
/// Well past the agent's own limit.
const MAX_DEPTH: usize = 16;
const MAX_TASKS: usize = 20_000;
const MAX_SOURCES: usize = 20_000;
const MAX_PARTS: usize = 1_000;

/// Bounds the work of a fold by the size of its log. Some updates announce a whole list again,
/// so without it a small file could fill the memory.
#[derive(Default)]
pub struct Allowance {
    earned: Cell<u64>,
    spent: Cell<u64>,
}

impl Allowance {
    const BASE: u64 = 128 << 20;
    const PER_BYTE: u64 = 50;
    const PER_ITEM: usize = 100;

    pub fn earn(&self, bytes: usize) {
        self.earned.set(self.earned.get() + Self::PER_BYTE * bytes as u64);
    }

    /// Whether there is enough left for `update`, in bytes that it may announce.
    pub fn pay(&self, state: &RunState, update: &Update) -> bool {
        let limit = Self::BASE + self.earned.get();
        let weigh = |bytes: usize| (bytes + Self::PER_ITEM) as u64;
        let tasks = || state.tree.tasks().map(|task| weigh(task.description.len())).sum::<u64>();
        let report = || {
            let parts = state.manuscript.iter().flat_map(|manuscript| {
                let text = |part: &Part| part.checked.as_ref().map_or(0, |s| s.markdown.len());
                let parts = manuscript.parts.iter().map(move |p| p.heading.len() + text(p));
                parts.chain([manuscript.title.len()])
            });
            parts.map(weigh).sum::<u64>()
        };
        let cost = match update {
            _ if self.spent.get() > limit => return false,
            Update::Planned(_) | Update::TasksStarted(_) => tasks(),
            Update::TasksEnded(endings) => {
                let failures = endings.iter().filter_map(|(_, end)| end.failure());
                let longest = failures.map(|why| why.detail.len() + why.service.len()).max();
                tasks() + endings.len() as u64 * weigh(longest.unwrap_or(0))
            }
            Update::Wrote(_) | Update::Finished { .. } => report(),
            Update::RawNotes(change) => weigh(0) * change.items().len() as u64,
            _ => 0,
        };
        self.spent.set(self.spent.get() + cost);
        self.spent.get() <= limit
    }
}

/// Reads an entry, with every number brought within bounds.
pub fn parse(json: &str) -> Option<Entry> {
    if json.bytes().filter(|&byte| byte == b',').count() > MAX_VALUES {
        return None;
    }
    let mut value = serde_json::from_str(json).ok()?;
    clamp(&mut value, MAX_NUMBER);
    serde_json::from_value(value).ok().filter(|entry: &Entry| (entry.turn as usize) < MAX_TURNS)
}

/// Whether the agent could have committed `update` in `state`, as far as the steps rely on that.
pub fn fits(state: &RunState, update: &Update) -> bool {
    match update {
        Update::Planned(tasks) => {
            state.tree.tasks().count() + tasks.len() <= MAX_TASKS
                && are_distinct(tasks.iter().map(|task| task.id.0))
                && tasks.iter().all(|task| has_a_place(&state.tree, task))
        }
        Update::TasksStarted(ids) => are_distinct(ids.iter().map(|id| id.0)),
        Update::ToolCalled { id, .. } => *id > state.tool_calls,
        Update::RawNotes(change) => {
            state.raw_notes.sources().len() + change.items().len() <= MAX_SOURCES
                && change.items().iter().all(|source| holds_its_passages(source))
        }
        Update::Outlined(manuscript) => {
            manuscript.parts.len() <= MAX_PARTS
                && are_distinct(manuscript.parts.iter().map(|part| part.id))
                && manuscript
                    .parts
                    .iter()
                    .filter_map(|p| p.checked.as_deref())
                    .all(holds_its_claims)
        }
        Update::Wrote(part) => part.checked.as_deref().is_none_or(holds_its_claims),
        Update::Finished { status, .. } => status.is_final(),
        _ => true,
    }
}

/// The parser has bounded the depth.
fn clamp(value: &mut Value, limit: u64) {
    match value {
        Value::Number(number) if number.as_u64().is_some_and(|n| n > limit) => {
            *value = limit.into()
        }
        Value::Array(items) => items.iter_mut().for_each(|item| clamp(item, limit)),
        // An echo belongs to its provider, and nothing here computes with it.
        Value::Object(fields) => {
            for (name, field) in fields.iter_mut().filter(|(name, _)| *name != "echo") {
                let holds_times = name == "updates" || name.ends_with("_ms");
                clamp(field, if holds_times { MAX_TIME_MS } else { MAX_NUMBER });
            }
        }
        _ => {}
    }
}

/// A new task goes below one that is there, and a known one stays where it is. So parents form
/// no cycle.
fn has_a_place(tree: &Tree, task: &Task) -> bool {
    match tree.task(task.id) {
        Some(old) => old.scope == task.scope && old.is_unstarted(),
        None => {
            task.scope.is_none_or(|parent| tree.task(parent).is_some())
                && tree.depth(task.scope) < MAX_DEPTH
                && task.status != Status::Running
        }
    }
}

fn holds_its_passages(source: &Source) -> bool {
    are_in_order(source.passages.iter().map(|passage| passage.span), &source.document.text)
}

fn holds_its_claims(section: &Section) -> bool {
    are_in_order(section.claims.iter().map(|claim| claim.span), &section.markdown)
}

fn are_in_order(mut spans: impl Iterator<Item = Span>, text: &str) -> bool {
    let follows =
        |from, Span { start, end }| text.get(start..end).filter(|_| from <= start).map(|_| end);
    spans.try_fold(0, follows).is_some()
}

fn are_distinct(mut ids: impl Iterator<Item = u32>) -> bool {
    let mut seen = BTreeSet::new();
    ids.all(|id| seen.insert(id))
}
