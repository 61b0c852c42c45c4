//! The server's side of the four protocols. It shares no code with the client's side.

mod anthropic;
mod chat;
mod gemini;
mod responses;

use anyhow::Result;
use footnote_core::internal::model::{Message, Reply, Request, ToolCall, ToolSpec, Usage};
use footnote_core::internal::service::Json;
use serde_json::{Value, json};

use super::http::{Received, Response};
use super::model::error;
use super::pages::Page;

/// Starts the id of each call that the mock makes. Those must come back with their reasoning.
pub(super) const OWN_ID: &str = "mock";
const REASONING: &str = "A tool will help.";
const SIGNATURE: &str = "c2lnbmVk";
const WINDOW: u32 = 64_000;

pub(super) trait Dialect {
    /// The request, or why the real service would refuse it.
    fn decode(&self, received: &Received) -> Result<Request>;

    /// The events of a reply, for which a search `found` these pages.
    fn stream(&self, reply: &Reply, usage: Usage, found: &[&Page]) -> Vec<String>;

    fn key<'a>(&self, received: &'a Received) -> &'a str {
        received.bearer()
    }

    fn bad_key(&self, key: &str) -> Response {
        error(401, &format!("Incorrect API key provided: {key}."))
    }

    fn models(&self, names: &[&str]) -> Value {
        let pricing = json!({"prompt": "0.000002", "completion": "0.000008"});
        let entry = |name| json!({"id": name, "context_length": WINDOW, "pricing": pricing});
        json!({"data": names.iter().map(entry).collect::<Value>()})
    }
}

pub(super) fn of(received: &Received) -> Option<&'static dyn Dialect> {
    match received.path() {
        "/v1/models" if !received.header("x-api-key").is_empty() => Some(&anthropic::Anthropic),
        "/v1/chat/completions" | "/v1/models" => Some(&chat::Chat),
        "/v1/responses" => Some(&responses::Responses),
        "/v1/messages" => Some(&anthropic::Anthropic),
        path if path.starts_with("/v1beta/models") => Some(&gemini::Gemini),
        _ => None,
    }
}

/// Text in the small pieces that a model streams.
fn pieces(text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(24).map(String::from_iter).collect()
}

/// An event that is named after its type.
fn typed_frame(event: &Value) -> String {
    format!("event: {}\ndata: {event}\n\n", event.text("type"))
}

fn tool(tool: &Value, schema: &str) -> ToolSpec {
    let (name, description) = (tool.text("name").into(), tool.text("description").into());
    ToolSpec { name, description, parameters: tool.at(schema).clone() }
}

fn tool_call(id: &str, name: &str, arguments: impl ToString) -> ToolCall {
    ToolCall { id: id.into(), name: name.into(), arguments: arguments.to_string() }
}

/// The result of the call `id` in `history`. Most protocols do not repeat the tool's name.
fn result(history: &[Message], id: &str, output: &str, failed: bool) -> Message {
    let name = history.iter().rev().find_map(|message| match message {
        Message::Assistant { calls, .. } => calls.iter().find(|call| call.id == id),
        _ => None,
    });
    let name = name.map(|call| call.name.clone()).unwrap_or_default();
    Message::Tool { call_id: id.into(), name, output: output.into(), failed }
}

/// A string, or the text of a list of parts.
fn text_of(content: &Value) -> String {
    let parts = content.list("").iter().filter(|part| part.at("thought") != true);
    std::iter::once(content.text("")).chain(parts.map(|part| part.text("text"))).collect()
}

fn limit(body: &Value, paths: &[&str]) -> u32 {
    let limit = paths.iter().map(|path| body.count(path)).max().unwrap_or_default();
    limit.try_into().unwrap_or(u32::MAX)
}
