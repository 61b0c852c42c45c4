//! Tools that are not Footnote's own: a program's, and those of MCP servers.

use std::cmp::Reverse;
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::{Workbench, computed};
use crate::event::{Permission, call_id};
use crate::evidence::distinct_terms;
use crate::json::Json;
use crate::mcp::{Listed, Server};
use crate::model::{ToolSpec, estimate_tokens, parse_arguments, truncate_to_tokens};
use crate::ports::Clock;
use crate::prompt::one_line;
use crate::run::ToolResult;
use crate::service::within;
use crate::tool::{MAX_NAME_BYTES, is_name_character, is_portable};
use crate::{Document, Failure, FailureKind, Tool, ToolOutput};

const CALL_MS: u64 = 5 * 60_000;
const DESCRIPTION_TOKENS: usize = 400;
const ERROR_TOKENS: usize = 200;
const TITLE_TOKENS: usize = 40;
/// Providers take 128 at most, and models choose badly long before that.
const MAX_OFFERED: usize = 40;

/// A tool that may change the world, so that a call of it must not be repeated lightly.
#[derive(Clone)]
pub struct External {
    pub spec: ToolSpec,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Program(Rc<dyn Tool>),
    Server(Rc<Server>, Listed),
}

impl External {
    pub fn of_program(tool: &Rc<dyn Tool>) -> Self {
        let spec = spec(tool.name().to_owned(), tool.description(), tool.parameters());
        Self { spec, origin: Origin::Program(tool.clone()) }
    }

    pub fn of_server(server: &Rc<Server>, tool: &Listed) -> Self {
        let name = portable_name(server.settings().name.trim(), &tool.name);
        let spec = spec(name, &tool.description, tool.schema.clone());
        Self { spec, origin: Origin::Server(server.clone(), tool.clone()) }
    }

    /// Those of `tools` that fit in `tokens`, the closest to `task` first. There is always one.
    pub fn closest(mut tools: Vec<Self>, task: &str, mut tokens: usize) -> Vec<Self> {
        let wanted = distinct_terms(task);
        tools.sort_by_cached_key(|Self { spec, .. }| {
            let words = format!("{} {}", spec.name.replace('_', " "), spec.description);
            let words = distinct_terms(&words);
            Reverse((task.contains(&spec.name), words.intersection(&wanted).count()))
        });
        let mut is_first = true;
        tools.retain(|tool| {
            let size = estimate_tokens(&json!(tool.spec).to_string());
            let fits = std::mem::take(&mut is_first) || size <= tokens;
            tokens = if fits { tokens.saturating_sub(size) } else { tokens };
            fits
        });
        tools.truncate(MAX_OFFERED);
        tools
    }

    /// Reads a model's arguments. The error is for the model.
    pub fn arguments(&self, text: &str) -> Result<Value, String> {
        let arguments: Map<String, Value> = parse_arguments(text)?;
        let mut required = self.spec.parameters.list("required").iter().filter_map(Value::as_str);
        match required.find(|name| !arguments.contains_key(*name)) {
            Some(name) => Err(format!("Wrong arguments: missing field `{}`.", one_line(name, 16))),
            None => Ok(arguments.into()),
        }
    }

    pub fn needs_approval(&self) -> bool {
        match &self.origin {
            Origin::Program(tool) => tool.needs_approval(),
            Origin::Server(server, tool) => !server.settings().allow.contains(&tool.name),
        }
    }

    /// What the person would be asked before call `id`.
    pub fn permission(&self, id: u32, arguments: Value, interrupted: bool) -> Permission {
        let (tool, settings) = match &self.origin {
            Origin::Program(_) => (self.spec.name.clone(), None),
            Origin::Server(server, tool) => (tool.name.clone(), Some(server.settings())),
        };
        Permission {
            call_id: call_id(id),
            tool,
            server: settings.map(|settings| settings.name.trim().to_owned()),
            address: settings.map(|settings| settings.address().to_owned()),
            arguments,
            interrupted,
        }
    }

    /// Calls it once, and keeps the result as a source.
    pub async fn call(
        &self,
        bench: &Workbench<'_>,
        clock: &dyn Clock,
        arguments: Value,
    ) -> ToolResult {
        let (input, label) = (arguments.to_string(), self.label());
        let call = async {
            match &self.origin {
                Origin::Program(tool) => tool.call(arguments).await.map_err(|error| {
                    Failure::new(
                        FailureKind::ToolFailed,
                        one_line(&error.to_string(), ERROR_TOKENS),
                    )
                }),
                Origin::Server(server, tool) => {
                    server.call(tool, arguments).await.map(ToolOutput::new)
                }
            }
        };
        match within(clock, CALL_MS, call).await {
            Ok(ToolOutput { text, title }) => {
                let title = title.filter(|title| !title.trim().is_empty()).unwrap_or(label);
                let title = one_line(&title, TITLE_TOKENS);
                computed::show(bench, Document::computed(&title, &text, &self.spec.name, &input))
            }
            Err(failure) => failure.at(label).into(),
        }
    }

    /// How the person knows it.
    fn label(&self) -> String {
        match &self.origin {
            Origin::Program(_) => self.spec.name.clone(),
            Origin::Server(server, tool) => {
                format!("{}: {}", server.settings().name.trim(), one_line(&tool.name, TITLE_TOKENS))
            }
        }
    }
}

fn spec(name: String, description: &str, schema: Value) -> ToolSpec {
    // Providers refuse a whole request for one tool whose schema lacks these.
    let mut schema = if let Value::Object(fields) = schema { fields } else { Map::new() };
    schema.shift_remove("$schema");
    schema.insert("type".to_owned(), "object".into());
    schema.entry("properties").or_insert(json!({}));
    let description = truncate_to_tokens(description, DESCRIPTION_TOKENS);
    ToolSpec { name, description, parameters: schema.into() }
}

/// A name that depends on no other tool, so that a stored call never comes to mean another.
fn portable_name(server: &str, tool: &str) -> String {
    const HASH_BYTES: usize = "_12345678".len();
    let name = format!("{server}__{tool}");
    // Else `a_` with `b` and `a` with `_b` would be one name.
    if is_portable(&name) && !server.contains('_') {
        return name;
    }
    // FNV-1a: unlike the standard library's hash, it is the same in every release.
    let bytes = server.bytes().chain([0]).chain(tool.bytes());
    let hash = bytes
        .fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let readable = "mcp_".chars().chain(name.chars()).filter(|&c| is_name_character(c));
    format!("{}_{hash:08x}", String::from_iter(readable.take(MAX_NAME_BYTES - HASH_BYTES)))
}
