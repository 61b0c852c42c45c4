//! The timeline of model and tool calls.

use std::collections::HashMap;
use std::ops::Range;

use super::{Part, Progress};
use crate::Failure;
use crate::event::{Event, Purpose, Spend};

/// What a run has called, and what that cost.
#[derive(Debug, Default)]
pub struct Trace {
    /// Every call, in the order in which they began.
    pub steps: Vec<Step>,
    /// The total so far.
    pub spend: Spend,
    model_calls: HashMap<u32, ModelCall>,
}

/// A call in the timeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    /// The model call with this id.
    Model(u32),
    /// The tool call at this place in [`Work::calls`](super::Work::calls).
    Tool(usize),
}

/// One request to a model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelCall {
    /// Why it was made.
    pub purpose: Purpose,
    /// The task that made it.
    pub task_id: Option<String>,
    /// Which try it was, from 1.
    pub attempt: u32,
    /// How far it is.
    pub progress: Progress,
    /// When it began.
    pub started_ms: u64,
    /// When it ended.
    pub ended_ms: Option<u64>,
    /// The tokens sent.
    pub input_tokens: u64,
    /// The tokens received.
    pub output_tokens: u64,
    /// Why it failed.
    pub failure: Option<Failure>,
}

impl Trace {
    /// A request that was made.
    pub fn model_call(&self, id: u32) -> Option<&ModelCall> {
        self.model_calls.get(&id)
    }

    pub(super) fn apply(
        &mut self,
        event: &Event,
        new_calls: Range<usize>,
        changed: &mut Vec<Part>,
    ) {
        match event {
            Event::ModelCallStart { id, task_id, purpose, attempt, at_ms } => {
                let call = ModelCall {
                    purpose: *purpose,
                    task_id: task_id.clone(),
                    attempt: *attempt,
                    progress: Progress::Running,
                    started_ms: *at_ms,
                    ended_ms: None,
                    input_tokens: 0,
                    output_tokens: 0,
                    failure: None,
                };
                if self.model_calls.insert(*id, call).is_none() {
                    self.steps.push(Step::Model(*id));
                }
                changed.extend([Part::Steps, Part::ModelCall(*id)]);
            }
            Event::ModelCallEnd {
                id,
                input_tokens,
                output_tokens,
                status,
                failure,
                spend,
                at_ms,
            } => {
                if let Some(call) = self.model_calls.get_mut(id) {
                    call.progress = Progress::ended(*status, None);
                    call.ended_ms = Some(*at_ms);
                    call.input_tokens = *input_tokens;
                    call.output_tokens = *output_tokens;
                    call.failure.clone_from(failure);
                }
                self.spend = *spend;
                changed.extend([Part::Spend, Part::ModelCall(*id)]);
            }
            _ if !new_calls.is_empty() => {
                self.steps.extend(new_calls.map(Step::Tool));
                changed.push(Part::Steps);
            }
            _ => {}
        }
    }

    pub(super) fn cancel_running(&mut self, now_ms: u64, changed: &mut Vec<Part>) {
        for (&id, call) in &mut self.model_calls {
            if call.progress == Progress::Running {
                call.progress = Progress::Cancelled;
                call.ended_ms = Some(now_ms);
                changed.push(Part::ModelCall(id));
            }
        }
    }
}
