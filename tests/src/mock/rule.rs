//! Scripted replies, delays and faults.

use std::collections::BTreeMap;

use footnote_core::internal::model::{Finish, Reply, Request, ToolCall};
use serde::Deserialize;
use serde_json::Value;

use super::Received;
use super::http::Response;

/// What to do with certain requests. The first rule that matches is used, and every field may be
/// left out.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Rule {
    /// The service to match, as [`Received::service`] names it. The default is `model`.
    pub to: Option<String>,
    /// Matches only requests whose address or body holds this.
    pub contains: String,
    /// Matches only model requests that offer this tool.
    pub tool: Option<String>,
    /// Lets this many matching requests by first.
    pub skip: u32,
    /// How often it applies: once by default, and always if 0.
    pub times: Option<u32>,

    /// The model's text.
    pub text: Option<String>,
    /// The model's calls.
    pub calls: Vec<Call>,
    /// Ends the model's reply as if at the output limit.
    pub output_limit: bool,

    /// A status to answer with.
    pub status: Option<u16>,
    /// A body to answer with: a string as it is, anything else as JSON.
    pub body: Option<Value>,
    /// Headers to add.
    pub headers: BTreeMap<String, String>,

    /// The wait before answering.
    pub delay_ms: u64,
    /// The wait before each event of a stream.
    pub piece_delay_ms: u64,
    /// Waits until this name is released.
    pub hold: Option<String>,
    /// How to misbehave.
    pub fault: Option<Fault>,
}

/// A scripted tool call.
#[derive(Debug, Clone, Deserialize)]
pub struct Call {
    name: String,
    /// A string is sent as it is, so it may be broken JSON.
    #[serde(default)]
    arguments: Value,
}

/// The ways of misbehaving.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Fault {
    /// Closes the connection without a word.
    Reset,
    /// Never answers.
    Hang,
    /// Sends half the body, then nothing.
    Stall,
    /// Sends half the body, and ends it as if it were whole.
    Cut,
    /// Sends half the body, then closes the connection.
    Break,
    /// Sends a web page.
    Garbage,
    /// Leaves out the CORS headers.
    NoCors,
}

/// Uses up the first rule that matches. The default rule changes nothing.
pub(super) fn take(rules: &mut Vec<Rule>, received: &Received, request: Option<&Request>) -> Rule {
    let whole = format!("{} {}", received.url, received.body);
    for (at, rule) in rules.iter_mut().enumerate() {
        let tools = request.map_or(&[][..], |request| &request.tools);
        if rule.to.as_deref().unwrap_or("model") != received.service
            || !whole.contains(&rule.contains)
            || rule.tool.as_ref().is_some_and(|name| tools.iter().all(|tool| tool.name != *name))
        {
            continue;
        }
        match (rule.skip, &mut rule.times) {
            (1.., _) => rule.skip -= 1,
            (0, Some(0)) => return rule.clone(),
            (0, None | Some(1)) => return rules.remove(at),
            (0, Some(times)) => {
                *times -= 1;
                return rule.clone();
            }
        }
    }
    Rule::default()
}

impl Rule {
    /// The model's reply: the scripted one, or else `unscripted`.
    pub(super) fn reply(&self, unscripted: impl FnOnce() -> Reply) -> Reply {
        let calls = self.calls.iter().map(|call| ToolCall {
            name: call.name.clone(),
            arguments: verbatim(&call.arguments),
            ..ToolCall::default()
        });
        let text = self.text.clone().unwrap_or_default();
        let scripted = Reply { text, calls: calls.collect(), ..Reply::default() };
        let reply = if self.speaks() { scripted } else { unscripted() };
        if self.output_limit { Reply { finish: Finish::OutputLimit, ..reply } } else { reply }
    }

    /// Whether it gives the model's words.
    pub(super) fn speaks(&self) -> bool {
        self.text.is_some() || !self.calls.is_empty()
    }

    /// The whole reply, if the rule gives it.
    pub(super) fn response(&self) -> Option<Response> {
        if self.fault == Some(Fault::Garbage) {
            return Some(Response::new(200, "text/html", vec!["<h1>Sign in to Wi-Fi</h1>".into()]));
        }
        let body = self.body.iter().map(verbatim).collect();
        let status = self.status.or(self.body.as_ref().map(|_| 200))?;
        Some(Response::new(status, "application/json", body))
    }
}

fn verbatim(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
