//! Requests and replies, in no provider's format.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One call to a model.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Request {
    /// The instructions. They do not change between calls, so that providers can cache them.
    pub system: String,
    /// The conversation, starting with a user's message.
    pub messages: Vec<Message>,
    /// What the model may call.
    pub tools: Vec<ToolSpec>,
    /// Whether only tool calls are of use. Providers that can enforce this should.
    pub expects_call: bool,
    /// The most that the reply may hold, reasoning included.
    pub max_output_tokens: u32,
}

/// One turn of a conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "role", rename_all = "snake_case")]
pub enum Message {
    /// From the person, or from Footnote in their place.
    User {
        /// What was said.
        text: String,
    },
    /// From the model.
    Assistant {
        /// Its visible text.
        text: String,
        /// Its calls, each of which must be answered.
        calls: Vec<ToolCall>,
        /// What its provider needs to see again.
        echo: Option<Echo>,
    },
    /// The answer to a call.
    Tool {
        /// The call's id.
        call_id: String,
        /// The tool's name.
        name: String,
        /// Its output, or its error.
        output: String,
        /// Whether `output` is an error.
        failed: bool,
    },
}

impl Message {
    /// A user's message.
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into() }
    }

    /// A model's message that holds only text.
    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant { text: text.into(), calls: Vec::new(), echo: None }
    }
}

/// A model's call of a tool.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Not empty, and unique within its reply.
    pub id: String,
    /// The tool's name, which may be one that does not exist.
    pub name: String,
    /// The arguments as the model wrote them, which may not be JSON.
    pub arguments: String,
}

/// Reasoning and signatures that a provider wants back unchanged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Echo {
    /// Whose they are. Any other provider is sent the message without them.
    pub provider: String,
    /// Opaque outside that provider's codec.
    pub data: Value,
}

/// A tool, as a model is told of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ToolSpec {
    /// Its name.
    pub name: String,
    /// When and how to use it.
    pub description: String,
    /// A JSON schema with an object at its root, and no references.
    pub parameters: Value,
}

impl ToolSpec {
    /// A tool whose arguments are a `T`. The doc comments of its fields reach the model.
    pub fn of<T: JsonSchema>(name: &str, description: &str) -> Self {
        let settings = SchemaSettings::draft07().with(|settings| {
            settings.inline_subschemas = true;
            settings.meta_schema = None;
        });
        let mut schema = settings.into_generator().into_root_schema_for::<T>();
        schema.remove("title");
        schema.remove("description");
        let mut parameters = schema.to_value();
        simplify(&mut parameters);
        Self { name: name.to_owned(), description: description.to_owned(), parameters }
    }
}

/// Drops keywords that cost tokens or that some providers reject. A field that may be left out
/// need not also be nullable.
fn simplify(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, _| !matches!(key.as_str(), "default" | "format" | "minimum" | "maximum"));
    if let Some(kind) = schema.get("type").and_then(|kinds| kinds.get(0)).cloned() {
        schema.insert("type".to_owned(), kind);
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        fields.values_mut().for_each(simplify);
    }
    if let Some(items) = schema.get_mut("items") {
        simplify(items);
    }
}

/// A model's whole reply.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Reply {
    /// Its visible text, without `<think>` tags.
    pub text: String,
    /// Its reasoning, where the provider shows any.
    pub reasoning: String,
    /// Its tool calls, in order.
    pub calls: Vec<ToolCall>,
    /// What its provider needs to see again.
    pub echo: Option<Echo>,
    /// Why it ended.
    pub finish: Finish,
    /// What the provider counted.
    pub usage: Option<Usage>,
}

/// Why a reply ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finish {
    /// The model had finished.
    #[default]
    Complete,
    /// It ran into the output limit, so its text or its last call is cut off.
    OutputLimit,
}

/// The tokens of one call.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// All input, cached or not.
    pub input: u64,
    /// The part of `input` that was read from a cache.
    pub cached: u64,
    /// All output, reasoning included.
    pub output: u64,
}
