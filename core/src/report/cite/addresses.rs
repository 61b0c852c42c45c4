//! Telling a text's words from the web addresses in it, and checking those addresses.

use crate::SourceId;
use crate::evidence::Evidence;

/// The words of `markdown` as a reader sees them, and its web addresses.
pub(super) fn split(markdown: &str) -> (String, Vec<&str>) {
    let mut words = String::with_capacity(markdown.len());
    let mut addresses = Vec::new();
    let mut rest = markdown;
    while let Some(c) = rest.chars().next() {
        let target = rest.strip_prefix("](").map(address);
        let skipped = if let Some(target) = target.filter(|target| !is_web(target)) {
            "](".len() + target.len()
        } else if is_web(rest) && !words.ends_with(|c: char| c.is_ascii_alphanumeric()) {
            let found = address(rest);
            addresses.push(found);
            found.len().max(1)
        } else {
            if !matches!(c, '*' | '\\' | '`') {
                words.push(c);
            }
            c.len_utf8()
        };
        rest = rest.get(skipped..).unwrap_or_default();
    }
    (words, addresses)
}

/// The source that is found at `address`.
pub(super) fn source_at(address: &str, evidence: &Evidence) -> Option<SourceId> {
    let address = essence(address);
    let doi = address.trim_start_matches("dx.").strip_prefix("doi.org/");
    let found = evidence.sources().iter().find(|source| {
        source.document.url.as_deref().is_some_and(|url| essence(url) == address)
            || (doi.is_some() && source.document.doi.as_deref() == doi)
    });
    found.map(|source| source.id)
}

/// Whether `address` is a source's own or is given in one. Otherwise the writer made it up.
pub(super) fn is_known(address: &str, evidence: &Evidence) -> bool {
    source_at(address, evidence).is_some()
        || evidence.sources().iter().any(|source| source.document.text.contains(address))
}

fn is_web(text: &str) -> bool {
    ["https://", "http://", "www."]
        .iter()
        .any(|start| text.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start)))
}

/// The address that `text` starts with, without the punctuation around it.
fn address(text: &str) -> &str {
    let mut depth = 0_usize;
    let end = text.find(|c: char| match c {
        '(' => {
            depth += 1;
            false
        }
        ')' => depth.checked_sub(1).map(|outer| depth = outer).is_none(),
        '<' | '>' | '"' | ']' | '|' | '`' => true,
        _ => !c.is_ascii_graphic() && !c.is_alphanumeric(),
    });
    let address = end.and_then(|end| text.get(..end)).unwrap_or(text);
    address.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '\''])
}

/// What stays the same in the spellings of one page's address.
fn essence(address: &str) -> String {
    let page = address.split('#').next().unwrap_or_default();
    let page = page.split_once("://").map_or(page, |(_, rest)| rest).to_ascii_lowercase();
    page.trim_start_matches("www.").trim_end_matches('/').to_owned()
}
