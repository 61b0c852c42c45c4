//! OpenAI's Responses. Nothing is stored on the server, so each request replays the past items.

use serde_json::{Value, json};

use super::draft::{arguments_text, withheld};
use super::{Call, Draft, Events, Quirk, arguments_object};
use crate::Failure;
use crate::json::Json;
use crate::model::{Finish, Message, Usage};
use crate::service::classify;

/// OpenAI refuses a lower limit.
const MIN_OUTPUT_TOKENS: u32 = 16;

pub(super) fn encode(call: &Call) -> Value {
    let Call { model, request, quirks, .. } = call;
    let input: Value = request.messages.iter().flat_map(|message| items(call, message)).collect();
    let mut body = json!({
        "model": model.name.trim(),
        "instructions": request.system,
        "input": input,
        "max_output_tokens": call.max_output_tokens().max(MIN_OUTPUT_TOKENS),
        "stream": true,
        "store": false,
    });
    if !quirks.has(Quirk::NoEncryptedReasoning) {
        body.set("include", json!(["reasoning.encrypted_content"]));
    }
    let functions = request.tools.iter().map(|tool| {
        let mut tool = json!(tool);
        tool.set("type", "function");
        // Strict schemas allow no optional fields.
        tool.set("strict", false);
        tool
    });
    let tools: Vec<_> =
        functions.chain(call.searches.then(|| json!({"type": "web_search"}))).collect();
    if !tools.is_empty() {
        body.set("tools", tools);
    }
    if call.forces_call() {
        body.set("tool_choice", "required");
    }
    if let Some(schema) = call.schema {
        let format =
            json!({"type": "json_schema", "name": "reply", "strict": false, "schema": schema});
        body.set("text", json!({"format": format}));
    }
    body
}

fn items(call: &Call, message: &Message) -> Vec<Value> {
    match message {
        Message::User { text } => vec![json!({"role": "user", "content": text})],
        Message::Tool { call_id, output, .. } => {
            vec![json!({"type": "function_call_output", "call_id": call_id, "output": output})]
        }
        Message::Assistant { text, calls, echo } => {
            if let Some(kept) = call.echoed(echo.as_ref(), calls) {
                return kept.list("").to_vec();
            }
            let said = (!text.is_empty()).then(|| json!({"role": "assistant", "content": text}));
            let calls = calls.iter().map(|call| {
                json!({
                    "type": "function_call",
                    "call_id": call.id,
                    "name": call.name,
                    "arguments": arguments_object(call).to_string(),
                })
            });
            said.into_iter().chain(calls).collect()
        }
    }
}

/// The finished output items.
#[derive(Default)]
pub(super) struct Items(Vec<Value>);

impl Events for Items {
    fn read(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        match event.text("type").trim_start_matches("response.") {
            "output_text.delta" => draft.content.push(event.text("delta")),
            "reasoning_summary_text.delta" | "reasoning_text.delta" => {
                draft.reasoning.push_str(event.text("delta"));
            }
            "refusal.done" => return Err(withheld(event.text("refusal"))),
            "output_text.annotation.added" => draft.add_link(event.at("annotation")),
            "output_item.done" => self.add(event.at("item"), draft)?,
            "failed" => {
                let error = json!({"error": event.at("response/error")});
                return Err(classify(200, &error.to_string()));
            }
            "completed" => self.end(event.at("response"), Finish::Complete, draft)?,
            "incomplete" => self.end(event.at("response"), Finish::OutputLimit, draft)?,
            _ => {}
        }
        Ok(())
    }

    fn kept(&mut self, _: &Draft) -> Value {
        let is_reasoning = |item: &Value| item.text("type") == "reasoning";
        // A reasoning item with nothing after it is refused.
        while self.0.pop_if(|item| is_reasoning(item)).is_some() {}
        if self.0.iter().any(is_reasoning) {
            std::mem::take(&mut self.0).into()
        } else {
            Value::Null
        }
    }
}

impl Items {
    fn add(&mut self, item: &Value, draft: &mut Draft) -> Result<(), Failure> {
        if item.text("type") == "function_call" {
            let arguments = arguments_text(item.at("arguments"));
            draft.add_call(item.text("call_id"), item.text("name"), &arguments)?;
        }
        let notes = item.list("content").iter().flat_map(|part| part.list("annotations"));
        notes.for_each(|note| draft.add_link(note));
        self.0.push(item.clone());
        Ok(())
    }

    fn end(&mut self, response: &Value, finish: Finish, draft: &mut Draft) -> Result<(), Failure> {
        if response.text("incomplete_details/reason") == "content_filter" {
            return Err(withheld("content_filter"));
        }
        if self.0.is_empty() {
            response.list("output").iter().try_for_each(|item| self.add(item, draft))?;
        }
        let usage = response.at("usage");
        draft.usage = usage.is_object().then(|| Usage {
            input: usage.count("input_tokens"),
            cached: usage.count("input_tokens_details/cached_tokens"),
            output: usage.count("output_tokens"),
        });
        let is_cut = response.text("status") == "incomplete";
        draft.finish = Some(if is_cut { Finish::OutputLimit } else { finish });
        draft.ended = true;
        Ok(())
    }
}
