//! Asking the person whether a tool may be called.

use footnote_core::Command;
use footnote_core::event::Permission;
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::call::TextBlock;
use crate::i18n::{pick, t};
use crate::session::{Session, Turn};
use crate::settings::Store;

#[component]
pub fn PermissionRequest(turn: Turn, permission: Permission) -> impl IntoView {
    let (session, store) = (Session::get(), expect_context::<Store>());
    let Permission { call_id, tool, server, address, arguments, interrupted, .. } = permission;
    let place = server.zip(address);
    let recipient = place.clone().map(|(server, address)| {
        let words = move || {
            pick(
                format!("These arguments go to {server}, at {address}."),
                format!("以下参数将发送给 {server}（{address}）。"),
            )
        };
        view! { <p class="hint">{words}</p> }
    });
    let (id, name) = (StoredValue::new(call_id), tool.clone());
    let send = move |command: fn(String) -> Command| session.send(turn, command(id.get_value()));
    // An interrupted call is asked about even if its tool is always allowed.
    let always = place.filter(|_| !interrupted).map(|(server, address)| {
        let press = single(move || {
            store.allow_tool(&server, &address, &name);
            send(Command::Allow);
        });
        view! { <button class="button" on:click=press>{t("Always allow this tool", "始终允许此工具")}</button> }
    });
    view! {
        <section class="permission" data-testid="permission">
            <h2 aria-live="polite">{t("Allow a call to ", "是否允许调用 ")} <code>{tool}</code> {t("?", "？")}</h2>
            <p class="notice warn" hidden=!interrupted>
                {t(
                    "An earlier call to this tool broke off, and may have taken effect. This one could repeat it.",
                    "此前对该工具的调用已中断，但可能已经生效。本次调用可能造成重复。",
                )}
            </p>
            {recipient}
            <TextBlock label=t("Arguments", "参数") text=format!("{arguments:#}") folds=false />
            <footer>
                <button class="button" on:click=single(move || send(Command::Refuse))>{t("Refuse", "拒绝")}</button>
                {always}
                <button class="button primary" on:click=single(move || send(Command::Allow))>{t("Allow once", "允许一次")}</button>
            </footer>
        </section>
    }
}

/// The next request appears in the same place, where a double click would answer it unread.
fn single(press: impl Fn()) -> impl Fn(MouseEvent) {
    move |click| {
        if click.detail() <= 1 {
            press();
        }
    }
}
