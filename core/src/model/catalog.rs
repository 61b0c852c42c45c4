//! Asking a provider what models it has, and whether one works.

use serde_json::Value;

use super::protocol::authorize;
use super::remote::Remote;
use super::{Message, Model, Request};
use crate::address::with_query;
use crate::json::Json;
use crate::ports::{HttpRequest, Ports};
use crate::service::retrying;
use crate::settings::{ModelSettings, Protocol};
use crate::{Failure, FailureKind};

const MAX_PAGES: usize = 10;

/// Words in the names of models that cannot hold a conversation. Most lists say nothing else.
const NOT_FOR_CHAT: &[&str] = &[
    "embed",
    "whisper",
    "tts",
    "transcribe",
    "moderation",
    "realtime",
    "audio",
    "-image",
    "dall-e",
    "sora",
    "davinci",
    "babbage",
    "guard",
    "rerank",
    "lyria",
];

/// A model in a provider's list, with what the list says of it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ListedModel {
    /// The name to ask for.
    pub name: String,
    /// Its window, in tokens.
    pub context_window: Option<u32>,
    /// The most that one reply may hold.
    pub max_output_tokens: Option<u32>,
    /// US dollars for a million input tokens.
    pub input_price: Option<f64>,
    /// US dollars for a million output tokens.
    pub output_price: Option<f64>,
}

/// The provider's chat models, by name.
pub async fn list_models(
    settings: &ModelSettings,
    ports: &Ports,
) -> Result<Vec<ListedModel>, Failure> {
    let client = Remote::new(settings, ports).client;
    let url = format!("{}/models", settings.address());
    let (mut models, mut cursor) = (Vec::new(), String::new());
    for _ in 0..MAX_PAGES {
        let query: &[_] = match settings.protocol {
            Protocol::Anthropic => &[("limit", "1000"), ("after_id", &cursor)],
            Protocol::Gemini => &[("pageSize", "1000"), ("pageToken", &cursor)],
            _ => &[],
        };
        let request = authorize(settings, HttpRequest::get(with_query(&url, query)));
        let page = client.fetch_json(request).await?;
        // Ollama's list is null before any model is pulled.
        let Some(entries) = page.get("data").or(page.get("models")) else {
            let detail = "the reply is not a list of models";
            return Err(client.blame(Failure::new(FailureKind::Malformed, detail)));
        };
        models.extend(entries.list("").iter().filter_map(listed_model));
        let next = if page.at("has_more") == true { "last_id" } else { "nextPageToken" };
        if page.text(next).is_empty() || page.text(next) == cursor {
            break;
        }
        cursor = page.text(next).to_owned();
    }
    models.sort_by(|a, b| a.name.cmp(&b.name));
    models.dedup_by(|a, b| a.name == b.name);
    Ok(models)
}

fn listed_model(entry: &Value) -> Option<ListedModel> {
    let name = entry.first_text(&["id", "name"])?.trim_start_matches("models/");
    let lacks = |path, ability: &str| {
        entry.at(path).as_array().is_some_and(|abilities| abilities.iter().all(|a| a != ability))
    };
    if NOT_FOR_CHAT.iter().any(|word| name.contains(word))
        || lacks("supportedGenerationMethods", "generateContent")
        || lacks("output_modalities", "text")
    {
        return None;
    }
    let tokens = |paths: &[&str]| {
        paths.iter().filter_map(|path| u32::try_from(entry.count(path)).ok()).find(|&n| n > 0)
    };
    let price = |path| {
        let per_token = entry.text(path).parse::<f64>().ok()?;
        // Rounded, so that 0.15 does not show as 0.15000000000000002.
        (0.0..1.0).contains(&per_token).then(|| (per_token * 1e12).round() / 1e6)
    };
    Some(ListedModel {
        name: name.to_owned(),
        context_window: tokens(&[
            "meta/n_ctx",
            "max_model_len",
            "context_window",
            "context_length",
            "max_context_length",
            "max_input_tokens",
            "inputTokenLimit",
        ]),
        max_output_tokens: tokens(&[
            "max_completion_tokens",
            "top_provider/max_completion_tokens",
            "max_tokens",
            "outputTokenLimit",
        ]),
        input_price: price("pricing/prompt"),
        output_price: price("pricing/completion"),
    })
}

/// Asks the model for one word. A list of models would prove neither the quota nor the name.
pub async fn test_connection(settings: &ModelSettings, ports: &Ports) -> Result<(), Failure> {
    let model = Remote::new(settings, ports);
    let request = Request {
        messages: vec![Message::user("Reply with the word OK.")],
        max_output_tokens: 16,
        ..Request::default()
    };
    let reply = retrying(&*ports.clock, || model.complete(&request, &|_| {})).await;
    // It is asked even with no name, which still tries the address and the key.
    reply.map(drop).map_err(|failure| match failure.kind {
        FailureKind::UnknownModel if settings.name.trim().is_empty() => {
            Failure { detail: "the model name is empty".to_owned(), ..failure }
        }
        _ => failure,
    })
}
