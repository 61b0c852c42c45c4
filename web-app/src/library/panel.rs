//! The library, in the sidebar.

use std::time::Duration;

use leptos::ev::{Event, SubmitEvent};
use leptos::html;
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

use super::finder::Passages;
use super::row::Row;
use super::{Entry, Library};
use crate::i18n::{pick, t};
use crate::widgets::{Icon, icon};

/// Rows are drawn in groups, with a pause between, so that a large library never blocks the page.
const GROUP_ROWS: usize = 50;
const PAUSE: Duration = Duration::from_millis(20);

#[component]
pub fn LibraryPanel() -> impl IntoView {
    let library = expect_context::<Library>();
    let (files, folder) = (NodeRef::<html::Input>::new(), NodeRef::<html::Input>::new());
    folder.on_load(|input| input.set_webkitdirectory(true));
    let browse =
        |input: NodeRef<html::Input>| move |_| _ = input.get().inspect(|input| input.click());
    let add_chosen = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        let Some(chosen) = input.files() else { return };
        let chosen = (0..chosen.length()).filter_map(|index| chosen.get(index));
        library.add(chosen.filter(|file| !is_hidden(file)).map(Ok));
        // Else choosing the same file again, once mended, would do nothing.
        input.set_value("");
    };
    let query = RwSignal::new(String::new());
    let is_searching = Memo::new(move |_| !query.read().trim().is_empty());
    let is_empty = Memo::new(move |_| library.shown().is_empty());
    let pending = move || {
        let count = Some(library.pending.get()).filter(|&count| count > 1)?;
        Some(pick(format!("{count} files to read"), format!("还有 {count} 个文件待读取")))
    };
    view! {
        <section class="library" aria-labelledby="library-heading">
            <header>
                <h2 id="library-heading">{t("Library", "资料库")}</h2>
                <div class="line">
                    <button class="button quiet small" on:click=browse(files)>
                        {icon(Icon::Plus)}
                        {t("Add files", "添加文件")}
                    </button>
                    <button class="button quiet small" aria-label=t("Add a folder", "添加文件夹") on:click=browse(folder)>
                        {t("Folder", "文件夹")}
                    </button>
                </div>
            </header>
            <input type="file" multiple hidden data-testid="library-input" node_ref=files on:change=add_chosen />
            <input type="file" hidden data-testid="folder-input" node_ref=folder on:change=add_chosen />
            <Collections library />
            <input
                type="search"
                hidden=move || is_empty.get() && !is_searching.get()
                aria-label=t("Search this collection", "检索此资料集")
                placeholder=t("Search this collection", "检索此资料集")
                on:input=move |event| query.set(event_target_value(&event))
            />
            <p class="hint" hidden=move || pending().is_none()>{pending}</p>
            <div class="scrolled" hidden=move || is_empty.get() && !is_searching.get() tabindex="0" role="group" aria-label=t("Documents", "文档")>
                <List library query />
                <Show when=move || is_searching.get()>
                    <Passages library query />
                </Show>
            </div>
            <p class="hint" hidden=move || !is_empty.get()>
                {t("Drop files or a folder anywhere on the page.", "可将文件或文件夹拖到页面任意位置。")}
            </p>
            <label class="check">
                <input
                    type="checkbox"
                    prop:checked=library.has_samples
                    on:change=move |event| library.use_samples(event_target_checked(&event))
                />
                {t("Samples: three fictional companies", "示例：三家虚构的公司")}
            </label>
        </section>
    }
}

/// Whether a chosen folder's file is one that a file manager would not show.
fn is_hidden(file: &File) -> bool {
    let path = js_sys::Reflect::get(file, &"webkitRelativePath".into());
    path.ok().and_then(|path| path.as_string()).is_some_and(|path| path.contains("/."))
}

/// The entries whose names or titles hold `query`, and what can be done to all of them.
#[component]
fn List(library: Library, query: RwSignal<String>) -> impl IntoView {
    let matching = RwSignal::new(Vec::<Entry>::new());
    Effect::new(move || {
        let query = query.read().trim().to_lowercase();
        let holds = |text: &str| text.to_lowercase().contains(&query);
        let matches = |entry: &Entry| {
            query.is_empty() || holds(&entry.name) || entry.card().is_some_and(|c| holds(&c.title))
        };
        matching.set(library.shown().into_iter().filter(matches).collect());
    });
    let groups = RwSignal::new(1);
    Effect::new(move || {
        let (needed, drawn) = (matching.read().len().div_ceil(GROUP_ROWS).max(1), groups.get());
        if needed > drawn {
            let is_due = move || groups.try_get_untracked() == Some(drawn);
            set_timeout(move || _ = is_due().then(|| groups.set(drawn + 1)), PAUSE);
        } else if needed < drawn {
            groups.set(needed);
        }
    });
    let rows = move |group: usize| {
        move || matching.read().chunks(GROUP_ROWS).nth(group).unwrap_or_default().to_vec()
    };
    let uses_all = move || {
        // Else each file that is read would have every entry looked at.
        let is_reading = library.pending.get() > 0;
        is_reading || matching.read().iter().filter_map(Entry::card).all(|card| !card.unused)
    };
    let use_all = move |event| {
        let is_used = event_target_checked(&event);
        matching.get().iter().for_each(|entry| library.set_used(entry, is_used));
    };
    let remove_all = move |_| {
        let count = matching.read().len();
        let question = pick(
            format!("Remove these {count} files from the library?"),
            format!("从资料库中移除这 {count} 个文件？"),
        );
        if window().confirm_with_message(&question) == Ok(true) {
            library.remove(&matching.get());
        }
    };
    view! {
        <div class="line" hidden=move || { matching.read().len() < 2 || library.pending.get() > 0 }>
            <label class="check">
                <input type="checkbox" prop:checked=uses_all on:change=use_all />
                {t("Use all", "全部使用")}
            </label>
            <button class="button quiet small" on:click=remove_all>{t("Remove all", "全部移除")}</button>
        </div>
        <For each=move || 0..groups.get() key=|group| *group let:group>
            <ul class="group">
                <For each=rows(group) key=|entry| entry.id.clone() let:entry>
                    <Row library entry />
                </For>
            </ul>
        </For>
    }
}

/// Opens a collection, or names a new one.
#[component]
fn Collections(library: Library) -> impl IntoView {
    let is_naming = RwSignal::new(false);
    let (input, select) = (NodeRef::<html::Input>::new(), NodeRef::<html::Select>::new());
    let set_naming = move |naming: bool| {
        is_naming.set(naming);
        request_animation_frame(move || {
            _ = input.get_untracked().filter(|_| naming).map(|input| input.focus());
            _ = select.get_untracked().filter(|_| !naming).map(|select| select.focus());
        });
    };
    let create = move |event: SubmitEvent| {
        event.prevent_default();
        if let Some(input) = input.get() {
            library.open_collection(input.value().trim());
            input.set_value("");
        }
        set_naming(false);
    };
    let names = Memo::new(move |_| library.collections());
    let option = move |name: String| {
        let label =
            if name.is_empty() { pick("Main collection", "主资料集") } else { &name }.to_owned();
        let value = name.clone();
        view! { <option value=value prop:selected=move || *library.collection.read() == name>{label}</option> }
    };
    view! {
        <div class="line" hidden=is_naming>
            <select
                aria-label=t("Collection", "资料集")
                node_ref=select
                on:change=move |event| library.open_collection(&event_target_value(&event))
            >
                {move || names.get().into_iter().map(option).collect_view()}
            </select>
            <button class="icon-button" aria-label=t("New collection", "新建资料集") title=t("New collection", "新建资料集") on:click=move |_| set_naming(true)>
                {icon(Icon::Plus)}
            </button>
        </div>
        <form class="line" hidden=move || !is_naming.get() on:submit=create>
            <input type="text" required maxlength="60" pattern=".*\\S.*" node_ref=input aria-label=t("What to call the collection", "资料集名称") />
            <button class="button small">{t("Create", "创建")}</button>
            <button type="button" class="icon-button" aria-label=t("Keep this collection", "不新建") on:click=move |_| set_naming(false)>
                {icon(Icon::Close)}
            </button>
        </form>
    }
}
