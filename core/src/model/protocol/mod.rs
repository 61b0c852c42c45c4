//! The four wire protocols. Each turns a request into HTTP and events into a reply, with no I/O.

mod anthropic;
mod chat;
mod draft;
mod gemini;
mod responses;
mod stream;
mod think;

use serde_json::{Map, Value};

pub use draft::Link;
pub use stream::ReplyDecoder;
pub(super) use stream::name_calls;

use super::quirks::{Quirk, Quirks};
use super::{Echo, Request, ToolCall, parse_arguments};
use crate::Failure;
use crate::address::host_name;
use crate::json::Json;
use crate::ports::HttpRequest;
use crate::settings::{ModelSettings, Protocol};
use draft::Draft;

/// An output limit that every model accepts.
const SMALL_OUTPUT_TOKENS: u32 = 4_096;

/// A request, with all that shapes it on the wire.
pub(super) struct Call<'a> {
    pub model: &'a ModelSettings,
    pub request: &'a Request,
    pub quirks: &'a Quirks,
    /// The JSON schema that the reply's text must follow.
    pub schema: Option<&'a Value>,
    /// Whether the provider should search the web.
    pub searches: bool,
}

impl Call<'_> {
    pub fn encode(&self) -> HttpRequest {
        let base = self.model.address();
        let (url, body) = match self.model.protocol {
            Protocol::OpenaiChat | Protocol::Demo => {
                (format!("{base}/chat/completions"), chat::encode(self))
            }
            Protocol::OpenaiResponses => (format!("{base}/responses"), responses::encode(self)),
            Protocol::Anthropic => (format!("{base}/messages"), anthropic::encode(self)),
            Protocol::Gemini => {
                let name = self.model.name.trim().trim_start_matches("models/");
                (
                    format!("{base}/models/{name}:streamGenerateContent?alt=sse"),
                    gemini::encode(self),
                )
            }
        };
        authorize(self.model, HttpRequest::post(url, &body))
    }

    fn max_output_tokens(&self) -> u32 {
        let small = self.quirks.has(Quirk::SmallOutput).then_some(SMALL_OUTPUT_TOKENS);
        let asked = Some(self.request.max_output_tokens).filter(|&tokens| tokens > 0);
        let limits = [asked, self.model.max_output_tokens, small];
        limits.into_iter().flatten().min().unwrap_or(SMALL_OUTPUT_TOKENS)
    }

    fn forces_call(&self) -> bool {
        self.request.expects_call
            && !self.request.tools.is_empty()
            && !self.quirks.has(Quirk::NoForcedCall)
    }

    /// What the decoder kept of a past turn, if that was this model's and still has its calls.
    fn echoed<'e>(&self, echo: Option<&'e Echo>, calls: &[ToolCall]) -> Option<&'e Value> {
        let echo = echo.filter(|echo| echo.provider == provider_tag(self.model))?;
        let ids = echo.data.list("calls").iter().map(|id| id.text(""));
        ids.eq(calls.iter().map(|call| call.id.as_str())).then(|| echo.data.at("kept"))
    }
}

/// Adds the key, and the other headers that the protocol needs.
pub(super) fn authorize(model: &ModelSettings, request: HttpRequest) -> HttpRequest {
    match model.protocol {
        Protocol::Anthropic => anthropic::authorize(model, request),
        Protocol::Gemini => request.header("x-goog-api-key", model.api_key.reveal()),
        _ => request.bearer(&model.api_key),
    }
}

/// Reads one protocol's events.
trait Events {
    fn read(&mut self, event: &Value, draft: &mut Draft) -> Result<(), Failure>;

    /// What the provider needs to see again; null for nothing.
    fn kept(&mut self, draft: &Draft) -> Value;
}

fn events(protocol: Protocol) -> Box<dyn Events> {
    match protocol {
        Protocol::OpenaiChat | Protocol::Demo => Box::<chat::Chunks>::default(),
        Protocol::OpenaiResponses => Box::<responses::Items>::default(),
        Protocol::Anthropic => Box::<anthropic::Blocks>::default(),
        Protocol::Gemini => Box::<gemini::Parts>::default(),
    }
}

/// Signatures hold only for the model that made them. Tags are stored, so these names stay.
fn provider_tag(model: &ModelSettings) -> String {
    let protocol = match model.protocol {
        Protocol::Demo => "Demo",
        Protocol::OpenaiChat => "OpenaiChat",
        Protocol::OpenaiResponses => "OpenaiResponses",
        Protocol::Anthropic => "Anthropic",
        Protocol::Gemini => "Gemini",
    };
    format!("{protocol} {} {}", host_name(model.address()), model.name)
}

/// A past call's arguments as an object. Servers refuse a history that holds anything else.
pub(super) fn arguments_object(call: &ToolCall) -> Value {
    parse_arguments::<Map<_, _>>(&call.arguments).unwrap_or_default().into()
}

/// Adds `parts` to the last turn if it has this role, since roles must alternate.
fn add_turn(turns: &mut Vec<(&'static str, Vec<Value>)>, role: &'static str, parts: Vec<Value>) {
    match turns.last_mut() {
        _ if parts.is_empty() => {}
        Some((last, earlier)) if *last == role => earlier.extend(parts),
        _ => turns.push((role, parts)),
    }
}
