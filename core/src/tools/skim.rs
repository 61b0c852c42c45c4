//! Choosing what of a page a search shows. Pure.
//!
//! A sub-agent sends each result again on every later turn, so results are most of what research
//! costs. A page's best passage shows what the page is; single sentences then cover more of the
//! rest than further passages would at the same price.

use std::collections::{BTreeMap, BTreeSet};

use super::excerpt::Piece;
use crate::evidence::{Evidence, distinct_terms, sentences};
use crate::prompt::without_link_targets;
use crate::{PassageId, Source};

/// A page of so few passages is shown whole.
const SHORT_PAGE: usize = 4;
const SENTENCES_A_PAGE: usize = 3;

/// The parts of `source` that bear on `query`, best first: `passages` whole, then sentences.
pub fn skim(evidence: &Evidence, source: &Source, query: &str, passages: usize) -> Vec<Piece> {
    let mut whole = evidence.search_in(source.id, query, passages);
    if source.passages.len() <= SHORT_PAGE {
        whole.extend(source.passage_ids());
    } else if whole.is_empty() {
        whole.extend(source.passage_ids().take(1));
    }
    let mut pieces: Vec<_> = whole.iter().filter_map(|&id| Piece::whole(evidence, id)).collect();

    let ranked = ranked_sentences(source, query).into_iter();
    let mut chosen: Vec<(PassageId, BTreeSet<usize>)> = Vec::new();
    for (id, at) in ranked.filter(|(id, _)| !whole.contains(id)).take(SENTENCES_A_PAGE) {
        match chosen.iter_mut().find(|(known, _)| *known == id) {
            Some((_, places)) => drop(places.insert(at)),
            None => chosen.push((id, BTreeSet::from([at]))),
        }
    }
    pieces.extend(
        chosen.into_iter().filter_map(|(id, places)| {
            Some(Piece { id, text: abridge(evidence.text(id)?, &places) })
        }),
    );
    pieces
}

/// The sentences that share a term with `query`, by their passage and their place in it. Terms
/// that are rare on this page count most, and of equals the one that says more comes first.
fn ranked_sentences(source: &Source, query: &str) -> Vec<(PassageId, usize)> {
    let wanted = distinct_terms(query);
    let (mut matches, mut holders, mut total) = (Vec::new(), BTreeMap::new(), 0.0_f32);
    for (id, passage) in source.passage_ids().zip(&source.passages) {
        let text = passage.span.of(&source.document.text);
        for (at, span) in sentences(text).into_iter().enumerate() {
            let own = distinct_terms(span.of(text));
            let shared: Vec<_> = wanted.iter().filter(|&term| own.contains(term)).collect();
            shared.iter().for_each(|&term| *holders.entry(term).or_insert(0.0_f32) += 1.0);
            total += 1.0;
            if !shared.is_empty() {
                matches.push((id, at, shared, own.len()));
            }
        }
    }
    let score = |shared: &[&String]| {
        let holders = shared.iter().filter_map(|term| holders.get(term));
        holders.map(|holders| ((total + 1.0) / holders).ln()).sum::<f32>()
    };
    matches.sort_by(|a, b| score(&b.2).total_cmp(&score(&a.2)).then(b.3.cmp(&a.3)));
    matches.into_iter().map(|(id, at, ..)| (id, at)).collect()
}

/// The sentences of `passage` at `places`, with an ellipsis for each gap.
fn abridge(passage: &str, places: &BTreeSet<usize>) -> String {
    let mut kept: Vec<&str> = Vec::new();
    let mut leads_on = false;
    for (at, span) in sentences(passage).into_iter().enumerate() {
        let sentence = span.of(passage);
        let is_chosen = places.contains(&at);
        // A table's row means nothing without its header.
        if is_chosen && sentence.starts_with('|') {
            return without_link_targets(passage);
        }
        if is_chosen || leads_on {
            kept.push(sentence);
        } else if kept.last() != Some(&"…") {
            kept.push("…");
        }
        leads_on = is_chosen && sentence.ends_with(['?', ':', '？', '：']);
    }
    without_link_targets(&kept.join(" "))
}
