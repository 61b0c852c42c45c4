//! A button that copies text.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::{Icon, icon};
use crate::browser;
use crate::i18n::pick;

const FEEDBACK_MS: u64 = 2000;

/// Copies what `text` gives at the time of the click, and says whether that worked.
#[component]
pub fn CopyButton(text: impl Fn() -> String + 'static) -> impl IntoView {
    button(Box::new(text))
}

// Apart from the component, so that it is compiled once, not once for each closure.
fn button(text: Box<dyn Fn() -> String>) -> impl IntoView {
    let copied = RwSignal::new(None);
    let copy = move |_| {
        let text = text();
        spawn_local(async move {
            copied.try_set(Some(write_to_clipboard(&text).await));
            browser::sleep(FEEDBACK_MS).await;
            copied.try_set(None);
        });
    };
    let look = move || match copied.get() {
        None => (Icon::Copy, pick("Copy", "复制")),
        Some(true) => (Icon::Check, pick("Copied", "已复制")),
        Some(false) => (Icon::Alert, pick("Could not copy", "无法复制")),
    };
    view! {
        <button type="button" class="button quiet small copy" on:click=copy>
            {move || icon(look().0)}
            <span aria-live="polite">{move || look().1}</span>
        </button>
    }
}

async fn write_to_clipboard(text: &str) -> bool {
    // Only a secure context has a clipboard.
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text)).await.is_ok()
}
