//! The conversations and the library.

use leptos::html;
use leptos::prelude::*;

use super::history::History;
use crate::i18n::t;
use crate::library::LibraryPanel;
use crate::session::Route;
use crate::widgets::{Icon, icon};

#[component]
pub fn Sidebar(open: RwSignal<bool>, storage_open: RwSignal<bool>) -> impl IntoView {
    let close_button = NodeRef::<html::Button>::new();
    Effect::new(move || {
        if let Some(button) = close_button.get().filter(|_| open.get()) {
            request_animation_frame(move || _ = button.focus());
        }
    });
    view! {
        <aside
            class="sidebar"
            class:open=open
            aria-label=t("Conversations and library", "对话与资料库")
            on:keydown=move |event| {
                if event.key() == "Escape" {
                    open.set(false);
                }
            }
        >
            <header>
                <span class="wordmark">"Footnote" {icon(Icon::Asterisk)}</span>
                <button
                    class="icon-button drawer-only"
                    node_ref=close_button
                    aria-label=t("Close the sidebar", "关闭侧栏")
                    on:click=move |_| open.set(false)
                >
                    {icon(Icon::Close)}
                </button>
            </header>
            <a class="button" href=Route::Blank.href() on:click=move |_| open.set(false)>
                {icon(Icon::Plus)}
                {t("New conversation", "新对话")}
            </a>
            <History />
            <LibraryPanel />
            <button class="button quiet small storage-button" on:click=move |_| storage_open.set(true)>
                {icon(Icon::Download)}
                {t("Storage and backup", "存储与备份")}
            </button>
        </aside>
        <div class="scrim" on:click=move |_| open.set(false)></div>
    }
}
