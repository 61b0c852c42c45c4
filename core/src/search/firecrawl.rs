//! Firecrawl.

use serde_json::{Value, json};

use super::Query;
use super::catalog::Endpoint;
use super::hit::{Hit, Page, results, unreadable};
use super::merge::with_sites;
use crate::Failure;
use crate::json::Json;
use crate::ports::HttpRequest;

pub(super) fn search(firecrawl: &Endpoint, query: &Query) -> HttpRequest {
    let body = json!({
        "query": with_sites(query),
        "limit": query.limit,
        "scrapeOptions": {"formats": ["markdown"]},
    });
    HttpRequest::post(firecrawl.url("/v2", "/search"), &body).bearer(&firecrawl.key)
}

pub(super) fn hits(reply: &Value) -> Result<Vec<Hit>, Failure> {
    if reply.at("success") == true && reply.at("data/web").is_null() {
        return Ok(Vec::new());
    }
    let hit = |result: &Value| {
        let whole = if error_status(result).is_some() { "" } else { result.text("markdown") };
        Hit::page(result.text("url"), result.text("title"), result.text("description"), whole)
    };
    Ok(results(reply, "data/web")?.iter().filter_map(hit).collect())
}

pub(super) fn extract(firecrawl: &Endpoint, url: &str) -> HttpRequest {
    let body = json!({"url": url, "formats": ["markdown"]});
    HttpRequest::post(firecrawl.url("/v2", "/scrape"), &body).bearer(&firecrawl.key)
}

pub(super) fn page(reply: &Value) -> Result<Page, Failure> {
    let data = reply.at("data");
    if let Some(status) = error_status(data) {
        return Err(unreadable(&format!("its site answered {status}")));
    }
    Page::new(data.text("metadata/title"), data.text("markdown"), data.text("metadata/url"))
}

/// A site's error page is scraped like any other.
fn error_status(page: &Value) -> Option<u64> {
    Some(page.count("metadata/statusCode")).filter(|&status| status >= 400)
}
