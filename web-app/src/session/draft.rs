//! What is typed and not yet sent.
//!
//! Drafts are kept in `localStorage`, whose writes are done before a reload can interrupt them.

use leptos::prelude::*;

use crate::browser;

/// Fills `draft` from the last visit, and keeps each change while the current owner lasts.
pub fn keep(draft: RwSignal<String>, id: &str) {
    let name = name(id);
    draft.set(browser::recall(&name).unwrap_or_default());
    Effect::watch(
        move || draft.get(),
        move |text, _, _| match text.as_str() {
            "" => browser::forget(&name),
            text => browser::remember(&name, text),
        },
        false,
    );
}

pub fn discard(id: &str) {
    browser::forget(&name(id));
}

/// Puts `text` back in the box, unless the person has typed something else.
pub fn restore(draft: RwSignal<String>, text: String) {
    if draft.try_with_untracked(String::is_empty) == Some(true) {
        draft.set(text);
    }
}

fn name(id: &str) -> String {
    format!("draft.{id}")
}
