//! Europe PMC, which also serves the whole text of open papers.

use serde_json::Value;

use super::catalog::Endpoint;
use super::hit::{FullText, Hit, Page, results, unreadable};
use super::{Query, markup};
use crate::Failure;
use crate::address::with_query;
use crate::json::Json;
use crate::ports::HttpRequest;

pub(super) fn search(europe_pmc: &Endpoint, query: &Query) -> HttpRequest {
    let pairs = [
        ("query", &*query.text),
        ("format", "json"),
        ("resultType", "core"),
        ("pageSize", &query.limit.to_string()),
    ];
    HttpRequest::get(with_query(&europe_pmc.url("", "/search"), &pairs))
}

pub(super) fn hits(reply: &Value) -> Result<Vec<Hit>, Failure> {
    let hit = |paper: &Value| {
        let url =
            format!("https://europepmc.org/article/{}/{}", paper.text("source"), paper.text("id"));
        let hit =
            Hit::paper(paper.text("title"), paper.text("abstractText"), paper.text("doi"), &url)?
                .by(paper.text("authorString").trim_end_matches('.').split(','))
                .dated(paper.first_text(&["firstPublicationDate", "pubYear"]).unwrap_or_default())
                .published_in(paper.first_text(&["journalInfo/journal/title", "journalTitle"]));
        let pmcid = paper.first_text(&["pmcid"]).filter(|pmcid| {
            paper.text("isOpenAccess") == "Y" && pmcid.bytes().all(|b| b.is_ascii_alphanumeric())
        });
        Some(Hit { full_text: pmcid.map(|id| FullText::EuropePmc { pmcid: id.to_owned() }), ..hit })
    };
    Ok(results(reply, "resultList/result")?.iter().filter_map(hit).collect())
}

pub(super) fn extract(europe_pmc: &Endpoint, pmcid: &str) -> HttpRequest {
    HttpRequest::get(europe_pmc.url("", &format!("/{pmcid}/fullTextXML")))
}

/// The abstract and the body, without the front matter and the references.
pub(super) fn page(jats: &str) -> Result<Page, Failure> {
    let element = |name: &str| {
        let start = jats.find(&format!("<{name}"))?;
        let (inside, _) = jats.get(start..)?.split_once(&format!("</{name}>"))?;
        Some(markup::to_text(inside))
    };
    let body = element("body").ok_or_else(|| unreadable("the article has no body"))?;
    Page::new("", &format!("{}\n\n{body}", element("abstract").unwrap_or_default()), "")
}
