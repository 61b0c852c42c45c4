//! A run's events, as a subscriber gets them.

use footnote_core::Run;
use footnote_core::event::Event;
use futures::{FutureExt, StreamExt};
use serde_json::Value;

/// Events as JSON, each with its `id`, `event` and `data`.
pub struct Transcript(pub Vec<Value>);

impl Transcript {
    /// All events so far.
    pub fn of(run: &Run) -> Self {
        Self::only(run, |_| true)
    }

    /// Those of them that are wanted.
    pub fn only(run: &Run, is_wanted: impl Fn(&Event) -> bool) -> Self {
        let mut events = run.events_after(0);
        let events = std::iter::from_fn(|| events.next().now_or_never().flatten());
        let events = events.filter(|envelope| is_wanted(&envelope.event));
        Self(events.filter_map(|event| serde_json::to_value(event).ok()).collect())
    }

    /// Each event's name and data.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().filter_map(|event| Some((event.get("event")?.as_str()?, event.get("data")?)))
    }

    /// The data of the events with this name.
    pub fn all(&self, name: &str) -> Vec<&Value> {
        self.iter().filter(|&(known, _)| known == name).map(|(_, data)| data).collect()
    }

    /// One text field of the events with this name, where they have it.
    pub fn field(&self, name: &str, field: &str) -> Vec<&str> {
        self.all(name).into_iter().filter_map(|data| data.get(field)?.as_str()).collect()
    }

    /// The answer as it now stands.
    pub fn answer(&self) -> String {
        self.iter().fold(String::new(), |answer, (name, data)| match name {
            "text_reset" => String::new(),
            "text_delta" => answer + data.get("text").and_then(Value::as_str).unwrap_or_default(),
            _ => answer,
        })
    }

    /// The latest task list, as `description: status`, with the outcome as the status where
    /// there is one.
    pub fn todos(&self) -> Vec<String> {
        let latest = self.all("todos_updated").pop().and_then(|data| data.get("todos")?.as_array());
        let line = |todo: &Value| {
            let status = todo.get("outcome").or(todo.get("status"))?.as_str()?;
            Some(format!("{}: {status}", todo.get("content")?.as_str()?))
        };
        latest.into_iter().flatten().filter_map(line).collect()
    }
}
