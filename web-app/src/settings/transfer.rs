//! Importing and exporting the settings file.

use footnote_core::settings::{Change, Settings};
use js_sys::Uint8Array;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement};

use super::fields::button;
use super::panel::Notice;
use super::store::Store;
use crate::browser;
use crate::i18n::{language, pick, t};
use crate::widgets::Dialog;

/// A file on its way in.
#[derive(Clone, Copy)]
pub struct Import {
    pub store: Store,
    pub notice: RwSignal<Option<Notice>>,
    /// Settings that wait for the person's consent.
    pub proposed: RwSignal<Option<Settings>>,
}

impl Import {
    async fn read(self, file: File) {
        // One byte past the limit is enough for the parser to refuse a file, however large.
        let start = file.slice_with_f64_and_f64(0.0, (Settings::MAX_FILE_BYTES + 1) as f64);
        let bytes = match start {
            Ok(start) => JsFuture::from(start.array_buffer()).await,
            Err(error) => Err(error),
        };
        let parsed = match bytes.map(|bytes| Settings::from_json(&Uint8Array::new(&bytes).to_vec()))
        {
            Ok(parsed) => parsed.map_err(|error| error.describe(language())),
            Err(_) => Err(pick("The file could not be read.", "无法读取该文件。").to_owned()),
        };
        let current = self.store.settings.get_untracked();
        match parsed.map(|settings| settings.with_keys(&current.keys())) {
            Ok(next) if current.has_keys() && !current.changes_to(&next).is_empty() => {
                self.proposed.set(Some(next));
            }
            Ok(next) => self.apply(next),
            Err(problem) => {
                let start = pick("Nothing was imported. ", "未导入任何设置。");
                self.notice.set(Some(Notice::Problem(format!("{start}{problem}"))));
            }
        }
    }

    fn apply(self, settings: Settings) {
        let is_stored = self.store.save(settings, self.store.remembers_keys.get_untracked());
        self.notice.set(Some(if is_stored { Notice::Imported } else { Notice::not_stored() }));
    }
}

#[component]
pub fn Transfer(import: Import) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let choose = move |event| {
        let input: HtmlInputElement = event_target(&event);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            import.notice.set(None);
            spawn_local(import.read(file));
        }
        // So that the same file can be chosen again.
        input.set_value("");
    };
    let export = move || {
        let file = import.store.settings.read_untracked().to_json_without_keys();
        browser::download("footnote-settings.json", "application/json", file.as_bytes());
    };
    view! {
        <input type="file" accept=".json" data-testid="settings-input" hidden node_ref=input on:change=choose />
        {button(("Import…", "导入…"), move || input.get_untracked().iter().for_each(|input| input.click()))}
        {button(("Export without keys", "导出（不含密钥）"), export)}
    }
}

/// Shows what an import would change, where there are keys to lose or misuse.
#[component]
pub fn Consent(import: Import) -> impl IntoView {
    let Import { store, proposed, .. } = import;
    let open = RwSignal::new(false);
    Effect::new(move || open.set(proposed.read().is_some()));
    Effect::watch(
        move || open.get(),
        move |&open, was_open, _| {
            if !open && was_open == Some(&true) {
                proposed.set(None);
            }
        },
        false,
    );
    let row = |Change { field, before, after, .. }: Change| {
        let shown = |value: String| if value.is_empty() { "—".to_owned() } else { value };
        view! {
            <tr>
                <th scope="row">{field}</th>
                <td>{shown(before)}</td>
                <td>{shown(after)}</td>
            </tr>
        }
    };
    let rows = move || {
        let changes = proposed.read().as_ref().map(|next| store.settings.read().changes_to(next));
        changes.unwrap_or_default().into_iter().map(row).collect_view()
    };
    let accept = move |_| {
        let accepted = proposed.write().take();
        accepted.into_iter().for_each(|settings| import.apply(settings));
    };
    view! {
        <Dialog open title=t("Import these settings?", "导入这些设置？") class="settings consent">
            <p class="hint">
                {t(
                    "Your questions will go to the addresses below. Where an address changes, its stored key is dropped, never sent on.",
                    "你的问题将发送至下列地址。地址变更时，原有密钥会被删除，不会发往新地址。",
                )}
            </p>
            <table>
                <thead>
                    <tr>
                        <th>{t("Setting", "设置项")}</th>
                        <th>{t("Now", "当前")}</th>
                        <th>{t("After", "导入后")}</th>
                    </tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
            <footer>
                <button class="button" on:click=move |_| open.set(false)>{t("Cancel", "取消")}</button>
                <button class="button primary" on:click=accept>{t("Import", "导入")}</button>
            </footer>
        </Dialog>
    }
}
