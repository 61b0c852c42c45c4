//! Tool calls written as JSON, for models that have no tool calling.

use serde_json::{Value, json};

use super::protocol::{arguments_object, name_calls};
use super::{Finish, Message, Reply, Request, ToolCall, ToolSpec, parse_arguments};
use crate::json::Json;

/// A small model that is held to a schema would otherwise go on listing calls.
const MAX_CALLS: usize = 5;

/// The request with its tools described in the instructions.
pub(super) fn describe_tools(request: &Request) -> Request {
    let call = r#"{"calls":[{"name":"TOOL","arguments":{...}}]}"#;
    let mut system =
        format!("{}\n\nYour tools, each with its arguments' schema:\n", request.system);
    for ToolSpec { name, description, parameters } in &request.tools {
        system.push_str(&format!("- {name}: {description} {parameters}\n"));
    }
    system.push_str(&format!("\nReply with one JSON object only. To use tools: {call}"));
    if !request.expects_call {
        system.push_str(r#" To answer instead: {"calls":[],"answer":"YOUR ANSWER"}"#);
    }
    Request { system, ..without_tools(request) }
}

/// The request with no tools, and its past calls and results as plain turns.
pub(super) fn without_tools(request: &Request) -> Request {
    let mut messages = Vec::new();
    for message in &request.messages {
        let said = match message {
            Message::User { text } => text.clone(),
            Message::Tool { name, output, .. } => format!("Result of {name}:\n{output}"),
            Message::Assistant { calls, .. } if calls.is_empty() => {
                messages.push(message.clone());
                continue;
            }
            Message::Assistant { calls, .. } => {
                let call = |call: &ToolCall| json!({"name": call.name, "arguments": arguments_object(call)});
                let written = json!({"calls": calls.iter().map(call).collect::<Value>()});
                messages.push(Message::assistant(written.to_string()));
                continue;
            }
        };
        // Many chat templates refuse two turns of one role in a row.
        match messages.last_mut() {
            Some(Message::User { text }) => text.extend(["\n\n", &said]),
            _ => messages.push(Message::user(said)),
        }
    }
    let (system, max_output_tokens) = (request.system.clone(), request.max_output_tokens);
    Request { system, messages, max_output_tokens, ..Request::default() }
}

/// The schema of the reply that [`describe_tools`] asks for.
pub(super) fn schema(request: &Request) -> Value {
    let object = |properties: Value| {
        let required: Vec<_> = properties.as_object().into_iter().flat_map(|p| p.keys()).collect();
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    };
    let choices = request.tools.iter().map(|tool| {
        object(
            json!({"name": {"type": "string", "enum": [tool.name]}, "arguments": tool.parameters}),
        )
    });
    let mut properties = json!({"calls": {
        "type": "array",
        "items": {"anyOf": choices.collect::<Value>()},
        "minItems": u8::from(request.expects_call),
        // A tool that is offered alone takes the whole reply, such as an outline.
        "maxItems": if request.tools.len() == 1 { 1 } else { MAX_CALLS },
    }});
    if !request.expects_call {
        properties.set("answer", json!({"type": "string"}));
    }
    object(properties)
}

/// Turns the reply to [`describe_tools`] into the one that tool calling would have given.
pub(super) fn read(reply: &mut Reply, request: &Request) {
    let written = parse_arguments::<Value>(&reply.text).unwrap_or_default();
    let calls = calls_in(&written, request);
    let mut answer = Answer::default();
    let answer = answer.push(&reply.text);
    if !calls.is_empty() || written.get("answer").is_some() {
        (reply.text, reply.calls) = (written.text("answer").to_owned(), calls);
    } else if !answer.is_empty() || reply.text.contains("\"calls\"") {
        // Half a call is no answer, and half an answer is all that was shown.
        reply.text = answer;
    }
}

/// Takes up a call that a model with tool calling wrote out as text instead.
pub(super) fn salvage(reply: &mut Reply, request: &Request) {
    if reply.finish == Finish::Complete
        && let Ok(written) = parse_arguments(&reply.text)
    {
        reply.calls = calls_in(&written, request);
        if !reply.calls.is_empty() {
            reply.text.clear();
            reply.echo = None;
        }
    }
}

fn calls_in(written: &Value, request: &Request) -> Vec<ToolCall> {
    // Outside our own format, JSON is a call only if it names a tool.
    let is_known = |name: &str| request.tools.iter().any(|tool| tool.name == name);
    let listed = written.get("calls").or(written.get("tool_calls")).and_then(Value::as_array);
    let mut calls = Vec::new();
    for entry in listed.map_or(std::slice::from_ref(written), Vec::as_slice) {
        let entry = entry.get("function").filter(|inner| inner.is_object()).unwrap_or(entry);
        let name = entry.first_text(&["name", "tool"]);
        let Some(name) = name.filter(|name| listed.is_some() || is_known(name)) else { continue };
        let arguments =
            ["arguments", "parameters", "args"].iter().find_map(|field| entry.get(field));
        let arguments = arguments.map(Value::to_string).unwrap_or_default();
        let call = ToolCall { id: String::new(), name: name.to_owned(), arguments };
        if calls.len() < 4 * MAX_CALLS && !calls.contains(&call) {
            calls.push(call);
        }
    }
    name_calls(&mut calls, request.messages.len());
    calls
}

/// Picks the answer out of a written reply while it streams.
#[derive(Default)]
pub(super) struct Answer {
    state: State,
    held: String,
}

#[derive(Default)]
enum State {
    #[default]
    Opening,
    /// The model ignored the format and is just answering.
    Prose,
    InString,
    Silent,
}

impl Answer {
    /// The text to show for the next piece.
    pub fn push(&mut self, piece: &str) -> String {
        if !matches!(self.state, State::Silent) {
            self.held.push_str(piece);
        }
        if matches!(self.state, State::Opening) {
            self.read_opening();
        }
        match self.state {
            State::Opening | State::Silent => String::new(),
            State::Prose => std::mem::take(&mut self.held),
            State::InString => self.read_string(),
        }
    }

    fn read_opening(&mut self) {
        let held = self.held.trim_start();
        if !held.is_empty() && !held.starts_with(['{', '`', '<']) {
            self.state = State::Prose;
            return;
        }
        let mut seen = String::new();
        let start = held.char_indices().skip_while(|&(_, c)| c != '{');
        for (at, c) in start.filter(|(_, c)| !c.is_whitespace()) {
            seen.push(c);
            let openings = [r#"{"calls":[],"answer":""#, r#"{"answer":""#];
            if openings.contains(&seen.as_str()) {
                self.held = held.get(at + 1..).unwrap_or_default().to_owned();
                self.state = State::InString;
                return;
            }
            if !openings.iter().any(|opening| opening.starts_with(&seen)) {
                self.state = State::Silent;
                return;
            }
        }
    }

    /// Decodes what is held, unless it ends inside an escape.
    fn read_string(&mut self) -> String {
        let mut escaped = false;
        let end = self.held.find(|c| {
            let closes = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        });
        if let Some(end) = end {
            self.held.truncate(end);
            self.state = State::Silent;
        }
        let literal = format!("\"{}\"", self.held.replace('\n', "\\n"));
        let Ok(text) = serde_json::from_str(&literal) else { return String::new() };
        self.held.clear();
        text
    }
}
