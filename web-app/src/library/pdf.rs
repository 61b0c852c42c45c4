//! Parsing and drawing a PDF with pdf.js, by way of `www/pdf.js`.

use footnote_core::internal::evidence::{FileProblem, MAX_PAGES};
use js_sys::Error;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element};

use super::worker::Worker;

/// A file with more pages than this on which the parser hangs is given up.
const MAX_STALLS: usize = 2;

#[wasm_bindgen(raw_module = "./pdf.js")]
extern "C" {
    type PdfFile;

    #[wasm_bindgen(constructor)]
    fn new() -> PdfFile;
    #[wasm_bindgen(method, catch)]
    async fn open(this: &PdfFile, file: &Blob, password: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn page(this: &PdfFile, number: usize) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn draw(this: &PdfFile, number: usize, canvas: &Element) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &PdfFile);
}

/// An open PDF. Its parser's worker ends when this is dropped.
pub(super) struct Pdf(PdfFile);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Summary {
    /// Those that can be reached.
    pages: usize,
    /// Those that the file says it has, where that is another number.
    declared_pages: usize,
    /// Its metadata, as JSON.
    info: String,
}

impl Pdf {
    pub async fn open(file: &Blob, password: &str) -> Result<(Self, Summary), FileProblem> {
        let pdf = Self(PdfFile::new());
        let json = pdf.0.open(file, password).await.map_err(|error| match problem(error) {
            FileProblem::Locked if !password.is_empty() => FileProblem::WrongPassword,
            other => other,
        })?;
        let summary = serde_json::from_str(&json.as_string().unwrap_or_default());
        Ok((pdf, summary.map_err(|error| FileProblem::Corrupt(error.to_string()))?))
    }

    /// A page's size and its runs of text, as JSON.
    pub async fn page(&self, number: usize) -> Result<JsValue, FileProblem> {
        self.0.page(number).await.map_err(problem)
    }

    pub async fn draw(&self, number: usize, canvas: &Element) -> Result<(), FileProblem> {
        self.0.draw(number, canvas).await.map(drop).map_err(problem)
    }
}

impl Drop for Pdf {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Hands every page to `worker`, tells `progress` which of how many it is at, and returns what the
/// worker makes of them.
pub(super) async fn read(
    worker: &Worker,
    name: &str,
    file: &Blob,
    password: &str,
    progress: impl Fn(usize, usize),
) -> Result<JsValue, FileProblem> {
    let (mut pdf, summary) = Pdf::open(file, password).await?;
    worker.call("start_pdf", &[summary.pages.into()]).await?;
    let lost = JsValue::from("");
    let (mut stalls, mut is_last_lost) = (0, false);
    for number in 1..=summary.pages {
        progress(number, summary.pages);
        let page = pdf.page(number).await;
        if matches!(page, Err(FileProblem::Stalled)) {
            stalls += 1;
            if stalls > MAX_STALLS {
                return Err(FileProblem::Stalled);
            }
            (pdf, _) = Pdf::open(file, password).await?;
        }
        is_last_lost = page.is_err();
        worker.call("add_page", &[page.unwrap_or_else(|_| lost.clone())]).await?;
    }
    // Where the list of pages breaks off, pdf.js counts no further. Else the count was just wrong.
    if is_last_lost {
        for _ in summary.pages..summary.declared_pages.min(MAX_PAGES) {
            worker.call("add_page", std::slice::from_ref(&lost)).await?;
        }
    }
    worker.call("finish_pdf", &[name.into(), summary.info.into()]).await
}

fn problem(error: JsValue) -> FileProblem {
    let error: Error = error.unchecked_into();
    match error.name().as_string().as_deref() {
        Some("PasswordException") => FileProblem::Locked,
        Some("NoParser") => FileProblem::NoReader,
        Some("Stalled") => FileProblem::Stalled,
        _ => FileProblem::Corrupt(error.message().as_string().unwrap_or_default()),
    }
}
