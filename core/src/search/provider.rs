//! The model provider's own web search. It only finds addresses: what the model says of the
//! pages is not their text, and is thrown away.

use super::Query;
use super::hit::Hit;
use super::merge::with_sites;
use crate::model::{Link, Message, Request};

pub(super) fn search(query: &Query) -> Request {
    Request {
        system: "Search the web once for the user's query. Then list the most useful pages, one \
                 short line each, citing each page."
            .to_owned(),
        messages: vec![Message::user(with_sites(query))],
        max_output_tokens: 4_000,
        ..Request::default()
    }
}

pub(super) fn hits(links: &[Link]) -> Vec<Hit> {
    links.iter().filter_map(|link| Hit::page(&link.url, &link.title, "", "")).collect()
}

/// Whether this is one of the short-lived addresses that Gemini gives in place of a page's own.
pub(super) fn is_redirect(url: &str) -> bool {
    url.starts_with("https://vertexaisearch.cloud.google.com/")
}
