//! Choosing the search services and the reader.

use footnote_core::internal::search::{KeyUse, SERVICES, ServiceInfo, Web};
use footnote_core::settings::{Key, ReaderSettings, SearchService, SearchSettings, Settings};
use futures::FutureExt;
use leptos::prelude::*;

use super::fields::{ADDRESS, API_KEY, Check, Form, Probe, TextField, Words, button};
use crate::browser;
use crate::i18n::{pick, t};

#[component]
pub fn Sources(form: Form) -> impl IntoView {
    let sources = SERVICES.iter().map(Source::Search).chain([Source::Reader]);
    view! {
        <section>
            <h3>{t("Sources", "来源")}</h3>
            <p class="hint">
                {t(
                    "The model writes the search words, and they may reflect your question and documents. Choose “My documents only” for a question, and none of these is contacted.",
                    "搜索词由模型撰写，可能体现你的问题和文档内容。提问时选择“仅用我的文档”，则不会访问以下任何服务。",
                )}
            </p>
            <ul class="sources">{sources.map(|source| view! { <Row form source /> }).collect_view()}</ul>
        </section>
    }
}

#[derive(Clone, Copy)]
enum Source {
    Search(&'static ServiceInfo),
    Reader,
}

impl Source {
    fn name(self) -> Words {
        match self {
            Self::Search(info) if info.service == SearchService::Provider => {
                ("The model provider’s search", "模型服务商自带的搜索")
            }
            Self::Search(info) => (info.name, info.name),
            Self::Reader => ("Jina Reader", "Jina Reader"),
        }
    }

    /// What it is for, and what it is sent.
    fn disclosure(self) -> Words {
        use SearchService::*;
        let Self::Search(info) = self else {
            return (
                "Fetches whole pages; without a key, 20 a minute. Receives their addresses.",
                "获取网页全文；无密钥时每分钟 20 页。会收到网页地址。",
            );
        };
        match info.service {
            Tavily | Firecrawl => (
                "The web. Receives search words, and the addresses of pages to read.",
                "网页。会收到搜索词和待读取网页的地址。",
            ),
            Jina => ("The web. Receives search words.", "网页。会收到搜索词。"),
            Searxng => (
                "The web, by your own server. It passes search words to its engines.",
                "通过自建服务器搜索网页。搜索词会转发给其搜索引擎。",
            ),
            Provider => (
                "The web, on your model’s key and bill. Receives search words. Needs the reader.",
                "网页，使用模型的密钥并计入其账单。会收到搜索词。需要开启阅读器。",
            ),
            Wikipedia => (
                "Receives search words, and which articles are read.",
                "会收到搜索词，以及所读取的条目。",
            ),
            EuropePmc => (
                "Life-science papers. Receives search words, and which papers are read.",
                "生命科学论文。会收到搜索词，以及所读取的论文。",
            ),
            _ => ("Papers. Receives search words.", "论文。会收到搜索词。"),
        }
    }

    /// Its address and key, if it is switched on.
    fn place(self, settings: &mut Settings) -> Option<(&mut String, &mut Key)> {
        match self {
            Self::Reader => settings.reader.as_mut().map(|r| (&mut r.base_url, &mut r.api_key)),
            Self::Search(info) => {
                let search = settings.search.iter_mut().find(|s| s.service == info.service)?;
                Some((&mut search.base_url, &mut search.api_key))
            }
        }
    }

    /// Switched back on, it is as it was saved.
    fn switch(self, on: bool, settings: &mut Settings, saved: &Settings) {
        let Self::Search(&ServiceInfo { service, .. }) = self else {
            settings.reader = on.then(|| saved.reader.clone().unwrap_or_default());
            return;
        };
        settings.search.retain(|search| search.service != service);
        if on {
            let known = saved.search.iter().find(|search| search.service == service).cloned();
            settings.search.push(known.unwrap_or_else(|| SearchSettings::new(service)));
        }
    }
}

#[component]
fn Row(form: Form, source: Source) -> impl IntoView {
    let state = Memo::new(move |_| {
        source.place(&mut form.draft.get()).map(|(url, key)| (url.clone(), key.reveal().to_owned()))
    });
    let is_on = Memo::new(move |_| state.read().is_some());
    let switch = move |on| source.switch(on, &mut form.draft.write(), &form.saved.read_untracked());
    let (name, disclosure) = (source.name(), source.disclosure());
    view! {
        <li>
            <Check label=t(name.0, name.1) value=is_on set=switch />
            <p class="hint">{t(disclosure.0, disclosure.1)}</p>
            {move || is_on.get().then(|| view! { <Setup form source state /> })}
        </li>
    }
}

#[component]
fn Setup(form: Form, source: Source, state: Memo<Option<(String, String)>>) -> impl IntoView {
    let reader = ReaderSettings::default();
    let (usual, key_use) = match source {
        Source::Search(info) => (info.base_url.to_owned(), info.key),
        Source::Reader => (reader.address().to_owned(), KeyUse::Optional),
    };
    let is_provider = matches!(source, Source::Search(i) if i.service == SearchService::Provider);
    let needs_setup = key_use == KeyUse::Required || usual.is_empty();
    let lacks_search = move || {
        let draft = form.draft.read();
        is_provider && !draft.worker_model.iter().chain([&draft.model]).any(|m| m.can_search())
    };

    let probe = Probe::about(Memo::new(move |_| format!("{:?}", state.get())));
    let test = move || {
        let web = Web::new(&form.draft.read_untracked(), &browser::ports());
        let request = async move {
            match source {
                Source::Search(info) => web.test_search(info.service).await?,
                Source::Reader => web.test_reader().await?,
            }
            Ok(("Connected.", "连接成功。"))
        };
        probe.start(request.boxed_local());
    };
    let set_address = move |address| {
        if let Some((url, key)) = source.place(&mut form.draft.write()) {
            form.readdress(url, key, address);
        }
    };
    let set_key = move |typed: String| {
        if let Some((_, key)) = source.place(&mut form.draft.write()) {
            *key = Key::new(typed);
        }
    };
    view! {
        <details open=needs_setup>
            <summary aria-label=move || pick(format!("Set up {}", source.name().0), format!("设置 {}", source.name().1))>
                {t("Set up", "设置")}
            </summary>
            <div class="pair" hidden=is_provider>
                <TextField
                    label=ADDRESS
                    placeholder=usual
                    value=Signal::derive(move || state.get().unwrap_or_default().0)
                    set=set_address
                />
                <div hidden=key_use == KeyUse::None>
                    <TextField
                        label=if key_use == KeyUse::Required { API_KEY } else { ("API key (optional)", "API 密钥（可选）") }
                        secret=true
                        value=Signal::derive(move || state.get().unwrap_or_default().1)
                        set=set_key
                    />
                </div>
            </div>
            <p class="notice warn" hidden=move || !lacks_search()>
                {t(
                    "This model’s provider has no search. OpenAI, Anthropic, Gemini and OpenRouter do.",
                    "当前模型的服务商没有搜索功能。OpenAI、Anthropic、Gemini 和 OpenRouter 提供此功能。",
                )}
            </p>
            <div class="actions">{button(("Test connection", "测试连接"), test)}</div>
            {probe.view()}
        </details>
    }
}
