//! The middle of the page: whatever the address names.

use leptos::prelude::*;

use super::follow::Follow;
use super::welcome::Welcome;
use crate::conversation::TurnView;
use crate::i18n::t;
use crate::rest;
use crate::session::{Conversation, Route, Session, WatchAddress};

/// The views that come with the [rest].
pub struct Later {
    turns: fn(Conversation, RwSignal<bool>) -> AnyView,
    watch_gate: fn(String) -> AnyView,
}

pub static LATER: Later = Later { turns, watch_gate };

#[component]
pub fn Stage(settings_open: RwSignal<bool>) -> impl IntoView {
    let session = Session::get();
    move || match session.open.get() {
        Some(conversation) => match rest::get::<Later>() {
            Some(later) => untrack(|| (later.turns)(conversation, settings_open)),
            None => view! { <div class="scroller centred"><span class="spinner"></span></div> }
                .into_any(),
        },
        None => {
            let content = match session.route.get() {
                Route::Watch(typed) => {
                    rest::view(move |later: &Later| (later.watch_gate)(typed.clone())).into_any()
                }
                _ if session.is_opening() => ().into_any(),
                route => {
                    view! { <Welcome is_lost=route != Route::Blank settings_open /> }.into_any()
                }
            };
            view! { <div class="scroller centred">{content}</div> }.into_any()
        }
    }
}

fn turns(conversation: Conversation, settings_open: RwSignal<bool>) -> AnyView {
    view! {
        <Follow turns=Signal::derive(move || conversation.turns.read().len())>
            <For each=move || conversation.turns.get() key=|turn| turn.question let:turn>
                <TurnView turn settings_open />
            </For>
        </Follow>
    }
    .into_any()
}

/// Anyone can send a link, so another origin is contacted only after a click.
fn watch_gate(typed: String) -> AnyView {
    let session = Session::get();
    let Some(address) = WatchAddress::parse(&typed) else {
        return view! {
            <p class="notice danger gate" role="alert" data-testid="error">
                {t(
                    "There is nothing to watch here. The address must look like #/watch?url=https://example.org/events.",
                    "没有可观看的内容。地址应形如 #/watch?url=https://example.org/events。",
                )}
            </p>
        }
        .into_any();
    };
    if !address.is_foreign {
        Effect::new(move || untrack(|| session.watch(address.clone())));
        return ().into_any();
    }
    view! {
        <section class="gate">
            <h1>{t("Watch a run on another server?", "观看另一台服务器上的运行？")}</h1>
            <p>
                {t(
                    "This page would connect to the address below and show what it sends. No key, cookie or document goes there.",
                    "本页面将连接以下地址并显示其发送的内容。不会向其发送任何密钥、Cookie 或文档。",
                )}
            </p>
            <p><code>{address.url.clone()}</code></p>
            <button class="button primary" on:click=move |_| session.watch(address.clone())>
                {t("Connect and watch", "连接并观看")}
            </button>
        </section>
    }
    .into_any()
}
