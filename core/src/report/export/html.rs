//! One HTML file with no script and no request, in which each marker leads to its passage.

use super::layout::{self, Layout};
use crate::markdown::html::{Html, Theme, draw};
use crate::markdown::{Node, Tag, text_of};
use crate::report::quotation::Quotation;
use crate::report::wording;
use crate::xml::escape;
use crate::{Claim, Report};

const STYLE: &str = include_str!("page.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub(super) fn page(report: &Report) -> String {
    let layout = Layout::of(report);
    let mut body = draw(&layout.body, &layout);
    body.insert(usize::from(!report.title.trim().is_empty()), tally(report));
    body.extend(draw(&layout.source_list(), &layout));
    if !layout.claims.is_empty() {
        let title = layout::heading(2, report.language.pick("Passages", "原文"));
        body.extend(draw(title.as_slice(), &layout));
        let mut sentences = vec![String::new(); layout.claims.len()];
        gather_sentences(&layout.body, &mut sentences, &mut false);
        let notes = layout.claims.iter().zip(sentences).enumerate();
        body.extend(notes.map(|(index, (claim, words))| note(&layout, index, claim, &words)));
    }

    let title = Some(report.title.trim()).filter(|title| !title.is_empty());
    let mut page = format!(
        "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n",
        report.language.pick("en", "zh-Hans"),
        escape(title.unwrap_or("Footnote")),
    );
    serialise(&Html::new("main").children(body), &mut page);
    page + "\n</html>\n"
}

fn tally(report: &Report) -> Html {
    let counts = wording::tally(report).into_iter();
    let counts = counts.map(|(verdict, n)| wording::count(verdict, n, report.language));
    Html::new("p").class("tally").text(counts.collect::<Vec<_>>().join(" · "))
}

/// Adds each claim's words to its sentence, with a space where a cell or another block begins.
fn gather_sentences(nodes: &[Node], sentences: &mut [String], is_new_block: &mut bool) {
    for node in nodes {
        *is_new_block |= node.is_block();
        if let Node::Element(Tag::Claim(claim), words) = node
            && let Some(sentence) = sentences.get_mut(*claim)
        {
            sentence.extend(std::mem::take(is_new_block).then_some(' '));
            sentence.push_str(&text_of(words));
        } else {
            gather_sentences(node.children(), sentences, is_new_block);
        }
    }
}

fn note(layout: &Layout, index: usize, claim: &Claim, sentence: &str) -> Html {
    let back = Html::new("a").set("href", format!("#claim-{index}"));
    let back = back.text(format!("↑ {}", layout::one_line(sentence)));
    let passage = |quotation: Quotation| {
        let (before, after) = quotation.context();
        let mark = Html::new("mark").text(quotation.text());
        let reference = layout.reference(&quotation.source.document, quotation.page().as_slice());
        let reference = draw(&reference, layout);
        Html::new("figure").children([
            Html::new("blockquote").text(before).child(mark).text(after),
            Html::new("figcaption").text(format!("[{}] ", quotation.number)).children(reference),
        ])
    };
    Html::new("div")
        .class("note")
        .set("id", format!("note-{index}"))
        .child(Html::new("p").child(back))
        .child(Html::new("p").children(draw(&layout.verdict(claim), layout)))
        .children(layout.numbering.quotations(claim).into_iter().map(passage))
}

impl Theme for Layout<'_> {
    const HEADINGS_ABOVE: u8 = 0;

    fn claim(&self, claim: usize, words: Vec<Html>) -> Html {
        let span = Html::new("span").children(words);
        let is_doubtful = self.claims.get(claim).is_some_and(|claim| claim.verdict.is_doubtful());
        if is_doubtful { span.class("doubtful") } else { span }
    }

    fn markers(&self, index: usize) -> Html {
        let Some(claim) = self.claims.get(index) else { return Html::new("sup") };
        let link = Html::new("a")
            .set("id", format!("claim-{index}"))
            .set("href", format!("#note-{index}"))
            .set("data-verdict", wording::name(claim.verdict))
            .text(self.numbers(claim) + &self.flag(claim).unwrap_or_default());
        Html::new("sup").child(link)
    }

    fn code(&self, _: &str, block: Html) -> Html {
        block
    }

    fn maths(&self, tex: &str, display: bool) -> Html {
        let code = Html::new("code").text(tex);
        if display { code.class("display") } else { code }
    }
}

fn serialise(html: &Html, page: &mut String) {
    match html {
        Html::Text(text) => page.push_str(&escape(text)),
        Html::Element(name, attributes, children) => {
            page.extend(["<", name]);
            for (name, value) in attributes {
                page.extend([" ", name, "=\"", &escape(value), "\""]);
            }
            page.push('>');
            if !matches!(*name, "br" | "hr") {
                children.iter().for_each(|child| serialise(child, page));
                page.extend(["</", name, ">"]);
            }
        }
    }
}
