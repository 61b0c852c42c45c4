//! Wikipedia, in the question's language.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::catalog::Endpoint;
use super::hit::{FullText, Hit, Page, results};
use super::{Query, markup};
use crate::Failure;
use crate::address::{parse_http, with_query};
use crate::json::Json;
use crate::ports::HttpRequest;

const MAX_QUERY_CHARS: usize = 300;

pub(super) fn search(wikipedia: &Endpoint, query: &Query) -> HttpRequest {
    let text: String = query.text.chars().take(MAX_QUERY_CHARS).collect();
    let pairs = [("list", "search"), ("srsearch", &text), ("srlimit", &query.limit.to_string())];
    ask(wikipedia, edition(&query.language), &pairs)
}

pub(super) fn hits(reply: &Value, query: &Query) -> Result<Vec<Hit>, Failure> {
    let language = edition(&query.language);
    let hit = |result: &Value| {
        let title = result.first_text(&["title"])?;
        let mut url = parse_http(&format!("https://{language}.wikipedia.org"))?;
        let path = title.replace(' ', "_");
        url.path_segments_mut().ok()?.push("wiki").extend(path.split('/'));
        let hit = Hit::page(url.as_str(), title, &markup::to_text(result.text("snippet")), "")?;
        let page_id = result.at("pageid").as_u64();
        let full_text =
            page_id.map(|page_id| FullText::Wikipedia { language: language.to_owned(), page_id });
        Some(Hit { full_text, ..hit })
    };
    Ok(results(reply, "query/search")?.iter().filter_map(hit).collect())
}

pub(super) fn extract_by_id(wikipedia: &Endpoint, language: &str, page_id: u64) -> HttpRequest {
    extract(wikipedia, language, ("pageids", &page_id.to_string()))
}

/// `None` unless `url` is an article's.
pub(super) fn extract_by_url(wikipedia: &Endpoint, url: &str) -> Option<HttpRequest> {
    let url = parse_http(url)?;
    let language = url.host_str()?.strip_suffix(".wikipedia.org")?.trim_end_matches(".m");
    let title = percent_decode_str(url.path().strip_prefix("/wiki/")?).decode_utf8_lossy();
    Some(extract(wikipedia, language, ("titles", &title.replace('_', " "))))
}

pub(super) fn page(reply: &Value) -> Result<Page, Failure> {
    let page = match reply.at("query/pages") {
        Value::Object(by_id) => by_id.values().next().unwrap_or(&Value::Null),
        pages => pages.at("0"),
    };
    let text = match page.text("extract") {
        html if html.starts_with('<') => markup::to_text(html),
        plain => plain.lines().filter(|line| !line.is_empty()).map(paragraph).collect(),
    };
    Page::new(page.text("title"), &text, "")
}

/// An extract has a paragraph on each line, and headings such as `== History ==`.
fn paragraph(line: &str) -> String {
    let level = line.bytes().take_while(|&byte| byte == b'=').count();
    if (2..=6).contains(&level) && line.ends_with("==") {
        format!("{} {}\n\n", "#".repeat(level), line.trim_matches(['=', ' ']))
    } else {
        format!("{line}\n\n")
    }
}

fn extract(wikipedia: &Endpoint, language: &str, which: (&str, &str)) -> HttpRequest {
    let pairs = [("prop", "extracts"), ("explaintext", "1"), ("redirects", "1"), which];
    ask(wikipedia, language, &pairs)
}

fn ask(wikipedia: &Endpoint, language: &str, pairs: &[(&str, &str)]) -> HttpRequest {
    let api = wikipedia.url("/w/api.php", "").replace("{language}", language);
    // Chinese articles mix two scripts unless one is asked for.
    let variant = if language == "zh" { "zh-cn" } else { "" };
    let common = [("action", "query"), ("format", "json"), ("origin", "*"), ("variant", variant)];
    let agent = concat!("Footnote/", env!("CARGO_PKG_VERSION"));
    HttpRequest::get(with_query(&api, &[&common, pairs].concat())).header("api-user-agent", agent)
}

/// A model chose the language and it goes into a host name, so only a plain code passes.
fn edition(language: &str) -> &str {
    let code = language.split(['-', '_']).next().unwrap_or_default();
    let is_code = (2..=3).contains(&code.len()) && code.bytes().all(|b| b.is_ascii_lowercase());
    if is_code { code } else { "en" }
}
