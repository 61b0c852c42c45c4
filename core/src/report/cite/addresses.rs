//! Telling a text's words from the web addresses in it, and checking those addresses.

use crate::SourceId;
use crate::address::{doi_in, leading_address, page_key};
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
    let address = key(address)?;
    let doi = doi_in(&address);
    let found = evidence.sources().iter().find(|source| {
        source.document.url.as_deref().and_then(key).is_some_and(|known| known == address)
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

/// Writers spell out addresses in any script, and put them in tables and in code.
fn address(text: &str) -> &str {
    leading_address(text, |c| c.is_alphanumeric() || (c.is_ascii_graphic() && !"|`".contains(c)))
}

/// The [`page_key`] of an address that may lack its scheme, in lower case as DOIs are.
fn key(address: &str) -> Option<String> {
    let key = page_key(address).or_else(|| page_key(&format!("https://{address}")));
    key.map(|key| key.to_lowercase())
}
