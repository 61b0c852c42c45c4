//! The result layer: a streamed answer, or a report with its citations.

mod canvas;
mod contents;
mod export;
mod portions;
mod prose;
mod report;
mod revise;
mod section;
mod sources;
mod theme;
mod verdicts;

use footnote_core::Command;
use footnote_core::internal::view::Part;
use leptos::prelude::*;

use crate::live::Live;
use crate::widgets::CopyButton;

/// A turn's answer. Without `revise`, its sections cannot be rewritten.
#[component]
pub fn Answer(live: Live, revise: Option<Callback<Command>>) -> impl IntoView {
    let is_report =
        Memo::new(move |_| live.read(Part::Outline, |view| !view.answer.outline.is_empty()));
    move || {
        if is_report.get() {
            view! { <report::ReportView live revise /> }.into_any()
        } else {
            view! { <PlainAnswer live /> }.into_any()
        }
    }
}

#[component]
fn PlainAnswer(live: Live) -> impl IntoView {
    let is_whole = Memo::new(move |_| {
        live.read(Part::Status, |view| view.status.is_final())
            && live.read(Part::Text, |view| !view.answer.text.text.is_empty())
    });
    view! {
        <prose::Streaming live draft_of=None />
        <Show when=move || is_whole.get()>
            <div class="answer-actions">
                <CopyButton text=move || live.peek(|view| view.answer.text.text.clone()) />
            </div>
        </Show>
    }
}
