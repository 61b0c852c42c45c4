//! The model service, whatever the protocol.

use anyhow::{Result, bail, ensure};
use footnote_core::internal::model::{
    Message, Reply, Request, Usage, demo, estimate_request, estimate_tokens,
};
use footnote_core::internal::service::Json;
use serde_json::json;

use super::KEY;
use super::http::{Received, Response};
use super::pages::Pages;
use super::protocol::{self, Dialect};

/// The models that exist: one that does all, one with no tools, and one with no schemas either.
const MODELS: [&str; 3] = ["mock", "no-tools", "no-schema"];

/// A model request that a real service would have accepted.
pub(super) struct Asked {
    pub request: Request,
    dialect: &'static dyn Dialect,
    /// Whether it asks for the provider's own web search.
    searches: bool,
}

impl Asked {
    /// The error is the whole answer: a refusal, or the list of models.
    pub fn read(received: &Received) -> Result<Self, Response> {
        let Some(dialect) = protocol::of(received) else {
            return Err(Response::new(404, "text/plain", vec!["404 page not found".into()]));
        };
        let key = dialect.key(received);
        if key != KEY {
            return Err(dialect.bad_key(key));
        }
        if received.method == "GET" {
            return Err(Response::json(200, &dialect.models(&MODELS)));
        }
        let in_path = received.path().rsplit(['/', ':']).nth(1).unwrap_or_default();
        let name = received.body.first_text(&["model"]).unwrap_or(in_path);
        if !MODELS.contains(&name) {
            return Err(error(404, &format!("The model `{name}` does not exist.")));
        }
        let request =
            accept(dialect, received, name).map_err(|why| error(400, &why.to_string()))?;
        let tool = received.body.at("tools/0");
        let searches = received.body.text("plugins/0/id") == "web"
            || tool.text("type").starts_with("web_search")
            || tool.get("googleSearch").is_some();
        Ok(Self { request, dialect, searches })
    }

    /// The stream that carries `reply`, as request number `number` of this server.
    pub fn frames(&self, mut reply: Reply, number: usize, pages: &Pages) -> Vec<String> {
        for (place, call) in reply.calls.iter_mut().enumerate() {
            call.id = format!("{}{number}x{place}", protocol::OWN_ID);
        }
        let arguments = reply.calls.iter().map(|call| estimate_tokens(&call.arguments));
        let output = (estimate_tokens(&reply.text) + arguments.sum::<usize>()) as u64;
        let usage = Usage { input: estimate_request(&self.request) as u64, cached: 0, output };
        let found = match self.request.messages.last() {
            Some(Message::User { text }) if self.searches => pages.search(text, 5),
            _ => Vec::new(),
        };
        let found: Vec<_> = found.into_iter().map(|(_, page)| page).collect();
        self.dialect.stream(&reply, usage, &found)
    }
}

/// The reply when nothing is scripted.
pub(super) fn think(asked: &Asked) -> Reply {
    if asked.searches {
        return Reply { text: "These pages look useful.".to_owned(), ..Reply::default() };
    }
    crate::judge::agree(&asked.request).unwrap_or_else(|| demo::reply(&asked.request))
}

pub(super) fn error(status: u16, message: &str) -> Response {
    Response::json(status, &json!({"error": {"type": "invalid_request_error", "message": message}}))
}

fn accept(dialect: &dyn Dialect, received: &Received, name: &str) -> Result<Request> {
    let request = dialect.decode(received)?;
    ensure!(name == "mock" || request.tools.is_empty(), "{name} does not support tools");
    let schemas =
        ["response_format", "text", "output_config", "generationConfig/responseJsonSchema"];
    let has_schema = schemas.iter().any(|path| !received.body.at(path).is_null());
    ensure!(name != "no-schema" || !has_schema, "json_schema is unavailable for {name}");
    ensure!(!request.expects_call || !request.tools.is_empty(), "a call is forced with no tools");
    ensure!(request.max_output_tokens > 0, "the output limit must be positive");
    for tool in &request.tools {
        ensure!(tool.parameters.text("type") == "object", "{}: the root is no object", tool.name);
    }
    check_turns(&request.messages)?;
    Ok(request)
}

/// Every call must be answered once, before anything else is said.
fn check_turns(messages: &[Message]) -> Result<()> {
    ensure!(matches!(messages.first(), Some(Message::User { .. })), "a user must speak first");
    let mut open = Vec::new();
    for message in messages {
        match message {
            Message::Tool { call_id, .. } => match open.iter().position(|id| *id == call_id) {
                Some(at) => drop(open.remove(at)),
                None => bail!("the result {call_id} answers no call"),
            },
            _ if !open.is_empty() => break,
            Message::Assistant { calls, .. } => open.extend(calls.iter().map(|call| &call.id)),
            Message::User { .. } => {}
        }
    }
    ensure!(open.is_empty(), "no result was given for the calls {open:?}");
    Ok(())
}
