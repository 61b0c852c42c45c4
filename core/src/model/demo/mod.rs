//! The demo: a rule-based stand-in for a model.
//!
//! It is no recording. It sees only the request, as a model would; it plans from the question's
//! words, calls the real tools, and writes by picking sentences from what they found.

mod analyst;
mod caller;
mod planner;
mod reading;
mod researcher;
mod samples;
mod writer;

use std::rc::Rc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use serde_json::Value;

pub(crate) use analyst::can_query;
pub use samples::sample_documents;

use super::{Model, Reply, Request, ToolCall};
use crate::ports::Clock;
use crate::{Failure, prompts};

/// The pace, which lets a person watch.
const THINKING_MS: u64 = 650;
const PIECE_MS: u64 = 25;
const PIECE_BYTES: usize = 14;
/// Longer text goes in larger pieces, so that a run's length has a bound.
const MAX_PIECES: usize = 80;

/// [`reply`], at a watchable pace.
pub struct Demo {
    clock: Rc<dyn Clock>,
}

impl Demo {
    /// A demo that waits on `clock`.
    pub fn new(clock: Rc<dyn Clock>) -> Self {
        Self { clock }
    }
}

impl Model for Demo {
    fn complete<'a>(
        &'a self,
        request: &'a Request,
        on_text: &'a dyn Fn(&str),
    ) -> LocalBoxFuture<'a, Result<Reply, Failure>> {
        async move {
            let reply = reply(request);
            if !reply.calls.is_empty() {
                self.clock.sleep(THINKING_MS).await;
            }
            let size = PIECE_BYTES.max(reply.text.len() / MAX_PIECES);
            let mut rest = reply.text.as_str();
            while !rest.is_empty() {
                let (piece, later) = rest.split_at(rest.ceil_char_boundary(size));
                on_text(piece);
                rest = later;
                self.clock.sleep(PIECE_MS).await;
            }
            Ok(reply)
        }
        .boxed_local()
    }
}

/// What the demo says to a request.
pub fn reply(request: &Request) -> Reply {
    let plays = |prompt: &str| request.system.contains(prompt.trim());
    if plays(prompts::SUPERVISOR) {
        planner::supervise(request)
    } else if plays(prompts::SQL_SPECIALIST) {
        analyst::analyse(request)
    } else if plays(prompts::TOOLS_SPECIALIST) {
        caller::use_tools(request)
    } else if plays(prompts::RESEARCHER) {
        researcher::research(request)
    } else if plays(prompts::OUTLINE) {
        writer::outline(request)
    } else if plays(prompts::SECTION) {
        say(analyst::table(reading::opening(request)).unwrap_or_else(|| writer::section(request)))
    } else if plays(prompts::SUMMARY) {
        say(writer::summary(request))
    } else {
        planner::route(request)
    }
}

fn say(text: impl Into<String>) -> Reply {
    Reply { text: text.into(), ..Reply::default() }
}

fn call<'a>(request: &Request, calls: impl IntoIterator<Item = (&'a str, Value)>) -> Reply {
    let calls = calls.into_iter().enumerate().map(|(index, (name, arguments))| ToolCall {
        id: format!("call_{}_{index}", request.messages.len()),
        name: name.to_owned(),
        arguments: arguments.to_string(),
    });
    Reply { calls: calls.collect(), ..Reply::default() }
}

fn offers(request: &Request, tool: &str) -> bool {
    request.tools.iter().any(|spec| spec.name == tool)
}
