//! Reading events from any backend that speaks the contract, over any number of connections.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Map, Value, json};

use super::{Envelope, Event};
use crate::Failure;
use crate::sse::{Decoder, Frame};

/// Turns bytes into events. It passes over what it does not understand, and repeats nothing.
#[derive(Debug, Default)]
pub struct Reader {
    decoder: Decoder,
    seen_ids: HashSet<String>,
    last_id: Option<String>,
    /// Digests of the events since the last id. A new connection may well send them again.
    unnumbered: Vec<u64>,
    /// How many of those the current connection has sent.
    repeated: usize,
    number: u64,
}

impl Reader {
    /// The new events that `bytes` complete. Their ids rise, whatever the backend's do.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Vec<Envelope>, Failure> {
        let frames = self.decoder.push(bytes)?;
        Ok(frames.into_iter().filter_map(|frame| self.read(frame)).collect())
    }

    /// Notes that the connection ended. An unfinished event is dropped, to come again whole,
    /// unless it is `done`, which needs no data.
    pub fn disconnect(&mut self) -> Option<Envelope> {
        let unfinished = std::mem::take(&mut self.decoder).finish();
        let done = unfinished.filter(|frame| frame.name == "done").and_then(|done| self.read(done));
        self.repeated = 0;
        done
    }

    /// What to send as `Last-Event-ID` on the next connection.
    pub fn last_id(&self) -> Option<&str> {
        self.last_id.as_deref()
    }

    fn read(&mut self, frame: Frame) -> Option<Envelope> {
        if !self.is_new(&frame) {
            return None;
        }
        let event = parse(&frame)?;
        let own_number = frame.id.and_then(|id| id.parse().ok()).unwrap_or(0);
        self.number = self.number.saturating_add(1).max(own_number);
        Some(Envelope { id: self.number, event })
    }

    fn is_new(&mut self, frame: &Frame) -> bool {
        if let Some(id) = frame.id.as_ref().filter(|id| !id.is_empty()) {
            let is_new = self.seen_ids.insert(id.clone());
            if is_new {
                self.last_id = Some(id.clone());
                self.unnumbered.clear();
                self.repeated = 0;
            }
            return is_new;
        }
        let mut hasher = DefaultHasher::new();
        frame.hash(&mut hasher);
        let digest = hasher.finish();
        if self.unnumbered.get(self.repeated) == Some(&digest) {
            self.repeated += 1;
            return false;
        }
        self.unnumbered.push(digest);
        self.repeated = self.unnumbered.len();
        true
    }
}

fn parse(frame: &Frame) -> Option<Event> {
    let mut data = match serde_json::from_str(&frame.data) {
        Ok(Value::Object(data)) => data,
        // An ending must never be lost for want of well-formed data.
        _ if frame.name == "done" || frame.name == "error" => Map::new(),
        _ => return None,
    };
    normalise(&frame.name, &mut data);
    if frame.name == "error" {
        data.entry("message").or_insert_with(|| frame.data.as_str().into());
    }
    let event = |data: &Map<String, Value>| {
        serde_json::from_value(json!({ "event": frame.name, "data": data })).ok()
    };
    event(&data).or_else(|| {
        // Another backend may use the name of one of Footnote's added fields for something else.
        data.retain(|key, _| !["failure", "plan", "at_ms"].contains(&key.as_str()));
        event(&data)
    })
}

/// Mends what backends written in looser languages get wrong in the plain contract's events.
fn normalise(name: &str, data: &mut Map<String, Value>) {
    data.retain(|_, value| !value.is_null());
    match name {
        "thinking" => {
            let known = ["planning", "replanning", "routing"];
            data.retain(|key, value| key != "type" || known.iter().any(|kind| value == kind));
            make_text(data, &["content"]);
        }
        "todos_updated" => {
            make_text(data, &["timestamp"]);
            let todos = data.get_mut("todos").and_then(Value::as_array_mut).into_iter().flatten();
            todos.filter_map(Value::as_object_mut).for_each(normalise_todo);
        }
        "task_spawned" | "tool_call_start" => make_text(data, &["id", "task_id"]),
        "tool_call_result" | "task_completed" => {
            make_text(data, &["id", "task_id", "output"]);
            normalise_ending(data);
        }
        "error" => make_text(data, &["message"]),
        _ => {}
    }
}

fn make_text(data: &mut Map<String, Value>, keys: &[&str]) {
    for (key, value) in data {
        if keys.contains(&key.as_str()) && !value.is_string() && !value.is_null() {
            *value = format!("{value:#}").into();
        }
    }
}

fn normalise_ending(data: &mut Map<String, Value>) {
    let status = data.get("status").and_then(Value::as_str).unwrap_or("success");
    let succeeded = ["success", "completed", "ok"].contains(&status);
    let outcome = as_outcome(status);
    data.insert("status".into(), if succeeded { "success" } else { "error" }.into());
    set_outcome(data, outcome);
    if let Some(duration) = data.get_mut("duration_ms") {
        *duration = (duration.as_f64().unwrap_or_default() as u64).into();
    }
}

fn normalise_todo(todo: &mut Map<String, Value>) {
    make_text(todo, &["id", "parent", "content"]);
    let status = todo.get("status").and_then(Value::as_str).unwrap_or_default();
    let outcome = as_outcome(status);
    if !["in_progress", "completed"].contains(&status) {
        todo.insert("status".into(), "pending".into());
    }
    set_outcome(todo, outcome);
}

/// Keeps a known `outcome`; else takes the one that stood in for a status.
fn set_outcome(data: &mut Map<String, Value>, fallback: Option<&str>) {
    let outcome = data.get("outcome").and_then(Value::as_str).and_then(as_outcome).or(fallback);
    data.insert("outcome".into(), outcome.into());
}

fn as_outcome(word: &str) -> Option<&'static str> {
    ["failed", "cancelled", "skipped"].into_iter().find(|outcome| *outcome == word)
}
