//! OpenAI's Responses, with nothing stored.

use anyhow::{Result, ensure};
use footnote_core::internal::model::{Finish, Message, Reply, Request, Usage};
use footnote_core::internal::service::Json;
use serde_json::{Value, json};

use super::{Dialect, OWN_ID, Page, Received, SIGNATURE};
use super::{limit, pieces, result, text_of, tool, tool_call, typed_frame};

pub(super) struct Responses;

impl Dialect for Responses {
    fn decode(&self, received: &Received) -> Result<Request> {
        let body = &received.body;
        let mut messages = Vec::new();
        // Whether the model's current turn began with its reasoning.
        let mut has_reasoning = false;
        for item in body.list("input") {
            let id = item.text("call_id");
            if item.text("role") == "user" || item.text("type") == "function_call_output" {
                has_reasoning = false;
                messages.push(match id {
                    "" => Message::user(text_of(item.at("content"))),
                    id => result(&messages, id, item.text("output"), false),
                });
                continue;
            }
            if !matches!(messages.last(), Some(Message::Assistant { .. })) {
                messages.push(Message::assistant(""));
            }
            let Some(Message::Assistant { text, calls, .. }) = messages.last_mut() else {
                continue;
            };
            match item.text("type") {
                "reasoning" => {
                    ensure!(item.text("encrypted_content") == SIGNATURE, "Item was not found.");
                    has_reasoning = true;
                }
                "function_call" => {
                    ensure!(
                        has_reasoning || !id.starts_with(OWN_ID),
                        "Item '{id}' was provided without its required 'reasoning' item."
                    );
                    calls.push(tool_call(id, item.text("name"), item.text("arguments")));
                }
                _ => text.push_str(&text_of(item.at("content"))),
            }
        }
        ensure!(!has_reasoning, "'reasoning' was provided without its required following item.");
        let functions = body.list("tools").iter().filter(|entry| entry.text("type") == "function");
        Ok(Request {
            system: body.text("instructions").to_owned(),
            messages,
            tools: functions.map(|entry| tool(entry, "parameters")).collect(),
            expects_call: body.text("tool_choice") == "required",
            max_output_tokens: limit(body, &["max_output_tokens"]),
        })
    }

    fn stream(&self, reply: &Reply, usage: Usage, found: &[&Page]) -> Vec<String> {
        let done = |item| json!({"type": "response.output_item.done", "item": item});
        let mut events = vec![json!({"type": "response.created"})];
        if !reply.calls.is_empty() {
            events.push(done(json!({"type": "reasoning", "encrypted_content": SIGNATURE})));
        }
        if !reply.text.is_empty() {
            let delta = |text| json!({"type": "response.output_text.delta", "delta": text});
            events.extend(pieces(&reply.text).into_iter().map(delta));
            let cite = |page: &&Page| json!({"url": page.url, "title": page.title});
            let annotations: Value = found.iter().map(cite).collect();
            let part =
                json!({"type": "output_text", "text": reply.text, "annotations": annotations});
            events.push(done(json!({"type": "message", "role": "assistant", "content": [part]})));
        }
        events.extend(reply.calls.iter().map(|call| {
            done(json!({
                "type": "function_call", "id": format!("fc_{}", call.id), "call_id": call.id,
                "name": call.name, "arguments": call.arguments,
            }))
        }));
        let status = if reply.finish == Finish::Complete { "completed" } else { "incomplete" };
        let usage = json!({"input_tokens": usage.input, "output_tokens": usage.output});
        let response = json!({"status": status, "usage": usage});
        events.push(json!({"type": format!("response.{status}"), "response": response}));
        events.iter().map(typed_frame).collect()
    }
}
