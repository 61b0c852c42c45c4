//! Drawing a very long text a portion at a time, since laying it all out would freeze the page.

use std::rc::Rc;

use footnote_core::internal::markdown::{Node, text_of};
use futures::lock::Mutex;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Element;

use crate::browser;

/// Up to this length a text is drawn at once. Few sections are longer.
const WHOLE_BYTES: usize = 12_000;
const PORTION_BYTES: usize = 4_000;
const FRAME_MS: u64 = 16;

thread_local! {
    /// Texts take turns, so that a frame has one portion however many of them arrive together.
    static TURN: Rc<Mutex<()>> = Rc::default();
}

/// How many of the `blocks` of a text of `bytes` to draw. It rises until it is `None`, for all.
pub fn limit(blocks: Memo<Vec<Node>>, bytes: usize) -> ReadSignal<Option<usize>> {
    let (limit, set_limit) = signal((bytes > WHOLE_BYTES).then_some(0));
    let printing = window_event_listener(ev::beforeprint, move |_| _ = set_limit.try_set(None));
    spawn_local(async move {
        let turns = TURN.with(Rc::clone);
        while let Some(Some(drawn)) = limit.try_get_untracked() {
            let _turn = turns.lock().await;
            browser::sleep(FRAME_MS).await;
            let next = blocks.try_with_untracked(|blocks| end_of_portion(blocks, drawn));
            set_limit.try_update(|limit| *limit = limit.and(next.flatten()));
        }
        printing.remove();
    });
    limit
}

/// Resolves once all text in `root` is drawn.
pub async fn drawn(root: &Element) {
    while matches!(root.query_selector("[aria-busy]"), Ok(Some(_))) {
        browser::sleep(FRAME_MS).await;
    }
}

/// `None` for the last portion.
fn end_of_portion(blocks: &[Node], start: usize) -> Option<usize> {
    let mut bytes = 0;
    (start..blocks.len()).find(|&at| {
        let is_full = bytes >= PORTION_BYTES;
        bytes += text_of(blocks.get(at..=at).unwrap_or_default()).len();
        is_full
    })
}
