//! Reading more of one source.

use schemars::JsonSchema;
use serde::Deserialize;

use super::excerpt::Piece;
use super::{Workbench, addresses, excerpt, pages};
use crate::evidence::Evidence;
use crate::run::ToolResult;
use crate::{Coverage, Document, Failure, PassageId, Source, SourceId, SourceKind, lenient};

const PASSAGES_A_QUERY: usize = 8;

#[derive(Deserialize, JsonSchema)]
pub struct Read {
    /// A source or passage id that you saw, or an address that the person or a source gave
    #[serde(alias = "url")]
    source: String,
    /// Keywords, in the source's language
    #[serde(default, deserialize_with = "lenient::text")]
    query: String,
    /// A heading
    #[serde(default, deserialize_with = "lenient::text")]
    section: String,
    /// The number of the first passage
    #[serde(default, deserialize_with = "lenient::number")]
    offset: Option<u32>,
}

/// The error is a mistake that the model can mend.
pub async fn read(bench: &Workbench<'_>, mut request: Read) -> Result<ToolResult, String> {
    let name = request.source.trim().trim_matches(['[', ']']);
    let passage = name.parse::<PassageId>().ok();
    let opened = match passage.map(|id| id.source).or(name.parse().ok()) {
        Some(id) if passage.is_some() => Ok(id),
        Some(id) => Ok(in_full(bench, id).await),
        None => open_address(bench, name).await?,
    };
    request.offset = request.offset.or(passage.map(|id| id.number));
    let id = match opened {
        Ok(id) => id,
        Err(failure) => return Ok(failure.into()),
    };
    bench.log.read(|state| {
        let evidence = &state.raw_notes;
        let source = evidence.source(id).ok_or(format!("There is no source {id}."))?;
        let mut wanted = choose(evidence, source, &request);
        let mut output = String::new();
        if wanted.is_empty() {
            output += "Nothing matches; here is the opening.\n";
            wanted.extend(source.passage_ids().take(2));
        }
        let wanted = wanted.into_iter().filter_map(|id| Piece::with_links(evidence, id));
        let (text, passages) = excerpt::pieces_within(evidence, wanted, bench.tokens / 10 * 9);
        output.extend([text, excerpt::other_headings(evidence, &passages, bench.tokens / 10)]);
        Ok(ToolResult { passages, ..ToolResult::text(output) })
    })
}

/// The whole of a source of which only a snippet or abstract is known, if it can be had.
async fn in_full(bench: &Workbench<'_>, id: SourceId) -> SourceId {
    let known =
        bench.log.read(|state| state.raw_notes.source(id).map(|source| source.document.clone()));
    match known.filter(|document| document.coverage != Coverage::Full && !bench.services.is_empty())
    {
        Some(part) => {
            pages::fetch(bench, &part).await.map_or(id, |whole| pages::keep(bench.log, whole))
        }
        None => id,
    }
}

async fn open_address(
    bench: &Workbench<'_>,
    address: &str,
) -> Result<Result<SourceId, Failure>, String> {
    if bench.services.is_empty() {
        return Err("This question may not use the web. Give a source's id, such as s3.".to_owned());
    }
    let url = bench.log.read(|state| addresses::allowed(state, address))?;
    let page = Document {
        url: Some(url),
        coverage: Coverage::Snippet,
        ..Document::new(SourceKind::Web, "", "")
    };
    Ok(pages::fetch(bench, &page).await.map(|whole| pages::keep(bench.log, whole)))
}

fn choose(evidence: &Evidence, source: &Source, request: &Read) -> Vec<PassageId> {
    let section = request.section.to_lowercase();
    let from = |first: u32| source.passage_ids().filter(move |id| id.number >= first);
    if !section.is_empty() {
        let is_inside = |&id: &PassageId| {
            evidence
                .passage(id)
                .is_some_and(|(_, passage)| passage.heading.to_lowercase().contains(&section))
        };
        let inside: Vec<_> = from(request.offset.unwrap_or(1)).filter(is_inside).collect();
        if !inside.is_empty() || request.query.is_empty() {
            return inside;
        }
    }
    if request.query.is_empty() {
        return from(request.offset.unwrap_or(1)).collect();
    }
    evidence.search_in(source.id, &request.query, PASSAGES_A_QUERY)
}
