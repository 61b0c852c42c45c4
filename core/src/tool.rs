//! Tools that a program gives the agent.

use std::error::Error;
use std::fmt;

use futures::future::LocalBoxFuture;
use serde_json::Value;

use crate::builtin::Builtin;

/// The longest name that every model provider takes.
pub(crate) const MAX_NAME_BYTES: usize = 64;

/// Something that the agent can call while it researches. Each result becomes a source, which
/// sentences cite like any page. Add one with [`Ports::with_tool`](crate::ports::Ports::with_tool).
pub trait Tool {
    /// What the model calls it: up to 64 ASCII letters, digits, `_` and `-`, starting with a letter.
    fn name(&self) -> &str;

    /// What it does and when to use it, for the model.
    fn description(&self) -> &str;

    /// The JSON schema of its arguments, with `"type": "object"` at the root.
    fn parameters(&self) -> Value;

    /// Does the work. A model wrote `arguments`: they are an object with the schema's required
    /// fields, and nothing else about them is checked. The model is shown an error, and may try
    /// again. The future is dropped when the run is stopped, and after five minutes.
    fn call(&self, arguments: Value) -> LocalBoxFuture<'_, Result<ToolOutput, Box<dyn Error>>>;

    /// Whether the run [waits](crate::event::Waiting::Permission) for the person before each call.
    fn needs_approval(&self) -> bool {
        false
    }
}

/// What a [`Tool`] found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolOutput {
    pub(crate) text: String,
    pub(crate) title: Option<String>,
}

impl ToolOutput {
    /// Plain text or Markdown. Whole sentences are the easiest to check a claim against.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), title: None }
    }

    /// Names it in the list of sources, in place of the tool's name.
    #[must_use]
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }
}

/// Why a [`Tool`] was not added: its name is malformed or taken, or its schema is not an object's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InvalidTool {
    name: String,
    problem: &'static str,
}

impl fmt::Display for InvalidTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The tool {:?} cannot be added: {}.", self.name, self.problem)
    }
}

impl Error for InvalidTool {}

/// Whether `tool` can be offered beside those that are `taken`.
pub(crate) fn check<'a>(
    tool: &dyn Tool,
    mut taken: impl Iterator<Item = &'a str>,
) -> Result<(), InvalidTool> {
    let name = tool.name();
    let problem = if !is_portable(name) {
        "a name is up to 64 ASCII letters, digits, _ and -, starting with a letter"
    } else if Builtin::named(name).is_some() || taken.any(|other| other == name) {
        "another tool has that name"
    } else if tool.parameters().get("type").is_none_or(|kind| kind != "object") {
        "its parameters must be a JSON schema with \"type\": \"object\""
    } else {
        return Ok(());
    };
    Err(InvalidTool { name: name.to_owned(), problem })
}

/// Whether every model provider takes `name` for a tool.
pub(crate) fn is_portable(name: &str) -> bool {
    name.len() <= MAX_NAME_BYTES
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(is_name_character)
}

pub(crate) fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}
