//! The settings file. Omitted fields keep their defaults.
//!
//! `baseUrl` is also read in its other common spellings: passing over a misspelt address would
//! send its key to the usual one.

mod file;
mod import;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use file::SettingsError;
#[doc(hidden)]
pub use import::Change;

/// Everything that the person can set about the agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Settings {
    /// The model that plans and writes.
    pub model: ModelSettings,
    /// A cheaper model for the researchers and the citation checks.
    pub worker_model: Option<ModelSettings>,
    /// Exactly the search services in use.
    pub search: Vec<SearchSettings>,
    /// The service that fetches pages which a search gave no text for.
    pub reader: Option<ReaderSettings>,
    /// The MCP servers whose tools may be used.
    pub mcp: Vec<McpSettings>,
    /// What one run may spend.
    pub limits: Limits,
}

impl Default for Settings {
    fn default() -> Self {
        use SearchService::*;
        const KEYLESS: [SearchService; 5] =
            [Wikipedia, OpenAlex, EuropePmc, Crossref, SemanticScholar];
        Self {
            model: ModelSettings::default(),
            worker_model: None,
            search: KEYLESS.map(SearchSettings::new).into(),
            reader: Some(ReaderSettings::default()),
            mcp: Vec::new(),
            limits: Limits::default(),
        }
    }
}

/// A model, and how to reach it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelSettings {
    /// What the server speaks.
    pub protocol: Protocol,
    /// The address, with its version segment.
    #[serde(alias = "baseURL", alias = "base_url")]
    pub base_url: String,
    /// The key for that address.
    pub api_key: Key,
    /// The model's name at that server.
    pub name: String,
    /// The tokens that a request and its reply may hold together.
    pub context_window: Option<u32>,
    /// The tokens that one reply may hold.
    pub max_output_tokens: Option<u32>,
    /// US dollars for a million input tokens.
    pub input_price: Option<f64>,
    /// US dollars for a million output tokens.
    pub output_price: Option<f64>,
}

/// The ways of talking to a model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Protocol {
    /// The rule-based stand-in, which needs no network.
    #[default]
    Demo,
    /// OpenAI's Chat Completions, which most servers speak.
    OpenaiChat,
    /// OpenAI's Responses.
    OpenaiResponses,
    /// Anthropic's Messages.
    Anthropic,
    /// Google's Gemini.
    Gemini,
}

/// A search service, and how to reach it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchSettings {
    /// Which service it is.
    pub service: SearchService,
    /// Its address; empty for the usual one.
    #[serde(default, alias = "baseURL", alias = "base_url")]
    pub base_url: String,
    /// The key for that address.
    #[serde(default)]
    pub api_key: Key,
}

impl SearchSettings {
    /// A service at its usual address, with no key.
    pub fn new(service: SearchService) -> Self {
        Self { service, base_url: String::new(), api_key: Key::default() }
    }
}

/// The search services.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SearchService {
    /// Tavily's web search.
    Tavily,
    /// Firecrawl's web search.
    Firecrawl,
    /// Jina's web search.
    Jina,
    /// A SearXNG server.
    Searxng,
    /// The model provider's own web search.
    Provider,
    /// Wikipedia.
    Wikipedia,
    /// OpenAlex, for papers.
    OpenAlex,
    /// Europe PMC, for papers in the life sciences.
    EuropePmc,
    /// Crossref, for papers.
    Crossref,
    /// Semantic Scholar, for papers.
    SemanticScholar,
}

/// A service that turns an address into text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReaderSettings {
    /// Which service it is.
    pub service: ReaderService,
    /// Its address; empty for the usual one.
    #[serde(alias = "baseURL", alias = "base_url")]
    pub base_url: String,
    /// The key for that address.
    pub api_key: Key,
}

/// The reading services.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReaderService {
    /// Jina's reader.
    #[default]
    Jina,
}

/// An MCP server that speaks Streamable HTTP.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct McpSettings {
    /// What the person and the model know it as. No two servers share one.
    pub name: String,
    /// Its endpoint, such as `http://localhost:3000/mcp`.
    #[serde(alias = "baseURL", alias = "base_url", alias = "url")]
    pub base_url: String,
    /// The bearer token for that address.
    pub api_key: Key,
    /// The tools, by the server's names for them, that may be called without asking.
    pub allow: Vec<String>,
}

impl McpSettings {
    /// A closing slash stays: servers tell `/mcp` from `/mcp/`, and no redirect is followed.
    pub(crate) fn address(&self) -> &str {
        self.base_url.trim()
    }
}

/// What one run may spend. `None` is no limit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Limits {
    /// Requests to a model, retries included.
    pub max_model_calls: Option<u32>,
    /// Input and output tokens together.
    pub max_tokens: Option<u64>,
    /// US dollars. It holds only for models whose prices are set.
    pub max_cost: Option<f64>,
    /// Minutes of work, without pauses.
    pub max_minutes: Option<f64>,
    /// Tasks that run side by side; the rest queue.
    pub max_parallel_tasks: u32,
    /// The size of a supervisor's prompt. `None` is a quarter of the model's window.
    pub max_prompt_tokens: Option<u32>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_model_calls: Some(400),
            max_tokens: None,
            max_cost: None,
            max_minutes: None,
            max_parallel_tasks: 5,
            max_prompt_tokens: None,
        }
    }
}

/// An API key, which `Debug` does not show.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Key(String);

impl Key {
    /// Wraps a key as typed.
    pub fn new(key: impl Into<String>) -> Self {
        Self(key.into())
    }

    /// The key itself, without the white space that pasting adds.
    pub fn reveal(&self) -> &str {
        self.0.trim()
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}
