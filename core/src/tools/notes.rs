//! Retrieving what the run has gathered.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Deserialize;

use super::excerpt;
use crate::evidence::distinct_terms;
use crate::model::{ToolCall, estimate_tokens, parse_arguments};
use crate::plan::Scope;
use crate::prompt::Block;
use crate::run::{Log, Note, RunState, ToolResult, Update};

const FINDINGS: usize = 6;
const PASSAGES: usize = 6;
const SUPERVISOR_TOKENS: usize = 1_200;

#[derive(Deserialize, JsonSchema)]
pub struct NotesQuery {
    query: String,
}

pub fn search(state: &RunState, NotesQuery { query }: &NotesQuery, tokens: usize) -> ToolResult {
    let wanted = distinct_terms(query);
    let overlap = |note: &Note| distinct_terms(&note.text).intersection(&wanted).count();
    let mut notes: Vec<_> = state
        .notes
        .iter()
        .map(|note| (overlap(note), note))
        .filter(|&(score, _)| score > 0)
        .collect();
    notes.sort_by_key(|&(score, _)| Reverse(score));
    let findings =
        Block::new("findings", notes.iter().take(FINDINGS).map(|(_, note)| note.marked()))
            .render(tokens / 3);
    let found = state.raw_notes.search(query, PASSAGES);
    let (text, passages) = excerpt::within(
        &state.raw_notes,
        &found,
        tokens.saturating_sub(estimate_tokens(&findings)),
    );
    match findings + &text {
        output if output.is_empty() => ToolResult::text("Nothing gathered so far matches."),
        output => ToolResult { passages, ..ToolResult::text(output) },
    }
}

/// Runs and logs a supervisor's search, and gives what its next turn is to see.
pub fn search_notes_for_supervisor(log: &Log, scope: Scope, call: &ToolCall) -> String {
    let (id, result) = log.read(|state| {
        let result =
            parse_arguments(&call.arguments).map(|query| search(state, &query, SUPERVISOR_TOKENS));
        (state.tool_calls + 1, result.unwrap_or_else(ToolResult::mistake))
    });
    let output = result.output.clone();
    log.commit(Update::ToolCalled { id, task: scope, call: call.clone() });
    log.commit(Update::ToolReturned { id, task: scope, result });
    output
}
