//! Calculating, and keeping any tool's text as a source.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Workbench, excerpt, pages};
use crate::builtin::Builtin;
use crate::prompt::one_line;
use crate::run::{RunState, ToolResult};
use crate::{Document, Failure, FailureKind};

/// What is kept of a result, as of a page.
const MAX_BYTES: usize = 500_000;
const ERROR_TOKENS: usize = 150;

#[derive(Deserialize, JsonSchema)]
pub struct Calculate {
    /// JavaScript. Its result is what it logs, and its last expression. Label each number.
    #[serde(alias = "expression", alias = "script")]
    code: String,
}

pub async fn calculate(bench: &Workbench<'_>, Calculate { code }: Calculate) -> ToolResult {
    let Some(calculator) = &bench.shelves.calculator else {
        return ToolResult::mistake("There is no such tool.");
    };
    let title = bench.log.read(RunState::language).pick("Calculation", "计算");
    match calculator.run(code.trim()).await {
        Ok(text) => {
            show(bench, Document::computed(title, &text, Builtin::Calculate.name(), code.trim()))
        }
        Err(error) => {
            Failure::new(FailureKind::ToolFailed, one_line(&error, ERROR_TOKENS)).at(title).into()
        }
    }
}

/// Keeps a result as a source, and shows as much of its start as fits.
pub fn show(bench: &Workbench<'_>, mut result: Document) -> ToolResult {
    let language = bench.log.read(RunState::language);
    let is_cut = result.text.len() > MAX_BYTES;
    if is_cut {
        result.text.truncate(result.text.floor_char_boundary(MAX_BYTES));
        result.text +=
            language.pick("\n\n(Cut off: the result is longer.)", "\n\n（已截断：结果更长。）");
    } else if result.text.trim().is_empty() {
        result.text = language.pick("The result is empty.", "结果为空。").to_owned();
    }
    let id = pages::keep(bench.log, Rc::new(result));
    bench.log.read(|state| {
        let source = state.raw_notes.source(id);
        let all: Vec<_> = source.into_iter().flat_map(|source| source.passage_ids()).collect();
        let (mut text, passages) = excerpt::within(&state.raw_notes, &all, bench.tokens / 10 * 9);
        if passages.len() < all.len() {
            text += &format!("This is only its start: read {id} by query or offset for more.");
        }
        if is_cut {
            text += " It was too long to keep whole, and its end is cut off.";
        }
        ToolResult { passages, ..ToolResult::text(text) }
    })
}
