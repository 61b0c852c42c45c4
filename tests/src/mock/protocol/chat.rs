//! Chat Completions, as strict as DeepSeek is about reasoning.

use anyhow::{Result, bail, ensure};
use footnote_core::internal::model::{Finish, Message, Reply, Request, Usage};
use footnote_core::internal::service::Json;
use serde_json::{Value, json};

use super::{Dialect, OWN_ID, Page, REASONING, Received};
use super::{limit, pieces, result, text_of, tool, tool_call};

pub(super) struct Chat;

impl Dialect for Chat {
    fn decode(&self, received: &Received) -> Result<Request> {
        let body = &received.body;
        ensure!(body.at("tools") != &json!([]), "[] is too short - 'tools'");
        let (mut system, mut messages) = (String::new(), Vec::new());
        for turn in body.list("messages") {
            let text = text_of(turn.at("content"));
            match turn.text("role") {
                "system" => system = text,
                "user" => messages.push(Message::user(text)),
                "tool" => messages.push(result(&messages, turn.text("tool_call_id"), &text, false)),
                "assistant" => messages.push(assistant(turn, text)?),
                role => bail!("unknown role `{role}`"),
            }
        }
        let tools = body.list("tools").iter().map(|entry| tool(entry.at("function"), "parameters"));
        Ok(Request {
            system,
            messages,
            tools: tools.collect(),
            expects_call: body.text("tool_choice") == "required",
            max_output_tokens: limit(body, &["max_tokens", "max_completion_tokens"]),
        })
    }

    fn stream(&self, reply: &Reply, usage: Usage, found: &[&Page]) -> Vec<String> {
        let cite = |page: &&Page| json!({"url_citation": {"url": page.url, "title": page.title}});
        let annotations: Value = found.iter().map(cite).collect();
        let mut deltas = vec![json!({"role": "assistant", "annotations": annotations})];
        if !reply.calls.is_empty() {
            deltas.push(json!({"reasoning_content": REASONING}));
        }
        deltas.extend(pieces(&reply.text).iter().map(|text| json!({"content": text})));
        for (index, call) in reply.calls.iter().enumerate() {
            let first = json!({"index": index, "id": call.id, "function": {"name": call.name}});
            let more = |part| json!({"index": index, "function": {"arguments": part}});
            let parts = [first].into_iter().chain(pieces(&call.arguments).into_iter().map(more));
            deltas.extend(parts.map(|part| json!({"tool_calls": [part]})));
        }
        let reason = match reply.finish {
            Finish::OutputLimit => "length",
            Finish::Complete if reply.calls.is_empty() => "stop",
            Finish::Complete => "tool_calls",
        };
        let usage = json!({"prompt_tokens": usage.input, "completion_tokens": usage.output});
        let chunks =
            deltas.into_iter().map(|delta| json!({"choices": [{"delta": delta}]})).chain([
                json!({"choices": [{"delta": {}, "finish_reason": reason}]}),
                json!({"choices": [], "usage": usage}),
            ]);
        chunks
            .map(|chunk| format!("data: {chunk}\n\n"))
            .chain(["data: [DONE]\n\n".into()])
            .collect()
    }
}

fn assistant(turn: &Value, text: String) -> Result<Message> {
    let mut calls = Vec::new();
    for call in turn.list("tool_calls") {
        let (id, arguments) = (call.text("id"), call.text("function/arguments"));
        ensure!(serde_json::from_str::<Value>(arguments)?.is_object(), "invalid call arguments");
        ensure!(
            !id.starts_with(OWN_ID) || turn.text("reasoning_content") == REASONING,
            "The `reasoning_content` in the thinking mode must be passed back to the API."
        );
        calls.push(tool_call(id, call.text("function/name"), arguments));
    }
    Ok(Message::Assistant { text, calls, echo: None })
}
