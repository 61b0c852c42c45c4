//! Tavily.

use serde_json::{Value, json};

use super::Query;
use super::catalog::Endpoint;
use super::hit::{Hit, Page, results, unreadable};
use super::merge::domains;
use crate::Failure;
use crate::json::Json;
use crate::ports::HttpRequest;

pub(super) fn search(tavily: &Endpoint, query: &Query) -> HttpRequest {
    let body = json!({
        "query": query.text,
        "max_results": query.limit,
        "include_raw_content": "markdown",
        "include_domains": domains(&query.include_domains),
        "exclude_domains": domains(&query.exclude_domains),
    });
    HttpRequest::post(tavily.url("/search", ""), &body).bearer(&tavily.key)
}

pub(super) fn hits(reply: &Value) -> Result<Vec<Hit>, Failure> {
    let hit = |result: &Value| {
        let (snippet, whole) = (result.text("content"), result.text("raw_content"));
        let hit = Hit::page(result.text("url"), result.text("title"), snippet, whole)?;
        Some(hit.dated(result.text("published_date")))
    };
    Ok(results(reply, "results")?.iter().filter_map(hit).collect())
}

pub(super) fn extract(tavily: &Endpoint, url: &str) -> HttpRequest {
    let base = tavily.base().trim_end_matches("/search");
    HttpRequest::post(format!("{base}/extract"), &json!({"urls": [url]})).bearer(&tavily.key)
}

pub(super) fn page(reply: &Value) -> Result<Page, Failure> {
    if let Some(error) = reply.first_text(&["failed_results/0/error"]) {
        return Err(unreadable(error));
    }
    Page::new(reply.text("results/0/title"), reply.text("results/0/raw_content"), "")
}
