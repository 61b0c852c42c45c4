//! Anthropic's Messages.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::draft::withheld;
use super::{Call, Draft, Events, add_turn, arguments_object};
use crate::Failure;
use crate::json::Json;
use crate::model::{Finish, Message, Preset, Usage};
use crate::ports::HttpRequest;
use crate::settings::ModelSettings;

pub(super) fn authorize(model: &ModelSettings, request: HttpRequest) -> HttpRequest {
    // Ollama needs none of these headers, and its preflight refuses them.
    if Preset::at(model.address()).is_some_and(|preset| preset.name == "Ollama") {
        return request.bearer(&model.api_key);
    }
    request
        .header("x-api-key", model.api_key.reveal())
        .header("anthropic-version", "2023-06-01")
        .header("anthropic-dangerous-direct-browser-access", "true")
}

pub(super) fn encode(call: &Call) -> Value {
    let Call { model, request, .. } = call;
    let mut turns = Vec::new();
    for message in &request.messages {
        let role = if matches!(message, Message::Assistant { .. }) { "assistant" } else { "user" };
        add_turn(&mut turns, role, blocks(call, message));
    }
    // Writing to the cache costs extra, so only a conversation that is growing is marked.
    let cache = json!({"type": "ephemeral"});
    if let [_, .., ("user", blocks)] = turns.as_mut_slice()
        && let Some(last) = blocks.last_mut()
    {
        last.set("cache_control", cache.clone());
    }
    let messages = turns.into_iter().map(|(role, mut content)| {
        // Results must open their turn.
        content.sort_by_key(|block| block.text("type") != "tool_result");
        json!({"role": role, "content": content})
    });

    let mut body = json!({
        "model": model.name.trim(),
        "max_tokens": call.max_output_tokens(),
        "messages": messages.collect::<Value>(),
        "stream": true,
    });
    if !request.system.is_empty() {
        // This mark covers the tools too, which come before it in the prompt.
        body.set(
            "system",
            json!([{"type": "text", "text": request.system, "cache_control": cache}]),
        );
    }
    let functions = request.tools.iter().map(|tool| {
        json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
    });
    let search = || json!({"type": "web_search_20250305", "name": "web_search", "max_uses": 1});
    let tools: Vec<_> = functions.chain(call.searches.then(search)).collect();
    if !tools.is_empty() {
        body.set("tools", tools);
    }
    if call.forces_call() {
        body.set("tool_choice", json!({"type": "any"}));
    }
    if let Some(schema) = call.schema {
        body.set("output_config", json!({"format": {"type": "json_schema", "schema": schema}}));
    }
    body
}

fn blocks(call: &Call, message: &Message) -> Vec<Value> {
    // A blank text block is refused.
    let said =
        |text: &str| (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}));
    match message {
        Message::User { text } => said(text).into_iter().collect(),
        Message::Tool { call_id, output, failed, .. } => vec![json!({
            "type": "tool_result",
            "tool_use_id": safe_id(call_id),
            "content": output,
            "is_error": failed,
        })],
        Message::Assistant { text, calls, echo } => {
            if let Some(kept) = call.echoed(echo.as_ref(), calls) {
                return kept.list("").to_vec();
            }
            let calls = calls.iter().map(|call| {
                let (id, input) = (safe_id(&call.id), arguments_object(call));
                json!({"type": "tool_use", "id": id, "name": call.name, "input": input})
            });
            said(text).into_iter().chain(calls).collect()
        }
    }
}

/// Another provider's id may hold characters that are refused here.
fn safe_id(id: &str) -> String {
    id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

#[derive(Default)]
pub(super) struct Blocks {
    /// Each block as it will be sent back, and its input so far, by index.
    blocks: BTreeMap<u64, (Value, String)>,
    /// The latest of each count, since `message_delta` may repeat only some.
    usage: serde_json::Map<String, Value>,
}

impl Events for Blocks {
    fn read(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        match event.text("type") {
            "message_start" => self.read_usage(event.at("message/usage"), draft),
            "content_block_start" => {
                let block = event.at("content_block");
                draft.content.push(block.text("text"));
                draft.reasoning.push_str(block.text("thinking"));
                block.list("content").iter().for_each(|result| draft.add_link(result));
                self.blocks.insert(event.count("index"), (block.clone(), String::new()));
            }
            "content_block_delta" => {
                self.read_delta(event.count("index"), event.at("delta"), draft)
            }
            "message_delta" => {
                self.read_usage(event.at("usage"), draft);
                let finish = match event.text("delta/stop_reason") {
                    "" => return Ok(()),
                    "refusal" => return Err(withheld("refusal")),
                    "max_tokens" | "model_context_window_exceeded" | "pause_turn" => {
                        Finish::OutputLimit
                    }
                    _ => Finish::Complete,
                };
                if draft.finish.replace(finish).is_none() {
                    self.collect_calls(draft)?;
                }
            }
            "message_stop" => draft.ended = true,
            _ => {}
        }
        Ok(())
    }

    fn kept(&mut self, _: &Draft) -> Value {
        let blocks = std::mem::take(&mut self.blocks).into_values().map(|(block, _)| block);
        let is_blank =
            |block: &Value| block.text("type") == "text" && block.text("text").trim().is_empty();
        let blocks: Vec<_> = blocks.filter(|block| !is_blank(block)).collect();
        let has_thinking = blocks.iter().any(|block| block.text("type").ends_with("thinking"));
        if has_thinking { blocks.into() } else { Value::Null }
    }
}

impl Blocks {
    fn read_delta(&mut self, index: u64, delta: &Value, draft: &mut Draft) {
        draft.content.push(delta.text("text"));
        draft.reasoning.push_str(delta.text("thinking"));
        draft.add_link(delta.at("citation"));
        let Some((block, input)) = self.blocks.get_mut(&index) else { return };
        input.push_str(delta.text("partial_json"));
        for field in ["text", "thinking", "signature"] {
            if let Some(more) = delta.at(field).as_str() {
                block.append(field, more);
            }
        }
    }

    /// A `server_tool_use` block streams its input too, but the provider has already run it.
    fn collect_calls(&mut self, draft: &mut Draft) -> Result<(), Failure> {
        for (block, input) in self.blocks.values_mut() {
            if let Ok(object @ Value::Object(_)) = serde_json::from_str(input) {
                block.set("input", object);
            }
            if block.text("type") == "tool_use" {
                if input.is_empty() {
                    *input = block.at("input").to_string();
                }
                draft.add_call(block.text("id"), block.text("name"), input)?;
            }
        }
        Ok(())
    }

    fn read_usage(&mut self, report: &Value, draft: &mut Draft) {
        let Some(report) = report.as_object() else { return };
        self.usage.extend(report.clone().into_iter().filter(|(_, count)| count.is_u64()));
        let count = |name| self.usage.get(name).and_then(Value::as_u64).unwrap_or_default();
        let cached = count("cache_read_input_tokens");
        let fresh = count("input_tokens").saturating_add(count("cache_creation_input_tokens"));
        let output = count("output_tokens");
        draft.usage = Some(Usage { input: fresh.saturating_add(cached), cached, output });
    }
}
