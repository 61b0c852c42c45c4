//! Keeping the settings between visits.
//!
//! Keys are kept apart from the rest, each under the address that it was entered for. They last
//! for the tab, unless the person chooses to have them remembered.

use footnote_core::settings::{Key, Settings};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use web_sys::Storage;

const SETTINGS: &str = "footnote.settings";
const KEYS: &str = "footnote.keys";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// A settings file, with no keys.
    settings: serde_json::Value,
}

/// The settings in use.
#[derive(Clone, Copy)]
pub struct Store {
    pub settings: RwSignal<Settings>,
    pub remembers_keys: RwSignal<bool>,
    /// Whether something was stored that this version cannot read. It stays until the next save.
    pub found_unreadable: bool,
}

impl Store {
    pub fn load() -> Self {
        let stored = read(device(), SETTINGS).map(|text| parse(&text));
        let found_unreadable = matches!(stored, Some(None));
        let remembered = read(device(), KEYS);
        let remembers_keys = RwSignal::new(remembered.is_some());
        let keys = parse_keys(&remembered.or_else(|| read(tab(), KEYS)).unwrap_or_default());
        let settings = RwSignal::new(stored.flatten().unwrap_or_default().with_keys(&keys));
        let store = Self { settings, remembers_keys, found_unreadable };
        window_event_listener_untyped("storage", move |_| untrack(|| store.follow_other_tabs()));
        store
    }

    /// Takes on what another tab has saved or forgotten, which this tab's next save would undo.
    fn follow_other_tabs(self) {
        let own_keys = self.settings.read().keys();
        let Some(stored) = read(device(), SETTINGS) else {
            if !own_keys.is_empty() || read(tab(), KEYS).is_some() {
                self.forget();
            }
            return;
        };
        let remembered = read(device(), KEYS);
        if self.remembers_keys.get() != remembered.is_some() {
            self.remembers_keys.set(remembered.is_some());
        }
        let keys = remembered.map_or(own_keys, |text| parse_keys(&text));
        let settings = parse(&stored).map(|settings| settings.with_keys(&keys));
        if let Some(settings) = settings.filter(|settings| *settings != *self.settings.read()) {
            self.settings.set(settings);
        }
    }

    /// Puts `settings` to use, and says whether the browser also let them be stored.
    pub fn save(self, settings: Settings, remember_keys: bool) -> bool {
        let file = serde_json::from_str(&settings.to_json_without_keys()).unwrap_or_default();
        let stored = serde_json::to_string(&Stored { version: VERSION, settings: file }).ok();
        let keys = serde_json::to_string(&settings.keys()).ok();
        self.settings.set(settings);
        self.remembers_keys.set(remember_keys);
        let written = [
            write(device(), KEYS, keys.as_deref().filter(|_| remember_keys)),
            write(tab(), KEYS, keys.as_deref()),
            write(device(), SETTINGS, stored.as_deref()),
        ];
        !written.contains(&false)
    }

    /// Lets a tool of the MCP server with this name and address be called without asking.
    pub fn allow_tool(self, server: &str, address: &str, tool: &str) {
        let mut settings = self.settings.get_untracked();
        for known in &mut settings.mcp {
            let is_meant = known.name.trim() == server && known.base_url.trim() == address;
            if is_meant && known.allow.iter().all(|allowed| allowed != tool) {
                known.allow.push(tool.to_owned());
            }
        }
        self.save(settings, self.remembers_keys.get_untracked());
    }

    /// Erases every setting and key, and goes back to the demo.
    pub fn forget(self) {
        for (storage, name) in [(tab(), KEYS), (device(), KEYS), (device(), SETTINGS)] {
            write(storage, name, None);
        }
        self.settings.set(Settings::default());
        self.remembers_keys.set(false);
    }
}

fn parse(text: &str) -> Option<Settings> {
    let stored = serde_json::from_str::<Stored>(text).ok().filter(|s| s.version == VERSION)?;
    Settings::from_json(stored.settings.to_string().as_bytes()).ok()
}

fn parse_keys(text: &str) -> Vec<(String, Key)> {
    serde_json::from_str(text).unwrap_or_default()
}

fn device() -> Option<Storage> {
    window().local_storage().ok()?
}

fn tab() -> Option<Storage> {
    window().session_storage().ok()?
}

fn read(storage: Option<Storage>, name: &str) -> Option<String> {
    storage?.get_item(name).ok()?
}

fn write(storage: Option<Storage>, name: &str, value: Option<&str>) -> bool {
    storage.is_some_and(|storage| match value {
        Some(value) => storage.set_item(name, value).is_ok(),
        None => storage.remove_item(name).is_ok(),
    })
}
