//! The question box, and the buttons that act on the active run.

mod commands;
mod options;

use footnote_core::Command;
use footnote_core::event::{RunStatus, Waiting};
use leptos::html;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::i18n::{pick, t};
use crate::rest;
use crate::session::{Session, Turn};
use crate::widgets::{Icon, icon};
use commands::CommandMenu;
use options::Options;

/// The key code of a key that an input method has taken.
const IME_KEY_CODE: u32 = 229;

#[component]
pub fn Composer() -> impl IntoView {
    let session = Session::get();
    let input = NodeRef::<html::Textarea>::new();
    let menu = CommandMenu::new(session);
    let active = Memo::new(move |_| session.active_turn());

    let on_key = move |event: KeyboardEvent| {
        // Safari ends the composition before it reports the Enter that ended it.
        if event.is_composing() || event.key_code() == IME_KEY_CODE {
            return;
        }
        if menu.take_key(&event.key()) {
            event.prevent_default();
        } else if event.key() == "Enter" && !event.shift_key() {
            event.prevent_default();
            session.submit();
        }
    };
    let placeholder = move || match active.get().filter(|turn| turn.run().is_some()) {
        Some(turn) if matches!(turn.waiting(), Some(Waiting::Answer(_))) => {
            pick("Type your answer…", "输入你的回答…")
        }
        Some(_) => pick("Guide the research…", "为研究补充指引…"),
        None => pick("Ask a question, or type / for commands", "提个问题，或输入 / 查看命令"),
    };
    let refusal = move || {
        let text = session.refusal.get()?.describe();
        Some(view! { <p class="notice warn" role="alert">{text}</p> })
    };

    Effect::new(move || {
        session.route.track();
        // On a phone the focus would raise the keyboard over the page.
        let pointer = window().match_media("(pointer: coarse)").ok().flatten();
        if !pointer.is_some_and(|coarse| coarse.matches()) {
            input.get().map(|input| input.focus());
        }
    });

    view! {
        <div class="composer-dock">
            {refusal}
            <div class="composer">
                {menu.view()}
                <textarea
                    data-testid="composer"
                    rows="1"
                    enterkeyhint="send"
                    node_ref=input
                    aria-label=t("Your question", "你的问题")
                    aria-autocomplete="list"
                    aria-controls=commands::LIST_ID
                    aria-activedescendant=move || menu.active_id()
                    placeholder=placeholder
                    readonly=move || rest::is_awaited() || session.is_opening()
                    prop:value=move || session.draft().get()
                    on:input=move |event| {
                        session.draft().set(event_target_value(&event));
                        session.refusal.set(None);
                        menu.reset();
                    }
                    on:keydown=on_key
                ></textarea>
                <div class="composer-bar">
                    <div class="options" hidden=move || active.get().is_some()>
                        <Options />
                    </div>
                    {move || active.get().map(|turn| view! { <RunButtons turn /> })}
                    <button
                        class="button primary send"
                        aria-label=t("Send", "发送")
                        disabled=move || session.draft().read().trim().is_empty()
                        on:click=move |_| {
                            session.submit();
                            input.get().map(|input| input.focus());
                        }
                    >
                        {icon(Icon::Send)}
                    </button>
                </div>
            </div>
        </div>
    }
}

#[component]
fn RunButtons(turn: Turn) -> impl IntoView {
    let session = Session::get();
    let toggle = move || match turn.status() {
        RunStatus::Paused => (Command::Resume, Icon::Play, pick("Resume", "继续")),
        _ => (Command::Pause, Icon::Pause, pick("Pause", "暂停")),
    };
    view! {
        <button
            class="button"
            hidden=move || turn.run().is_none() || turn.status() == RunStatus::Waiting
            on:click=move |_| session.send(turn, toggle().0)
        >
            {move || icon(toggle().1)}
            {move || toggle().2}
        </button>
        <button class="button" data-testid="stop" on:click=move |_| session.stop(turn)>
            {icon(Icon::Stop)}
            {t("Stop", "停止")}
        </button>
    }
}
