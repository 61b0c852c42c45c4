//! The model's calculations, which `www/calculator.js` runs in QuickJS.

use footnote_core::ports::Calculator;
use footnote_web_ports::abortable;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

#[wasm_bindgen(raw_module = "./calculator.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn calculate(code: &str, signal: &AbortSignal) -> Result<JsValue, JsValue>;
}

pub struct QuickJs;

impl Calculator for QuickJs {
    fn run<'a>(&'a self, code: &'a str) -> LocalBoxFuture<'a, Result<String, String>> {
        abortable(move |signal| calculate(code, signal)).boxed_local()
    }
}
