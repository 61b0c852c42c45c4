//! A client for the tools of MCP servers, over Streamable HTTP.
//!
//! It tries the stateless generation first, and falls back on the one with a handshake. Only
//! listing finds that out, so a call is never sent in order to probe, and never sent twice.

mod content;
mod wire;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Value, json};

use self::content::{text_of, without_key};
use self::wire::{Dialect, Reply};
use crate::address::parse_http;
use crate::json::Json;
use crate::service::{Network, check_key, scrub, within};
use crate::settings::McpSettings;
use crate::{Failure, FailureKind};

const LISTING_MS: u64 = 10_000;
const LIST_LIFE_MS: u64 = 5 * 60_000;
const MAX_PAGES: usize = 50;
const MAX_TOOLS: usize = 500;

/// A tool as its server describes it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    /// Its name at the server.
    pub name: String,
    /// What the server says that it does.
    pub description: String,
    /// The JSON schema of its arguments.
    pub schema: Value,
}

/// What is known of each server, by address and key. It outlives an agent, so that a session does.
#[derive(Default)]
pub(crate) struct Links(RefCell<HashMap<(String, String), Rc<Link>>>);

#[derive(Default)]
struct Link {
    /// `None` until a listing has worked.
    dialect: RefCell<Option<Dialect>>,
    tools: RefCell<Rc<[Listed]>>,
    listed_ms: Cell<Option<u64>>,
    requests: Cell<u64>,
}

/// One server. Its failures name it, and neither they nor its results hold its key.
pub struct Server {
    settings: McpSettings,
    network: Network,
    link: Rc<Link>,
}

impl Server {
    pub(crate) fn new(settings: &McpSettings, network: Network, links: &Links) -> Self {
        let place = (settings.address().to_owned(), settings.api_key.reveal().to_owned());
        let link = links.0.borrow_mut().entry(place).or_default().clone();
        Self { settings: settings.clone(), network, link }
    }

    /// What it was made from.
    pub fn settings(&self) -> &McpSettings {
        &self.settings
    }

    /// How failures name it.
    pub fn service(&self) -> String {
        format!("{} (MCP)", self.settings.name.trim())
    }

    /// Its tools as they were last listed.
    pub fn tools(&self) -> Rc<[Listed]> {
        self.link.tools.borrow().clone()
    }

    /// Whether [`tools`](Self::tools) is recent.
    pub fn is_listed(&self) -> bool {
        let now_ms = self.network.clock.now_ms();
        self.link.listed_ms.get().is_some_and(|at_ms| now_ms.saturating_sub(at_ms) < LIST_LIFE_MS)
    }

    /// Asks the server for its tools.
    pub async fn list(&self) -> Result<Rc<[Listed]>, Failure> {
        let listed = within(&*self.network.clock, LISTING_MS, self.read_pages()).await;
        // The server may since have been replaced by one of the other generation.
        let tools = listed.inspect_err(|_| self.forget()).map_err(|why| self.blame(why))?;
        self.link.tools.replace(tools.into());
        self.link.listed_ms.set(Some(self.network.clock.now_ms()));
        Ok(self.tools())
    }

    /// Calls a tool, once, and gives the text of its result.
    pub async fn call(&self, tool: &Listed, arguments: Value) -> Result<String, Failure> {
        let params = json!({"name": tool.name, "arguments": arguments});
        let result = self.ask("tools/call", params, &tool.schema).await.and_then(|result| {
            if !matches!(result.text("resultType"), "" | "complete") {
                let detail = "it asks for input, or runs as a task; Footnote supports neither";
                return Err(Failure::new(FailureKind::ToolFailed, detail));
            }
            let text = without_key(&text_of(&result), &self.settings.api_key);
            match result.at("isError") {
                Value::Bool(true) => Err(Failure::new(FailureKind::ToolFailed, text)),
                _ => Ok(text),
            }
        });
        result.map_err(|failure| self.blame(failure))
    }

    async fn read_pages(&self) -> Result<Vec<Listed>, Failure> {
        // Else a page would take it for a path on its own site, and send the key there.
        if parse_http(self.settings.address()).is_none() {
            return Err(Failure::new(FailureKind::Unreachable, "the address is not http(s)"));
        }
        check_key(&self.settings.api_key)?;
        let is_known = self.link.dialect.borrow().is_some();
        let mut page = match is_known {
            true => self.ask("tools/list", json!({}), &Value::Null).await?,
            false => self.probe().await?,
        };
        let mut tools = Vec::new();
        for _ in 0..MAX_PAGES {
            let Value::Array(listed) = page.at("tools") else {
                return Err(Failure::new(FailureKind::Malformed, "the reply lists no tools"));
            };
            tools.extend(listed.iter().filter_map(|tool| self.read_tool(tool)));
            page = match page.text("nextCursor") {
                _ if tools.len() > MAX_TOOLS => break,
                "" => return Ok(tools),
                cursor => self.ask("tools/list", json!({"cursor": cursor}), &Value::Null).await?,
            };
        }
        let detail = format!("its list is over {MAX_TOOLS} tools or {MAX_PAGES} pages long");
        Err(Failure::new(FailureKind::Malformed, detail))
    }

    fn read_tool(&self, tool: &Value) -> Option<Listed> {
        let clean = |text: &str| without_key(text, &self.settings.api_key);
        Some(Listed {
            name: clean(tool.first_text(&["name"])?),
            description: clean(tool.first_text(&["description", "title"]).unwrap_or_default()),
            schema: serde_json::from_str(&clean(&tool.at("inputSchema").to_string())).ok()?,
        })
    }

    /// The first page of tools, in whichever dialect gets it.
    async fn probe(&self) -> Result<Value, Failure> {
        match self.send(&Dialect::Stateless, "tools/list", json!({}), &Value::Null).await {
            Ok(reply) if reply.wants_handshake() => {}
            // In a page, an older server's preflight turns the newer headers away.
            Err(failure) if failure.kind == FailureKind::Unreachable => {}
            reply => {
                let page = reply?.result()?;
                self.link.dialect.replace(Some(Dialect::Stateless));
                return Ok(page);
            }
        }
        self.send(&self.shake_hands().await?, "tools/list", json!({}), &Value::Null).await?.result()
    }

    async fn shake_hands(&self) -> Result<Dialect, Failure> {
        let stranger = Dialect::Handshake { version: String::new(), session: String::new() };
        let mut reply = self.send(&stranger, "initialize", wire::greeting(), &Value::Null).await?;
        let session = std::mem::take(&mut reply.session);
        let version = reply.result()?.text("protocolVersion").to_owned();
        if !version.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Failure::new(FailureKind::Malformed, "its protocol version is not a date"));
        }
        let dialect = Dialect::Handshake { version, session };
        self.send(&dialect, "notifications/initialized", json!({}), &Value::Null).await?;
        self.link.dialect.replace(Some(dialect.clone()));
        Ok(dialect)
    }

    async fn ask(&self, method: &str, params: Value, schema: &Value) -> Result<Value, Failure> {
        let known = self.link.dialect.borrow().clone();
        let dialect = known.ok_or_else(|| Failure::new(FailureKind::Unreachable, ""))?;
        let reply = self.send(&dialect, method, params.clone(), schema).await?;
        let has_session =
            matches!(dialect, Dialect::Handshake { session, .. } if !session.is_empty());
        // This is how a server says that it has forgotten the session, and so did nothing.
        if has_session && reply.status == 404 {
            return self.send(&self.shake_hands().await?, method, params, schema).await?.result();
        }
        // Many say it with a 400, which proves nothing about the call. The next starts afresh.
        if reply.status == 400 {
            self.forget();
        }
        reply.result()
    }

    async fn send(
        &self,
        dialect: &Dialect,
        method: &str,
        params: Value,
        schema: &Value,
    ) -> Result<Reply, Failure> {
        self.link.requests.update(|count| count + 1);
        let id = (!method.starts_with("notifications/")).then(|| self.link.requests.get());
        let request = dialect.request(self.settings.address(), id, method, params, schema);
        wire::post(&*self.network.http, request.bearer(&self.settings.api_key), id).await
    }

    fn forget(&self) {
        self.link.dialect.take();
        self.link.listed_ms.take();
    }

    fn blame(&self, failure: Failure) -> Failure {
        let detail = scrub(&failure.detail, &self.settings.api_key);
        Failure { detail, ..failure }.at(self.service())
    }
}
