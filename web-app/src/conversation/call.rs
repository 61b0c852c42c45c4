//! Tool calls, and the blocks of text that they open.

use footnote_core::internal::view::{Call, Part};
use leptos::prelude::*;

use super::words::{progress_icon, progress_name, progress_word};
use crate::i18n::{pick, t};
use crate::live::Live;
use crate::widgets::{CopyButton, Icon, icon};

const FOLD_CHARS: usize = 2000;
/// A long list is drawn over several frames, so that opening it never holds up the page.
const ROWS_PER_FRAME: usize = 16;

/// The calls of a task, or those that belong to none.
#[component]
pub fn Calls(live: Live, task: Option<usize>) -> impl IntoView {
    let limit = RwSignal::new(ROWS_PER_FRAME);
    let places = move || {
        let rows = limit.get();
        live.read(Part::Calls(task), |view| {
            let all = view.work.calls_of(task);
            if all.len() > rows {
                request_animation_frame(move || _ = limit.try_set(rows + ROWS_PER_FRAME));
            }
            all.get(..rows).unwrap_or(all).to_vec()
        })
    };
    view! {
        <ul class="calls">
            <For each=places key=|place| *place let:place>
                <CallRow live place />
            </For>
        </ul>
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
        <li class="call" data-testid="tool-call" data-status=move || progress_name(progress())>
            <button class="row" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                <span class="mark">{move || progress_icon(progress())}</span>
                <code>{untrack(|| read_call(live, place, |call| call.name.clone()))}</code>
                <span class="summary">{move || read_call(live, place, Call::summary)}</span>
                <span class="facts word">{move || progress_word(progress())}</span>
                <span class="chevron">{icon(Icon::Chevron)}</span>
            </button>
            {move || open.get().then(|| view! { <CallDetails live place /> })}
        </li>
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
