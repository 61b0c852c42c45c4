//! Google's Gemini.

use serde_json::{Value, json};

use super::draft::{arguments_text, withheld};
use super::{Call, Draft, Events, add_turn, arguments_object};
use crate::json::Json;
use crate::model::{Finish, Message, ToolCall, Usage};
use crate::{Failure, FailureKind};

/// What stands in for the signature on a call that another model made.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub(super) fn encode(call: &Call) -> Value {
    let request = call.request;
    let mut turns = Vec::new();
    for message in &request.messages {
        match message {
            Message::User { text } => add_turn(&mut turns, "user", said(text).collect()),
            Message::Assistant { text, calls, echo } => {
                let kept = call.echoed(echo.as_ref(), calls).map(|kept| kept.list("").to_vec());
                add_turn(&mut turns, "model", kept.unwrap_or_else(|| unsigned(text, calls)));
            }
            Message::Tool { call_id, name, output, failed } => {
                let field = if *failed { "error" } else { "output" };
                let mut answer = json!({"name": name, "response": {field: output}});
                // An id that we invented means nothing to the server.
                let mut asked = turns.iter().rev().take(2).flat_map(|(_, parts)| parts);
                if asked.any(|part| part.text("functionCall/id") == call_id) {
                    answer.set("id", call_id.as_str());
                }
                add_turn(&mut turns, "user", vec![json!({"functionResponse": answer})]);
            }
        }
    }
    let contents = turns.into_iter().map(|(role, parts)| json!({"role": role, "parts": parts}));

    let mut config = json!({"maxOutputTokens": call.max_output_tokens()});
    if let Some(schema) = call.schema {
        config.set("responseMimeType", "application/json");
        config.set("responseJsonSchema", schema.clone());
    }
    let mut body = json!({"contents": contents.collect::<Value>(), "generationConfig": config});
    if !request.system.is_empty() {
        body.set("systemInstruction", json!({"parts": [{"text": request.system}]}));
    }
    if call.searches {
        body.set("tools", json!([{"googleSearch": {}}]));
    } else if !request.tools.is_empty() {
        let declarations = request.tools.iter().map(|tool| {
            json!({
                "name": tool.name,
                "description": tool.description,
                "parametersJsonSchema": tool.parameters,
            })
        });
        body.set("tools", json!([{"functionDeclarations": declarations.collect::<Value>()}]));
    }
    if call.forces_call() {
        body.set("toolConfig", json!({"functionCallingConfig": {"mode": "ANY"}}));
    }
    body
}

fn said(text: &str) -> impl Iterator<Item = Value> {
    (!text.is_empty()).then(|| json!({"text": text})).into_iter()
}

fn unsigned(text: &str, calls: &[ToolCall]) -> Vec<Value> {
    let calls = calls.iter().map(|call| {
        let call = json!({"name": call.name, "args": arguments_object(call)});
        json!({"functionCall": call, "thoughtSignature": NO_SIGNATURE})
    });
    said(text).chain(calls).collect()
}

/// The parts as they will be sent back.
#[derive(Default)]
pub(super) struct Parts(Vec<Value>);

impl Events for Parts {
    fn read(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure> {
        if let Some(reason) = event.first_text(&["promptFeedback/blockReason"]) {
            return Err(withheld(reason));
        }
        let candidate = event.at("candidates/0");
        for part in candidate.list("content/parts") {
            if let Some(call) = part.get("functionCall") {
                let arguments = arguments_text(call.at("args"));
                draft.add_call(call.text("id"), call.text("name"), &arguments)?;
            } else if part.at("thought") == true {
                draft.reasoning.push_str(part.text("text"));
            } else {
                draft.content.push(part.text("text"));
            }
            self.keep(part);
        }
        for chunk in candidate.list("groundingMetadata/groundingChunks") {
            draft.add_link(chunk.at("web"));
        }
        if let Some(usage) = event.get("usageMetadata") {
            let thoughts = usage.count("thoughtsTokenCount");
            draft.usage = Some(Usage {
                input: usage.count("promptTokenCount"),
                cached: usage.count("cachedContentTokenCount"),
                output: usage.count("candidatesTokenCount").saturating_add(thoughts),
            });
        }
        match candidate.text("finishReason") {
            "" | "FINISH_REASON_UNSPECIFIED" => {}
            "STOP" => draft.finish = Some(Finish::Complete),
            "MAX_TOKENS" => draft.finish = Some(Finish::OutputLimit),
            reason @ ("MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" | "OTHER") => {
                return Err(Failure::new(FailureKind::BadModelOutput, reason).retry_at_once());
            }
            reason => return Err(withheld(reason)),
        }
        Ok(())
    }

    fn kept(&mut self, draft: &Draft) -> Value {
        let is_signed = self.0.iter().any(|part| part.get("thoughtSignature").is_some());
        let is_needed = is_signed || !draft.calls.is_empty();
        if is_needed { std::mem::take(&mut self.0).into() } else { Value::Null }
    }
}

impl Parts {
    /// Joins runs of plain text. A part with a signature must stay just as it came.
    fn keep(&mut self, part: &Value) {
        let is_plain = |part: &Value| {
            part.as_object().is_some_and(|fields| fields.keys().all(|field| field == "text"))
        };
        match self.0.last_mut() {
            _ if is_plain(part) && part.text("text").is_empty() => {}
            Some(last) if is_plain(last) && is_plain(part) => {
                last.append("text", part.text("text"))
            }
            _ => self.0.push(part.clone()),
        }
    }
}
