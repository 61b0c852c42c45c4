//! The conversations and the library.

use leptos::html;
use leptos::prelude::*;

use crate::conversation::status_word;
use crate::i18n::{pick, t};
use crate::library::LibraryPanel;
use crate::session::{Conversation, Route, Session};
use crate::widgets::{Icon, icon};

#[component]
pub fn Sidebar(open: RwSignal<bool>) -> impl IntoView {
    let session = Session::get();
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
            <nav aria-labelledby="conversations-heading">
                <h2 id="conversations-heading">{t("Conversations", "对话")}</h2>
                <ul>
                    <For each=move || session.conversations.get() key=|each| *each let:conversation>
                        <ConversationRow conversation />
                    </For>
                </ul>
                <p class="hint">
                    {t(
                        "Conversations and files last only until this tab is closed or reloaded. Export the reports that you want to keep.",
                        "对话和文件只保留到此标签页关闭或刷新为止。需要保留的报告请先导出。",
                    )}
                </p>
            </nav>
            <LibraryPanel />
        </aside>
        <div class="scrim" on:click=move |_| open.set(false)></div>
    }
}

#[component]
fn ConversationRow(conversation: Conversation) -> impl IntoView {
    let session = Session::get();
    let title = move || conversation.title.get_value();
    let activity = move || {
        let word = status_word(conversation.active_turn()?.status());
        Some(view! { <span class="activity" role="img" aria-label=word title=word></span> })
    };
    let delete = move |_| {
        let question = pick("Delete this conversation for good?", "永久删除此对话？");
        if window().confirm_with_message(question) == Ok(true) {
            session.delete(conversation);
        }
    };
    view! {
        <li>
            <a
                href=conversation.route().href()
                aria-current=move || (session.open.get() == Some(conversation)).then_some("page")
            >
                {activity}
                <span class="name">{title()}</span>
            </a>
            <button
                class="icon-button"
                aria-label=move || pick(format!("Delete “{}”", title()), format!("删除“{}”", title()))
                on:click=delete
            >
                {icon(Icon::Trash)}
            </button>
        </li>
    }
}
