//! A modal dialog.

use leptos::html;
use leptos::prelude::*;

use super::{Icon, icon};
use crate::i18n::t;

/// Shows its children under a title while `open` is set. The browser traps and restores the focus.
#[component]
pub fn Dialog(
    open: RwSignal<bool>,
    #[prop(into)] title: TextProp,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (element.get(), open.get()) {
        (Some(dialog), true) => drop(dialog.show_modal()),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    let label = title.clone();
    view! {
        <dialog
            class=format!("dialog {class}")
            node_ref=element
            aria-label=move || label.get()
            on:close=move |_| open.set(false)
        >
            <header>
                <h2>{move || title.get()}</h2>
                <button class="icon-button" aria-label=t("Close", "关闭") on:click=move |_| open.set(false)>
                    {icon(Icon::Close)}
                </button>
            </header>
            <div class="dialog-body">{children()}</div>
        </dialog>
    }
}
