//! The list of conversations: searching, renaming, exporting and deleting.

use leptos::html;
use leptos::prelude::*;

use crate::conversation::status_word;
use crate::i18n::{pick, t};
use crate::session::{Conversation, Session};
use crate::widgets::{Icon, icon};

/// Rows are drawn this many at a time, so that a long history does not slow the start.
const PAGE: usize = 50;

#[component]
pub fn History() -> impl IntoView {
    let session = Session::get();
    let query = RwSignal::new(String::new());
    let limit = RwSignal::new(PAGE);
    let found = Memo::new(move |_| {
        let (query, all) = (query.read(), session.conversations.get());
        let matches = |each: &Conversation| query.is_empty() || each.heading.read().matches(&query);
        all.into_iter().filter(matches).collect::<Vec<_>>()
    });
    let shown = move || found.get().into_iter().take(limit.get());
    let has_more = move || found.read().len() > limit.get();
    view! {
        <nav aria-labelledby="conversations-heading">
            <h2 id="conversations-heading">{t("Conversations", "对话")}</h2>
            <input
                type="search"
                hidden=move || session.conversations.read().is_empty()
                aria-label=t("Find a conversation", "查找对话")
                placeholder=t("Find a conversation", "查找对话")
                on:input=move |event| query.set(event_target_value(&event))
            />
            <ul>
                <For each=shown key=|each| *each let:conversation>
                    <Row conversation />
                </For>
            </ul>
            <button class="button quiet small" hidden=move || !has_more() on:click=move |_| *limit.write() += PAGE>
                {t("Show older", "显示更早的对话")}
            </button>
            <p class="hint" aria-live="polite">
                {move || match (session.conversations.read().is_empty(), found.read().is_empty()) {
                    (false, true) => pick("No title or question has those words.", "没有标题或问题包含这些词。"),
                    _ => "",
                }}
            </p>
        </nav>
    }
}

#[component]
fn Row(conversation: Conversation) -> impl IntoView {
    let session = Session::get();
    let activity = move || {
        let word = status_word(conversation.active_turn()?.status());
        Some(view! { <span class="activity" role="img" aria-label=word title=word></span> })
    };
    let label = move |english: &'static str, chinese: &'static str| {
        move || {
            let title = conversation.title();
            pick(format!("{english} “{title}”"), format!("{chinese}“{title}”"))
        }
    };
    let delete = move |_| {
        let question = pick("Delete this conversation for good?", "永久删除此对话？");
        if window().confirm_with_message(question) == Ok(true) {
            session.delete(conversation);
        }
    };

    let is_renaming = RwSignal::new(false);
    let link = NodeRef::<html::A>::new();
    let finish = move |title: Option<String>, refocus: bool| {
        // Removing the field blurs it, which must not save what Escape has dropped.
        if is_renaming.try_get_untracked() != Some(true) {
            return;
        }
        is_renaming.set(false);
        title.inspect(|title| session.rename(conversation, title));
        if refocus {
            request_animation_frame(move || {
                _ = link.try_get_untracked().flatten().map(|a| a.focus())
            });
        }
    };
    let field = move || {
        is_renaming
            .get()
            .then(|| view! { <TitleField title=untrack(|| conversation.title()) finish /> })
    };
    let is_fixed = move || is_renaming.get() || conversation.id().is_none();
    view! {
        <li>
            {field}
            <a
                href=conversation.route().href()
                node_ref=link
                hidden=move || is_renaming.get()
                aria-current=move || (session.open.get() == Some(conversation)).then_some("page")
            >
                {activity}
                <span class="name">{move || conversation.title()}</span>
            </a>
            <button class="icon-button" hidden=is_fixed aria-label=label("Rename", "重命名") on:click=move |_| is_renaming.set(true)>
                {icon(Icon::Edit)}
            </button>
            <button
                class="icon-button"
                hidden=is_fixed
                aria-label=label("Back up", "备份")
                on:click=move |_| session.storage.export(conversation.id())
            >
                {icon(Icon::Download)}
            </button>
            <button class="icon-button" hidden=move || is_renaming.get() aria-label=label("Delete", "删除") on:click=delete>
                {icon(Icon::Trash)}
            </button>
        </li>
    }
}

/// Calls `finish` with the new title, if there is one, and whether the keyboard ended the edit.
#[component]
fn TitleField(
    title: String,
    finish: impl Fn(Option<String>, bool) + Copy + 'static,
) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    Effect::new(move || {
        if let Some(input) = input.get() {
            input.focus().ok();
            input.select();
        }
    });
    let on_key = move |event: web_sys::KeyboardEvent| match event.key().as_str() {
        _ if event.is_composing() => {}
        "Enter" => finish(Some(event_target_value(&event)), true),
        "Escape" => {
            // The drawer would close too.
            event.stop_propagation();
            finish(None, true);
        }
        _ => {}
    };
    view! {
        <input
            type="text"
            node_ref=input
            value=title
            aria-label=t("Title", "标题")
            on:keydown=on_key
            on:blur=move |event| finish(Some(event_target_value(&event)), false)
        />
    }
}
