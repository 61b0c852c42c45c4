//! The evidence that a follow-up question takes over. Pure.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::run::{Change, Note, RunState, SourceChoice, Update};
use crate::search::passes_domains;
use crate::{Document, PassageId, Source, SourceId, SourceKind};

/// The sources of `earlier` that `choice` allows, and the findings that rest on those alone.
pub fn inherit(earlier: &RunState, choice: &SourceChoice) -> Vec<Update> {
    let allowed = earlier.raw_notes.sources().iter().filter(|old| allows(choice, &old.document));
    // A run numbers its sources without gaps.
    let (mut sources, mut new_ids) = (Vec::new(), BTreeMap::new());
    for (id, old) in (1..).map(SourceId).zip(allowed) {
        new_ids.insert(old.id, id);
        sources.push(if id == old.id {
            old.clone()
        } else {
            Rc::new(Source { id, ..Source::clone(old) })
        });
    }
    let renumber = |id: &PassageId| Some(PassageId { source: *new_ids.get(&id.source)?, ..*id });
    let notes = earlier.notes.iter().filter_map(|note| {
        let passages = note.passages.iter().map(renumber).collect::<Option<_>>()?;
        Some(Note { task: None, text: note.text.clone(), passages })
    });
    vec![
        Update::RawNotes(Change::Override(sources)),
        Update::Notes(Change::Override(notes.collect())),
    ]
}

fn allows(choice: &SourceChoice, document: &Document) -> bool {
    if matches!(document.kind, SourceKind::File | SourceKind::ToolResult) {
        return choice.documents;
    }
    let address = document.url.as_deref().unwrap_or_default();
    choice.services.as_ref().is_none_or(|services| !services.is_empty())
        && passes_domains(address, &choice.include_domains, &choice.exclude_domains)
}
