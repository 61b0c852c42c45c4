//! Which addresses a model may have opened.
//!
//! A model that could open any address could be told by a page to pack private text into one.
//! So it may open only what the person typed, or what a search or a page gave, letter for letter.

use crate::SourceKind;
use crate::address::{is_public, parse_http};
use crate::run::RunState;
use crate::search::passes_domains;

/// The address to fetch for what the model wrote. The error is for the model.
pub fn allowed(state: &RunState, written: &str) -> Result<String, String> {
    let wanted =
        normalise(written).ok_or("Give a source's id, such as s3, or an http(s) address.")?;
    let is_it = |address: &str| normalise(address).as_ref() == Some(&wanted);
    let holds_it = |text: &str| addresses_in(text).any(is_it);
    let names_it = |text: &str| {
        holds_it(text) || bare_addresses_in(text).any(|bare| is_it(&format!("https://{bare}")))
    };

    let earlier = state.earlier.iter().map(|turn| &turn.question);
    let answers = state.clarification.iter().map(|(_, answer)| answer).chain(&state.guidance);
    if earlier.chain([&state.question.text]).chain(answers).any(|text| names_it(text)) {
        return Ok(wanted);
    }
    let mut pages = state
        .raw_notes
        .sources()
        .iter()
        .map(|source| &source.document)
        .filter(|page| matches!(page.kind, SourceKind::Web | SourceKind::Paper));
    let choice = &state.question.sources;
    if !pages.any(|page| page.url.as_deref().is_some_and(holds_it) || holds_it(&page.text)) {
        Err("Only addresses that the person or a web source gave can be opened. Search instead."
            .to_owned())
    } else if !is_public(&wanted)
        || !passes_domains(&wanted, &choice.include_domains, &choice.exclude_domains)
    {
        Err("That address is outside the sources that this question may use.".to_owned())
    } else {
        Ok(wanted)
    }
}

/// Without its fragment, which is the one part that a model could vary freely.
fn normalise(address: &str) -> Option<String> {
    let mut url = parse_http(address)?;
    url.set_fragment(None);
    Some(url.into())
}

/// The addresses in prose or Markdown, each in every reading.
fn addresses_in(text: &str) -> impl Iterator<Item = &str> {
    let ends = |c: char| c.is_whitespace() || "<>\"]，。；：？！（）、".contains(c);
    let addresses = text.split(ends).filter_map(|word| word.get(word.find("http")?..));
    // Chinese puts no space after an address, but an address may hold Chinese too.
    addresses
        .flat_map(|address| address.split(|c: char| !c.is_ascii()).take(1).chain([address]))
        .flat_map(readings)
}

/// The likes of `example.org/prices`, as people type them.
fn bare_addresses_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_graphic() || "<>\"(".contains(c));
    words.flat_map(readings).filter(|word| word.trim_end_matches('.').contains('.'))
}

/// Closing punctuation may or may not belong to an address.
fn readings(address: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(address), |address| {
        address.strip_suffix(['.', ',', ';', ':', '!', '?', ')', '\'', '*'])
    })
    .take(5)
}
