//! The settings dialog. It edits a draft, so that a half-typed address is never used.

use footnote_core::internal::model::Preset;
use footnote_core::internal::search::{KeyUse, info};
use footnote_core::settings::{Settings, SettingsError};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::fields::{ADDRESS, Check, Form, button};
use super::limits::{LIMITS, LimitFields};
use super::model::{MODEL_NAME, Models};
use super::servers::{SERVER_NAME, Servers, server_label};
use super::sources::Sources;
use super::store::Store;
use super::transfer::{Consent, Import, Transfer};
use crate::browser;
use crate::i18n::{language, pick, t};
use crate::rest;
use crate::widgets::{Dialog, Icon, icon};

const GOOD_NEWS_MS: u64 = 6_000;

/// The view that comes with the [rest].
pub struct Later {
    form: fn(Form) -> AnyView,
}

pub static LATER: Later = Later { form };

/// What came of the person's last action.
#[derive(Clone, PartialEq)]
pub enum Notice {
    Imported,
    Forgotten,
    Problem(String),
}

impl Notice {
    pub fn not_stored() -> Self {
        let words = pick(
            "The settings are in use, but this browser did not let them be stored. They will be lost on reload.",
            "设置已生效，但浏览器不允许保存，刷新后将丢失。",
        );
        Self::Problem(words.to_owned())
    }
}

/// Always mounted, since it holds the input that imports settings.
#[component]
pub fn SettingsPanel(open: RwSignal<bool>) -> impl IntoView {
    let store = use_context::<Store>().unwrap_or_else(Store::load);
    let draft = RwSignal::new(store.settings.get_untracked());
    let remember = RwSignal::new(false);
    let form = Form { draft, saved: store.settings };
    let discard = move || {
        draft.set(store.settings.get());
        remember.set(store.remembers_keys.get());
    };
    Effect::new(discard);
    let is_changed = Memo::new(move |_| {
        *draft.read() != *store.settings.read() || remember.get() != store.remembers_keys.get()
    });
    // The form is built when first needed, to keep the first load short.
    let was_opened = Memo::new(move |was: Option<&bool>| open.get() || was == Some(&true));

    let notice = RwSignal::new(store.found_unreadable.then(|| {
        let words = pick(
            "The stored settings could not be read; a newer Footnote may have written them. The defaults are in use.",
            "无法读取已保存的设置，可能由更新版本的 Footnote 写入。当前使用默认设置。",
        );
        Notice::Problem(words.to_owned())
    }));
    let import = Import { store, notice, proposed: RwSignal::new(None) };
    let save = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let settings = draft.get_untracked();
        if let Some(problem) = problem_with(&settings) {
            return notice.set(Some(Notice::Problem(problem)));
        }
        notice.set((!store.save(settings, remember.get_untracked())).then(Notice::not_stored));
        open.set(false);
    };
    let forget = move || {
        let question = pick(
            "Erase all settings and keys from this browser?",
            "从此浏览器中清除全部设置和密钥？",
        );
        if window().confirm_with_message(question) == Ok(true) {
            store.forget();
            notice.set(Some(Notice::Forgotten));
        }
    };
    view! {
        <Dialog open title=t("Settings", "设置") class="settings">
            <form on:submit=save>
                {move || was_opened.get().then(|| rest::view(move |later: &Later| (later.form)(form)))}
                <section>
                    <h3>{t("On this device", "本设备")}</h3>
                    <Check
                        label=t("Remember keys on this device", "在本设备上记住密钥")
                        value=remember
                        set=move |on| remember.set(on)
                    />
                    <p class="hint">
                        {t(
                            "Otherwise keys last until you close this tab. Remembered keys are stored unencrypted, and any page on this origin can read them.",
                            "否则密钥仅保留至关闭本标签页。记住的密钥以明文保存，同源的任何页面都能读取。",
                        )}
                    </p>
                    <div class="actions">
                        <Transfer import />
                        {button(("Forget all settings and keys", "清除全部设置和密钥"), forget)}
                    </div>
                </section>
                <footer>
                    {move || open.get().then(|| view! { <NoticeBar notice /> })}
                    <span class="hint" hidden=move || !is_changed.get()>{t("Not saved yet", "尚未保存")}</span>
                    <button
                        type="button"
                        class="button"
                        on:click=move |_| {
                            untrack(discard);
                            notice.set(None);
                            open.set(false);
                        }
                    >
                        {t("Cancel", "取消")}
                    </button>
                    <button class="button primary">{t("Save", "保存")}</button>
                </footer>
            </form>
        </Dialog>
        <Consent import />
        <div class="settings-toast">{move || (!open.get()).then(|| view! { <NoticeBar notice /> })}</div>
    }
}

/// The fields of the dialog.
fn form(form: Form) -> AnyView {
    view! { <Models form /> <Sources form /> <Servers form /> <LimitFields draft=form.draft /> }
        .into_any()
}

#[component]
fn NoticeBar(notice: RwSignal<Option<Notice>>) -> impl IntoView {
    move || {
        let shown = notice.get()?;
        let (hook, text) = match &shown {
            Notice::Imported => ("settings-imported", pick("Settings imported.", "设置已导入。")),
            Notice::Forgotten => {
                ("settings-forgotten", pick("Settings and keys are erased.", "设置和密钥已清除。"))
            }
            Notice::Problem(text) => ("settings-problem", text.as_str()),
        };
        let (text, is_problem) = (text.to_owned(), matches!(shown, Notice::Problem(_)));
        if !is_problem {
            spawn_local(async move {
                browser::sleep(GOOD_NEWS_MS).await;
                notice.try_update(|notice| notice.take_if(|notice| *notice == shown));
            });
        }
        Some(view! {
            <div
                class=if is_problem { "notice danger" } else { "notice ok" }
                role=if is_problem { "alert" } else { "status" }
                data-testid=hook
            >
                <span>{text}</span>
                <button type="button" class="icon-button" aria-label=t("Dismiss", "关闭提示") on:click=move |_| notice.set(None)>
                    {icon(Icon::Close)}
                </button>
            </div>
        })
    }
}

/// Why the draft cannot be saved, in the form's own words.
fn problem_with(settings: &Settings) -> Option<String> {
    if let Err(error) = settings.check() {
        return Some(error.describe_as(&label_of(&error, settings), language()));
    }
    let models = [&settings.model].into_iter().chain(&settings.worker_model).filter_map(|model| {
        let preset = Preset::at(model.address()).filter(|preset| !preset.key_page.is_empty())?;
        Some((preset.name, &model.api_key))
    });
    let searches = settings.search.iter().filter_map(|search| {
        let info = info(search.service);
        let needs_key = info.key == KeyUse::Required && search.address() == info.base_url;
        needs_key.then_some((info.name, &search.api_key))
    });
    let (name, _) = models.chain(searches).find(|(_, key)| key.reveal().is_empty())?;
    Some(pick(format!("{name} needs an API key."), format!("{name} 需要 API 密钥。")))
}

fn label_of(error: &SettingsError, settings: &Settings) -> String {
    let (group, name) = error.field().rsplit_once('.').unwrap_or_default();
    let place_in = |list| group.strip_prefix(list)?.strip_suffix(']')?.parse::<usize>().ok();
    let server = place_in("mcp[").map(server_label);
    let named = if server.is_some() { SERVER_NAME } else { MODEL_NAME };
    let group = match (group, place_in("search[").and_then(|place| settings.search.get(place))) {
        (_, Some(search)) => info(search.service).name,
        ("reader", _) => "Jina Reader",
        ("limits", _) => pick("Limits", "上限"),
        ("workerModel", _) => pick("Cheaper model", "更便宜的模型"),
        _ => server.as_deref().unwrap_or(pick("Model", "模型")),
    };
    let labels = LIMITS.iter().map(|limit| (limit.name, limit.label));
    let mut labels = labels.chain([("baseUrl", ADDRESS), ("name", named)]);
    let label = labels.find(|(known, _)| *known == name).map_or(name, |(_, l)| pick(l.0, l.1));
    pick(format!("{group}: “{label}”"), format!("{group}：“{label}”"))
}
