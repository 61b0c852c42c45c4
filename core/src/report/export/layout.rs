//! A report laid out as one tree, with its title, notices and source list, for any format to write.

use crate::markdown::{self, Links, Node, Options, Tag};
use crate::report::numbering::Numbering;
use crate::report::wording;
use crate::{Claim, Document, Language, Report, Verdict};

pub(super) struct Layout<'a> {
    pub language: Language,
    pub numbering: Numbering,
    /// The title and the sections. The claims' indexes in it are into `claims`.
    pub body: Vec<Node>,
    pub claims: Vec<&'a Claim>,
}

impl<'a> Layout<'a> {
    pub(super) fn of(report: &'a Report) -> Self {
        let language = report.language;
        let options = Options::section(Links::to(&report.sources));
        let mut body: Vec<_> = heading(1, &report.title).into_iter().collect();
        let mut claims = Vec::new();
        for section in &report.sections {
            let spans: Vec<_> = section.claims.iter().map(|claim| claim.span).collect();
            let mut nodes = markdown::parse(&section.markdown, &spans, &options);
            renumber(&mut nodes, claims.len());
            claims.extend(&section.claims);

            body.extend(heading(2, &section.heading));
            body.extend(nodes);
            if section.incomplete {
                let notice = Node::Element(Tag::Strong, vec![text(wording::incomplete(language))]);
                body.push(Node::Element(Tag::Paragraph, vec![notice]));
            }
        }
        Self { language, numbering: Numbering::of(report), body, claims }
    }

    /// The cited sources by number, then those that were only read.
    pub(super) fn source_list(&self) -> Vec<Node> {
        let item =
            |document, pages: &[usize]| Node::Element(Tag::Item, self.reference(document, pages));
        let cited = self
            .numbering
            .cited()
            .map(|(number, source)| item(&source.document, &self.numbering.pages(number)));
        let only_read = self.numbering.only_read().iter().map(|source| item(&source.document, &[]));
        let lists: [(_, _, Vec<_>); 2] = [
            (wording::cited_heading(self.language), Some(1), cited.collect()),
            (wording::only_read_heading(self.language), None, only_read.collect()),
        ];
        let mut nodes = Vec::new();
        for (title, first, items) in lists.into_iter().filter(|(.., items)| !items.is_empty()) {
            nodes.extend(heading(2, title));
            nodes.push(Node::Element(Tag::List(first), items));
        }
        nodes
    }

    /// A source's linked title, its particulars with the cited `pages`, the query that it is the
    /// result of, and how much of it was read.
    pub(super) fn reference(&self, document: &Document, pages: &[usize]) -> Vec<Node> {
        let title = text(wording::title(document));
        let mut nodes = vec![match wording::address(document) {
            Some(url) => Node::Element(Tag::Link(url), vec![title]),
            None => title,
        }];
        let particulars = wording::particulars(document, pages, self.language);
        let coverage = wording::coverage(document, self.language).map(str::to_owned);
        let call = document.computation.as_ref().filter(|call| !call.input.is_empty());
        for part in
            particulars.into_iter().chain(call.map(|call| call.input.clone())).chain(coverage)
        {
            nodes.extend([Node::Text(" · ".into()), text(&part)]);
        }
        nodes
    }

    /// A claim's footnote: its verdict, then each source with the words that it rests on.
    pub(super) fn note(&self, claim: &Claim) -> Vec<Node> {
        let mut nodes = self.verdict(claim);
        for quotation in self.numbering.quotations(claim) {
            nodes.push(Node::Text(format!(" [{}] ", quotation.number)));
            nodes.extend(self.reference(&quotation.source.document, quotation.page().as_slice()));
            nodes.push(Node::Text(format!(" · “{}”", one_line(quotation.text()))));
        }
        nodes
    }

    /// A claim's verdict, with the reason for it.
    pub(super) fn verdict(&self, claim: &Claim) -> Vec<Node> {
        vec![
            Node::Element(Tag::Strong, vec![text(wording::label(claim.verdict, self.language))]),
            Node::Text(self.language.pick(": ", "：").into()),
            text(&wording::reason(claim, self.language)),
        ]
    }

    /// A claim's source numbers, as `[1][3]`.
    pub(super) fn numbers(&self, claim: &Claim) -> String {
        self.numbering.numbers(claim).iter().map(|number| format!("[{number}]")).collect()
    }

    /// What stands after a claim in the text itself, if it is doubtful or the writer's own.
    pub(super) fn flag(&self, claim: &Claim) -> Option<String> {
        let label = wording::label(claim.verdict, self.language);
        (claim.verdict.is_doubtful() || claim.verdict == Verdict::Inference)
            .then(|| self.language.pick(format!(" ({label})"), format!("（{label}）")))
    }
}

/// Untrusted words, on one line.
pub(super) fn text(words: &str) -> Node {
    Node::Text(one_line(words))
}

pub(super) fn one_line(words: &str) -> String {
    let words = words.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(super) fn heading(level: u8, words: &str) -> Option<Node> {
    (!words.trim().is_empty()).then(|| Node::Element(Tag::Heading(level), vec![text(words)]))
}

fn renumber(nodes: &mut [Node], earlier_claims: usize) {
    for node in nodes {
        if let Node::Markers(claim) | Node::Element(Tag::Claim(claim), _) = node {
            *claim += earlier_claims;
        }
        if let Node::Element(_, children) = node {
            renumber(children, earlier_claims);
        }
    }
}
