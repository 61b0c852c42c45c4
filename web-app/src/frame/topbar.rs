//! Which model answers, and the switches for language, theme and settings.

use leptos::prelude::*;

use crate::browser;
use crate::i18n::{self, t};
use crate::session::Session;
use crate::widgets::{Icon, icon};

const THEME: &str = "theme";

#[component]
pub fn Topbar(sidebar_open: RwSignal<bool>, settings_open: RwSignal<bool>) -> impl IntoView {
    let session = Session::get();
    show_theme();
    let model = move || {
        if session.is_demo.get() {
            view! {
                <span class="badge demo" data-testid="demo-badge">{t("Demo", "演示")}</span>
                <span class="hint wide-only">
                    {t("Rules stand in for a model", "由规则代替模型作答")}
                </span>
            }
            .into_any()
        } else {
            view! { <span class="model-name">{session.settings.read().model.name.clone()}</span> }
                .into_any()
        }
    };
    view! {
        <header class="topbar">
            <button
                class="icon-button drawer-only"
                aria-label=t("Conversations and library", "对话与资料库")
                aria-expanded=move || sidebar_open.get().to_string()
                on:click=move |_| sidebar_open.set(true)
            >
                {icon(Icon::Menu)}
            </button>
            <div class="model">{model}</div>
            <button class="button quiet" lang=t("zh-Hans", "en") on:click=|_| i18n::switch()>
                {t("中文", "English")}
            </button>
            <button
                class="icon-button"
                aria-label=t("Switch between light and dark", "切换浅色或深色")
                title=t("Light or dark", "浅色或深色")
                on:click=|_| switch_theme()
            >
                {icon(Icon::Contrast)}
            </button>
            <button class="button quiet" on:click=move |_| settings_open.set(true)>
                {icon(Icon::Settings)}
                {t("Settings", "设置")}
            </button>
        </header>
    }
}

fn show_theme() {
    if let Some(theme) = browser::recall(THEME) {
        set_theme(&theme);
    }
}

fn set_theme(theme: &str) {
    document().document_element().map(|root| root.set_attribute("data-theme", theme));
}

/// Choosing the system's own theme goes back to following the system.
fn switch_theme() {
    let system = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let other = if system.is_some_and(|dark| dark.matches()) { "light" } else { "dark" };
    let shown = document().document_element().and_then(|root| root.get_attribute("data-theme"));
    let theme = if shown.as_deref() == Some(other) { "system" } else { other };
    browser::remember(THEME, theme);
    set_theme(theme);
}
