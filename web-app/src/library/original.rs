//! The page of a PDF that a citation points to, as it was printed, with the words highlighted.

use footnote_core::internal::evidence::{FileProblem, text_fingerprint};
use footnote_core::internal::report::Quotation;
use futures::future::abortable;
use js_sys::Float32Array;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use web_sys::{Blob, Element, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::pdf::Pdf;
use super::worker::Worker;
use super::{Library, password};
use crate::i18n::{language, pick, t};

#[derive(Clone, PartialEq)]
enum Outcome {
    Drawing,
    /// With the boxes of the words: left, top, width and height, as percentages of the page.
    Drawn(Vec<[f32; 4]>),
    NoFile,
    Failed(FileProblem),
}

#[derive(Default, Deserialize)]
struct Size {
    width: f32,
    height: f32,
}

/// Nothing, unless the quotation is from a PDF.
pub fn original_page(quotation: &Quotation) -> Option<AnyView> {
    let number = quotation.page()?;
    let library = expect_context::<Library>();
    let name = quotation.source.document.file_name.clone().unwrap_or_default();
    let quotation = quotation.clone();
    let (outcome, password) = (RwSignal::new(Outcome::Drawing), RwSignal::new(String::new()));
    let (canvas, is_enlarged) = (NodeRef::<html::Canvas>::new(), RwSignal::new(false));
    Effect::new(move || {
        let Some(canvas) = canvas.get() else { return };
        let (quotation, password) = (quotation.clone(), password.get());
        outcome.set(Outcome::Drawing);
        let (drawing, handle) = abortable(async move {
            let drawn = draw(library, &quotation, number, &password, &canvas).await;
            outcome.try_set(drawn.unwrap_or_else(Outcome::Failed));
            request_animation_frame(move || _ = reveal(&canvas, ScrollLogicalPosition::Nearest));
        });
        on_cleanup(move || handle.abort());
        spawn_local(async { _ = drawing.await });
    });

    let note = move || match outcome.get() {
        Outcome::Drawing => pick("Opening the page…", "正在打开页面…").to_owned(),
        Outcome::Drawn(boxes) if boxes.is_empty() => {
            pick("The words could not be placed on the page.", "无法在页面上定位这些文字。")
                .to_owned()
        }
        Outcome::Drawn(_) => String::new(),
        Outcome::NoFile => pick(
            "To see the page itself, add this PDF to the library again.",
            "如需查看原始页面，请将这个 PDF 重新添加到资料库。",
        )
        .to_owned(),
        Outcome::Failed(problem) => problem.describe(language()),
    };
    let form = move || {
        matches!(outcome.get(), Outcome::Failed(FileProblem::Locked | FileProblem::WrongPassword))
            .then(|| password::form(name.clone(), move |typed| password.set(typed)))
    };
    let boxes = move || match outcome.get() {
        Outcome::Drawn(boxes) => Some(boxes.into_iter().map(highlight).collect_view()),
        _ => None,
    };
    let is_hidden = move || !matches!(*outcome.read(), Outcome::Drawn(_));
    let toggle = move |_| {
        is_enlarged.set(!is_enlarged.get());
        request_animation_frame(move || {
            _ = canvas
                .try_get_untracked()
                .flatten()
                .and_then(|c| reveal(&c, ScrollLogicalPosition::Center))
        });
    };
    let label = move || pick(format!("Page {number} of the PDF"), format!("PDF 第 {number} 页"));
    let view = view! {
        <div class="original" data-testid="original">
            <p class="hint" role="status">{note}</p>
            {form}
            <button type="button" class="button small" hidden=is_hidden on:click=toggle>
                {move || if is_enlarged.get() { pick("Fit the page", "适应宽度") } else { pick("Enlarge the page", "放大页面") }}
            </button>
            <div class="viewport" tabindex="0" role="group" aria-label=t("The original page", "原始页面") hidden=is_hidden>
                <div class="sheet" class:enlarged=is_enlarged>
                    <canvas role="img" aria-label=label node_ref=canvas></canvas>
                    {boxes}
                </div>
            </div>
        </div>
    };
    Some(view.into_any())
}

fn highlight(area: [f32; 4]) -> impl IntoView {
    let [left, top, width, height] = area.map(|share| format!("{share:.2}%"));
    view! { <span data-testid="highlight" style:left=left style:top=top style:width=width style:height=height></span> }
}

/// Scrolls to the first highlight.
fn reveal(canvas: &Element, position: ScrollLogicalPosition) -> Option<()> {
    let options = ScrollIntoViewOptions::new();
    options.set_block(position);
    options.set_inline(position);
    canvas.next_element_sibling()?.scroll_into_view_with_scroll_into_view_options(&options);
    Some(())
}

async fn draw(
    library: Library,
    quotation: &Quotation,
    number: usize,
    password: &str,
    canvas: &Element,
) -> Result<Outcome, FileProblem> {
    let Some(file) = find_file(library, quotation).await else { return Ok(Outcome::NoFile) };
    let (pdf, _) = Pdf::open(&file, password).await?;
    let page = pdf.page(number).await?;
    let Size { width, height } =
        serde_json::from_str(&page.as_string().unwrap_or_default()).unwrap_or_default();
    let (worker, values) =
        (Worker::default(), [page, quotation.context().0.into(), quotation.text().into()]);
    let (boxes, ()) =
        futures::future::try_join(worker.call("highlight", &values), pdf.draw(number, canvas))
            .await?;
    let (across, down) = (100.0 / width, 100.0 / height);
    let boxes = Float32Array::new(&boxes).to_vec();
    let boxes =
        boxes.as_chunks().0.iter().map(|[x, y, w, h]| [x * across, y * down, w * across, h * down]);
    Ok(Outcome::Drawn(boxes.collect()))
}

/// By its text, since a conversation may outlast the entry that it read.
async fn find_file(library: Library, quotation: &Quotation) -> Option<Blob> {
    let part = text_fingerprint(&quotation.source.document);
    for entry in library.entries.get_untracked() {
        if untrack(|| entry.card()).is_some_and(|card| card.parts.contains(&part))
            && let Some(file) = library.file(&entry.id).await
        {
            return Some(file);
        }
    }
    None
}
