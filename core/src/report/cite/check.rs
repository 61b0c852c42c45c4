//! The checks that need no model.

use serde::{Deserialize, Serialize};

use super::addresses;
use super::draft::Statement;
use super::markers::Mark;
use super::script::Script;
use super::wording::{Fit, Wording};
use crate::evidence::Evidence;
use crate::{Citation, Doubt, PassageId, SourceId, Verdict};

/// How many passages of a source, and how many sources, are tried for a claim.
const SEARCHED_PASSAGES: usize = 4;
const SEARCHED_SOURCES: usize = 3;
/// The most passages that one claim cites.
const MAX_CITATIONS: usize = 8;
/// With no more than this share of a claim's words, a passage that nobody cited is off the point.
const RELATED: f32 = 0.15;
/// How much more of a claim's words other passages must hold to overrule the writer's markers.
const CLEARLY_BETTER: f32 = 0.25;

/// What is known of a statement so far.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Finding {
    pub verdict: Verdict,
    pub doubt: Option<Doubt>,
    pub citations: Vec<Citation>,
    /// The one sentence that holds most of the statement.
    pub key: Option<Citation>,
    /// Whether the judge has a say. It has none over a wrong number, quotation, id or address.
    pub open: bool,
}

/// Checks `statement`. `nearby` are the passages that the sentences around it cite.
pub(super) fn check(statement: &Statement, nearby: &[PassageId], evidence: &Evidence) -> Finding {
    let wording = Wording::new(statement);
    let (_, addresses) = addresses::split(&statement.text);
    let cited = cited(statement, &addresses, &wording, evidence);
    let mut finding = if statement.marks.contains(&Mark::Inference) {
        check_inference(&wording, if cited.is_empty() { nearby } else { &cited }, evidence)
    } else {
        check_fact(&wording, &cited, nearby, evidence)
    };
    let invented = addresses.iter().find(|address| !addresses::is_known(address, evidence));
    let invented = invented.map(|&address| Doubt::UnknownAddress(address.to_owned()));
    if let Some(doubt) = unknown_marker(statement, &finding.citations, evidence).or(invented) {
        finding =
            Finding { verdict: Verdict::Unsupported, doubt: Some(doubt), open: false, ..finding };
    }
    finding
}

/// The real passages that the writer pointed to, by id, by source or by address.
fn cited(
    statement: &Statement,
    addresses: &[&str],
    wording: &Wording,
    evidence: &Evidence,
) -> Vec<PassageId> {
    let linked = addresses.iter().filter_map(|address| addresses::source_at(address, evidence));
    let linked: Vec<Mark> = linked.map(Mark::Source).collect();
    let mut cited: Vec<PassageId> = Vec::new();
    for mark in statement.marks.iter().chain(&linked) {
        match *mark {
            _ if cited.len() >= MAX_CITATIONS => break,
            Mark::Passage(id) if evidence.passage(id).is_some() && !cited.contains(&id) => {
                cited.push(id);
            }
            Mark::Source(source) if !cited.iter().any(|id| id.source == source) => {
                let best = best_in(source, wording, evidence);
                let opening =
                    evidence.source(source).and_then(|source| source.passage_ids().next());
                cited.extend(if best.is_empty() { Vec::from_iter(opening) } else { best });
            }
            _ => {}
        }
    }
    cited
}

fn check_fact(
    wording: &Wording,
    cited: &[PassageId],
    nearby: &[PassageId],
    evidence: &Evidence,
) -> Finding {
    let mut fit = wording.fit(cited, false, evidence);
    if !fit.passes() || fit.share <= 1.0 - CLEARLY_BETTER {
        fit = improve(fit, wording, cited, evidence);
    }
    if cited.is_empty() && !fit.passes() {
        // A paragraph's one marker often stands for all its sentences.
        let neighbours = wording.fit(nearby, false, evidence);
        if neighbours.foreign || neighbours.passes() || neighbours.share > fit.share {
            fit = neighbours;
        }
    }
    // The writer's own marker is given the benefit of a single shared word: it may be a paraphrase.
    let is_related = fit.foreign || fit.share > if cited.is_empty() { RELATED } else { 0.0 };
    if cited.is_empty() && !is_related {
        fit = Fit::default();
    }
    let (verdict, doubt) = match fit.missing.clone() {
        None if fit.matches => (Verdict::Located, None),
        Some(missing) if is_related => (Verdict::Unsupported, Some(missing)),
        _ if fit.foreign || (cited.is_empty() && is_all_foreign(wording.script, evidence)) => {
            (Verdict::Unchecked, Some(Doubt::OtherLanguage))
        }
        _ => (Verdict::Unsupported, Some(Doubt::NoPassage)),
    };
    // An unmarked sentence goes to the judge even with no passage: it may state no fact.
    let open = fit.missing.is_none() && (fit.matches || is_related || cited.is_empty());
    Finding { verdict, doubt, key: fit.sentences.first().copied(), citations: fit.citations, open }
}

/// Looks for passages that fit better than the cited ones.
///
/// They must hold more of the claim's words, and not just its numbers: otherwise a changed number
/// would pass wherever some other page has it.
fn improve(own: Fit, wording: &Wording, cited: &[PassageId], evidence: &Evidence) -> Fit {
    let mut sources: Vec<SourceId> = Vec::new();
    for hit in evidence.search(&wording.text, SEARCHED_PASSAGES * SEARCHED_SOURCES) {
        if sources.len() < SEARCHED_SOURCES && !sources.contains(&hit.source) {
            sources.push(hit.source);
        }
    }
    let fits = sources.into_iter().rev().map(|source| {
        let passages = best_in(source, wording, evidence);
        (wording.fit(&passages, false, evidence), passages)
    });
    let best =
        fits.max_by(|(a, _), (b, _)| a.share.total_cmp(&b.share).then(a.passes().cmp(&b.passes())));
    let Some((found, passages)) = best else { return own };
    if cited.is_empty() {
        return found;
    }
    // Words say nothing of a passage in another language, so only a near copy displaces it.
    if own.foreign && !own.matches {
        return if found.passes() && found.share > 1.0 - CLEARLY_BETTER { found } else { own };
    }
    // The sentence may join two facts and cite only one.
    let added = passages.iter().filter(|id| !cited.contains(id));
    let both = wording.fit(&Vec::from_iter(cited.iter().chain(added).copied()), false, evidence);
    if both.passes() && both.share >= own.share.max(found.share) + CLEARLY_BETTER {
        return both;
    }
    let is_better = if own.passes() {
        found.share >= own.share + CLEARLY_BETTER
    } else {
        found.share > own.share || (found.share == own.share && passages.len() == 1)
    };
    if !(found.passes() && is_better) {
        return own;
    }
    // The writer's passage may say it in other words, so short of a near copy the judge sees both.
    let may_paraphrase = own.share > 0.0 && found.share <= 1.0 - CLEARLY_BETTER;
    if may_paraphrase && both.passes() { both } else { found }
}

/// An inference may say what no passage does, but every number, quotation and name in it must
/// come from its premises.
fn check_inference(wording: &Wording, premises: &[PassageId], evidence: &Evidence) -> Finding {
    let fit = wording.fit(premises, true, evidence);
    let open = fit.missing.is_none() && !premises.is_empty();
    let doubt = match fit.missing {
        _ if premises.is_empty() => Some(Doubt::NoPassage),
        None if fit.lacks_name && !fit.foreign => Some(Doubt::NoPassage),
        missing => missing,
    };
    let verdict = if doubt.is_some() { Verdict::Unsupported } else { Verdict::Inference };
    Finding { verdict, doubt, key: fit.sentences.first().copied(), citations: fit.citations, open }
}

fn best_in(source: SourceId, wording: &Wording, evidence: &Evidence) -> Vec<PassageId> {
    wording.choose(&evidence.search_in(source, &wording.text, SEARCHED_PASSAGES), evidence)
}

fn is_all_foreign(script: Script, evidence: &Evidence) -> bool {
    let openings = evidence.sources().iter().filter_map(|source| source.passage_ids().next());
    let mut scripts = openings.filter_map(|id| evidence.text(id)).map(Script::of).peekable();
    scripts.peek().is_some() && scripts.all(|theirs| theirs != script)
}

fn unknown_marker(statement: &Statement, cited: &[Citation], evidence: &Evidence) -> Option<Doubt> {
    // A sentence copied from an encyclopedia brings that page's own "[7]" along.
    let is_copied = |mark: &str| {
        let mut texts = cited.iter().filter_map(|citation| evidence.text(citation.passage));
        texts.any(|text| text.contains(&format!("[{mark}]")))
    };
    let unknown = statement.marks.iter().find_map(|mark| match mark {
        Mark::Passage(id) if evidence.passage(*id).is_none() => Some(id.to_string()),
        Mark::Source(id) if evidence.source(*id).is_none() => Some(id.to_string()),
        Mark::Other(mark) if !is_copied(mark) => Some(mark.clone()),
        _ => None,
    });
    unknown.map(Doubt::UnknownMarker)
}
