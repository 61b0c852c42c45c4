//! Jina's search and reader.

use serde_json::Value;

use super::Query;
use super::catalog::Endpoint;
use super::hit::{Hit, Page, results, unreadable};
use super::merge::with_sites;
use crate::Failure;
use crate::address::with_query;
use crate::json::Json;
use crate::ports::HttpRequest;

pub(super) fn search(jina: &Endpoint, query: &Query) -> HttpRequest {
    get(jina, with_query(&jina.url("", "/"), &[("q", &with_sites(query))]))
}

pub(super) fn hits(reply: &Value) -> Result<Vec<Hit>, Failure> {
    let hit = |result: &Value| {
        let whole = if is_failed(result.text("warning")) { "" } else { result.text("content") };
        let hit =
            Hit::page(result.text("url"), result.text("title"), result.text("description"), whole)?;
        Some(hit.dated(result.text("publishedTime")))
    };
    Ok(results(reply, "data")?.iter().filter_map(hit).collect())
}

pub(super) fn extract(reader: &Endpoint, url: &str) -> HttpRequest {
    get(reader, reader.url("", &format!("/{url}")))
}

/// Reads JSON, or the plain form that comes where a proxy drops the `accept` header.
pub(super) fn page(reply: &str) -> Result<Page, Failure> {
    let (warning, page) = match serde_json::from_str::<Value>(reply) {
        Ok(json) => {
            let data = json.at("data");
            let page = Page::new(data.text("title"), data.text("content"), data.text("url"));
            (data.text("warning").to_owned(), page)
        }
        Err(_) => {
            let (head, text) = reply
                .split_once("Markdown Content:")
                .ok_or_else(|| unreadable("the reply is not a reader's"))?;
            let field = |name| head.lines().filter_map(|line| line.strip_prefix(name)).collect();
            let title: String = field("Title:");
            (field("Warning:"), Page::new(&title, text, ""))
        }
    };
    if is_failed(&warning) { Err(unreadable(warning.trim())) } else { page }
}

fn get(jina: &Endpoint, url: String) -> HttpRequest {
    let request = HttpRequest::get(url).header("accept", "application/json");
    request.header("x-retain-images", "none").bearer(&jina.key)
}

/// An error page or a CAPTCHA still comes as content. Other warnings, such as that the copy is
/// cached or the page has frames, leave the text good.
fn is_failed(warning: &str) -> bool {
    const HARMLESS: &[&str] = &["cached snapshot", "iframe", "shadow dom", "fully loaded"];
    let is_harmless = |line: &str| HARMLESS.iter().any(|words| line.contains(words));
    let warning = warning.to_lowercase();
    ["error", "captcha"].iter().any(|word| warning.contains(word))
        || warning.lines().any(|line| !line.trim().is_empty() && !is_harmless(line))
}
