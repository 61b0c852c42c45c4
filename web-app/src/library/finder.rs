//! The passages that match what is typed in the library's search box.

use footnote_core::Failure;
use footnote_core::internal::evidence::{Choice, name_pages, sentences, terms};
use footnote_core::ports::Hit;
use futures::future::abortable;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::Library;
use crate::browser;
use crate::i18n::{language, pick, t};
use crate::widgets::{Icon, icon};

const MAX_HITS: usize = 10;
const MAX_SNIPPET_CHARS: usize = 300;
/// A search starts once typing has paused for this long.
const PAUSE_MS: u64 = 150;

#[component]
pub(super) fn Passages(library: Library, query: RwSignal<String>) -> impl IntoView {
    // `None` while a search is under way.
    let found = RwSignal::new_local(None::<Result<Vec<Hit>, Failure>>);
    Effect::new(move || {
        let query = query.get();
        let choice = Choice { collection: Some(library.collection.get()), ..Choice::default() };
        library.entries.track();
        library.pending.track();
        found.set(None);
        let (searching, handle) = abortable(async move {
            browser::sleep(PAUSE_MS).await;
            found.try_set(Some(library.search(&choice, &query, MAX_HITS).await));
        });
        on_cleanup(move || handle.abort());
        spawn_local(async { _ = searching.await });
    });
    let summary = move || match &*found.read() {
        None => pick("Searching…", "正在检索…").to_owned(),
        Some(Ok(hits)) if hits.is_empty() => {
            pick("No passage has those words.", "没有段落包含这些词。").to_owned()
        }
        Some(Ok(_)) => pick("Passages that match:", "匹配的段落：").to_owned(),
        Some(Err(failure)) => failure.describe(language()),
    };
    let hits = move || {
        let hits = found.get().and_then(Result::ok).unwrap_or_default();
        hits.iter().map(|hit| passage(hit, &query.read_untracked())).collect_view()
    };
    view! {
        <p class="hint" role="status">{summary}</p>
        <ul class="found" aria-label=t("Passages", "段落")>{hits}</ul>
    }
}

/// A hit's place, and its sentence that has most of the query's terms.
fn passage(hit: &Hit, query: &str) -> AnyView {
    let document = &hit.document;
    let (text, wanted) = (hit.span.of(&document.text), terms(query));
    let shared = |sentence: &&str| terms(sentence).iter().filter(|t| wanted.contains(t)).count();
    let best = sentences(text).into_iter().rev().map(|span| span.of(text)).max_by_key(shared);
    let mut chars = best.unwrap_or(text).chars();
    let mut snippet: String = chars.by_ref().take(MAX_SNIPPET_CHARS).collect();
    snippet.extend(chars.next().map(|_| '…'));
    let name = document.file_name.as_ref().unwrap_or(&document.title).clone();
    let page = name_pages(document.page_at(hit.span.start).as_slice(), language());
    view! {
        <li>
            {icon(Icon::File)} " " <strong>{name}</strong>
            {page.map(|page| format!(" · {page}"))}
            <p>{snippet}</p>
        </li>
    }
    .into_any()
}
