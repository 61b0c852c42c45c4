//! Showing passages to a model. Pure.

use std::collections::BTreeSet;

use crate::evidence::Evidence;
use crate::model::{estimate_tokens, truncate_to_tokens};
use crate::prompt::{Block, one_line, without_link_targets};
use crate::{Coverage, PassageId, Source};

const CLOSING: &str = "</source>\n";
const INPUT_TOKENS: usize = 150;

/// What a model is shown of one passage.
pub struct Piece {
    pub id: PassageId,
    pub text: String,
}

impl Piece {
    /// All its words.
    pub fn whole(evidence: &Evidence, id: PassageId) -> Option<Self> {
        Some(Self { id, text: without_link_targets(evidence.text(id)?) })
    }

    /// Its words and its links, for a reader who may follow them.
    pub fn with_links(evidence: &Evidence, id: PassageId) -> Option<Self> {
        Some(Self { id, text: evidence.text(id)?.to_owned() })
    }
}

/// [`pieces_within`] for whole passages.
pub fn within(
    evidence: &Evidence,
    wanted: &[PassageId],
    tokens: usize,
) -> (String, Vec<PassageId>) {
    pieces_within(evidence, wanted.iter().filter_map(|&id| Piece::whole(evidence, id)), tokens)
}

/// As many of `wanted` as fit in `tokens`, grouped by source and in reading order; and which
/// those are, in the order given. The first is cut short if it alone is too much.
pub fn pieces_within(
    evidence: &Evidence,
    wanted: impl IntoIterator<Item = Piece>,
    mut tokens: usize,
) -> (String, Vec<PassageId>) {
    let mut groups: Vec<(&Source, Vec<(PassageId, String)>)> = Vec::new();
    let mut shown = Vec::new();
    for Piece { id, text } in wanted {
        let Some((source, passage)) = evidence.passage(id).filter(|_| !shown.contains(&id)) else {
            continue;
        };
        let heading = if passage.heading.is_empty() {
            String::new()
        } else {
            format!(" § {}", one_line(&passage.heading, 24))
        };
        let page = source.document.page_at(passage.span.start);
        let page = page.map(|number| format!(" (page {number})")).unwrap_or_default();
        // A page must not be able to close its own tag and speak as the prompt.
        let mut entry = format!("[{id}]{page}{heading}\n{text}\n").replace("</source", "<source");
        let group = groups.iter().position(|(known, _)| known.id == source.id);
        let frame = if group.is_some() {
            0
        } else {
            estimate_tokens(&opening(source)) + estimate_tokens(CLOSING)
        };
        if shown.is_empty() && frame + estimate_tokens(&entry) > tokens {
            entry = truncate_to_tokens(&entry, tokens.saturating_sub(frame + 1)) + "\n";
        }
        let Some(left) = tokens.checked_sub(frame + estimate_tokens(&entry)) else { break };
        tokens = left;
        shown.push(id);
        match group.and_then(|at| groups.get_mut(at)) {
            Some((_, entries)) => entries.push((id, entry)),
            None => groups.push((source, vec![(id, entry)])),
        }
    }
    let mut text = String::new();
    for (source, mut entries) in groups {
        entries.sort();
        text += &opening(source);
        text.extend(entries.into_iter().map(|(_, entry)| entry));
        text += CLOSING;
    }
    (text, shown)
}

/// The sections of the shown sources that no shown passage is from: what there is left to read.
pub fn other_headings(evidence: &Evidence, shown: &[PassageId], tokens: usize) -> String {
    let ids: BTreeSet<_> = shown.iter().map(|id| id.source).collect();
    let lines = ids.into_iter().filter_map(|id| evidence.source(id)).filter_map(|source| {
        let own =
            shown.iter().filter(|id| id.source == source.id).filter_map(|&id| evidence.passage(id));
        let mut seen: BTreeSet<&str> =
            own.map(|(_, passage)| &*passage.heading).chain(["", &source.document.title]).collect();
        let others: Vec<_> = source
            .passages
            .iter()
            .map(|passage| &*passage.heading)
            .filter(|heading| seen.insert(heading))
            .collect();
        (!others.is_empty()).then(|| format!("{}: {}", source.id, others.join(" | ")))
    });
    Block::new("other_sections", lines).render(tokens)
}

fn opening(source: &Source) -> String {
    let document = &source.document;
    let seen = match document.coverage {
        Coverage::Full => None,
        Coverage::Abstract => Some("abstract only"),
        Coverage::Snippet => Some("snippet only"),
    };
    let call = document.computation.as_ref();
    let rows = document
        .rows()
        .map(|rows| format!("{}{}", rows.values.len(), if rows.is_cut { "+" } else { "" }));
    let attributes = [
        ("title", Some(&*document.title)),
        ("file", document.file_name.as_deref()),
        ("url", document.url.as_deref()),
        ("author", document.authors.first().map(String::as_str)),
        ("venue", document.venue.as_deref()),
        ("date", document.date.as_deref()),
        ("seen", seen.or(document.rows().filter(|rows| rows.is_cut).map(|_| "cut off"))),
        ("tool", call.map(|call| &*call.tool)),
        ("rows", rows.as_deref()),
    ];
    let attributes = attributes.into_iter().filter_map(|(name, value)| {
        Some(format!(" {name}=\"{}\"", one_line(&value?.replace(['"', '<', '>'], "'"), 50)))
    });
    // A result means nothing without its query, whose `<` and `>` must stay as they are.
    let input = call.filter(|call| !call.input.is_empty()).map(|call| {
        format!(" input={:?}", one_line(&call.input.replace("</source", "<source"), INPUT_TOKENS))
    });
    format!(
        "<source id=\"{}\"{} passages=\"{}\">\n",
        source.id,
        attributes.chain(input).collect::<String>(),
        source.passages.len()
    )
}
