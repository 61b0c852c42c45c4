//! A marker that the person has pointed at.

use footnote_core::Claim;
use footnote_core::internal::report::Quotation;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// A marker, and what it cites.
#[derive(Clone, PartialEq)]
pub struct Selection {
    pub marker: HtmlElement,
    /// The source number that the marker shows.
    pub number: Option<usize>,
    pub claim: Claim,
    /// All that the claim rests on, whatever the source.
    pub quotations: Vec<Quotation>,
}

impl Selection {
    /// The quotations from the marker's own source.
    pub(super) fn own_quotations(&self) -> impl Iterator<Item = &Quotation> {
        self.quotations.iter().filter(|quotation| Some(quotation.number) == self.number)
    }

    /// The claim's words as the page shows them, with a dot between a row's cells.
    pub(super) fn sentence(&self) -> String {
        let mut sentence = String::new();
        let mut last_cell = None;
        for words in self.parts().iter().filter(|part| part.class_list().contains("claim")) {
            let cell = words.closest("td, th").ok().flatten();
            if !sentence.is_empty() && cell != last_cell {
                sentence.push_str(" · ");
            }
            sentence.push_str(&words.inner_text());
            last_cell = cell;
        }
        sentence
    }

    /// Marks the sentence in the report as the one that the pane is about, or unmarks it.
    pub(super) fn highlight(&self, is_open: bool) {
        for part in self.parts().iter().chain([&self.marker]) {
            part.class_list().toggle_with_force("open", is_open).ok();
        }
    }

    /// The elements that hold the claim's words and its markers.
    fn parts(&self) -> Vec<HtmlElement> {
        let find = || {
            let claim = self.marker.parent_element()?.get_attribute("data-claim")?;
            let section = self.marker.closest(".prose").ok()??;
            Some(find_all(&section, &format!("[data-claim='{claim}']")))
        };
        find().unwrap_or_default()
    }
}

pub(super) fn find_all(root: &Element, selector: &str) -> Vec<HtmlElement> {
    let Ok(nodes) = root.query_selector_all(selector) else { return Vec::new() };
    (0..nodes.length()).filter_map(|index| nodes.get(index)?.dyn_into().ok()).collect()
}
