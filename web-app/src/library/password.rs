//! The form that asks for a PDF's password.

use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;

use crate::i18n::{pick, t};

pub(super) fn form(name: String, unlock: impl Fn(String) + 'static) -> AnyView {
    let input = NodeRef::<html::Input>::new();
    let label = move || pick(format!("Password of {name}"), format!("{name} 的密码"));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        unlock(input.get().map(|input| input.value()).unwrap_or_default());
    };
    view! {
        <form class="password" on:submit=submit>
            <input type="password" autocomplete="off" required aria-label=label node_ref=input />
            <button class="button small">{t("Unlock", "解锁")}</button>
        </form>
    }
    .into_any()
}
