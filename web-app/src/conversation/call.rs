//! Tool calls, and the blocks of text that they open.

use footnote_core::internal::view::{Call, Part};
use leptos::prelude::*;

use super::words::{progress_icon, progress_name, progress_word};
use crate::i18n::{pick, t};
use crate::live::Live;
use crate::widgets::{CopyButton, Icon, icon};

const FOLD_CHARS: usize = 2000;
/// A long list is drawn a group a frame, so that opening it never holds up the page. The browser
/// also skips whole groups that are out of view, which costs far less than watching each row.
const GROUP_ROWS: usize = 12;

/// The calls of a task, or those that belong to none.
#[component]
pub fn Calls(live: Live, task: Option<usize>) -> impl IntoView {
    let needed = Memo::new(move |_| {
        live.read(Part::Calls(task), |view| view.work.calls_of(task).len().div_ceil(GROUP_ROWS))
    });
    let limit = RwSignal::new(1);
    let groups = move || {
        let (needed, drawn) = (needed.get(), limit.get());
        if needed > drawn {
            request_animation_frame(move || _ = limit.try_set(drawn + 1));
        }
        0..needed.min(drawn)
    };
    view! {
        <div class="calls" role="list" hidden=move || needed.get() == 0>
            <For each=groups key=|group| *group let:group>
                <Group live task group />
            </For>
        </div>
    }
}

#[component]
fn Group(live: Live, task: Option<usize>, group: usize) -> impl IntoView {
    let places = Memo::new(move |_| {
        live.read(Part::Calls(task), |view| {
            view.work.calls_of(task).chunks(GROUP_ROWS).nth(group).unwrap_or_default().to_vec()
        })
    });
    view! {
        <div class="call-group" style=("--rows", move || places.read().len().to_string())>
            <For each=move || places.get() key=|place| *place let:place>
                <CallRow live place />
            </For>
        </div>
    }
}

pub fn read_call<T: Default>(live: Live, place: usize, read: impl FnOnce(&Call) -> T) -> T {
    live.read(Part::Call(place), |view| view.work.calls.get(place).map(read).unwrap_or_default())
}

#[component]
fn CallRow(live: Live, place: usize) -> impl IntoView {
    let progress = move || read_call(live, place, |call| call.progress);
    let open = RwSignal::new(false);
    view! {
        <div role="listitem" class="call" data-testid="tool-call" data-status=move || progress_name(progress())>
            <button class="row" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                <span class="mark">{move || progress_icon(progress())}</span>
                <code>{untrack(|| read_call(live, place, |call| call.name.clone()))}</code>
                <span class="summary">{move || read_call(live, place, Call::summary)}</span>
                <span class="facts word">{move || progress_word(progress())}</span>
                <span class="chevron">{icon(Icon::Chevron)}</span>
            </button>
            {move || open.get().then(|| view! { <CallDetails live place /> })}
        </div>
    }
}

#[component]
pub fn CallDetails(live: Live, place: usize) -> impl IntoView {
    let arguments = untrack(|| read_call(live, place, |call| format!("{:#}", call.args)));
    let output = Memo::new(move |_| {
        read_call(live, place, |call| call.progress.has_ended().then(|| call.output.clone()))
    });
    view! {
        <div class="call-details">
            <TextBlock label=t("Arguments", "参数") text=arguments folds=false />
            {move || output.get().map(|text| view! { <TextBlock label=t("Output", "输出") text folds=true /> })}
        </div>
    }
}

/// Text as it is, with a copy button. If it `folds`, a long one shows only its start at first.
#[component]
pub fn TextBlock(#[prop(into)] label: TextProp, text: String, folds: bool) -> impl IntoView {
    let is_long = folds && text.chars().nth(FOLD_CHARS).is_some();
    let folded = RwSignal::new(is_long);
    let text = StoredValue::new(text);
    let shown = move || {
        let limit = if folded.get() { FOLD_CHARS } else { usize::MAX };
        text.with_value(|text| text.chars().take(limit).collect::<String>())
    };
    let fold_button = view! {
        <button class="link" on:click=move |_| folded.set(!folded.get())>
            {move || if folded.get() { pick("Show all", "显示全部") } else { pick("Show less", "收起") }}
        </button>
    };
    view! {
        <figure class="text-block">
            <figcaption>
                <span>{move || label.get()}</span>
                <CopyButton text=move || text.get_value() />
            </figcaption>
            <pre tabindex="0">{shown}</pre>
            {is_long.then_some(fold_button)}
        </figure>
    }
}
