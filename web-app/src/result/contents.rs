//! A long report's table of contents.

use footnote_core::event::Heading;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use crate::i18n::t;

/// With fewer headings than this, a reader needs no map.
const MIN_HEADINGS: usize = 4;

#[component]
pub fn Contents(outline: Memo<Vec<Heading>>, report: NodeRef<Div>) -> impl IntoView {
    // Buttons, not links: the address's fragment names the conversation.
    let entry = move |Heading { id, text, .. }| {
        let go = move || {
            let selector = format!("[data-section='{id}']");
            let section = report.get_untracked()?.query_selector(&selector).ok()??;
            section.scroll_into_view();
            focus_heading(&section)
        };
        view! { <li><button type="button" on:click=move |_| _ = go()>{text}</button></li> }
    };
    move || {
        let mut headings = outline.get();
        headings.retain(|heading| !heading.text.is_empty());
        (headings.len() >= MIN_HEADINGS).then(|| {
            view! {
                <nav class="contents" aria-label=t("Contents", "目录")>
                    <p class="eyebrow" aria-hidden="true">{t("Contents", "目录")}</p>
                    <ol>{headings.into_iter().map(entry).collect_view()}</ol>
                </nav>
            }
        })
    }
}

/// Moves the keyboard's place to the top of `section`.
pub fn focus_heading(section: &Element) -> Option<()> {
    section.query_selector("h3").ok()??.dyn_into::<HtmlElement>().ok()?.focus().ok()
}
