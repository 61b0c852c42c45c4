//! Choosing a model.

use footnote_core::internal::model::{ListedModel, PRESETS, Preset, list_models, test_connection};
use footnote_core::settings::{Key, ModelSettings, Protocol, Settings};
use futures::FutureExt;
use leptos::prelude::*;

use super::fields::{ADDRESS, API_KEY, Check, Form, NumberField, Probe, TextField, Words, button};
use crate::browser;
use crate::i18n::{pick, t};

pub const MODEL_NAME: Words = ("Model name", "模型名称");
const DEMO: &str = "demo";
const CUSTOM: &str = "custom";
const PROTOCOLS: [(Protocol, &str); 4] = [
    (Protocol::OpenaiChat, "OpenAI Chat Completions"),
    (Protocol::OpenaiResponses, "OpenAI Responses"),
    (Protocol::Anthropic, "Anthropic Messages"),
    (Protocol::Gemini, "Gemini"),
];

#[component]
pub fn Models(form: Form) -> impl IntoView {
    let draft = form.draft;
    let is_demo = Memo::new(move |_| draft.read().model.protocol == Protocol::Demo);
    let has_worker = Memo::new(move |_| draft.read().worker_model.is_some());
    let use_worker = move |on: bool| draft.update(|s| s.worker_model = on.then(|| s.model.clone()));
    view! {
        <section data-testid="settings-model">
            <h3>{t("Model", "模型")}</h3>
            <ModelForm editor=Editor::new(form, false) />
        </section>
        <section data-testid="settings-worker" class="worker" hidden=is_demo>
            <Check
                label=t("Use a cheaper model for researchers and citation checks", "研究任务和引用核查使用更便宜的模型")
                value=has_worker
                set=use_worker
            />
            {move || has_worker.get().then(|| view! { <ModelForm editor=Editor::new(form, true) /> })}
        </section>
    }
}

/// Edits the main model or the worker.
#[derive(Clone, Copy)]
struct Editor {
    form: Form,
    is_worker: bool,
    model: Memo<ModelSettings>,
    listed: RwSignal<Vec<ListedModel>>,
}

impl Editor {
    fn new(form: Form, is_worker: bool) -> Self {
        let model = Memo::new(move |_| {
            let draft = form.draft.read();
            draft.worker_model.as_ref().filter(|_| is_worker).unwrap_or(&draft.model).clone()
        });
        Self { form, is_worker, model, listed: RwSignal::default() }
    }

    fn edit(self, change: impl FnOnce(&mut ModelSettings)) {
        let mut draft = self.form.draft.write();
        let Settings { model, worker_model, .. } = &mut *draft;
        change(worker_model.as_mut().filter(|_| self.is_worker).unwrap_or(model));
    }

    /// Starts afresh, with the saved key only if it was entered for this provider.
    fn choose_provider(self, choice: &str) {
        let mut chosen = Settings::default();
        match PRESETS.iter().find(|preset| preset.name == choice) {
            Some(preset) => chosen.model = preset.settings(),
            None if choice == DEMO => self.form.draft.write().worker_model = None,
            None => {
                chosen.model.protocol = Protocol::OpenaiChat;
                chosen.model.base_url = "https://".to_owned();
            }
        }
        let chosen = chosen.with_keys(&self.form.saved.read_untracked().keys());
        self.edit(|model| *model = chosen.model);
    }

    /// What the list said of the former model must not stick to the next.
    fn choose_model(self, name: String) {
        let listed = self.listed.read_untracked();
        let find = |name: &str| listed.iter().find(|entry| entry.name == name).cloned();
        self.edit(|model| {
            if let Some(facts) = find(&name).or(find(&model.name).map(|_| ListedModel::default())) {
                (model.context_window, model.max_output_tokens) =
                    (facts.context_window, facts.max_output_tokens);
                (model.input_price, model.output_price) = (facts.input_price, facts.output_price);
            }
            model.name = name;
        });
    }

    fn take_list(self, listed: Vec<ListedModel>) {
        let model = self.model.get_untracked();
        let is_blank = model.context_window.is_none() && model.input_price.is_none();
        let first =
            listed.first().map(|entry| entry.name.clone()).filter(|_| model.name.is_empty());
        self.listed.set(listed);
        if is_blank {
            self.choose_model(first.unwrap_or(model.name));
        }
    }
}

#[component]
fn ModelForm(editor: Editor) -> impl IntoView {
    let Editor { model, is_worker, .. } = editor;
    let provider = Memo::new(move |_| match &*model.read() {
        model if model.protocol == Protocol::Demo => DEMO,
        model => Preset::at(model.address()).map_or(CUSTOM, |preset| preset.name),
    });
    let is_demo = Memo::new(move |_| provider.get() == DEMO);
    let option = move |value: &'static str, label: Words| {
        view! {
            <option value=value prop:selected=move || provider.get() == value>
                {t(label.0, label.1)}
            </option>
        }
    };
    view! {
        <label class="field">
            <span>{t("Provider", "服务商")}</span>
            <select on:change=move |event| editor.choose_provider(&event_target_value(&event))>
                {(!is_worker).then(|| option(DEMO, ("Demo (no key)", "演示（无需密钥）")))}
                {PRESETS.iter().map(|p| option(p.name, (p.name, p.name))).collect_view()}
                {option(CUSTOM, ("Another server", "其他服务器"))}
            </select>
        </label>
        <p class="hint" hidden=move || !is_demo.get()>
            {t(
                "The demo follows simple rules and sends nothing to a model. Choose a provider and paste its key for real research.",
                "演示模型只按简单规则运行，不会向任何模型发送内容。要进行真正的研究，请选择服务商并粘贴其密钥。",
            )}
        </p>
        {move || (!is_demo.get()).then(|| view! { <Connection editor /> <Particulars editor /> })}
    }
}

#[component]
fn Connection(editor: Editor) -> impl IntoView {
    let Editor { form, model, listed, .. } = editor;
    let server_of =
        |m: &ModelSettings| format!("{:?} {} {}", m.protocol, m.address(), m.api_key.reveal());
    let server = Memo::new(move |_| server_of(&model.read()));
    let listing = Probe::about(server);
    let testing = Probe::about(Memo::new(move |_| model.with(|m| server_of(m) + &m.name)));
    Effect::watch(move || server.get(), move |_, _, _| listed.set(Vec::new()), false);
    let list = move || {
        let request = async move {
            let models = list_models(&model.get_untracked(), &browser::ports()).await?;
            let words = match models.len() {
                0 => ("The server lists no chat model.", "服务器没有列出任何对话模型。"),
                _ => (
                    "Choose from the list, or type any name.",
                    "可从列表中选择，也可输入任意名称。",
                ),
            };
            editor.take_list(models);
            Ok(words)
        };
        listing.start(request.boxed_local());
    };
    let test = move || {
        let request = async move {
            test_connection(&model.get_untracked(), &browser::ports()).await?;
            Ok(("Connected: the model answered.", "连接成功：模型已回复。"))
        };
        testing.start(request.boxed_local());
    };

    let key_page = move || Preset::at(model.read().address()).map_or("", |preset| preset.key_page);
    let protocols = PROTOCOLS.map(|(protocol, name)| {
        view! { <option prop:selected=move || model.read().protocol == protocol>{name}</option> }
    });
    let choose_protocol = move |event| {
        let chosen = PROTOCOLS.into_iter().find(|(_, name)| *name == event_target_value(&event));
        editor.edit(|model| {
            // Left empty, the address would change with the protocol.
            model.base_url = model.address().to_owned();
            model.protocol = chosen.map_or(model.protocol, |(protocol, _)| protocol);
        });
    };
    let names = move || {
        let option = |entry: &ListedModel| {
            let name = entry.name.clone();
            let is_chosen = move || model.read().name == name;
            view! { <option prop:selected=is_chosen>{entry.name.clone()}</option> }
        };
        listed.read().iter().map(option).collect_view()
    };
    view! {
        <div class="pair">
            <TextField
                label=ADDRESS
                value=Signal::derive(move || model.read().base_url.clone())
                set=move |url| editor.edit(|m| form.readdress(&mut m.base_url, &mut m.api_key, url))
            />
            <label class="field">
                <span>{t("Protocol", "协议")}</span>
                <select on:change=choose_protocol>{protocols}</select>
            </label>
        </div>
        <div class="pair">
            <TextField
                label=API_KEY
                secret=true
                value=Signal::derive(move || model.read().api_key.reveal().to_owned())
                set=move |key: String| editor.edit(|m| m.api_key = Key::new(key))
            />
            <TextField
                label=MODEL_NAME
                value=Signal::derive(move || model.read().name.clone())
                set=move |name| editor.choose_model(name)
            />
        </div>
        <p class="hint">
            {move || {
                let address = model.read().address().to_owned();
                pick(
                    format!("Your questions, and passages from pages and your documents, go to {address}. The key goes nowhere else. "),
                    format!("你的问题以及网页和文档中的段落会发送至 {address}，密钥不会发往别处。"),
                )
            }}
            <a href=key_page hidden=move || key_page().is_empty() target="_blank" rel="noreferrer">
                {t("Get a key", "获取密钥")}
            </a>
        </p>
        <div class="actions">
            {button(("Test connection", "测试连接"), test)}
            {button(("List models", "列出模型"), list)}
            <select
                aria-label=t("Listed models", "可用模型")
                hidden=move || listed.read().is_empty()
                on:change=move |event| editor.choose_model(event_target_value(&event))
            >
                <option hidden></option>
                {names}
            </select>
        </div>
        {listing.view()}
        {testing.view()}
    }
}

#[component]
fn Particulars(editor: Editor) -> impl IntoView {
    const USUAL: Words = ("Default", "默认");
    const UNKNOWN: Words = ("Unknown", "未知");
    let model = editor.model;
    let whole = |number: Option<f64>| number.map(|number| number as u32);
    view! {
        <details>
            <summary>{t("Window and prices", "窗口与价格")}</summary>
            <div class="pair">
                <NumberField
                    label=("Context window (tokens)", "上下文窗口（token）")
                    empty=USUAL
                    least=1_000
                    value=Signal::derive(move || model.read().context_window.map(f64::from))
                    set=move |tokens| editor.edit(|m| m.context_window = whole(tokens))
                />
                <NumberField
                    label=("Longest reply (tokens)", "最长回复（token）")
                    empty=USUAL
                    least=1
                    value=Signal::derive(move || model.read().max_output_tokens.map(f64::from))
                    set=move |tokens| editor.edit(|m| m.max_output_tokens = whole(tokens))
                />
                <NumberField
                    label=("Input (US$ a million tokens)", "输入价格（美元/百万 token）")
                    empty=UNKNOWN
                    least=0
                    value=Signal::derive(move || model.read().input_price)
                    set=move |price| editor.edit(|m| m.input_price = price)
                />
                <NumberField
                    label=("Output (US$ a million tokens)", "输出价格（美元/百万 token）")
                    empty=UNKNOWN
                    least=0
                    value=Signal::derive(move || model.read().output_price)
                    set=move |price| editor.edit(|m| m.output_price = price)
                />
            </div>
            <p class="hint">
                {t(
                    "“List models” fills in what the provider publishes. Ollama, LM Studio and llama.cpp are taken to hold 4,096 tokens; set the window that you started yours with.",
                    "“列出模型”会填入服务商公布的数值。Ollama、LM Studio 和 llama.cpp 默认按 4,096 个 token 计算，请填写启动时设定的窗口大小。",
                )}
            </p>
        </details>
    }
}
