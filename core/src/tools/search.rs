//! Searching the web, papers and the person's files.

use std::rc::Rc;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use super::excerpt::Piece;
use super::skim::skim;
use super::{Workbench, excerpt, pages};
use crate::builtin::Builtin;
use crate::evidence::Evidence;
use crate::prompt::one_line;
use crate::run::{RunState, ToolResult, Update};
use crate::search::{Found, Query};
use crate::{Coverage, Document, Failure, FailureKind, Language, SourceId, lenient};

const PAGES_A_SEARCH: usize = 5;
const DEFAULT_PASSAGES: u32 = 8;
const MAX_PASSAGES: u32 = 20;
const NOTHING: &str = "Nothing was found. Try fewer or other words, or another language.";

#[derive(Deserialize, JsonSchema)]
pub struct WebQuery {
    query: String,
    /// The query's language, such as en or zh
    #[serde(default, deserialize_with = "lenient::text")]
    language: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct LibraryQuery {
    query: String,
    /// How many passages; 8 by default
    #[serde(default, deserialize_with = "lenient::number")]
    limit: Option<u32>,
}

pub async fn web(
    bench: &Workbench<'_>,
    tool: Builtin,
    WebQuery { query, language }: WebQuery,
) -> ToolResult {
    if query.trim().is_empty() {
        return ToolResult::mistake("The query is empty.");
    }
    let choice = bench.log.read(|state| state.question.sources.clone());
    let request = Query {
        language: language_code(&language, &query),
        text: query.clone(),
        services: bench.services.clone(),
        include_domains: choice.include_domains,
        exclude_domains: choice.exclude_domains,
        limit: PAGES_A_SEARCH,
    };
    let Found { documents, mut failures } = bench.shelves.web.search(&request).await;
    if let Some(failure) =
        failures.first().filter(|_| documents.is_empty() && failures.len() >= bench.services.len())
    {
        return failure.clone().into();
    }
    let pages =
        join_all(documents.into_iter().map(|document| fullest(bench, tool, document))).await;

    let readable = pages.iter().flatten().filter(|document| !document.text.trim().is_empty());
    let sources: Vec<_> =
        readable.map(|document| pages::keep(bench.log, document.clone())).collect();
    if sources.is_empty() {
        failures.extend(pages.into_iter().find_map(Result::err));
    }
    let mut result = bench.log.read(|state| {
        let evidence = &state.raw_notes;
        // Headings show what else there is to read: in the best page, and where no word matched.
        let mut outlined = sources.clone();
        outlined.retain(|&id| {
            sources.first() == Some(&id) || evidence.search_in(id, &query, 1).is_empty()
        });
        let is_outlined = |id| outlined.contains(&id);
        show(evidence, best_of_each(state, &sources, &query), is_outlined, bench.tokens)
    });
    for failure in failures {
        result.output += &format!("\nNot searched: {}", one_line(&failure.to_string(), 40));
        if is_setback(tool, &failure) {
            bench.log.commit(Update::Setback(failure));
        } else if sources.is_empty() {
            result.failure.get_or_insert(failure);
        }
    }
    result
}

/// Whether the person must hear of a failure though other services answered: it lies in their
/// settings. The free paper services often turn a browser away, and overlap anyway.
fn is_setback(tool: Builtin, failure: &Failure) -> bool {
    let is_set_up_wrongly = failure.kind == FailureKind::Unreachable || failure.hint.is_some();
    matches!(failure.kind, FailureKind::BadKey | FailureKind::Quota)
        || (tool == Builtin::SearchWeb && is_set_up_wrongly)
}

pub async fn library(
    bench: &Workbench<'_>,
    LibraryQuery { query, limit }: LibraryQuery,
) -> ToolResult {
    let Some(library) = &bench.shelves.library else { return ToolResult::text(NOTHING) };
    let limit = limit.unwrap_or(DEFAULT_PASSAGES).clamp(1, MAX_PASSAGES);
    let hits = match library.search(&query, limit as usize).await {
        Ok(hits) => hits,
        Err(failure) => return failure.into(),
    };
    let hits: Vec<_> =
        hits.into_iter().map(|hit| (pages::keep(bench.log, hit.document), hit.span)).collect();
    bench.log.read(|state| {
        let passages = hits
            .iter()
            .filter_map(|&(id, span)| state.raw_notes.source(id)?.passage_at(span.start));
        let pieces = passages.filter_map(|id| Piece::whole(&state.raw_notes, id));
        show(&state.raw_notes, pieces.collect(), |_| true, bench.tokens)
    })
}

/// A page's whole text where it can be had. Papers stay abstracts until one is asked for.
/// It fails only where that leaves no text at all.
async fn fullest(
    bench: &Workbench<'_>,
    tool: Builtin,
    document: Document,
) -> Result<Rc<Document>, Failure> {
    if tool != Builtin::SearchWeb || document.coverage == Coverage::Full {
        return Ok(Rc::new(document));
    }
    match pages::fetch(bench, &document).await {
        Err(_) if !document.text.trim().is_empty() => Ok(Rc::new(document)),
        page => page,
    }
}

/// Each source's best piece, then each one's second best, and so on.
fn best_of_each(state: &RunState, sources: &[SourceId], query: &str) -> Vec<Piece> {
    let evidence = &state.raw_notes;
    let sources = sources.iter().filter_map(|&id| evidence.source(id));
    let ranked = sources.map(|source| skim(evidence, source, query, state.room().passages_a_page));
    let mut by_rank: Vec<_> = ranked.flat_map(|best| best.into_iter().enumerate()).collect();
    by_rank.sort_by_key(|&(rank, _)| rank);
    by_rank.into_iter().map(|(_, piece)| piece).collect()
}

fn show(
    evidence: &Evidence,
    wanted: Vec<Piece>,
    is_outlined: impl Fn(SourceId) -> bool,
    tokens: usize,
) -> ToolResult {
    if wanted.is_empty() {
        return ToolResult::text(NOTHING);
    }
    let (mut output, passages) = excerpt::pieces_within(evidence, wanted, tokens / 10 * 9);
    let outlined: Vec<_> = passages.iter().copied().filter(|id| is_outlined(id.source)).collect();
    output += &excerpt::other_headings(evidence, &outlined, tokens / 10);
    ToolResult { passages, ..ToolResult::text(output) }
}

/// The code goes into Wikipedia's host name, so it must be nothing but a code.
fn language_code(given: &str, query: &str) -> String {
    let code = given.split(['-', '_']).next().unwrap_or_default().to_lowercase();
    let is_code =
        (2..=3).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase());
    if is_code { code } else { Language::of(query).pick("en", "zh").to_owned() }
}
