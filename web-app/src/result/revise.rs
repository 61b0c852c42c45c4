//! Having one section rewritten, or researched further.

use footnote_core::Command;
use leptos::html::{Button, Input};
use leptos::prelude::*;
use web_sys::{KeyboardEvent, SubmitEvent};

use crate::i18n::{pick, t};
use crate::widgets::{Icon, icon};

#[derive(Clone, Copy, PartialEq)]
enum Revision {
    Rewrite,
    Deepen,
}

#[component]
pub fn Revise(section: u32, revise: Callback<Command>) -> impl IntoView {
    let chosen = RwSignal::new(None);
    let field = NodeRef::<Input>::new();
    let (rewrite, deepen) = (NodeRef::<Button>::new(), NodeRef::<Button>::new());
    let is_deepen = move || chosen.get() == Some(Revision::Deepen);
    Effect::new(move || {
        if let (Some(_), Some(field)) = (chosen.get(), field.get()) {
            field.focus().ok();
        }
    });

    let cancel = move || {
        let button = if untrack(is_deepen) { deepen } else { rewrite };
        button.get_untracked().map(|button| button.focus());
        chosen.set(None);
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(field) = field.get_untracked() else { return };
        let instruction = field.value().trim().to_owned();
        let command = if untrack(is_deepen) {
            Command::Deepen { section, instruction }
        } else {
            Command::Rewrite { section, instruction }
        };
        // These controls go away while the run works, and the focus must not go with them.
        if let Ok(Some(section)) = field.closest("section") {
            super::contents::focus_heading(&section);
        }
        chosen.set(None);
        revise.run(command);
    };
    let prompt = move || {
        if is_deepen() {
            pick("What else should be found out? (optional)", "还需要查明什么？（可不填）")
        } else {
            pick("What should change? (optional)", "希望怎样修改？（可不填）")
        }
    };
    let choice = move |revision, node_ref: NodeRef<Button>, sign, words| {
        view! {
            <button
                type="button"
                class="button quiet small"
                node_ref=node_ref
                aria-expanded=move || (chosen.get() == Some(revision)).to_string()
                on:click=move |_| chosen.update(|old| *old = Some(revision).filter(|_| *old != Some(revision)))
            >
                {icon(sign)} {words}
            </button>
        }
    };
    view! {
        <div class="revise">
            {choice(Revision::Rewrite, rewrite, Icon::Edit, t("Rewrite", "重写"))}
            {choice(Revision::Deepen, deepen, Icon::Search, t("Research further", "深入研究"))}
            <Show when=move || chosen.get().is_some()>
                <form
                    on:submit=submit
                    on:keydown=move |event: KeyboardEvent| {
                        if event.key() == "Escape" && !event.is_composing() {
                            cancel();
                        }
                    }
                >
                    <input node_ref=field aria-label=prompt placeholder=prompt />
                    <button class="button primary">{t("Start", "开始")}</button>
                    <button type="button" class="button quiet" on:click=move |_| cancel()>
                        {t("Cancel", "取消")}
                    </button>
                </form>
            </Show>
        </div>
    }
}
