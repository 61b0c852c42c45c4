//! One entry in the library's list.

use footnote_core::internal::evidence::Card;
use leptos::prelude::*;

use super::{Entry, Library, State, password};
use crate::i18n::{language, pick};
use crate::widgets::{Icon, icon};
use crate::{rest, tables};

/// The view that comes with the [rest].
pub struct Later {
    table_reading: fn(&Card) -> Option<AnyView>,
}

pub static LATER: Later = Later { table_reading: tables::reading };

#[component]
pub(super) fn Row(library: Library, entry: Entry) -> impl IntoView {
    let (state, progress) = (RwSignal::from(entry.state.clone()), entry.progress.clone());
    let name = entry.name.clone();
    let entry = StoredValue::new(entry);
    let named = move |english: &'static str, chinese: &'static str| {
        move || format!("{} {}", pick(english, chinese), entry.read_value().name)
    };
    // A memo, so that a tick does not replace the box that has the focus.
    let status = Memo::new(move |_| match *state.read() {
        State::Reading(_) => "reading",
        State::Ready(_) => "ready",
        State::Refused(_) | State::Locked(..) => "failed",
    });
    let lead = move || {
        match status.get() {
        "reading" => view! { <span class="spinner"></span> }.into_any(),
        "ready" => view! {
            <input
                type="checkbox"
                aria-label=named("Use", "使用")
                prop:checked=move || matches!(&*state.read(), State::Ready(card) if !card.unused)
                on:change=move |event| library.set_used(&entry.get_value(), event_target_checked(&event))
            />
        }
        .into_any(),
        _ => icon(Icon::Alert).into_any(),
    }
    };
    let note = move || match &*state.read() {
        State::Reading(_) => pick("Reading…", "正在读取…").to_owned(),
        State::Ready(_) if library.unstored.read().contains_key(&entry.read_value().id) => pick(
            "The browser did not store this file. Add it again after a reload.",
            "浏览器未能保存这个文件。刷新后请重新添加。",
        )
        .to_owned(),
        State::Ready(card) => card.remarks.describe(language()),
        State::Locked(_, problem) | State::Refused(problem) => problem.describe(language()),
    };
    let progress = move || progress.get().map(|(page, count)| format!(" {page} / {count}"));
    let reading = move || {
        let card = (status.get() == "ready").then(|| untrack(|| entry.read_value().card()))??;
        (rest::get::<Later>()?.table_reading)(&card)
    };
    let password = move || {
        let State::Locked(file, _) = state.get() else { return None };
        let unlock = move |password| library.queue(entry.get_value(), file.clone(), password);
        Some(password::form(entry.get_value().name, unlock))
    };
    view! {
        <li data-testid="document" data-status=status aria-live="polite" aria-atomic="true">
            {lead}
            <span class="name" title=name.clone()>{name.clone()}</span>
            <button class="icon-button" aria-label=named("Remove", "移除") on:click=move |_| library.remove(&[entry.get_value()])>
                {icon(Icon::Close)}
            </button>
            <span class="note">{note} <span aria-hidden="true">{progress}</span></span>
            {reading}
            {password}
        </li>
    }
}
