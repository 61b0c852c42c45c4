//! Markdown on the page: text that is still arriving, and text that has been checked.

use std::rc::Rc;

use footnote_core::Section;
use footnote_core::event::{RunStatus, Way};
use footnote_core::internal::markdown::html::draw;
use footnote_core::internal::markdown::{self, Links, Node, Options, Stream};
use footnote_core::internal::report::Numbering;
use footnote_core::internal::view::{Part, View};
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement};

use super::canvas::Canvas;
use super::portions;
use super::report::Cited;
use super::theme::PageTheme;
use crate::evidence::{self, Selection};
use crate::live::Live;

/// How far a streamed text has been drawn.
struct Progress {
    resets: u32,
    bytes: usize,
    stream: Stream,
    canvas: Canvas,
}

/// The answer's text, or the draft of the section `draft_of`.
#[component]
pub fn Streaming(live: Live, draft_of: Option<u32>) -> impl IntoView {
    let root = NodeRef::<Div>::new();
    let owner = Owner::new();
    Effect::new(move |progress: Option<Option<Progress>>| {
        let root = root.get()?;
        let is_flowing = live.read(Part::Status, |view| view.status == RunStatus::Running);
        live.read(draft_of.map_or(Part::Text, Part::Draft), |view| {
            let text = match draft_of {
                Some(id) => &view.answer.section(id)?.draft,
                None => &view.answer.text,
            };
            let progress = progress.flatten().filter(|p| p.resets == text.resets && p.bytes > 0);
            let mut progress = progress.unwrap_or_else(|| Progress {
                resets: text.resets,
                bytes: 0,
                stream: Stream::new(options(view, draft_of.is_some())),
                canvas: Canvas::new(root.into(), owner.clone()),
            });
            progress.advance(&text.text, is_flowing);
            Some(progress)
        })
    });
    view! { <div class="prose" node_ref=root></div> }
}

impl Progress {
    fn advance(&mut self, text: &str, is_flowing: bool) {
        let mut blocks = self.stream.push(text.get(self.bytes..).unwrap_or_default());
        self.bytes = text.len();
        let finished = blocks.len();
        if finished > 0 || self.stream.is_due() || !is_flowing {
            blocks.extend(self.stream.open_blocks());
            let theme = PageTheme { claims: &[], numbering: &Numbering::default() };
            self.canvas.draw(draw(&blocks, &theme), finished);
        }
    }
}

fn options(view: &View, is_draft: bool) -> Options {
    let sources = &view.answer.sources;
    if is_draft {
        return Options { hide_markers: true, ..Options::section(Links::to(sources)) };
    }
    // A backend that announces no sources has only its own links to offer.
    let is_researched = view.way != Some(Way::Quick) && !sources.is_empty();
    let links = if is_researched { Links::to(sources) } else { Links::Any };
    Options { links, ..Options::default() }
}

/// A checked section's body, with its markers. Until it is all drawn it takes `room_px`, the
/// height of what it replaces, so that the reader keeps their place.
#[component]
pub fn Checked(section: Rc<Section>, cited: Cited, room_px: i32) -> impl IntoView {
    let root = NodeRef::<Div>::new();
    let owner = Owner::new();
    let bytes = section.markdown.len();
    let section = StoredValue::new_local(section);

    // Numbers change as earlier sections arrive, which needs no new parse.
    let nodes = Memo::new(move |_| -> Vec<Node> {
        let section = section.read_value();
        let spans: Vec<_> = section.claims.iter().map(|claim| claim.span).collect();
        markdown::parse(&section.markdown, &spans, &Options::section(cited.links.get()))
    });
    let limit = portions::limit(nodes, bytes);
    Effect::new(move |canvas: Option<Option<Canvas>>| {
        let root = root.get()?;
        let mut canvas =
            canvas.flatten().unwrap_or_else(|| Canvas::new(root.into(), owner.clone()));
        let (section, numbering) = (section.read_value(), cited.numbering.read());
        let theme = PageTheme { claims: &section.claims, numbering: &numbering };
        let nodes = nodes.read();
        let shown = limit.get().and_then(|limit| nodes.get(..limit)).unwrap_or(&nodes);
        canvas.draw(draw(shown, &theme), 0);
        Some(canvas)
    });

    let selection = move |event: &Event| {
        select(event, &*section.try_read_value()?, &*cited.numbering.try_read_untracked()?)
    };
    view! {
        <div
            class="prose"
            node_ref=root
            aria-busy=move || limit.get().map(|_| "true")
            style=("--room", format!("{room_px}px"))
            on:click=move |event| selection(&event).into_iter().for_each(evidence::open)
            on:mouseover=move |event| evidence::preview(selection(&event))
            on:mouseleave=|_| evidence::preview(None)
            on:focusin=move |event| evidence::preview(selection(&event))
            on:focusout=|_| evidence::preview(None)
        ></div>
    }
}

/// The marker that `event` happened on, with what it cites.
fn select(event: &Event, section: &Section, numbering: &Numbering) -> Option<Selection> {
    let marker = event.target()?.dyn_into::<Element>().ok()?.closest(".citation").ok()??;
    let index: usize = marker.parent_element()?.get_attribute("data-claim")?.parse().ok()?;
    let claim = section.claims.get(index)?;
    Some(Selection {
        number: marker.text_content().and_then(|number| number.parse().ok()),
        marker: marker.dyn_into::<HtmlElement>().ok()?,
        claim: claim.clone(),
        quotations: numbering.quotations(claim),
    })
}
