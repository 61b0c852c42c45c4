//! The documents module in its worker, by way of `www/library.js`.

use footnote_core::internal::evidence::FileProblem;
use js_sys::Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./library.js")]
extern "C" {
    type DocumentsWorker;

    #[wasm_bindgen(constructor)]
    fn new() -> DocumentsWorker;
    #[wasm_bindgen(method, catch)]
    async fn call(this: &DocumentsWorker, method: &str, values: Array) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &DocumentsWorker);
}

/// A worker that starts at its first call. It ends, and frees its memory, when this is dropped.
pub(super) struct Worker(DocumentsWorker);

impl Worker {
    /// Calls a method of `Desk`, in `documents/src/worker.rs`.
    pub async fn call(&self, method: &str, values: &[JsValue]) -> Result<JsValue, FileProblem> {
        self.0.call(method, values.iter().collect()).await.map_err(|json| {
            let json = json.as_string().unwrap_or_default();
            serde_json::from_str(&json).unwrap_or(FileProblem::Crashed)
        })
    }
}

impl Default for Worker {
    fn default() -> Self {
        Self(DocumentsWorker::new())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.close();
    }
}
