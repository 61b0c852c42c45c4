//! A report: its title, verdict line, contents, sections and sources.

use footnote_core::internal::markdown::Links;
use footnote_core::internal::report::Numbering;
use footnote_core::internal::view::Part;
use footnote_core::{Command, Language};
use leptos::html::Div;
use leptos::prelude::*;

use super::contents::Contents;
use super::export::ExportMenu;
use super::section::SectionView;
use super::sources::SourceList;
use super::verdicts::VerdictLine;
use crate::live::Live;

/// What all of a report's sections share.
#[derive(Clone, Copy)]
pub struct Cited {
    pub numbering: RwSignal<Numbering, LocalStorage>,
    pub links: Memo<Links>,
}

impl Cited {
    fn new(live: Live) -> Self {
        let number = move || {
            live.read(Part::Sources, |_| ());
            live.read(Part::Checked, |view| Numbering::of(&view.answer.report()))
        };
        // Not a memo, which can hold only what is `Send`.
        let numbering = RwSignal::new_local(untrack(number));
        Effect::new(move || {
            let new = number();
            numbering.maybe_update(|old| std::mem::replace(old, new) != *old);
        });
        let links =
            Memo::new(move |_| live.read(Part::Sources, |view| Links::to(&view.answer.sources)));
        Self { numbering, links }
    }
}

#[component]
pub fn ReportView(live: Live, revise: Option<Callback<Command>>) -> impl IntoView {
    let root = NodeRef::<Div>::new();
    let cited = Cited::new(live);
    let title = Memo::new(move |_| live.read(Part::Outline, |view| view.answer.title.clone()));
    let outline = Memo::new(move |_| live.read(Part::Outline, |view| view.answer.outline.clone()));
    // `English` also stands for languages with no translation, so it says nothing of the text.
    let is_chinese =
        move || live.read(Part::Outline, |view| view.answer.language == Language::Chinese);
    view! {
        <div class="report" node_ref=root>
            <h2 class="report-title" hidden=move || title.read().is_empty()>{title}</h2>
            <div class="report-bar">
                <VerdictLine live report=root />
                <ExportMenu live report=root />
            </div>
            <Contents outline report=root />
            <div lang=move || is_chinese().then_some("zh-Hans")>
                <For each=move || outline.get() key=|heading| heading.id let:heading>
                    <SectionView live id=heading.id outline cited revise />
                </For>
            </div>
            <SourceList numbering=cited.numbering />
        </div>
    }
}
