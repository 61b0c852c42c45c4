//! The part of the page that the first screen does not need, and that is fetched after it.
//!
//! The build moves whatever only [`REST`] leads to into a second wasm module. So code of the
//! first screen must reach the agent and the views of a run through this table alone: one direct
//! call would pull them back, and the browser test of the download's size would fail.

use std::cell::RefCell;

use footnote_core::Command;
use footnote_core::internal::evidence::Card;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::i18n::{pick, t};
use crate::session::{Conversation, Session, Turn};
use crate::{evidence, frame, settings, tables};

/// The ways into the second module.
pub struct Rest {
    pub send_draft: fn(Session, RwSignal<String>),
    pub ask: fn(Session, String),
    pub send: fn(Session, Turn, Command),
    pub stop_runs: fn(Conversation),
    pub load_log: fn(Session, Conversation, bool),
    pub follow_log: fn(Session, Conversation),
    pub turns: fn(Conversation, RwSignal<bool>) -> AnyView,
    pub table_reading: fn(&Card) -> Option<AnyView>,
    pub watch_gate: fn(String) -> AnyView,
    pub settings_form: fn(settings::Form) -> AnyView,
    pub storage_panel: fn(RwSignal<bool>) -> AnyView,
    pub evidence_pane: fn() -> AnyView,
}

static REST: Rest = Rest {
    send_draft: Session::send_draft,
    ask: Session::ask_now,
    send: Session::send_now,
    stop_runs: Conversation::stop_runs,
    load_log: Session::load_log,
    follow_log: Session::follow_log,
    turns: frame::turns,
    table_reading: tables::reading,
    watch_gate: frame::watch_gate,
    settings_form: settings::form,
    storage_panel: |open| view! { <frame::StoragePanel open /> }.into_any(),
    evidence_pane: || view! { <evidence::EvidencePane /> }.into_any(),
};

#[derive(Clone, Copy)]
enum State {
    Fetching,
    Failed,
    Here(&'static Rest),
}

type Errand = Box<dyn FnOnce(&'static Rest)>;

thread_local! {
    static STATE: ArcRwSignal<State> = ArcRwSignal::new(State::Fetching);
    /// Whether the person has asked for something that has to wait.
    static IS_AWAITED: ArcRwSignal<bool> = ArcRwSignal::new(false);
    static ERRANDS: RefCell<Vec<Errand>> = RefCell::default();
}

/// Fetches the rest once the first screen has been painted. Call it once, at the root.
pub fn provide() {
    // A tab in the background paints nothing.
    if document().hidden() {
        spawn_local(load());
    } else {
        request_animation_frame(|| set_timeout(|| spawn_local(load()), Default::default()));
    }
    window_event_listener(ev::online, |_| retry());
}

/// The rest, if it has arrived. This subscribes the caller to its arrival.
pub fn get() -> Option<&'static Rest> {
    match state() {
        State::Here(rest) => Some(rest),
        State::Fetching | State::Failed => None,
    }
}

/// Shows nothing until the rest has arrived, and then what `draw` makes, once.
pub fn view(draw: impl Fn(&Rest) -> AnyView + Send + 'static) -> impl IntoView {
    move || get().map(|rest| untrack(|| draw(rest)))
}

/// Runs `errand` at once if the rest is here, or else, in turn, when it arrives.
pub fn then(errand: impl FnOnce(&'static Rest) + 'static) {
    match untrack(get) {
        Some(rest) => errand(rest),
        None => ERRANDS.with_borrow_mut(|errands| errands.push(Box::new(errand))),
    }
}

/// Like [`then`], for what the person has just asked for: they are told of any wait.
pub fn demand(errand: impl FnOnce(&'static Rest) + 'static) {
    if untrack(get).is_none() {
        IS_AWAITED.with(|is_awaited| is_awaited.set(true));
        retry();
    }
    then(errand);
}

/// Whether the person is waiting for the rest, and it is on its way.
pub fn is_awaited() -> bool {
    matches!(state(), State::Fetching) && IS_AWAITED.with(|is_awaited| is_awaited.get())
}

/// Says that the rest is awaited, or that it could not be fetched.
#[component]
pub fn Delay() -> impl IntoView {
    let waiting = || {
        let words = pick(
            "Footnote is still loading, and will go on in a moment.",
            "Footnote 仍在加载，稍后将自动继续。",
        );
        view! { <p class="notice" role="status" data-testid="loading">{words}</p> }
    };
    let failed = || {
        view! {
            <div class="notice danger trouble" role="alert" data-testid="loading-failed">
                <p>
                    {t(
                        "Part of Footnote could not be loaded. Check the connection and try again. If the site has just been updated, reload the page. What you typed is kept.",
                        "Footnote 的一部分未能加载。请检查网络连接后重试。如果网站刚刚更新，请刷新页面。你输入的内容会保留。",
                    )}
                </p>
                <button class="button small" on:click=|_| demand(|_| ())>{t("Try again", "重试")}</button>
            </div>
        }
    };
    view! {
        <div class="storage-notices">
            {move || is_awaited().then(waiting)}
            {move || matches!(state(), State::Failed).then(failed)}
        </div>
    }
}

fn state() -> State {
    STATE.with(|state| state.get())
}

fn retry() {
    if matches!(untrack(state), State::Failed) {
        STATE.with(|state| state.set(State::Fetching));
        spawn_local(load());
    }
}

async fn load() {
    let fetched = fetch().await.ok();
    let Some(rest) = fetched else { return STATE.with(|state| state.set(State::Failed)) };
    STATE.with(|state| state.set(State::Here(rest)));
    ERRANDS.take().into_iter().for_each(|errand| errand(rest));
    // `main.js` waits for this before it has the site stored for offline use.
    if let Ok(event) = web_sys::Event::new("footnote-loaded") {
        window().dispatch_event(&event).ok();
    }
}

#[cfg(feature = "split")]
#[wasm_split_helpers::wasm_split(rest, fallible)]
fn fetch() -> Result<&'static Rest, wasm_split_helpers::SplitLoaderError> {
    Ok(&REST)
}

#[cfg(not(feature = "split"))]
async fn fetch() -> Result<&'static Rest, std::convert::Infallible> {
    Ok(&REST)
}
