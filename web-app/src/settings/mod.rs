//! The settings: where they are kept, and the panel that edits them.

mod fields;
mod limits;
mod model;
mod panel;
mod servers;
mod sources;
mod store;
mod transfer;

use footnote_core::settings::Settings;
use leptos::prelude::*;

pub use panel::{LATER, SettingsPanel};
pub use store::Store;

/// Loads the stored settings. They are changed only through the [`Store`], which is in the context.
pub fn provide() -> RwSignal<Settings> {
    let store = Store::load();
    provide_context(store);
    store.settings
}
