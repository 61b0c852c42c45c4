//! A sub-agent's private context.

use serde::{Deserialize, Serialize};

use crate::model::{Message, ToolCall};
use crate::{Failure, FailureKind, PassageId};

/// All that one atomic task has said and seen. No other task's prompt is built from it.
#[derive(Debug, Clone, Default)]
pub struct Worker {
    /// Everything after the opening message, which is built anew from the state each turn.
    pub messages: Vec<Message>,
    /// The calls of the latest turn, until all have returned.
    open: Vec<(u32, ToolCall, Option<ToolResult>)>,
    /// Every call so far. Unlike `messages`, this survives a summary.
    pub calls: Vec<ToolCall>,
    /// The passages that each call showed, best first.
    pub shown: Vec<Vec<PassageId>>,
    /// The latest failure of a service.
    pub failure: Option<Failure>,
    pub turns: u32,
    /// Turns that were of no use.
    pub slips: u32,
}

/// What a tool gave back.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub output: String,
    /// Whether `output` is an error.
    pub failed: bool,
    /// The service's failure, where the error is not the model's own.
    pub failure: Option<Failure>,
    /// The passages that `output` shows, best first.
    pub passages: Vec<PassageId>,
}

impl ToolResult {
    pub fn text(output: impl Into<String>) -> Self {
        Self { output: output.into(), ..Self::default() }
    }

    /// An error that the model can mend.
    pub fn mistake(output: impl Into<String>) -> Self {
        Self { failed: true, ..Self::text(output) }
    }

    /// Whether the tool itself answered or refused, so that the call's outcome is known.
    pub(super) fn is_tools_own(&self) -> bool {
        use FailureKind::*;
        self.failure.as_ref().map_or(!self.failed, |failure| {
            matches!(failure.kind, ToolFailed | Rejected | BadKey | Quota | RateLimited)
        })
    }
}

impl From<Failure> for ToolResult {
    fn from(failure: Failure) -> Self {
        Self { failure: Some(failure.clone()), ..Self::mistake(failure.to_string()) }
    }
}

impl Worker {
    /// The calls that have not returned.
    pub fn waiting_calls(&self) -> impl Iterator<Item = (u32, &ToolCall)> {
        self.open.iter().filter(|(.., result)| result.is_none()).map(|(id, call, _)| (*id, call))
    }

    pub(super) fn call(&mut self, id: u32, call: &ToolCall) {
        self.open.push((id, call.clone(), None));
        self.calls.push(call.clone());
    }

    /// Results join the messages together and in call order, as providers require, whatever
    /// order they arrive in.
    pub(super) fn answer(&mut self, id: u32, result: &ToolResult) {
        let Some((.., slot)) = self.open.iter_mut().find(|(open, ..)| *open == id) else { return };
        *slot = Some(result.clone());
        if !result.passages.is_empty() {
            self.shown.push(result.passages.clone());
        }
        if result.failure.is_some() {
            self.failure.clone_from(&result.failure);
        }
        if self.waiting_calls().next().is_none() {
            self.messages.extend(self.open.drain(..).map(|(_, call, result)| {
                let ToolResult { output, failed, .. } = result.unwrap_or_default();
                Message::Tool { call_id: call.id, name: call.name, output, failed }
            }));
        }
    }
}
