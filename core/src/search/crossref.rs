//! Crossref.

use serde_json::Value;

use super::Query;
use super::catalog::Endpoint;
use super::hit::{Hit, results};
use crate::Failure;
use crate::address::with_query;
use crate::json::Json;
use crate::ports::HttpRequest;

pub(super) fn search(crossref: &Endpoint, query: &Query) -> HttpRequest {
    let pairs = [
        ("query", &*query.text),
        ("rows", &query.limit.to_string()),
        ("select", "DOI,URL,title,abstract,author,issued,container-title"),
    ];
    HttpRequest::get(with_query(&crossref.url("/works", ""), &pairs))
}

pub(super) fn hits(reply: &Value) -> Result<Vec<Hit>, Failure> {
    let hit = |work: &Value| {
        let name = |author: &Value| ["given", "family", "name"].map(|p| author.text(p)).join(" ");
        let date = work.list("issued/date-parts/0").iter().filter_map(Value::as_u64);
        let date: Vec<_> = date.map(|part| format!("{part:02}")).collect();
        let (doi, url) = (work.text("DOI"), work.text("URL"));
        let hit = Hit::paper(work.text("title/0"), work.text("abstract"), doi, url)?
            .by(work.list("author").iter().map(name))
            .dated(&date.join("-"));
        Some(hit.published_in(work.first_text(&["container-title/0"])))
    };
    Ok(results(reply, "message/items")?.iter().filter_map(hit).collect())
}
