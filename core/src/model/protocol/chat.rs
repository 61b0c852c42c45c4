//! OpenAI's Chat Completions, and the many servers that nearly speak it.

use serde_json::{Value, json};

use super::draft::{arguments_text, withheld};
use super::{Call, Draft, Events, Quirk, arguments_object};
use crate::json::Json;
use crate::model::{Finish, Message, Usage};
use crate::{Failure, FailureKind};

pub(super) fn encode(call: &Call) -> Value {
    let Call { model, request, quirks, .. } = call;
    let mut messages: Vec<_> = request.messages.iter().map(|turn| message(call, turn)).collect();
    if !request.system.is_empty() {
        messages.insert(0, json!({"role": "system", "content": request.system}));
    }
    if quirks.has(Quirk::CacheMarks) && model.name.contains("claude") {
        messages.first_mut().into_iter().for_each(mark_for_cache);
        messages.iter_mut().skip(2).last().into_iter().for_each(mark_for_cache);
    }

    let mut body = json!({"model": model.name.trim(), "messages": messages, "stream": true});
    let renamed = quirks.has(Quirk::CompletionTokens);
    body.set(
        if renamed { "max_completion_tokens" } else { "max_tokens" },
        call.max_output_tokens(),
    );
    if !quirks.has(Quirk::NoStreamOptions) {
        body.set("stream_options", json!({"include_usage": true}));
    }
    if !request.tools.is_empty() {
        let tools = request.tools.iter().map(|tool| json!({"type": "function", "function": tool}));
        body.set("tools", tools.collect::<Value>());
        if quirks.has(Quirk::NoReasoning) {
            body.set("reasoning_effort", "none");
        }
    }
    if call.forces_call() {
        body.set("tool_choice", "required");
    }
    if let Some(schema) = call.schema {
        let schema = json!({"name": "reply", "strict": false, "schema": schema});
        body.set("response_format", json!({"type": "json_schema", "json_schema": schema}));
    }
    if call.searches {
        body.set("plugins", json!([{"id": "web"}]));
    }
    body
}

fn message(call: &Call, message: &Message) -> Value {
    let (text, calls, echo) = match message {
        Message::User { text } => return json!({"role": "user", "content": text}),
        Message::Tool { call_id, output, .. } => {
            return json!({"role": "tool", "tool_call_id": call_id, "content": output});
        }
        Message::Assistant { text, calls, echo } => (text, calls, echo),
    };
    let kept = call.echoed(echo.as_ref(), calls).unwrap_or(&Value::Null);
    let mut turn = json!({"role": "assistant", "content": text});
    if call.quirks.has(Quirk::AlwaysReasoning) {
        turn.set("reasoning_content", "");
    }
    for field in ["reasoning_content", "reasoning_details"] {
        if let Some(value) = kept.get(field) {
            turn.set(field, value.clone());
        }
    }
    let calls = calls.iter().enumerate().map(|(place, call)| {
        let function = json!({"name": call.name, "arguments": arguments_object(call).to_string()});
        let mut call = json!({"id": call.id, "type": "function", "function": function});
        if let Some(extra) = kept.at("extra_content").get(place.to_string()) {
            call.set("extra_content", extra.clone());
        }
        call
    });
    if calls.len() > 0 {
        turn.set("tool_calls", calls.collect::<Value>());
    }
    turn
}

fn mark_for_cache(message: &mut Value) {
    let text = message.text("content");
    if !text.is_empty() {
        let part = json!({"type": "text", "text": text, "cache_control": {"type": "ephemeral"}});
        message.set("content", json!([part]));
    }
}

#[derive(Default)]
pub(super) struct Chunks {
    /// The `index` that each call began with.
    indexes: Vec<Option<u64>>,
    /// Whether reasoning came as `reasoning_content`, under which name it must go back.
    has_reasoning_content: bool,
    reasoning_details: Vec<Value>,
    /// Gemini's signatures, by the place of their call.
    extra_content: serde_json::Map<String, Value>,
    refusal: String,
}

impl Events for Chunks {
    fn read(&mut self, chunk: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let choice = chunk.at("choices/0");
        let delta = choice.get("delta").unwrap_or(choice.at("message"));
        self.read_reasoning(delta, draft);
        read_content(delta, draft);
        self.refusal.push_str(delta.text("refusal"));
        for call in delta.list("tool_calls") {
            self.read_call(call, draft)?;
        }
        delta.list("annotations").iter().for_each(|note| draft.add_link(note.at("url_citation")));
        chunk.list("search_results").iter().for_each(|page| draft.add_link(page));

        let reports = [chunk.at("usage"), chunk.at("x_groq/usage")];
        if let Some(usage) = reports.into_iter().find(|usage| usage.is_object()) {
            let cached = usage.count("prompt_tokens_details/cached_tokens");
            draft.usage = Some(Usage {
                input: usage.count("prompt_tokens"),
                cached: cached.max(usage.count("prompt_cache_hit_tokens")),
                output: usage.count("completion_tokens"),
            });
        }
        match choice.text("finish_reason") {
            "" => {}
            _ if !self.refusal.is_empty() => return Err(withheld(&self.refusal)),
            "length" | "model_length" => draft.finish = Some(Finish::OutputLimit),
            reason @ ("content_filter" | "sensitive") => return Err(withheld(reason)),
            reason @ ("error" | "abort" | "insufficient_system_resource" | "network_error") => {
                return Err(Failure::new(FailureKind::Interrupted, reason));
            }
            _ => draft.finish = draft.finish.or(Some(Finish::Complete)),
        }
        Ok(())
    }

    fn kept(&mut self, draft: &Draft) -> Value {
        let mut kept = json!({});
        if self.has_reasoning_content && !draft.calls.is_empty() {
            kept.set("reasoning_content", draft.reasoning.as_str());
        }
        if !self.reasoning_details.is_empty() {
            kept.set("reasoning_details", std::mem::take(&mut self.reasoning_details));
        }
        if !self.extra_content.is_empty() {
            kept.set("extra_content", std::mem::take(&mut self.extra_content));
        }
        if kept == json!({}) { Value::Null } else { kept }
    }
}

impl Chunks {
    fn read_reasoning(&mut self, delta: &Value, draft: &mut Draft) {
        self.has_reasoning_content |= delta.at("reasoning_content").is_string();
        let mut texts = [delta.text("reasoning_content"), delta.text("reasoning")].into_iter();
        draft.reasoning.extend(texts.find(|text| !text.is_empty()));

        // OpenRouter streams each detail in fragments, and its signature holds for the whole.
        for fragment in delta.list("reasoning_details") {
            let continues = |last: &&mut Value| {
                fragment.text("type") != "reasoning.encrypted"
                    && ["type", "index"].iter().all(|field| last.at(field) == fragment.at(field))
            };
            let Some(last) = self.reasoning_details.last_mut().filter(continues) else {
                self.reasoning_details.push(fragment.clone());
                continue;
            };
            for (field, value) in fragment.as_object().into_iter().flatten() {
                match (field.as_str(), value.as_str()) {
                    (_, None | Some("")) => {}
                    ("text" | "summary", Some(more)) => last.append(field, more),
                    (_, Some(value)) => last.set(field, value),
                }
            }
        }
    }

    /// Servers omit `index`, give every call the same one, or move on to the next in mid-call.
    /// So a new id starts a call, and a fragment with neither id nor name never does.
    fn read_call(&mut self, fragment: &Value, draft: &mut Draft) -> Result<(), Failure> {
        let (id, name) = (fragment.text("id"), fragment.text("function/name"));
        let index = fragment.at("index").as_u64();
        let arguments = arguments_text(fragment.at("function/arguments"));
        let at_index = self.indexes.iter().rposition(|&known| known == index);
        let continues = |&place: &usize| {
            draft.calls.get(place).is_some_and(|call| {
                let is_whole = || serde_json::from_str::<Value>(&call.arguments).is_ok();
                match (id, call.id.as_str()) {
                    ("", _) => arguments.is_empty() && call.name == name || !is_whole(),
                    (id, known) => id == known || call.name.is_empty(),
                }
            })
        };
        let place = match name {
            "" if id.is_empty() => at_index.or(draft.calls.len().checked_sub(1)),
            "" => at_index.or(draft.calls.iter().rposition(|call| call.id == id)),
            _ => at_index.filter(continues),
        };
        if place.is_none() {
            draft.add_call("", "", "")?;
            self.indexes.push(index);
        }
        let place = place.unwrap_or(draft.calls.len().saturating_sub(1));
        if let Some(call) = draft.calls.get_mut(place) {
            for (known, new) in [(&mut call.id, id), (&mut call.name, name)] {
                if known.is_empty() {
                    known.push_str(new);
                }
            }
            call.arguments.push_str(&arguments);
        }
        if let extra @ Value::Object(_) = fragment.at("extra_content") {
            self.extra_content.insert(place.to_string(), extra.clone());
        }
        Ok(())
    }
}

/// Mistral sends an array of parts where the others send a string.
fn read_content(delta: &Value, draft: &mut Draft) {
    draft.content.push(delta.text("content"));
    for part in delta.list("content") {
        draft.content.push(part.text("text"));
        draft.reasoning.extend(part.list("thinking").iter().map(|thought| thought.text("text")));
    }
}
