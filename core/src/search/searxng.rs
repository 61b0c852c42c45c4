//! A SearXNG server.

use serde_json::Value;

use super::Query;
use super::catalog::Endpoint;
use super::hit::{Hit, results};
use super::merge::with_sites;
use crate::address::with_query;
use crate::failure::Hint;
use crate::json::Json;
use crate::ports::HttpRequest;
use crate::{Failure, FailureKind};

pub(super) fn search(searxng: &Endpoint, query: &Query) -> HttpRequest {
    let pairs = [("q", &*with_sites(query)), ("format", "json")];
    HttpRequest::get(with_query(&searxng.url("/search", ""), &pairs))
}

pub(super) fn hits(reply: &Value) -> Result<Vec<Hit>, Failure> {
    let hit = |result: &Value| {
        let hit = Hit::page(result.text("url"), result.text("title"), result.text("content"), "")?;
        Some(hit.dated(result.text("publishedDate")))
    };
    let hits: Vec<_> = results(reply, "results")?.iter().filter_map(hit).collect();
    let silent: Vec<_> = reply.list("unresponsive_engines").iter().map(|e| e.text("0")).collect();
    if hits.is_empty() && !silent.is_empty() {
        let detail = format!("no answer from {}", silent.join(", "));
        return Err(Failure::new(FailureKind::Overloaded, detail));
    }
    Ok(hits)
}

/// SearXNG has no keys: its 403 means that JSON is switched off.
pub(super) fn explain(failure: Failure) -> Failure {
    if !failure.has_status(&[403]) {
        return failure;
    }
    Failure { kind: FailureKind::Rejected, ..failure }.with_hint(Some(Hint::SearxngJson))
}
