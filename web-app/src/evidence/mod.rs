//! What a citation opens: a preview beside its marker, and the pane with its passage.

mod doubts;
mod pane;
mod preview;
mod reference;
mod selection;

use std::cell::Cell;

use leptos::prelude::*;

pub use doubts::{Step, step};
pub use pane::EvidencePane;
pub use reference::reference;
pub use selection::Selection;

#[derive(Clone, Copy)]
struct Shown {
    open: RwSignal<Option<Selection>, LocalStorage>,
    previewed: RwSignal<Option<Selection>, LocalStorage>,
}

thread_local! {
    // Not a context: callers include event handlers and spawned tasks, which have no owner.
    static SHOWN: Cell<Option<Shown>> = const { Cell::new(None) };
}

/// Makes the page's one pane ready. Call it once, at the root.
pub fn provide() {
    SHOWN
        .set(Some(Shown { open: RwSignal::new_local(None), previewed: RwSignal::new_local(None) }));
}

/// Opens a citation in the pane.
pub fn open(selection: Selection) {
    close();
    selection.highlight(true);
    doubts::remember(&selection);
    if let Some(shown) = SHOWN.get() {
        shown.open.set(Some(selection));
    }
}

/// Closes the pane and the preview.
pub fn close() {
    preview(None);
    if let Some(selection) = SHOWN.get().and_then(|shown| shown.open.write().take()) {
        selection.highlight(false);
    }
}

/// Shows a citation's words beside its marker, or hides them.
pub fn preview(selection: Option<Selection>) {
    if let Some(shown) = SHOWN.get() {
        shown.previewed.maybe_update(|old| std::mem::replace(old, selection) != *old);
    }
}
