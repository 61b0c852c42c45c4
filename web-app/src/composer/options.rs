//! How the next question is to be researched.

use footnote_core::internal::search::info;
use footnote_core::settings::SearchService;
use footnote_core::{Effort, Question, SourceChoice};
use leptos::prelude::*;

use crate::browser;
use crate::i18n::{pick, t};
use crate::session::Session;
use crate::widgets::{Dialog, Icon, icon};

const SOURCES: &str = "sources";

const EFFORTS: [(Effort, &str, &str); 3] = [
    (Effort::Brief, "Brief", "简要"),
    (Effort::Standard, "Standard", "标准"),
    (Effort::Thorough, "Thorough", "深入"),
];

#[component]
pub fn Options() -> impl IntoView {
    let options = Session::get().options;
    keep_sources(options);
    let sources_open = RwSignal::new(false);
    let choose_effort = move |event| {
        let chosen = event_target_value(&event);
        if let Some((effort, ..)) = EFFORTS.into_iter().find(|(_, name, _)| *name == chosen) {
            options.write().effort = effort;
        }
    };
    let effort_option = move |(effort, english, chinese): (Effort, &'static str, &'static str)| {
        view! {
            <option value=english selected=move || options.read().effort == effort>
                {t(english, chinese)}
            </option>
        }
    };
    view! {
        <select aria-label=t("Effort", "研究力度") title=t("Effort", "研究力度") on:change=choose_effort>
            {EFFORTS.into_iter().map(effort_option).collect_view()}
        </select>
        <button
            class="button quiet small"
            class:changed=move || options.read().sources != SourceChoice::default()
            aria-haspopup="dialog"
            on:click=move |_| sources_open.set(true)
        >
            {icon(Icon::Search)}
            {t("Sources", "来源")}
        </button>
        <label class="check">
            <input
                type="checkbox"
                on:change=move |event| options.write().approve_plan = event_target_checked(&event)
            />
            {t("Approve the plan first", "先确认计划")}
        </label>
        <Dialog open=sources_open title=t("Sources for your questions", "问题的资料来源") class="sources-choice">
            <Sources />
        </Dialog>
    }
}

/// Restores the last choice of sources and keeps each change, so that a reload never widens it.
fn keep_sources(options: RwSignal<Question>) {
    let kept = browser::recall(SOURCES).unwrap_or_default();
    if let Ok(sources) = serde_json::from_str::<SourceChoice>(&kept) {
        options.update(|options| options.sources = sources);
    }
    let sources = Memo::new(move |_| options.read().sources.clone());
    Effect::watch(
        move || serde_json::to_string(&sources.get()).unwrap_or_default(),
        move |json: &String, _, _| browser::remember(SOURCES, json),
        false,
    );
}

#[component]
fn Sources() -> impl IntoView {
    let Session { options, settings, .. } = Session::get();
    let set_up = Memo::new(move |_| {
        settings.read().search.iter().map(|each| each.service).collect::<Vec<_>>()
    });
    let chosen = move || options.read().sources.services.clone().unwrap_or_else(|| set_up.get());
    let choose = move |service: SearchService, wanted: bool| {
        let (mut services, before) = (set_up.get(), chosen());
        services.retain(|each| if *each == service { wanted } else { before.contains(each) });
        options.write().sources.services = (services != set_up.get()).then_some(services);
    };
    let service_box = move |service: SearchService| {
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    prop:checked=move || chosen().contains(&service)
                    on:change=move |event| choose(service, event_target_checked(&event))
                />
                {move || service_name(service)}
            </label>
        }
    };
    let documents_only =
        move || options.read().sources.services.as_ref().is_some_and(Vec::is_empty);
    view! {
        <label class="check">
            <input
                type="checkbox"
                prop:checked=documents_only
                on:change=move |event| {
                    let sources = &mut options.write().sources;
                    sources.services = event_target_checked(&event).then(Vec::new);
                    sources.documents = true;
                }
            />
            {t("My documents only: make no search or read request", "仅用我的文档：不发出任何搜索或读取请求")}
        </label>
        <fieldset>
            <legend>{t("Look in", "检索范围")}</legend>
            <label class="check">
                <input
                    type="checkbox"
                    prop:checked=move || options.read().sources.documents
                    on:change=move |event| options.write().sources.documents = event_target_checked(&event)
                />
                {t("The library", "资料库")}
            </label>
            {move || set_up.get().into_iter().map(service_box).collect_view()}
        </fieldset>
        <Domains label=t("Only these domains", "仅限这些域名") list=|sources| &mut sources.include_domains />
        <Domains label=t("Never these domains", "排除这些域名") list=|sources| &mut sources.exclude_domains />
        <p class="hint">{t("More search services can be added in Settings.", "可在设置中添加更多搜索服务。")}</p>
    }
}

#[component]
fn Domains(
    #[prop(into)] label: TextProp,
    list: fn(&mut SourceChoice) -> &mut Vec<String>,
) -> impl IntoView {
    let options = Session::get().options;
    let kept = list(&mut options.get_untracked().sources).join(", ");
    let store = move |event| {
        options
            .update(|options| *list(&mut options.sources) = domains(&event_target_value(&event)));
    };
    view! {
        <label class="field">
            <span>{move || label.get()}</span>
            <input placeholder="example.org, example.com" spellcheck="false" value=kept on:input=store />
        </label>
    }
}

fn domains(typed: &str) -> Vec<String> {
    let is_separator = |c: char| c.is_whitespace() || ",;，；、".contains(c);
    typed.split(is_separator).filter(|domain| !domain.is_empty()).map(str::to_owned).collect()
}

fn service_name(service: SearchService) -> &'static str {
    match service {
        SearchService::Provider => pick("The model's own web search", "模型自带的网络搜索"),
        service => info(service).name,
    }
}
