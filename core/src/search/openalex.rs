//! OpenAlex.

use serde_json::Value;

use super::Query;
use super::catalog::Endpoint;
use super::hit::{Hit, results};
use crate::Failure;
use crate::address::with_query;
use crate::json::Json;
use crate::ports::HttpRequest;

const FIELDS: &str = "id,doi,title,publication_date,publication_year,authorships,\
    primary_location,open_access,abstract_inverted_index,is_retracted";

pub(super) fn search(openalex: &Endpoint, query: &Query) -> HttpRequest {
    let pairs = [
        // These are operators here, and a question mark in a plain search is refused.
        ("search", &*query.text.replace(['?', '*', '|', '!'], " ")),
        ("per_page", &query.limit.to_string()),
        ("select", FIELDS),
        ("api_key", openalex.key.reveal()),
    ];
    HttpRequest::get(with_query(&openalex.url("/works", ""), &pairs))
}

pub(super) fn hits(reply: &Value) -> Result<Vec<Hit>, Failure> {
    let hit = |work: &Value| {
        let mut title = work.first_text(&["title", "display_name"])?.to_owned();
        if work.at("is_retracted") == true && !title.to_lowercase().contains("retracted") {
            title.insert_str(0, "RETRACTED: ");
        }
        let url = work.first_text(&["primary_location/landing_page_url", "id"]).unwrap_or_default();
        let summary = rebuild(work.at("abstract_inverted_index"));
        let year = work.at("publication_year").to_string();
        let hit = Hit::paper(&title, &summary, work.text("doi"), url)?
            .by(work.list("authorships").iter().map(|entry| entry.text("author/display_name")))
            .dated(work.first_text(&["publication_date"]).unwrap_or(&year))
            .published_in(work.first_text(&["primary_location/source/display_name"]));
        Some(hit.with_open_copy(work.first_text(&["open_access/oa_url"])))
    };
    Ok(results(reply, "results")?.iter().filter_map(hit).collect())
}

/// An abstract comes as the positions of each word.
fn rebuild(index: &Value) -> String {
    let mut words = Vec::new();
    for (word, positions) in index.as_object().into_iter().flatten() {
        words.extend(positions.list("").iter().map(|position| (position.count(""), word.as_str())));
    }
    words.sort_by_key(|&(position, _)| position);
    // A long word at many positions would otherwise multiply the reply's size.
    let words = words.into_iter().map(|(_, word)| word).filter(|word| word.len() < 5_000);
    words.take(5_000).collect::<Vec<_>>().join(" ")
}
