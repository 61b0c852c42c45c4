//! The tree as WordprocessingML. Word is strict about the order of an element's properties.

use crate::markdown::{Align, Node, Tag};
use crate::report::export::layout::Layout;
use crate::xml::escape;

/// How deep Word's lists can nest.
pub(super) const LIST_LEVELS: usize = 9;
/// One level of a list, in twentieths of a point.
pub(super) const INDENT: usize = 560;
/// The width between the default margins, likewise.
const TEXT_WIDTH: usize = 9_000;
const NOTE_NUMBER: &str = "<w:rPr><w:rStyle w:val=\"FootnoteReference\"/></w:rPr>";

/// The body or the footnotes, with what they refer to.
pub(super) struct Part<'a> {
    layout: &'a Layout<'a>,
    pub xml: String,
    pub links: Vec<String>,
    /// Each list's first number, if it is ordered.
    pub lists: Vec<Option<u64>>,
    list_depth: usize,
    in_quote: bool,
    /// The list whose bullet or number the next paragraph bears.
    bullet: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Font {
    style: Option<&'static str>,
    bold: bool,
    italic: bool,
    struck: bool,
    doubtful: bool,
}

impl<'a> Part<'a> {
    pub(super) fn new(layout: &'a Layout<'a>) -> Self {
        Self {
            layout,
            xml: String::new(),
            links: Vec::new(),
            lists: Vec::new(),
            list_depth: 0,
            in_quote: false,
            bullet: None,
        }
    }

    pub(super) fn footnote(&mut self, claim: usize, words: &[Node]) {
        self.xml.push_str(&format!(
            "<w:footnote w:id=\"{}\"><w:p><w:pPr><w:pStyle w:val=\"FootnoteText\"/></w:pPr>\
             <w:r>{NOTE_NUMBER}<w:footnoteRef/></w:r>",
            claim + 1,
        ));
        self.run(" ", Font::default());
        self.words(words, Font::default());
        self.xml.push_str("</w:p></w:footnote>");
    }

    pub(super) fn blocks(&mut self, nodes: &[Node]) {
        for run in nodes.chunk_by(|a, b| !a.is_block() && !b.is_block()) {
            match run {
                [Node::Element(Tag::Paragraph, words)] => self.paragraph(None, words),
                [Node::Element(Tag::Heading(level), words)] => {
                    self.paragraph(Some(&format!("Heading{level}")), words);
                }
                [Node::Element(Tag::Quote, blocks)] => {
                    let was_in_quote = std::mem::replace(&mut self.in_quote, true);
                    self.blocks(blocks);
                    self.in_quote = was_in_quote;
                }
                [Node::Element(Tag::List(first), items)] => self.list(*first, items),
                [Node::Element(Tag::Table, rows)] => self.table(rows),
                [Node::CodeBlock { code, .. }] => {
                    self.paragraph(Some("SourceCode"), &[Node::Code(code.clone())]);
                }
                [Node::Rule] => self.xml.push_str(
                    "<w:p><w:pPr><w:pBdr><w:bottom w:val=\"single\" w:sz=\"4\"/></w:pBdr></w:pPr></w:p>",
                ),
                words => self.paragraph(None, words),
            }
        }
    }

    fn list(&mut self, first: Option<u64>, items: &[Node]) {
        self.lists.push(first);
        let id = self.lists.len();
        self.list_depth += 1;
        for item in items {
            self.bullet = Some(id);
            self.blocks(item.children());
        }
        self.bullet = None;
        self.list_depth -= 1;
    }

    fn paragraph(&mut self, style: Option<&str>, words: &[Node]) {
        let style = style.unwrap_or(if self.in_quote { "Quote" } else { "Normal" });
        let depth = self.list_depth.min(LIST_LEVELS);
        let place = match (depth.checked_sub(1), self.bullet.take()) {
            (Some(level), Some(id)) => {
                format!("<w:numPr><w:ilvl w:val=\"{level}\"/><w:numId w:val=\"{id}\"/></w:numPr>")
            }
            (Some(_), None) => format!("<w:ind w:left=\"{}\"/>", depth * INDENT),
            (None, _) => String::new(),
        };
        self.xml.push_str(&format!("<w:p><w:pPr><w:pStyle w:val=\"{style}\"/>{place}</w:pPr>"));
        self.words(words, Font::default());
        self.xml.push_str("</w:p>");
    }

    fn table(&mut self, rows: &[Node]) {
        let columns = rows.first().map_or(1, |header| header.children().len().max(1));
        self.xml.push_str(&format!(
            "<w:tbl><w:tblPr><w:tblStyle w:val=\"Table\"/><w:tblW w:w=\"5000\" w:type=\"pct\"/>\
             <w:tblLook w:val=\"0020\" w:firstRow=\"1\"/></w:tblPr><w:tblGrid>{}</w:tblGrid>",
            format!("<w:gridCol w:w=\"{}\"/>", TEXT_WIDTH / columns).repeat(columns),
        ));
        for (index, row) in rows.iter().enumerate() {
            let is_header = index == 0;
            self.xml.push_str(if is_header {
                "<w:tr><w:trPr><w:tblHeader/></w:trPr>"
            } else {
                "<w:tr>"
            });
            for cell in row.children() {
                let align = match cell {
                    Node::Element(Tag::Cell(Align::Centre), _) => "center",
                    Node::Element(Tag::Cell(Align::Right), _) => "right",
                    _ => "left",
                };
                self.xml.push_str(&format!("<w:tc><w:p><w:pPr><w:jc w:val=\"{align}\"/></w:pPr>"));
                self.words(cell.children(), Font { bold: is_header, ..Font::default() });
                self.xml.push_str("</w:p></w:tc>");
            }
            self.xml.push_str("</w:tr>");
        }
        // Word joins tables that touch, and wants a paragraph last in the body.
        self.xml.push_str("</w:tbl><w:p/>");
    }

    fn words(&mut self, words: &[Node], font: Font) {
        for node in words {
            match node {
                Node::Text(text) => self.run(text, font),
                Node::Code(text) | Node::Maths { tex: text, .. } => {
                    self.run(text, Font { style: Some("VerbatimChar"), ..font });
                }
                Node::Break => self.xml.push_str("<w:r><w:br/></w:r>"),
                Node::Markers(claim) => self.markers(*claim),
                Node::Element(Tag::Link(url), label) => {
                    self.xml.push_str(&format!("<w:hyperlink r:id=\"link{}\">", self.links.len()));
                    self.links.push(url.clone());
                    self.words(label, Font { style: Some("Hyperlink"), ..font });
                    self.xml.push_str("</w:hyperlink>");
                }
                Node::Element(tag, words) => self.words(words, self.font_in(tag, font)),
                Node::CodeBlock { .. } | Node::Rule => {}
            }
        }
    }

    fn font_in(&self, tag: &Tag, font: Font) -> Font {
        match tag {
            Tag::Strong => Font { bold: true, ..font },
            Tag::Emphasis => Font { italic: true, ..font },
            Tag::Strike => Font { struck: true, ..font },
            Tag::Claim(claim) => {
                let claim = self.layout.claims.get(*claim);
                Font { doubtful: claim.is_some_and(|claim| claim.verdict.is_doubtful()), ..font }
            }
            _ => font,
        }
    }

    fn markers(&mut self, index: usize) {
        let Some(claim) = self.layout.claims.get(index) else { return };
        let id = index + 1;
        self.xml.push_str(&format!("<w:r>{NOTE_NUMBER}<w:footnoteReference w:id=\"{id}\"/></w:r>"));
        if let Some(flag) = self.layout.flag(claim) {
            self.run(&flag, Font { italic: true, ..Font::default() });
        }
    }

    fn run(&mut self, text: &str, font: Font) {
        const TEXT: &str = "<w:t xml:space=\"preserve\">";
        let style = font.style.map(|style| format!("<w:rStyle w:val=\"{style}\"/>"));
        let switches = [
            (font.bold, "<w:b/>"),
            (font.italic, "<w:i/>"),
            (font.struck, "<w:strike/>"),
            (font.doubtful, "<w:u w:val=\"wave\" w:color=\"A62B1F\"/>"),
        ];
        self.xml.extend(["<w:r><w:rPr>", style.as_deref().unwrap_or_default()]);
        self.xml.extend(switches.into_iter().filter_map(|(is_on, xml)| is_on.then_some(xml)));
        let lines = escape(text).replace('\n', &format!("</w:t><w:br/>{TEXT}"));
        self.xml.extend(["</w:rPr>", TEXT, &lines, "</w:t></w:r>"]);
    }
}
