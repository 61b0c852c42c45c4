//! Reading a PDF with pdf.js, by way of `www/pdf.js`.

use footnote_core::Document;
use footnote_core::internal::evidence::pdf::{self, DrawnPage, Info, Pages, PdfProblem};
use js_sys::{Error, Uint8Array};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File};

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
    #[wasm_bindgen(method)]
    fn close(this: &PdfFile);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opened {
    /// Those that can be reached.
    pages: usize,
    /// Those that the file says it has, where that is another number.
    declared_pages: usize,
    info: Info,
}

/// A worker, which ends when this is dropped.
struct Parser(PdfFile);

impl Parser {
    async fn open(&self, file: &Blob, password: &str) -> Result<Opened, PdfProblem> {
        let opened = self.0.open(file, password).await.map_err(|error| match problem(error) {
            PdfProblem::Locked if !password.is_empty() => PdfProblem::WrongPassword,
            other => other,
        });
        parse(&opened?)
    }

    async fn page(&self, number: usize) -> Result<DrawnPage, PdfProblem> {
        parse(&self.0.page(number).await.map_err(problem)?)
    }
}

impl Drop for Parser {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Whether `file` is meant as a PDF.
pub async fn is_pdf(file: &File) -> bool {
    let start = async {
        let start = file.slice_with_i32_and_i32(0, 8).ok()?;
        Some(Uint8Array::new(&JsFuture::from(start.array_buffer()).await.ok()?).to_vec())
    };
    start.await.is_some_and(|start| pdf::is_pdf(&file.name(), &start))
}

/// Reads every page, and tells `progress` which of how many it is at.
pub async fn read(
    file: &File,
    password: &str,
    progress: impl Fn(usize, usize),
) -> Result<Document, PdfProblem> {
    if file.size() > pdf::MAX_BYTES as f64 {
        return Err(PdfProblem::TooLarge);
    }
    let parser = Parser(PdfFile::new());
    let opened = parser.open(file, password).await?;
    let mut pages = Pages::expecting(opened.pages)?;
    let lost = DrawnPage { damaged: true, ..DrawnPage::default() };
    let (mut stalls, mut is_last_lost) = (0, false);
    for number in 1..=opened.pages {
        progress(number, opened.pages);
        let page = parser.page(number).await;
        if matches!(page, Err(PdfProblem::Stalled)) {
            stalls += 1;
            if stalls > MAX_STALLS {
                return Err(PdfProblem::Stalled);
            }
            parser.open(file, password).await?;
        }
        is_last_lost = page.is_err();
        pages.add(page.as_ref().unwrap_or(&lost))?;
    }
    // Where the list of pages breaks off, pdf.js counts no further. Else the count was just wrong.
    if is_last_lost {
        (opened.pages..opened.declared_pages.min(pdf::MAX_PAGES))
            .try_for_each(|_| pages.add(&lost))?;
    }
    pages.finish(&file.name(), &opened.info)
}

fn parse<T: for<'a> Deserialize<'a>>(json: &JsValue) -> Result<T, PdfProblem> {
    serde_json::from_str(&json.as_string().unwrap_or_default())
        .map_err(|error| PdfProblem::Corrupt(error.to_string()))
}

fn problem(error: JsValue) -> PdfProblem {
    let error: Error = error.unchecked_into();
    match error.name().as_string().as_deref() {
        Some("PasswordException") => PdfProblem::Locked,
        Some("NoParser") => PdfProblem::NoParser,
        Some("Stalled") => PdfProblem::Stalled,
        _ => PdfProblem::Corrupt(error.message().as_string().unwrap_or_default()),
    }
}
