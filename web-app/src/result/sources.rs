//! The list of sources: those that the report cites, and those that were only read.

use footnote_core::internal::report::{Numbering, wording};
use leptos::prelude::*;

use crate::evidence::reference;
use crate::i18n::language;
use crate::tables;
use crate::widgets::{Icon, icon};

#[component]
pub fn SourceList(numbering: RwSignal<Numbering, LocalStorage>) -> impl IntoView {
    let cited = move || {
        let numbering = numbering.read();
        let items = numbering.cited().map(|(number, source)| {
            let link = wording::address(&source.document);
            view! {
                <li>
                    {reference(&source.document, Some(number), &numbering.pages(number), link)}
                    {tables::computation(&source.document)}
                </li>
            }
        });
        items.collect_view()
    };
    let only_read = move || {
        let numbering = numbering.read();
        let items = numbering.only_read().iter().map(|source| {
            view! {
                <li>
                    {reference(&source.document, None, &[], wording::address(&source.document))}
                    {tables::computation(&source.document)}
                </li>
            }
        });
        items.collect_view()
    };
    let others = move || numbering.read().only_read().len();
    view! {
        <div class="source-list">
            <div hidden=move || numbering.read().cited().next().is_none()>
                <h3 class="eyebrow">{|| wording::cited_heading(language())}</h3>
                <ol>{cited}</ol>
            </div>
            <details hidden=move || others() == 0>
                <summary>
                    {icon(Icon::Chevron)}
                    {move || format!("{} ({})", wording::only_read_heading(language()), others())}
                </summary>
                <ul>{only_read}</ul>
            </details>
        </div>
    }
}
