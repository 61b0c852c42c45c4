//! How the page draws claims, markers, code and maths.

use footnote_core::internal::markdown::html::{Html, Theme};
use footnote_core::internal::report::{Numbering, wording};
use footnote_core::{Claim, Verdict};

use super::canvas::COPY_SLOT;
use crate::i18n::{language, pick};

/// The claims of a checked text, and the numbers that they cite.
pub struct PageTheme<'a> {
    pub claims: &'a [Claim],
    pub numbering: &'a Numbering,
}

impl Theme for PageTheme<'_> {
    // The question is the page's first heading.
    const HEADINGS_ABOVE: u8 = 1;

    fn claim(&self, index: usize, words: Vec<Html>) -> Html {
        self.span(index, "claim").children(words)
    }

    fn markers(&self, index: usize) -> Html {
        let markers = self.span(index, "markers");
        let Some(claim) = self.claims.get(index) else { return markers };
        let numbers = self.numbering.numbers(claim);
        // With no passage to cite, the marker still opens the reason.
        let bare = numbers.is_empty().then(|| marker(claim.verdict, None));
        markers
            .set("data-label", wording::label(claim.verdict, language()))
            .children(numbers.into_iter().map(|number| marker(claim.verdict, Some(number))))
            .children(bare)
    }

    fn code(&self, language: &str, block: Html) -> Html {
        let caption = [Html::new("span").text(language), Html::new("span").class(COPY_SLOT)];
        Html::new("figure")
            .class("code")
            .child(Html::new("figcaption").children(caption))
            .child(block)
    }

    fn maths(&self, tex: &str, display: bool) -> Html {
        // `www/maths.js` fills this element.
        let maths = Html::new("footnote-maths").set("data-tex", tex);
        if display { maths.class("display") } else { maths }
    }
}

impl PageTheme<'_> {
    fn span(&self, index: usize, class: &str) -> Html {
        let span = Html::new("span").class(class).set("data-claim", index.to_string());
        match self.claims.get(index).map(|claim| claim.verdict) {
            Some(verdict) if verdict.is_doubtful() => {
                span.set("data-doubt", wording::name(verdict))
            }
            _ => span,
        }
    }
}

/// The style sheet adds the verdict's sign.
fn marker(verdict: Verdict, number: Option<usize>) -> Html {
    let label = wording::label(verdict, language());
    let name = match number {
        Some(number) => {
            pick(format!("Source {number}, {label}"), format!("来源 {number}，{label}"))
        }
        None => pick(format!("No source, {label}"), format!("无来源，{label}")),
    };
    Html::new("button")
        .set("type", "button")
        .class("citation")
        .set("data-testid", "citation")
        .set("data-verdict", wording::name(verdict))
        .set("aria-label", name)
        .children(number.map(|number| Html::Text(number.to_string())))
}
