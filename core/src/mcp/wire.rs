//! JSON-RPC over Streamable HTTP: what a request looks like in each generation, and finding the
//! reply to it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures::StreamExt;
use serde_json::{Value, json};

use crate::json::Json;
use crate::platform::{Http, HttpError, HttpRequest};
use crate::service::classify;
use crate::sse::Decoder;
use crate::{Failure, FailureKind};

const STATELESS_VERSION: &str = "2026-07-28";
const HANDSHAKE_VERSION: &str = "2025-11-25";
const MAX_REPLY_MEGABYTES: usize = 4;
/// Only servers of the stateless generation give these.
const STATELESS_ERRORS: [i64; 2] = [-32020, -32021];

/// How a server is spoken to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Dialect {
    /// From 2026-07-28: each request stands alone.
    Stateless,
    /// Up to 2025-11-25: what `initialize` agreed. Either may be empty.
    Handshake { version: String, session: String },
}

/// What came back, whatever its status.
pub struct Reply {
    pub status: u16,
    pub session: String,
    /// The response to the request, where the body holds one.
    message: Option<Value>,
    body: Vec<u8>,
}

/// The parameters of `initialize`.
pub fn greeting() -> Value {
    json!({"protocolVersion": HANDSHAKE_VERSION, "capabilities": {}, "clientInfo": client()})
}

fn client() -> Value {
    json!({"name": "Footnote", "version": env!("CARGO_PKG_VERSION")})
}

impl Dialect {
    /// A request, or with no `id` a notification. `schema` is that of the tool being called.
    pub fn request(
        &self,
        url: &str,
        id: Option<u64>,
        method: &str,
        mut params: Value,
        schema: &Value,
    ) -> HttpRequest {
        let mut headers = Vec::new();
        let version = match self {
            Self::Handshake { version, session } => {
                headers.push(("mcp-session-id".to_owned(), session.clone()));
                version
            }
            Self::Stateless => {
                headers.push(("mcp-method".to_owned(), method.to_owned()));
                headers.push(("mcp-name".to_owned(), header_value(params.text("name"))));
                mirror(schema, params.at("arguments"), &mut headers);
                let meta = json!({
                    "io.modelcontextprotocol/protocolVersion": STATELESS_VERSION,
                    "io.modelcontextprotocol/clientInfo": client(),
                    "io.modelcontextprotocol/clientCapabilities": {},
                });
                params.set("_meta", meta);
                STATELESS_VERSION
            }
        };
        let mut body = json!({"jsonrpc": "2.0", "method": method, "params": params});
        id.into_iter().for_each(|id| body.set("id", id));
        let mut request = HttpRequest::post(url.to_owned(), &body)
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", version);
        // An empty argument is still an argument.
        let is_sent =
            |(name, value): &(String, String)| !value.is_empty() || name.starts_with("mcp-param-");
        request.headers.extend(headers.into_iter().filter(is_sent));
        request
    }
}

/// Repeats as headers the arguments that the schema marks with `x-mcp-header`.
fn mirror(schema: &Value, argument: &Value, headers: &mut Vec<(String, String)>) {
    let name = schema.text("x-mcp-header").to_ascii_lowercase();
    let is_token = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    if !name.is_empty() && name.bytes().all(is_token) {
        let value = match argument {
            Value::String(text) => Some(header_value(text)),
            Value::Bool(_) | Value::Number(_) => Some(argument.to_string()),
            _ => None,
        };
        headers.extend(value.map(|value| (format!("mcp-param-{name}"), value)));
    }
    for (field, schema) in schema.at("properties").as_object().into_iter().flatten() {
        argument.get(field).into_iter().for_each(|inner| mirror(schema, inner, headers));
    }
}

fn header_value(text: &str) -> String {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        && text.trim() == text
        && !text.starts_with("=?base64?");
    if is_plain { text.to_owned() } else { format!("=?base64?{}?=", STANDARD.encode(text)) }
}

/// Makes one attempt, and reads up to the response to `id`: a server may keep its stream open.
pub async fn post(
    http: &dyn Http,
    request: HttpRequest,
    id: Option<u64>,
) -> Result<Reply, Failure> {
    let mut response = http.send(request).await.map_err(|error| match error {
        HttpError::Offline => Failure::new(FailureKind::Offline, ""),
        HttpError::Failed => Failure::new(FailureKind::Unreachable, ""),
    })?;
    let header = |wanted: &str| {
        let found = response.headers.iter().find(|(name, _)| name == wanted);
        found.map(|(_, value)| value.clone()).unwrap_or_default()
    };
    let (status, session) = (response.status, header("mcp-session-id"));
    let mut reply = Reply { status, session, message: None, body: Vec::new() };
    let is_stream = header("content-type").to_ascii_lowercase().contains("text/event-stream");
    // An error may come before the server has read the id.
    let answers = |message: &Value| {
        (message.get("result").is_some() && message.at("id").as_u64() == id)
            || message.get("error").is_some_and(Value::is_object)
    };
    let parse = |data: &[u8]| serde_json::from_slice(data).ok().filter(answers);

    let mut decoder = Decoder::default();
    while let Some(piece) = response.body.next().await {
        let piece =
            piece.map_err(|_| Failure::new(FailureKind::Interrupted, "the connection broke"))?;
        reply.body.extend_from_slice(&piece);
        if reply.body.len() > MAX_REPLY_MEGABYTES << 20 {
            let detail = format!("the reply is over {MAX_REPLY_MEGABYTES} MB");
            return Err(Failure::new(FailureKind::Malformed, detail));
        }
        if is_stream {
            reply.message = decoder.push(&piece)?.iter().find_map(|one| parse(one.data.as_bytes()));
            if reply.message.is_some() {
                return Ok(reply);
            }
        }
    }
    reply.message = match decoder.finish() {
        Some(last) => parse(last.data.as_bytes()),
        None => parse(&reply.body),
    };
    if is_stream && reply.message.is_none() && id.is_some() {
        return Err(Failure::new(FailureKind::Interrupted, "the stream ended with no response"));
    }
    Ok(reply)
}

impl Reply {
    /// Whether this is how a server that expects `initialize` meets a request without it.
    pub fn wants_handshake(&self) -> bool {
        match self.message.as_ref().and_then(|message| message.at("error/code").as_i64()) {
            Some(code) if STATELESS_ERRORS.contains(&code) => false,
            code => matches!(self.status, 400 | 404 | 405 | 422) || self.is_ok() && code.is_some(),
        }
    }

    /// The response's `result`. A failure holds the server's words, which may repeat the key.
    pub fn result(self) -> Result<Value, Failure> {
        if !self.is_ok() {
            return Err(classify(self.status, &String::from_utf8_lossy(&self.body)));
        }
        let mut message = self.message.unwrap_or_default();
        match message.get_mut("result").map(Value::take) {
            Some(result) if result.is_object() => Ok(result),
            _ if message.at("error").is_object() => {
                Err(Failure::new(FailureKind::Rejected, message.text("error/message")))
            }
            _ => Err(Failure::new(FailureKind::Malformed, "the reply is not an MCP response")),
        }
    }

    fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }
}
