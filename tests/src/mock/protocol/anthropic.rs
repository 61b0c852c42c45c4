//! Anthropic's Messages.

use anyhow::{Result, ensure};
use footnote_core::internal::model::{Finish, Message, Reply, Request, Usage};
use footnote_core::internal::service::Json;
use serde_json::{Value, json};

use super::{Dialect, OWN_ID, Page, REASONING, Received, SIGNATURE, WINDOW};
use super::{limit, pieces, result, text_of, tool, tool_call, typed_frame};

const MAX_CACHE_MARKS: usize = 4;

pub(super) struct Anthropic;

impl Dialect for Anthropic {
    fn decode(&self, received: &Received) -> Result<Request> {
        for header in ["anthropic-version", "anthropic-dangerous-direct-browser-access"] {
            ensure!(!received.header(header).is_empty(), "{header}: header is required");
        }
        let body = &received.body;
        let marks = body.to_string().matches("\"cache_control\":").count();
        ensure!(
            marks <= MAX_CACHE_MARKS,
            "A maximum of 4 blocks with cache_control may be provided"
        );
        let mut messages = Vec::new();
        for turn in body.list("messages") {
            let blocks = turn.list("content");
            let is_blank = |block: &Value| {
                block.text("type") == "text" && block.text("text").trim().is_empty()
            };
            ensure!(!blocks.iter().any(is_blank), "text content blocks must be non-empty");
            if turn.text("role") == "assistant" {
                messages.push(assistant(turn)?);
                continue;
            }
            for block in blocks {
                let failed = block.at("is_error") == true;
                messages.push(match block.text("tool_use_id") {
                    "" => Message::user(block.text("text")),
                    id => result(&messages, id, &text_of(block.at("content")), failed),
                });
            }
        }
        let functions = body.list("tools").iter().filter(|entry| entry.get("type").is_none());
        Ok(Request {
            system: text_of(body.at("system")),
            messages,
            tools: functions.map(|entry| tool(entry, "input_schema")).collect(),
            expects_call: body.text("tool_choice/type") == "any",
            max_output_tokens: limit(body, &["max_tokens"]),
        })
    }

    fn stream(&self, reply: &Reply, usage: Usage, found: &[&Page]) -> Vec<String> {
        let deltas = |kind: &str, field: &str, text: &str| -> Vec<Value> {
            pieces(text).into_iter().map(|piece| json!({"type": kind, field: piece})).collect()
        };
        let mut blocks = Vec::new();
        if !found.is_empty() {
            let search = json!({"type": "server_tool_use", "id": "srv", "name": "web_search"});
            blocks.push((search, deltas("input_json_delta", "partial_json", r#"{"query":"q"}"#)));
            let pages: Value =
                found.iter().map(|p| json!({"url": p.url, "title": p.title})).collect();
            blocks.push((json!({"type": "web_search_tool_result", "content": pages}), Vec::new()));
        }
        if !reply.calls.is_empty() {
            let thinking = deltas("thinking_delta", "thinking", REASONING);
            let signed = [thinking, deltas("signature_delta", "signature", SIGNATURE)].concat();
            blocks.push((json!({"type": "thinking", "thinking": "", "signature": ""}), signed));
        }
        blocks
            .push((json!({"type": "text", "text": ""}), deltas("text_delta", "text", &reply.text)));
        for call in &reply.calls {
            let start = json!({"type": "tool_use", "id": call.id, "name": call.name, "input": {}});
            blocks.push((start, deltas("input_json_delta", "partial_json", &call.arguments)));
        }

        let message = json!({"usage": {"input_tokens": usage.input, "output_tokens": 1}});
        let mut events = vec![json!({"type": "message_start", "message": message})];
        for (index, (block, deltas)) in blocks.into_iter().enumerate() {
            events.push(
                json!({"type": "content_block_start", "index": index, "content_block": block}),
            );
            let delta =
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
            events.extend(deltas.into_iter().map(delta));
            events.push(json!({"type": "content_block_stop", "index": index}));
        }
        let reason = match reply.finish {
            Finish::OutputLimit => "max_tokens",
            Finish::Complete if reply.calls.is_empty() => "end_turn",
            Finish::Complete => "tool_use",
        };
        let (delta, usage) =
            (json!({"stop_reason": reason}), json!({"output_tokens": usage.output}));
        events.push(json!({"type": "message_delta", "delta": delta, "usage": usage}));
        events.push(json!({"type": "message_stop"}));
        events.iter().map(typed_frame).collect()
    }

    fn key<'a>(&self, received: &'a Received) -> &'a str {
        received.header("x-api-key")
    }

    fn models(&self, names: &[&str]) -> Value {
        let entry = |name| json!({"id": name, "max_input_tokens": WINDOW});
        json!({"data": names.iter().map(entry).collect::<Value>(), "has_more": false})
    }
}

fn assistant(turn: &Value) -> Result<Message> {
    let first = turn.at("content/0");
    let is_signed = first.text("thinking") == REASONING && first.text("signature") == SIGNATURE;
    ensure!(
        is_signed || first.text("type") != "thinking",
        "Invalid `signature` in `thinking` block"
    );
    let mut calls = Vec::new();
    for block in turn.list("content").iter().filter(|block| block.text("type") == "tool_use") {
        let id = block.text("id");
        let is_safe = id.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        ensure!(is_safe, "tool_use.id: String should match pattern");
        ensure!(block.at("input").is_object(), "tool_use.input: Input should be a dictionary");
        ensure!(is_signed || !id.starts_with(OWN_ID), "Expected `thinking`, but found `tool_use`");
        calls.push(tool_call(id, block.text("name"), block.at("input")));
    }
    Ok(Message::Assistant { text: text_of(turn.at("content")), calls, echo: None })
}
