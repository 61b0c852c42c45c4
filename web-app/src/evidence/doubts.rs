//! Stepping through a report's doubtful sentences.

use std::cell::RefCell;

use web_sys::{Element, HtmlElement};

use super::selection::{Selection, find_all};

/// Which way to step. Either goes round at the end.
#[derive(Clone, Copy)]
pub enum Step {
    Previous,
    Next,
}

thread_local! {
    /// The doubt that was last opened, so that a review goes on after the pane was closed.
    static LAST: RefCell<Option<HtmlElement>> = const { RefCell::new(None) };
}

/// Opens the next or the previous doubtful sentence of `report`.
pub fn step(report: &Element, step: Step) {
    let markers = markers(report);
    let last = LAST.with_borrow(|last| position(&markers, last.as_ref()?));
    let marker = match step {
        Step::Next => last.and_then(|last| markers.get(last + 1)).or(markers.first()),
        Step::Previous => {
            last.and_then(|last| markers.get(last.checked_sub(1)?)).or(markers.last())
        }
    };
    if let Some(marker) = marker {
        marker.click();
    }
}

pub(super) fn remember(selection: &Selection) {
    if selection.claim.verdict.is_doubtful() {
        LAST.set(Some(selection.marker.clone()));
    }
}

/// The report that holds a doubtful sentence, its place from 1, and how many there are.
pub(super) fn place(selection: &Selection) -> Option<(Element, usize, usize)> {
    let report = selection.marker.closest(".report").ok()??;
    let markers = markers(&report);
    Some((report, position(&markers, &selection.marker)? + 1, markers.len()))
}

fn markers(report: &Element) -> Vec<HtmlElement> {
    find_all(report, ".markers[data-doubt] > :first-child")
}

fn position(markers: &[HtmlElement], marker: &HtmlElement) -> Option<usize> {
    markers.iter().position(|first| first.parent_element() == marker.parent_element())
}
