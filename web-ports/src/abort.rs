//! In Rust, dropping a future cancels it. JavaScript must be told.

use js_sys::{Promise, Reflect};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, AbortSignal};

pub struct AbortOnDrop(pub AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The text that a promise gives, or its error's message. Its signal aborts once nobody waits.
pub async fn abortable(
    start: impl FnOnce(&AbortSignal) -> Result<JsValue, JsValue>,
) -> Result<String, String> {
    let abort = AbortOnDrop(AbortController::new().map_err(message)?);
    let promise = Promise::resolve(&start(&abort.0.signal()).map_err(message)?);
    Ok(JsFuture::from(promise).await.map_err(message)?.as_string().unwrap_or_default())
}

fn message(error: JsValue) -> String {
    let message = Reflect::get(&error, &"message".into()).ok().and_then(|text| text.as_string());
    message.or_else(|| error.as_string()).unwrap_or_default()
}
