//! From the bytes of a streamed reply to a whole one.

use serde_json::{Value, json};

use super::{Draft, Events, Link, events, provider_tag};
use crate::json::Json;
use crate::model::{Echo, Finish, Reply, ToolCall};
use crate::service::{Progress, classify};
use crate::settings::ModelSettings;
use crate::sse;
use crate::{Failure, FailureKind};

/// The longest replies take a few hundred bytes of framing for each of 128,000 tokens.
const MAX_STREAM_BYTES: usize = 64 << 20;

/// Takes a reply in pieces that may end anywhere.
pub struct ReplyDecoder {
    provider: String,
    turn: usize,
    frames: sse::Decoder,
    events: Box<dyn Events>,
    draft: Draft,
    received: usize,
    /// The body, until an event shows that it is a stream. Some servers send one JSON object.
    unframed: Option<Vec<u8>>,
}

impl ReplyDecoder {
    /// A decoder for the reply to a request of `turn` messages, which keeps invented ids apart.
    pub fn new(model: &ModelSettings, turn: usize) -> Self {
        Self {
            provider: provider_tag(model),
            turn,
            frames: sse::Decoder::default(),
            events: events(model.protocol),
            draft: Draft::default(),
            received: 0,
            unframed: Some(Vec::new()),
        }
    }

    /// Reads the next piece, and gives the visible text that it adds.
    pub fn push(&mut self, bytes: &[u8]) -> Result<&str, Failure> {
        self.received = self.received.saturating_add(bytes.len());
        if self.received > MAX_STREAM_BYTES {
            return Err(Failure::new(FailureKind::BadModelOutput, "the reply is over 64 MB"));
        }
        if let Some(body) = &mut self.unframed {
            body.extend_from_slice(bytes);
        }
        let before = self.draft.content.text().len();
        for frame in self.frames.push(bytes)? {
            self.unframed = None;
            self.read(&frame)?;
        }
        Ok(self.draft.content.text().get(before..).unwrap_or_default())
    }

    /// The pages that the provider's own search has found.
    pub fn links(&self) -> &[Link] {
        &self.draft.links
    }

    /// A model may think in silence for minutes, so only visible output counts as under way.
    pub(crate) fn progress(&self) -> Progress {
        if self.draft.ended {
            Progress::Ended
        } else if self.draft.content.text().is_empty() {
            Progress::Waiting
        } else {
            Progress::UnderWay
        }
    }

    /// The reply, if the provider said that it had ended.
    pub fn finish(mut self) -> Result<Reply, Failure> {
        if let Some(last) = std::mem::take(&mut self.frames).finish() {
            // An event that was cut off is not a malformed one.
            if last.data == "[DONE]" || serde_json::from_str::<Value>(&last.data).is_ok() {
                self.read(&last)?;
            }
        } else if let Some(body) = self.unframed.take() {
            self.read_unframed(&String::from_utf8_lossy(&body))?;
        }
        let Some(finish) = self.draft.finish else {
            return Err(Failure::new(FailureKind::Interrupted, "the stream ended early"));
        };

        let kept = self.events.kept(&self.draft);
        let Draft { content, mut reasoning, mut calls, usage, .. } = self.draft;
        let (thought, text) = content.finish();
        reasoning.push_str(&thought);
        name_calls(&mut calls, self.turn);
        // Some servers report a call that hit the output limit as finished.
        let is_cut = |call: &ToolCall| {
            !call.arguments.trim().is_empty()
                && serde_json::from_str::<Value>(&call.arguments).is_err_and(|error| error.is_eof())
        };
        let finish = if calls.last().is_some_and(is_cut) { Finish::OutputLimit } else { finish };
        let echo = (!kept.is_null() && finish == Finish::Complete).then(|| {
            let ids: Vec<_> = calls.iter().map(|call| &call.id).collect();
            Echo { provider: self.provider, data: json!({"calls": ids, "kept": kept}) }
        });
        Ok(Reply { text, reasoning, calls, echo, finish, usage })
    }

    fn read(&mut self, frame: &sse::Frame) -> Result<(), Failure> {
        let data = frame.data.trim();
        if self.draft.ended || data.is_empty() {
            return Ok(());
        }
        if data == "[DONE]" {
            self.draft.ended = true;
            return Ok(());
        }
        match (frame.name.as_str(), serde_json::from_str::<Value>(data)) {
            ("error", _) => Err(classify(200, data)),
            (_, Ok(event)) if is_error(&event) => Err(classify(200, data)),
            (_, Ok(event)) => self.events.read(&event, &mut self.draft),
            ("ping" | "keep-alive" | "keepalive", Err(_)) => Ok(()),
            // Skipping it could drop words from the middle of a reply.
            (_, Err(_)) => Err(Failure::new(FailureKind::Malformed, "an event is not JSON")),
        }
    }

    fn read_unframed(&mut self, body: &str) -> Result<(), Failure> {
        let body = body.trim();
        if body.is_empty() || body.starts_with(':') {
            return Ok(());
        }
        if body.starts_with('{') {
            self.read(&sse::Frame { data: body.to_owned(), ..sse::Frame::default() })?;
        }
        let failure = || Failure::new(FailureKind::Malformed, "the reply is not an event stream");
        self.draft.finish.map(drop).ok_or_else(failure)
    }
}

fn is_error(event: &Value) -> bool {
    !event.at("error").is_null() || event.text("type") == "error" || event.text("object") == "error"
}

/// Gives an id to each call that has none of its own.
pub(in crate::model) fn name_calls(calls: &mut [ToolCall], turn: usize) {
    let mut seen = Vec::new();
    for (place, call) in calls.iter_mut().enumerate() {
        if call.id.is_empty() || seen.contains(&call.id) {
            // Nine letters and digits, as Mistral demands.
            call.id = format!("c{turn:04}n{place:03}");
        }
        seen.push(call.id.clone());
    }
}
