//! One section of a report, from its heading alone to its checked text.

use std::rc::Rc;

use footnote_core::Command;
use footnote_core::event::{Heading, RunStatus};
use footnote_core::internal::report::wording;
use footnote_core::internal::view::Part;
use leptos::html;
use leptos::prelude::*;

use super::prose::{Checked, Streaming};
use super::report::Cited;
use super::revise::Revise;
use crate::browser::Resizes;
use crate::i18n::{language, pick, t};
use crate::live::Live;
use crate::widgets::{Icon, icon};

#[component]
pub fn SectionView(
    live: Live,
    id: u32,
    outline: Memo<Vec<Heading>>,
    cited: Cited,
    revise: Option<Callback<Command>>,
) -> impl IntoView {
    let heading =
        Memo::new(move |_| outline.read().iter().find(|heading| heading.id == id).cloned());
    let title = move || heading.get().map(|heading| heading.text).unwrap_or_default();
    let status = Memo::new(move |_| live.read(Part::Status, |view| view.status));
    let checked =
        move || live.read(Part::Section(id), |view| view.answer.section(id)?.checked.clone());
    // Tells one checked text from the next. The turn's events keep each alive, so no address recurs.
    let version = Memo::new(move |_| checked().map(|section| Rc::as_ptr(&section).addr()));
    let has_draft = Memo::new(move |_| {
        live.read(Part::Draft(id), |view| {
            view.answer.section(id).is_some_and(|s| !s.draft.text.is_empty())
        })
    });
    let can_revise = move || {
        status.get().is_final() && heading.read().as_ref().is_some_and(|heading| heading.revisable)
    };

    let root = NodeRef::<html::Section>::new();
    let height = StoredValue::new(0);
    Effect::new(move |_| {
        let section = root.get()?;
        Resizes::of(&[section.clone().into()], move || height.set_value(section.offset_height()))
    });

    let body = move |_| {
        untrack(checked).map(|section| {
            let notice = section.incomplete.then(|| {
                view! {
                    <p class="notice warn">
                        {icon(Icon::Alert)} " " {|| wording::incomplete(language())}
                    </p>
                }
            });
            view! { <Checked section cited room_px=height.get_value() /> {notice} }
        })
    };
    let absence = move || match status.get() {
        _ if version.get().is_some() || has_draft.get() => None,
        RunStatus::Running => Some(view! { <div class="section-awaited"></div> }.into_any()),
        status => {
            let words = if status.is_final() {
                t("This section was not written.", "本节未能写成。")
            } else {
                t("This section is not written yet.", "本节尚未撰写。")
            };
            Some(view! { <p class="hint">{words}</p> }.into_any())
        }
    };
    let draft_label = move || match status.get() {
        RunStatus::Running => pick("Draft: not checked yet", "草稿：尚未核查"),
        _ => pick("Unfinished draft: not checked", "未完成的草稿：未经核查"),
    };
    view! {
        <section class="section" data-section=id node_ref=root>
            <h3 tabindex="-1" hidden=move || title().is_empty()>{title}</h3>
            <For each=move || version.get() key=|version| *version children=body />
            <Show when=move || has_draft.get()>
                <div class="draft">
                    <p class="draft-label">{icon(Icon::Edit)} {draft_label}</p>
                    <Streaming live draft_of=Some(id) />
                </div>
            </Show>
            {absence}
            {revise.map(|revise| view! {
                <Show when=can_revise>
                    <Revise section=id revise />
                </Show>
            })}
        </section>
    }
}
