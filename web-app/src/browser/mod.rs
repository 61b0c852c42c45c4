//! The browser's side of the agent's ports, and the few other things that the page asks of it.

mod resizes;

use futures::StreamExt;
use futures::channel::mpsc::unbounded;
use js_sys::{Array, Uint8Array};
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, CustomEvent, CustomEventInit, HtmlAnchorElement, Url};

pub use footnote_web_ports::{fetch, now_ms, ports, sleep};
pub use resizes::Resizes;

/// Has the browser save a file.
pub fn download(name: &str, media_type: &str, bytes: &[u8]) {
    let save = || -> Result<(), JsValue> {
        let options = BlobPropertyBag::new();
        options.set_type(media_type);
        let parts = Array::of1(&Uint8Array::from(bytes));
        let blob = Blob::new_with_u8_array_sequence_and_options(&parts, &options)?;
        let url = Url::create_object_url_with_blob(&blob)?;
        let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        link.set_href(&url);
        link.set_download(name);
        link.click();
        // Some browsers read the address only after the person has chosen a folder.
        set_timeout(move || drop(Url::revoke_object_url(&url)), std::time::Duration::from_secs(60));
        Ok(())
    };
    if let Err(error) = save() {
        web_sys::console::error_1(&error);
    }
}

/// Resolves once the device has a network.
pub async fn online() {
    if !window().navigator().on_line() {
        let (sender, mut signs) = unbounded();
        let listener = window_event_listener(ev::online, move |_| _ = sender.unbounded_send(()));
        signs.next().await;
        listener.remove();
    }
}

/// Keeps a preference across visits, where the browser allows storage.
pub fn remember(name: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        storage.set_item(&format!("footnote.{name}"), value).ok();
    }
}

/// A preference that [`remember`] kept.
pub fn recall(name: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(&format!("footnote.{name}")).ok()?
}

/// Removes a preference.
pub fn forget(name: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        storage.remove_item(&format!("footnote.{name}")).ok();
    }
}

/// Hands a panic's message to `main.js`, which still works afterwards.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let message = JsValue::from(panic.to_string());
        web_sys::console::error_1(&message);
        let init = CustomEventInit::new();
        init.set_detail(&message);
        if let Ok(event) = CustomEvent::new_with_event_init_dict("footnote-panic", &init) {
            window().dispatch_event(&event).ok();
        }
    }));
}
