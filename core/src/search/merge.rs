//! One list from several services' results.

use super::hit::{FullText, Hit, normal_doi};
use super::{Query, provider};
use crate::address::{doi_in, page_key, parse_http};
use crate::{Coverage, Document};

/// Equal for one page or paper, however it was found: its DOI, address or file name.
pub fn identity(document: &Document) -> String {
    let url = document.url.as_deref().map(|url| page_key(url).unwrap_or_else(|| url.to_owned()));
    let in_url = url.as_deref().and_then(doi_in);
    match (document.doi.as_deref().or(in_url).and_then(normal_doi), url) {
        (Some(doi), _) => format!("doi:{doi}"),
        (None, Some(url)) => format!("url:{url}"),
        (None, None) => format!("file:{}", document.file_name.as_ref().unwrap_or(&document.title)),
    }
}

/// Takes each service's best in turn, joins duplicates, and keeps what the query allows.
pub(super) fn merge(lists: Vec<Vec<Hit>>, query: &Query) -> Vec<Hit> {
    /// Some services ignore the limit that they are given.
    const MAX_PER_SERVICE: usize = 100;
    let ranked = lists.into_iter().flat_map(|list| {
        let allowed = list.into_iter().filter(|hit| is_allowed(&hit.document, query));
        allowed.take(MAX_PER_SERVICE).enumerate()
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|&(rank, _)| rank);

    let mut merged: Vec<(String, Hit)> = Vec::new();
    for (_, hit) in ranked {
        let id = identity(&hit.document);
        match merged.iter_mut().find(|(known, _)| *known == id) {
            Some((_, known)) => absorb(known, hit),
            None => merged.push((id, hit)),
        }
    }
    // A paper of which only the title is known backs no claim, so it takes only spare places.
    merged.sort_by_key(|(_, hit)| hit.document.text == hit.document.title);
    merged.into_iter().map(|(_, hit)| hit).take(query.limit).collect()
}

fn absorb(known: &mut Hit, other: Hit) {
    if known.full_text.is_none() || matches!(other.full_text, Some(FullText::EuropePmc { .. })) {
        known.full_text = other.full_text;
    }
    let (known, other) = (&mut known.document, other.document);
    let worth = |document: &Document| {
        let coverage = document.coverage;
        (coverage == Coverage::Full, coverage == Coverage::Abstract, document.text.len())
    };
    if worth(&other) > worth(known) {
        (known.text, known.coverage) = (other.text, other.coverage);
    }
    if known.doi.is_none() && other.doi.is_some() {
        (known.kind, known.doi) = (other.kind, other.doi);
    }
    if known.authors.is_empty() {
        known.authors = other.authors;
    }
    known.date = known.date.take().or(other.date);
    known.venue = known.venue.take().or(other.venue);
}

/// Services treat domains as wishes, or know nothing of them, so they are enforced here.
fn is_allowed(document: &Document, query: &Query) -> bool {
    let url = document.url.as_deref().unwrap_or_default();
    // Gemini hides a page's address behind a redirect, and gives its domain as the title.
    let place = if provider::is_redirect(url) { &document.title } else { url };
    passes_domains(place, &query.include_domains, &query.exclude_domains)
}

/// Whether an address is within the domains that the person included and excluded.
pub fn passes_domains(address: &str, include: &[String], exclude: &[String]) -> bool {
    let host = domain(address);
    let covers = |domain: &String| host == *domain || host.ends_with(&format!(".{domain}"));
    let included = domains(include);
    (included.is_empty() || included.iter().any(covers)) && !domains(exclude).iter().any(covers)
}

/// Bare domains from what the person typed, which may be whole addresses or `*.example.org`.
pub(super) fn domains(typed: &[String]) -> Vec<String> {
    typed.iter().filter(|typed| !typed.trim().is_empty()).map(|typed| domain(typed)).collect()
}

fn domain(typed: &str) -> String {
    let typed = typed.trim().trim_start_matches(['*', '.']);
    let url = parse_http(typed).or_else(|| parse_http(&format!("https://{typed}")));
    let host = url.as_ref().and_then(|url| url.host_str()).unwrap_or(typed);
    host.trim_start_matches("www.").trim_end_matches('.').to_owned()
}

/// The query with its domains as `site:` operators, for services that have no field for them.
pub(super) fn with_sites(query: &Query) -> String {
    let sites = |typed, operator| -> Vec<_> {
        domains(typed).iter().map(|domain| format!(" {operator}:{domain}")).collect()
    };
    let included = sites(&query.include_domains, "site").join(" OR");
    format!("{}{included}{}", query.text, sites(&query.exclude_domains, "-site").concat())
}
