//! Running a job in a worker, by way of `www/tables.js`.

use js_sys::Array;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::Words;

#[wasm_bindgen(raw_module = "./tables.js")]
extern "C" {
    type TablesWorker;

    #[wasm_bindgen(constructor)]
    fn new() -> TablesWorker;
    #[wasm_bindgen(method, catch)]
    async fn run(
        this: &TablesWorker,
        job: &str,
        files: Array,
        limit_ms: u32,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &TablesWorker);
}

pub enum Fault {
    /// The worker's code could not be fetched.
    NoEngine,
    TimedOut,
    /// A stored database could not be unpacked.
    Damaged,
    /// The importer's own message.
    Refused(Words),
    /// In SQLite's words, or the browser's.
    Failed(String),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Thrown {
    name: String,
    message: String,
    english: String,
    chinese: String,
}

/// Ends the worker when it is dropped.
struct Running(TablesWorker);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Dropping the future ends the job at once, whatever it is doing.
pub async fn run<T: DeserializeOwned>(
    job: Value,
    files: &[Blob],
    limit_s: u32,
) -> Result<T, Fault> {
    let worker = Running(TablesWorker::new());
    let json = worker.0.run(&job.to_string(), files.iter().collect(), limit_s * 1_000).await;
    serde_json::from_str(&json.map_err(fault)?.as_string().unwrap_or_default())
        .map_err(|error| Fault::Failed(error.to_string()))
}

fn fault(thrown: JsValue) -> Fault {
    let Thrown { name, message, english, chinese } =
        serde_wasm_bindgen::from_value(thrown).unwrap_or_default();
    // SQLite's JavaScript layer puts the name and number of the result code in front.
    let coded = message.split_once("result code ").and_then(|(_, rest)| rest.split_once(": "));
    match name.as_str() {
        "NoEngine" => Fault::NoEngine,
        "TimedOut" => Fault::TimedOut,
        "Damaged" => Fault::Damaged,
        _ if !english.is_empty() => Fault::Refused(Words { english, chinese }),
        _ => Fault::Failed(coded.map_or(message.as_str(), |(_, words)| words).to_owned()),
    }
}
