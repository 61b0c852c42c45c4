//! The pane that shows a sentence's verdict, and its passages in their context.

use footnote_core::Verdict;
use footnote_core::internal::report::{Quotation, wording};
use leptos::ev::keydown;
use leptos::html::Aside;
use leptos::prelude::*;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::doubts::{self, Step};
use super::{SHOWN, Selection, Shown, preview, reference};
use crate::i18n::{language, pick, t};
use crate::library::original_page;
use crate::tables;
use crate::widgets::{Icon, icon};

/// The open citation, if there is one, and the preview.
#[component]
pub fn EvidencePane() -> impl IntoView {
    SHOWN.get().map(|shown| {
        let keys = window_event_listener(keydown, move |event| match event.key().as_str() {
            "Tab" | "Shift" => {}
            // An open dialog takes the key for itself.
            "Escape" if !matches!(document().query_selector("dialog[open]"), Ok(Some(_))) => {
                dismiss(shown);
            }
            // The key may scroll the marker away from its preview.
            _ => preview(None),
        });
        on_cleanup(move || keys.remove());
        let is_open = Memo::new(move |_| shown.open.read().is_some());
        view! {
            <Show when=move || is_open.get()>{pane(shown)}</Show>
            {move || shown.previewed.get().map(preview::card)}
        }
    })
}

/// Closes the pane and gives the focus back to its marker.
fn dismiss(shown: Shown) {
    if let Some(selection) = shown.open.get_untracked() {
        selection.marker.focus().ok();
    }
    super::close();
}

fn pane(shown: Shown) -> impl IntoView {
    let pane = NodeRef::<Aside>::new();
    Effect::new(move || {
        let Some((pane, open)) = pane.get().zip(shown.open.get()) else { return };
        // Someone who steps with the pane's own buttons keeps their place.
        if !pane.contains(document().active_element().as_deref()) {
            pane.focus().ok();
        }
        // Once the pane has taken its width, and the report has moved aside.
        request_animation_frame(move || _ = reveal(&pane, &open.marker));
    });

    let place = move || shown.open.with(|open| doubts::place(open.as_ref()?));
    let count = move || {
        place().map(|(_, at, of)| pick(format!("Doubt {at} of {of}"), format!("存疑 {at} / {of}")))
    };
    let stepper = move |step, class, label| {
        let go = move |_| {
            untrack(place).into_iter().for_each(|(report, ..)| doubts::step(&report, step))
        };
        view! { <button type="button" class=class aria-label=label on:click=go>{icon(Icon::Chevron)}</button> }
    };
    view! {
        <aside class="evidence" data-testid="passage" tabindex="-1" aria-label=t("Evidence", "证据") node_ref=pane>
            <header>
                <h2>{t("Evidence", "证据")}</h2>
                <div class="stepper" hidden=move || place().is_none()>
                    {stepper(Step::Previous, "icon-button back", t("Previous doubt", "上一处存疑"))}
                    <span aria-live="polite">{count}</span>
                    {stepper(Step::Next, "icon-button", t("Next doubt", "下一处存疑"))}
                </div>
                <button type="button" class="icon-button" aria-label=t("Close", "关闭") on:click=move |_| dismiss(shown)>
                    {icon(Icon::Close)}
                </button>
            </header>
            <div class="evidence-body" tabindex="0">{move || shown.open.get().map(body)}</div>
        </aside>
    }
}

/// Brings the marker and the first highlighted words into view, scrolling as little as it can.
fn reveal(pane: &Element, marker: &Element) -> Option<()> {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    marker.scroll_into_view_with_scroll_into_view_options(&options);
    pane.last_element_child()?.set_scroll_top(0);
    pane.query_selector("mark").ok()??.scroll_into_view_with_scroll_into_view_options(&options);
    Some(())
}

fn body(selection: Selection) -> impl IntoView {
    let verdict = selection.claim.verdict;
    let mut quotations: Vec<_> = selection.own_quotations().collect();
    // An inference stands on all its premises together.
    if verdict == Verdict::Inference {
        quotations
            .extend(selection.quotations.iter().filter(|q| Some(q.number) != selection.number));
    }
    let heading = match verdict {
        _ if quotations.is_empty() => None,
        Verdict::Inference => Some(pick("Its premises", "推断的前提")),
        Verdict::Unsupported => Some(pick("The passage that was checked", "核对过的原文")),
        _ => Some(pick("What the source says", "来源原文")),
    };
    view! {
        <p class="evidence-claim">{selection.sentence()}</p>
        <div class="finding" data-kind=wording::name(verdict)>
            <p class="verdict" data-kind=wording::name(verdict)>{wording::label(verdict, language())}</p>
            <p>{wording::reason(&selection.claim, language())}</p>
        </div>
        {heading.map(|heading| view! { <h3 class="eyebrow">{heading}</h3> })}
        {quotations.into_iter().map(passage).collect_view()}
    }
}

fn passage(quotation: &Quotation) -> AnyView {
    let (before, after) = quotation.context();
    let heading = quotation.passage().map(|passage| passage.heading.clone());
    let heading = heading
        .filter(|heading| ![&quotation.source.document.title, ""].contains(&heading.as_str()));
    let words = view! {
        <blockquote>
            {heading.map(|heading| view! { <p class="quotation-heading">{heading}</p> })}
            <p>{before.to_owned()} <mark>{quotation.text().to_owned()}</mark> {after.to_owned()}</p>
        </blockquote>
    };
    view! {
        <figure class="quotation">
            <figcaption>
                {reference(&quotation.source.document, Some(quotation.number), quotation.page().as_slice(), quotation.link())}
            </figcaption>
            {tables::quotation(quotation, words.into_any())}
            {original_page(quotation)}
        </figure>
    }
    .into_any()
}
