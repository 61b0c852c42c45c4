//! The form's controls. They take signals and callbacks, so that each is compiled once.

use footnote_core::Failure;
use footnote_core::settings::{Key, Settings};
use futures::future::{AbortHandle, Abortable, LocalBoxFuture};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::i18n::{language, pick, t};

/// A text in English and in Chinese.
pub type Words = (&'static str, &'static str);

pub const ADDRESS: Words = ("Address", "地址");
pub const API_KEY: Words = ("API key", "API 密钥");

/// The settings being edited, beside those in use.
#[derive(Clone, Copy)]
pub struct Form {
    pub draft: RwSignal<Settings>,
    pub saved: RwSignal<Settings>,
}

impl Form {
    /// Changes an address. A saved key stays behind: it was entered for the old one.
    pub fn readdress(self, base_url: &mut String, key: &mut Key, address: String) {
        if self.saved.read_untracked().keys().iter().any(|(_, saved)| saved == key) {
            *key = Key::default();
        }
        *base_url = address;
    }
}

#[component]
pub fn TextField(
    label: Words,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] set: Callback<(String,)>,
    #[prop(optional)] secret: bool,
    #[prop(optional)] placeholder: String,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{t(label.0, label.1)}</span>
            <input
                type=if secret { "password" } else { "text" }
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder=placeholder
                prop:value=value
                on:input=move |event| set.run((event_target_value(&event),))
            />
        </label>
    }
}

/// A number that may be left empty. The browser refuses to submit a bad one.
#[component]
pub fn NumberField(
    label: Words,
    /// What leaving it empty means.
    empty: Words,
    /// The lowest value. Where that is 0, fractions are allowed.
    least: u32,
    #[prop(into)] value: Signal<Option<f64>>,
    #[prop(into)] set: Callback<(Option<f64>,)>,
) -> impl IntoView {
    // The browser can point at a bad value only if it is in sight.
    let reveal = |event: web_sys::Event| {
        if let Ok(Some(details)) = event_target::<web_sys::Element>(&event).closest("details") {
            details.set_attribute("open", "").ok();
        }
    };
    view! {
        <label class="field">
            <span>{t(label.0, label.1)}</span>
            <input
                type="number"
                min=least
                max=u32::MAX
                step=if least == 0 { "any" } else { "1" }
                placeholder=t(empty.0, empty.1)
                prop:value=move || value.get().map(|value| value.to_string()).unwrap_or_default()
                on:change=move |event| set.run((event_target_value(&event).parse().ok(),))
                on:invalid=reveal
            />
        </label>
    }
}

#[component]
pub fn Check(
    #[prop(into)] label: TextProp,
    #[prop(into)] value: Signal<bool>,
    #[prop(into)] set: Callback<(bool,)>,
) -> impl IntoView {
    view! {
        <label class="check">
            <input
                type="checkbox"
                prop:checked=value
                on:change=move |event| set.run((event_target_checked(&event),))
            />
            {move || label.get()}
        </label>
    }
}

#[derive(Clone, Default)]
enum Outcome {
    #[default]
    None,
    Pending,
    Worked(Words),
    Failed(Failure),
}

/// A request that the person starts from the form, and what came of it.
#[derive(Clone, Copy)]
pub struct Probe {
    outcome: RwSignal<Outcome>,
    running: StoredValue<Option<AbortHandle>>,
}

impl Probe {
    /// The outcome is withdrawn when `subject` changes, since it no longer says anything.
    pub fn about(subject: Memo<String>) -> Self {
        let probe = Self { outcome: RwSignal::default(), running: StoredValue::default() };
        Effect::watch(move || subject.get(), move |_, _, _| probe.cancel(), false);
        on_cleanup(move || probe.cancel());
        probe
    }

    pub fn start(self, request: LocalBoxFuture<'static, Result<Words, Failure>>) {
        self.cancel();
        let (handle, registration) = AbortHandle::new_pair();
        self.running.set_value(Some(handle));
        self.outcome.set(Outcome::Pending);
        spawn_local(async move {
            if let Ok(result) = Abortable::new(request, registration).await {
                self.outcome.try_set(result.map_or_else(Outcome::Failed, Outcome::Worked));
            }
        });
    }

    fn cancel(self) {
        if let Some(Some(handle)) = self.running.try_get_value() {
            handle.abort();
        }
        self.outcome.try_set(Outcome::None);
    }

    pub fn view(self) -> impl IntoView {
        let look = move || match self.outcome.get() {
            Outcome::None => ("", String::new()),
            Outcome::Pending => ("notice", pick("Asking…", "正在请求…").to_owned()),
            Outcome::Worked(words) => ("notice ok", pick(words.0, words.1).to_owned()),
            Outcome::Failed(failure) => ("notice danger", failure.describe(language())),
        };
        view! {
            <p role="status" class=move || look().0>
                {move || look().1}
            </p>
        }
    }
}

/// A button that does not submit the form.
pub fn button(label: Words, press: impl Fn() + 'static) -> impl IntoView {
    fn erased(label: Words, press: Box<dyn Fn()>) -> impl IntoView {
        view! {
            <button type="button" class="button small" on:click=move |_| press()>
                {t(label.0, label.1)}
            </button>
        }
    }
    erased(label, Box::new(press))
}
