//! The card that shows a citation's words while its marker is hovered or focused.

use footnote_core::Verdict;
use footnote_core::internal::evidence::name_pages;
use footnote_core::internal::report::wording;
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{Element, HtmlElement};

use super::Selection;
use crate::i18n::language;

const ID: &str = "citation-preview";
/// In pixels, from the marker and from the window's edges.
const GAP: f64 = 8.0;

pub(super) fn card(selection: Selection) -> impl IntoView {
    let Selection { marker, claim, .. } = selection.clone();
    let quotation = selection.own_quotations().next().map(|quotation| {
        let title = wording::title(&quotation.source.document).to_owned();
        let page = name_pages(quotation.page().as_slice(), language());
        view! {
            <blockquote>{quotation.text().to_owned()}</blockquote>
            <p class="hint">{title} {page.map(|page| format!(" · {page}"))}</p>
        }
    });
    let is_plain = matches!(claim.verdict, Verdict::Supported | Verdict::Located);
    let reason = (!is_plain).then(|| view! { <p>{wording::reason(&claim, language())}</p> });

    marker.set_attribute("aria-describedby", ID).ok();
    let marker = StoredValue::new_local(marker);
    on_cleanup(move || {
        _ = marker.try_with_value(|marker| marker.remove_attribute("aria-describedby"))
    });
    let card = NodeRef::<Div>::new();
    // In the next frame, when the browser has scrolled a focused marker into view.
    request_animation_frame(move || {
        if let (Some(Some(card)), Some(marker)) = (card.try_get_untracked(), marker.try_get_value())
        {
            place(&card, &marker);
        }
    });
    view! {
        <div id=ID class="preview" role="tooltip" node_ref=card>
            <p class="verdict" data-kind=wording::name(claim.verdict)>
                {wording::label(claim.verdict, language())}
            </p>
            {reason}
            {quotation}
        </div>
    }
}

/// Centres the card under the marker, or over it where the window has more room there.
fn place(card: &HtmlElement, marker: &Element) -> Option<()> {
    let page = document().document_element()?;
    let (width, height) = (f64::from(page.client_width()), f64::from(page.client_height()));
    let (anchor, size) = (marker.get_bounding_client_rect(), card.get_bounding_client_rect());
    let left = anchor.left() + (anchor.width() - size.width()) / 2.0;
    let left = left.min(width - size.width() - GAP).max(GAP);
    let is_low = anchor.bottom() > height / 2.0;
    let top = if is_low { anchor.top() - size.height() - GAP } else { anchor.bottom() + GAP };
    let style = card.style();
    style.set_property("translate", &format!("{}px {}px", left as i32, top as i32)).ok()?;
    style.set_property("visibility", "visible").ok()
}
