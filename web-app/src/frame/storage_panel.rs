//! The storage dialog: what is used, exports and imports, and forgetting.

use footnote_core::internal::storage::{ImportProblem, Imported, MAX_IMPORT_BYTES};
use js_sys::Uint8Array;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::i18n::{language, pick, t};
use crate::session::Session;
use crate::storage::{self, Usage, fresh_id};
use crate::widgets::Dialog;

type Outcome = Result<Imported, ImportProblem>;

#[component]
pub fn StoragePanel(open: RwSignal<bool>) -> impl IntoView {
    let session = Session::get();
    let storage = session.storage;
    let usage = RwSignal::new(None::<Usage>);
    let was_refused = RwSignal::new(false);
    let measure = move |persist| {
        spawn_local(async move {
            usage.set(storage::usage(persist).await);
            was_refused.set(persist);
        });
    };
    let outcome = RwSignal::new(None::<Outcome>);
    Effect::new(move || if open.get() { measure(false) } else { outcome.set(None) });

    let input = NodeRef::<html::Input>::new();
    let import_chosen = move |_| {
        let Some(input) = input.get() else { return };
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        input.set_value("");
        outcome.set(None);
        spawn_local(async move {
            outcome.set(Some(import(session, &file).await));
            measure(false);
        });
    };
    let report = move || {
        let (class, words) = match outcome.get()? {
            Ok(added) if added.damaged == 0 && !added.is_cut => ("notice ok", describe(&added)),
            Ok(added) => ("notice warn", describe(&added)),
            Err(problem) => (
                "notice danger",
                problem.describe(language()) + pick(" Nothing was imported.", "未导入任何内容。"),
            ),
        };
        Some(view! { <p class=class data-testid="import-outcome">{words}</p> })
    };

    let was_not_erased = RwSignal::new(false);
    let forget = move |_| {
        let question = pick(
            "Erase all keys, settings, conversations and documents from this browser? This cannot be undone.",
            "从此浏览器中清除全部密钥、设置、对话和文档？此操作无法撤销。",
        );
        if window().confirm_with_message(question) == Ok(true) {
            spawn_local(async move { was_not_erased.set(!storage.forget_everything().await) });
        }
    };
    view! {
        <Dialog open title=t("Storage", "存储") class="storage">
            <section>
                <h3>{t("In this browser", "在此浏览器中")}</h3>
                <p data-testid="storage-usage">{move || state(usage.get(), was_refused.get())}</p>
                <button
                    class="button"
                    hidden=move || usage.get().is_none_or(|usage| usage.is_persistent)
                    on:click=move |_| measure(true)
                >
                    {t("Ask the browser to keep it", "请求浏览器长期保留")}
                </button>
            </section>
            <section>
                <h3>{t("Backup", "备份")}</h3>
                <p class="hint">
                    {t(
                        "An export holds your conversations and documents, and no keys or settings. An import only adds to what is here.",
                        "导出文件包含你的对话和文档，不含密钥和设置。导入只会添加内容，不会覆盖。",
                    )}
                </p>
                <div class="actions">
                    <button class="button" on:click=move |_| storage.export(None)>
                        {t("Export everything", "全部导出")}
                    </button>
                    <button class="button" on:click=move |_| _ = input.get().inspect(|input| input.click())>
                        {t("Import a backup", "导入备份")}
                    </button>
                </div>
                <input type="file" hidden data-testid="import-input" node_ref=input on:change=import_chosen />
                <div aria-live="polite">{report}</div>
            </section>
            <section>
                <button class="button forget" on:click=forget>{t("Forget everything", "清除全部数据")}</button>
                <p class="hint">
                    {t("Erases keys, settings, conversations and documents, in every tab.", "清除所有标签页中的密钥、设置、对话和文档。")}
                </p>
                {move || was_not_erased.get().then(|| view! {
                    <p class="notice danger" role="alert">
                        {t(
                            "The browser did not erase everything. Close this tab, and clear this site's data in the browser's settings.",
                            "浏览器未能清除全部数据。请关闭此标签页，并在浏览器设置中清除本网站的数据。",
                        )}
                    </p>
                })}
            </section>
        </Dialog>
    }
}

async fn import(session: Session, file: &File) -> Outcome {
    if file.size() > MAX_IMPORT_BYTES as f64 {
        return Err(ImportProblem::TooLarge);
    }
    let buffer = JsFuture::from(file.array_buffer()).await;
    let bytes = Uint8Array::new(&buffer.map_err(|_| ImportProblem::NotAnExport)?).to_vec();
    let archive = session.storage.archive();
    let imported = archive.import(&bytes, fresh_id).await?;
    archive.flush().await;
    session.read_history().await;
    session.library.read_stored().await;
    Ok(imported)
}

fn describe(added: &Imported) -> String {
    let Imported { conversations, documents, damaged, is_cut } = added;
    let conversations = conversations.len();
    let mut words = pick(
        format!("Imported. Conversations: {conversations}. New documents: {documents}."),
        format!("已导入 {conversations} 个对话和 {documents} 份新文档。"),
    );
    if *damaged > 0 {
        words += &pick(
            format!(" Damaged records left out: {damaged}."),
            format!("略去了 {damaged} 条损坏的记录。"),
        );
    }
    if *is_cut {
        words +=
            pick(" The file was cut short, so its end is missing.", "文件不完整，缺少结尾部分。");
    }
    words
}

fn state(usage: Option<Usage>, was_asked: bool) -> String {
    let Some(usage) = usage else {
        return pick("The browser does not say how much is used.", "浏览器未提供用量信息。")
            .to_owned();
    };
    let (used, allowed) = (size(usage.used_bytes), size(usage.allowed_bytes));
    let promise = match (usage.is_persistent, was_asked) {
        (true, _) => pick(
            "The browser will keep it until you remove it.",
            "浏览器会一直保留，直到你将其删除。",
        ),
        (false, true) => pick(
            "The browser declined to promise that it will keep it, so export what matters.",
            "浏览器拒绝了长期保留的请求，重要内容请导出。",
        ),
        (false, false) => pick(
            "The browser may clear it when space runs low.",
            "空间不足时，浏览器可能会将其清除。",
        ),
    };
    pick(
        format!("{used} of {allowed} used. {promise}"),
        format!("已使用 {used}，上限 {allowed}。{promise}"),
    )
}

fn size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..1_000_000 => (1_000, "kB"),
        1_000_000..1_000_000_000 => (1_000_000, "MB"),
        _ => (1_000_000_000, "GB"),
    };
    format!("{}.{} {name}", bytes / unit, bytes % unit * 10 / unit)
}
