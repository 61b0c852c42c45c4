//! The settings: where they are kept, and the panel that edits them.

mod fields;
mod limits;
mod model;
mod panel;
mod sources;
mod store;
mod transfer;

use footnote_core::settings::Settings;
use leptos::prelude::*;

pub use fields::Form;
pub use panel::{SettingsPanel, form};

/// Loads the stored settings, and keeps the signal for the panel, which alone writes to it.
pub fn provide() -> RwSignal<Settings> {
    let store = store::Store::load();
    provide_context(store);
    store.settings
}
