//! What `www/tables-worker.js` calls.

use js_sys::Function;
use serde_wasm_bindgen::to_value;
use wasm_bindgen::prelude::*;

/// As [`import`](crate::import). It throws what `run` threw, or else a problem's words.
#[wasm_bindgen(js_name = importTables)]
pub fn import_tables(file_name: &str, bytes: &[u8], run: &Function) -> Result<JsValue, JsValue> {
    let mut thrown = None;
    let tables = crate::import(file_name, bytes, |sql| {
        if thrown.is_none() {
            thrown = run.call1(&JsValue::UNDEFINED, &sql.into()).err();
        }
    });
    match (thrown, tables) {
        (Some(error), _) => Err(error),
        (None, Ok(tables)) => Ok(to_value(&tables)?),
        (None, Err(problem)) => Err(to_value(&problem.describe())?),
    }
}
