//! The part of the page that the first screen does not need, and that is fetched after it.
//!
//! A module that has such a part lists its functions in a static table, `LATER`. The build moves
//! whatever only those tables lead to into a second wasm module. So code of the first screen must
//! reach the agent and the views of a run through a table from [`get`] alone: one direct call would
//! pull them back, and the browser test of the download's size would fail.

use std::any::Any;
use std::cell::{OnceCell, RefCell};

use futures::future::LocalBoxFuture;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::i18n::{pick, t};

/// Every module's table. No two have the same type.
pub type Tables = &'static [&'static (dyn Any + Send + Sync)];

/// Fetches the second module. `None` if that failed.
type Fetch = fn() -> LocalBoxFuture<'static, Option<Tables>>;

#[derive(Clone, Copy)]
enum State {
    Fetching,
    Failed,
    Here(Tables),
}

thread_local! {
    static STATE: ArcRwSignal<State> = ArcRwSignal::new(State::Fetching);
    /// Whether the person has asked for something that has to wait.
    static IS_AWAITED: ArcRwSignal<bool> = ArcRwSignal::new(false);
    static ERRANDS: RefCell<Vec<Box<dyn FnOnce()>>> = RefCell::default();
    static FETCH: OnceCell<Fetch> = const { OnceCell::new() };
}

/// Fetches the rest once the first screen has been painted. Call it once, at the root.
pub fn provide(fetch: Fetch) {
    FETCH.with(|slot| _ = slot.set(fetch));
    // A tab in the background paints nothing.
    if document().hidden() {
        spawn_local(load());
    } else {
        request_animation_frame(|| set_timeout(|| spawn_local(load()), Default::default()));
    }
    window_event_listener(ev::online, |_| retry());
}

/// Whether the rest has arrived. Like [`get`], this subscribes the caller to its arrival.
pub fn is_here() -> bool {
    matches!(state(), State::Here(_))
}

/// The table of type `T`, if the rest has arrived.
pub fn get<T: Any>() -> Option<&'static T> {
    match state() {
        State::Here(tables) => tables.iter().find_map(|table| table.downcast_ref()),
        State::Fetching | State::Failed => None,
    }
}

/// Shows nothing until the rest has arrived, and then what `draw` makes, once.
pub fn view<T: Any>(draw: impl Fn(&T) -> AnyView + Send + 'static) -> impl IntoView {
    move || get().map(|table| untrack(|| draw(table)))
}

/// Runs `errand` at once if the rest is here, or else, in turn, when it arrives.
pub fn then<T: Any>(errand: impl FnOnce(&T) + 'static) {
    let errand = move || _ = untrack(get).map(errand);
    if untrack(is_here) {
        errand()
    } else {
        ERRANDS.with_borrow_mut(|errands| errands.push(Box::new(errand)))
    }
}

/// Like [`then`], for what the person has just asked for: they are told of any wait.
pub fn demand<T: Any>(errand: impl FnOnce(&T) + 'static) {
    insist();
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
                <button class="button small" on:click=|_| insist()>{t("Try again", "重试")}</button>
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

fn insist() {
    if !untrack(is_here) {
        IS_AWAITED.with(|is_awaited| is_awaited.set(true));
        retry();
    }
}

fn retry() {
    if matches!(untrack(state), State::Failed) {
        STATE.with(|state| state.set(State::Fetching));
        spawn_local(load());
    }
}

async fn load() {
    let Some(fetch) = FETCH.with(|slot| slot.get().copied()) else { return };
    let Some(tables) = fetch().await else { return STATE.with(|state| state.set(State::Failed)) };
    STATE.with(|state| state.set(State::Here(tables)));
    ERRANDS.take().into_iter().for_each(|errand| errand());
    // `main.js` waits for this before it has the site stored for offline use.
    if let Ok(event) = web_sys::Event::new("footnote-loaded") {
        window().dispatch_event(&event).ok();
    }
}
