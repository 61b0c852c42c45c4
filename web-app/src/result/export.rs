//! The menu that saves or prints a report.

use std::rc::Rc;

use footnote_core::event::RunStatus;
use footnote_core::internal::report::export::{self, Format};
use footnote_core::internal::view::{Part, View};
use footnote_core::{Report, Section};
use leptos::html::{Details, Div, Summary};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{FocusEvent, KeyboardEvent, Node};

use super::portions;
use crate::browser;
use crate::i18n::t;
use crate::live::Live;
use crate::widgets::{CopyButton, Icon, icon};

#[component]
pub fn ExportMenu(live: Live, report: NodeRef<Div>) -> impl IntoView {
    let (menu, button) = (NodeRef::<Details>::new(), NodeRef::<Summary>::new());
    let close = move || {
        button.get_untracked().map(|button| button.focus());
        menu.get_untracked().inspect(|menu| menu.set_open(false));
    };
    let close_if_left = move |event: FocusEvent| {
        let target = event.related_target().and_then(|target| target.dyn_into::<Node>().ok());
        if let (Some(menu), Some(target)) = (menu.get_untracked(), target)
            && !menu.contains(Some(&target))
        {
            menu.set_open(false);
        }
    };
    // With no format, the entry prints.
    let entry = move |format: Option<Format>, name, purpose| {
        let choose = move |_| {
            close();
            match format {
                Some(format) => {
                    let file = export::file(&live.peek(whole_report), format);
                    browser::download(&file.name, file.mime, &file.bytes);
                }
                None => spawn_local(async move { _ = print(report).await }),
            }
        };
        view! {
            <button type="button" on:click=choose>
                {name} " " <span class="hint">{purpose}</span>
            </button>
        }
    };
    let is_running = move || live.read(Part::Status, |view| view.status == RunStatus::Running);
    view! {
        <div class="report-actions" hidden=is_running>
            <CopyButton text=move || export::plain(&live.peek(whole_report)) />
            <details
                class="export"
                node_ref=menu
                on:focusout=close_if_left
                on:keydown=move |event: KeyboardEvent| {
                    if event.key() == "Escape" {
                        close();
                    }
                }
            >
                <summary class="button quiet small" node_ref=button>
                    {icon(Icon::Download)} {t("Export", "导出")}
                </summary>
                <div class="export-menu">
                    {entry(Some(Format::Docx), "Word", t("with footnotes", "含脚注"))}
                    {entry(Some(Format::Markdown), "Markdown", t("with footnotes", "含脚注"))}
                    {entry(Some(Format::Html), "HTML", t("with the passages", "含原文"))}
                    {entry(None, "PDF", t("by printing", "通过打印"))}
                    {entry(Some(Format::Bibtex), "BibTeX", t("cited sources", "引用的来源"))}
                    {entry(Some(Format::Ris), "RIS", t("cited sources", "引用的来源"))}
                </div>
            </details>
        </div>
    }
}

/// The report, in which a section that was never checked stands empty and marked as incomplete.
fn whole_report(view: &View) -> Report {
    let sections = view.answer.outline.iter().map(|heading| {
        let checked = view.answer.section(heading.id).and_then(|section| section.checked.clone());
        checked.unwrap_or_else(|| {
            let mut missing = Section::default();
            (missing.heading, missing.incomplete) = (heading.text.clone(), true);
            Rc::new(missing)
        })
    });
    let mut report = view.answer.report();
    report.sections = sections.collect();
    report
}

/// Prints this report alone, by the class that `print.css` looks for.
async fn print(report: NodeRef<Div>) -> Option<()> {
    let report = report.get_untracked()?;
    portions::drawn(&report).await;
    let classes = report.class_list();
    classes.add_1("printing").ok()?;
    window().print().ok();
    classes.remove_1("printing").ok()
}
