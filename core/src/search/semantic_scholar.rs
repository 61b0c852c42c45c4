//! Semantic Scholar.

use serde_json::Value;

use super::Query;
use super::catalog::Endpoint;
use super::hit::{Hit, results};
use crate::Failure;
use crate::address::with_query;
use crate::json::Json;
use crate::ports::HttpRequest;

pub(super) fn search(scholar: &Endpoint, query: &Query) -> HttpRequest {
    let pairs = [
        // A hyphenated term matches nothing here.
        ("query", &*query.text.replace('-', " ")),
        (
            "fields",
            "title,abstract,year,publicationDate,venue,authors,url,externalIds,openAccessPdf",
        ),
        ("limit", &query.limit.to_string()),
    ];
    HttpRequest::get(with_query(&scholar.url("/graph/v1", "/paper/search"), &pairs))
        .header("x-api-key", scholar.key.reveal())
}

pub(super) fn hits(reply: &Value) -> Result<Vec<Hit>, Failure> {
    if reply.at("total") == 0 {
        return Ok(Vec::new());
    }
    let hit = |paper: &Value| {
        let by_id = format!("https://www.semanticscholar.org/paper/{}", paper.text("paperId"));
        let url = paper.first_text(&["url"]).unwrap_or(&by_id);
        let (doi, year) = (paper.text("externalIds/DOI"), paper.at("year").to_string());
        let hit = Hit::paper(paper.text("title"), paper.text("abstract"), doi, url)?
            .by(paper.list("authors").iter().map(|author| author.text("name")))
            .dated(paper.first_text(&["publicationDate"]).unwrap_or(&year))
            .published_in(paper.first_text(&["venue"]));
        Some(hit.with_open_copy(paper.first_text(&["openAccessPdf/url"])))
    };
    Ok(results(reply, "data")?.iter().filter_map(hit).collect())
}
