//! What the person must know of the storage and of the open conversation's standing.

use footnote_core::event::RunStatus;
use leptos::prelude::*;

use crate::i18n::{language, pick, t};
use crate::session::{Control, Conversation, Session};
use crate::widgets::{Icon, icon};

/// More numbers than this would say nothing more.
const NAMED_RECORDS: usize = 8;

#[component]
pub fn StorageNotices() -> impl IntoView {
    let session = Session::get();
    let storage = session.storage;
    let unsaved = move || {
        let trouble = storage.trouble.get()?;
        Some(view! {
            <div class="notice warn trouble" role="alert" data-testid="storage-trouble">
                <p>
                    {trouble.describe(language())}
                    {pick(" New work lasts only until this tab is closed.", "新的内容只保留到此标签页关闭为止。")}
                </p>
                <button class="button small" on:click=move |_| storage.export(None)>
                    {pick("Export", "导出")}
                </button>
                <button class="button small" hidden=!storage.archive().can_retry() on:click=move |_| storage.archive().retry()>
                    {pick("Try again", "重试")}
                </button>
            </div>
        })
    };
    let unreadable = move || {
        let trouble = storage.unreadable.get()?;
        Some(view! {
            <div class="notice danger trouble" role="alert">
                <p>{pick("What is stored could not be read. ", "无法读取已保存的内容。")} {trouble.describe(language())}</p>
                <button class="icon-button" aria-label=t("Dismiss", "关闭提示") on:click=move |_| storage.unreadable.set(None)>
                    {icon(Icon::Close)}
                </button>
            </div>
        })
    };
    let remarks = Memo::new(move |_| session.open.get().map(remarks).unwrap_or_default());
    let remark = |(hook, class, text): Remark| {
        view! { <p class=class role="status" data-testid=hook>{text}</p> }
    };
    view! {
        <div class="storage-notices">
            {unsaved}
            {unreadable}
            {move || remarks.get().into_iter().map(remark).collect_view()}
        </div>
    }
}

/// Its test hook, its class and its words.
type Remark = (&'static str, &'static str, String);

fn remarks(conversation: Conversation) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let is_running = conversation.active_turn().is_some_and(|t| t.status() == RunStatus::Running);
    if conversation.control.get() == Control::Following && is_running {
        let words = pick(
            "Another tab is working on this conversation. This one follows it.",
            "另一个标签页正在处理此对话，本页会同步显示。",
        );
        remarks.push(("following", "notice", words.to_owned()));
    }
    if conversation.heading.read().imported {
        let words = pick(
            "Imported from a file. Its sources and citation checks are as that file gives them.",
            "此对话从文件导入，其来源和引用核对结果均以该文件所载为准。",
        );
        remarks.push(("imported", "notice", words.to_owned()));
    }
    let damaged = conversation.damaged.read();
    if !damaged.is_empty() {
        let named: Vec<_> = damaged.iter().take(NAMED_RECORDS).map(u32::to_string).collect();
        let named = named.join(", ") + if damaged.len() > NAMED_RECORDS { "…" } else { "" };
        let words = pick(
            format!(
                "Part of this conversation is damaged and is left out (record {named}), so what is shown may have gaps."
            ),
            format!("此对话有部分内容已损坏并被略去（记录 {named}），显示的内容可能有缺漏。"),
        );
        remarks.push(("damaged", "notice warn", words));
    }
    remarks
}
