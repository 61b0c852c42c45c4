//! The list of documents, in the sidebar.

use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;
use web_sys::File;

use super::{Entry, Library, State};
use crate::i18n::{language, pick, t};
use crate::session::Session;
use crate::widgets::{Icon, icon};

#[component]
pub fn LibraryPanel() -> impl IntoView {
    let library = Session::get().library;
    let input = NodeRef::<html::Input>::new();
    let add_chosen = move |_| {
        let Some(input) = input.get() else { return };
        input.files().inspect(|files| library.add(files));
        // Else choosing the same file again, once mended, would do nothing.
        input.set_value("");
    };
    view! {
        <section class="library" aria-labelledby="library-heading">
            <header>
                <h2 id="library-heading">{t("Library", "资料库")}</h2>
                <button class="button quiet small" on:click=move |_| _ = input.get().inspect(|input| input.click())>
                    {icon(Icon::Plus)}
                    {t("Add files", "添加文件")}
                </button>
            </header>
            <input type="file" multiple hidden data-testid="library-input" node_ref=input on:change=add_chosen />
            <ul aria-live="polite">
                <For each=move || library.entries.get() key=|entry| entry.state.clone() let:entry>
                    <DocumentRow library entry />
                </For>
            </ul>
            <p class="hint" hidden=move || !library.entries.read().is_empty()>
                {t("Drop PDF, text or Markdown files anywhere on the page.", "可将 PDF、文本或 Markdown 文件拖到页面任意位置。")}
            </p>
            <label class="check">
                <input
                    type="checkbox"
                    prop:checked=move || library.uses_samples()
                    on:change=move |event| library.use_samples(event_target_checked(&event))
                />
                {t("Samples: three fictional companies", "示例：三家虚构的公司")}
            </label>
        </section>
    }
}

#[component]
fn DocumentRow(library: Library, entry: Entry) -> impl IntoView {
    let state = RwSignal::from(entry.state.clone());
    let status = Memo::new(move |_| match *state.read() {
        State::Reading | State::ReadingPage(..) => "reading",
        State::Ready(..) => "ready",
        State::Refused(_) | State::Locked(..) | State::Unreadable | State::Damaged => "failed",
    });
    let note = move || match &*state.read() {
        State::Reading | State::ReadingPage(..) => pick("Reading…", "正在读取…").to_owned(),
        State::Ready(_, gaps) => gaps.describe(language()),
        State::Locked(_, problem) => problem.describe(language()),
        State::Refused(problem) => problem.describe(language()),
        State::Damaged => pick(
            "This stored document is damaged. Remove it, and add the file again.",
            "这份已保存的文档已损坏。请将其移除后重新添加。",
        )
        .to_owned(),
        State::Unreadable => pick(
            "This could not be read. If it is a folder, add the files inside it.",
            "无法读取。如果这是文件夹，请添加其中的文件。",
        )
        .to_owned(),
    };
    // A memo, or each page would have a screen reader say the note again.
    let note = Memo::new(move |_| note());
    let picture = move || match status.get() {
        "reading" => view! { <span class="spinner"></span> }.into_any(),
        "ready" => icon(Icon::File).into_any(),
        _ => icon(Icon::Alert).into_any(),
    };
    let progress = move || match *state.read() {
        State::ReadingPage(page, count) => format!(" {page} / {count}"),
        _ => String::new(),
    };
    let locked = entry.clone();
    let password = move || match &*state.read() {
        State::Locked(file, _) => Some(password_form(library, locked.clone(), file.clone())),
        _ => None,
    };
    let name = entry.name.clone();
    view! {
        <li data-testid="document" data-status=status>
            {picture}
            <span class="name" title=name.clone()>{name.clone()}</span>
            <button
                class="icon-button"
                aria-label=move || pick(format!("Remove {name}"), format!("移除 {name}"))
                disabled=move || status.get() == "reading"
                on:click=move |_| library.remove(&entry)
            >
                {icon(Icon::Close)}
            </button>
            <span class="note">{note} <span aria-hidden="true">{progress}</span></span>
            {password}
        </li>
    }
}

fn password_form(library: Library, entry: Entry, file: File) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let name = entry.name.clone();
    let label = move || pick(format!("Password of {name}"), format!("{name} 的密码"));
    let unlock = move |event: SubmitEvent| {
        event.prevent_default();
        let password = input.get().map(|input| input.value()).unwrap_or_default();
        library.unlock(entry.clone(), file.clone(), password);
    };
    view! {
        <form class="password" on:submit=unlock>
            <input type="password" autocomplete="off" required aria-label=label node_ref=input />
            <button class="button small">{t("Unlock", "解锁")}</button>
        </form>
    }
}
