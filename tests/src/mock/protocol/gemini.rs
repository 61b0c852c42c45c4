//! Google's Gemini, whose calls have no ids.

use anyhow::{Result, ensure};
use footnote_core::internal::model::{Finish, Message, Reply, Request, Usage};
use footnote_core::internal::service::Json;
use serde_json::{Value, json};

use super::{Dialect, Page, Received, Response, SIGNATURE, WINDOW};
use super::{limit, pieces, result, text_of, tool, tool_call};

pub(super) struct Gemini;

impl Dialect for Gemini {
    fn decode(&self, received: &Received) -> Result<Request> {
        ensure!(received.parameter("alt") == "sse", "this server streams only with alt=sse");
        let body = &received.body;
        let mut messages = Vec::new();
        for turn in body.list("contents") {
            ensure!(!turn.list("parts").is_empty(), "contents.parts must not be empty");
            if turn.text("role") == "model" {
                messages.push(assistant(turn)?);
                continue;
            }
            for (place, part) in turn.list("parts").iter().enumerate() {
                let Some(answer) = part.get("functionResponse") else {
                    messages.push(Message::user(part.text("text")));
                    continue;
                };
                ensure!(answer.get("id").is_none(), "no function call has this id");
                let id = format!("{}{place}", answer.text("name"));
                let error = answer.first_text(&["response/error"]);
                let output = error.unwrap_or(answer.text("response/output"));
                messages.push(result(&messages, &id, output, error.is_some()));
            }
        }
        let functions = body.list("tools/0/functionDeclarations").iter();
        Ok(Request {
            system: text_of(body.at("systemInstruction/parts")),
            messages,
            tools: functions.map(|entry| tool(entry, "parametersJsonSchema")).collect(),
            expects_call: body.text("toolConfig/functionCallingConfig/mode") == "ANY",
            max_output_tokens: limit(body, &["generationConfig/maxOutputTokens"]),
        })
    }

    fn stream(&self, reply: &Reply, usage: Usage, found: &[&Page]) -> Vec<String> {
        let mut parts: Vec<_> =
            pieces(&reply.text).iter().map(|text| json!({"text": text})).collect();
        for (place, call) in reply.calls.iter().enumerate() {
            let args = serde_json::from_str(&call.arguments).unwrap_or(json!({}));
            let mut part = json!({"functionCall": {"name": call.name, "args": args}});
            if place == 0 {
                part.set("thoughtSignature", SIGNATURE);
            }
            parts.push(part);
        }
        let chunk = |page: &&Page| json!({"web": {"uri": page.url, "title": page.title}});
        let last = json!({
            "candidates": [{
                "finishReason": if reply.finish == Finish::Complete { "STOP" } else { "MAX_TOKENS" },
                "groundingMetadata": {"groundingChunks": found.iter().map(chunk).collect::<Value>()},
            }],
            "usageMetadata": {"promptTokenCount": usage.input, "candidatesTokenCount": usage.output},
        });
        let event = |part| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]});
        let events = parts.into_iter().map(event).chain([last]);
        events.map(|event| format!("data: {event}\r\n\r\n")).collect()
    }

    fn key<'a>(&self, received: &'a Received) -> &'a str {
        received.header("x-goog-api-key")
    }

    fn bad_key(&self, _: &str) -> Response {
        let error =
            json!({"message": "API key not valid.", "details": [{"reason": "API_KEY_INVALID"}]});
        Response::json(400, &json!({"error": error}))
    }

    fn models(&self, names: &[&str]) -> Value {
        let entry = |name| json!({"name": format!("models/{name}"), "inputTokenLimit": WINDOW});
        json!({"models": names.iter().map(entry).collect::<Value>()})
    }
}

/// A call's id is its name and place, so that results out of order answer no call.
fn assistant(turn: &Value) -> Result<Message> {
    let mut calls = Vec::new();
    for part in turn.list("parts").iter().filter(|part| part.get("functionCall").is_some()) {
        let signatures = [SIGNATURE, "skip_thought_signature_validator"];
        ensure!(
            !calls.is_empty() || signatures.contains(&part.text("thoughtSignature")),
            "Function call is missing a thought_signature in functionCall parts."
        );
        let (name, args) = (part.text("functionCall/name"), part.at("functionCall/args"));
        ensure!(args.is_object(), "Invalid value at 'function_call.args'");
        calls.push(tool_call(&format!("{name}{}", calls.len()), name, args));
    }
    Ok(Message::Assistant { text: text_of(turn.at("parts")), calls, echo: None })
}
