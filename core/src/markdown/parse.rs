//! From the parser's events to the tree.

use std::ops::Range;

use pulldown_cmark::{self as cmark, Alignment, CodeBlockKind, Event};

use super::claims::{self, Claims};
use super::links::Links;
use super::node::{Align, Node, Tag, append};
use super::prepare::{FILLER, prepare};
use crate::Span;

/// Quotes, lists and emphasis that nest deeper than this are flattened.
const MAX_DEPTH: usize = 16;

/// How to read a text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// What it may link to. Any other link is shown as its words.
    pub links: Links,
    /// Whether to leave out markers such as `[s3p12]`, which a draft holds.
    pub hide_markers: bool,
    /// The least level of a heading, for a text that stands under other headings.
    pub top_heading: u8,
}

impl Options {
    /// For a section's body, which stands under a title and the section's own heading.
    pub fn section(links: Links) -> Self {
        Self { links, hide_markers: false, top_heading: 3 }
    }
}

/// Reads `text`, wrapping the words of `claims` and placing their markers.
pub fn parse(text: &str, claims: &[Span], options: &Options) -> Vec<Node> {
    let prepared = prepare(text, claims, options.hide_markers);
    let mut builder = Builder {
        options,
        text: &prepared.text,
        formulas: &prepared.formulas,
        claims: Claims::new(&prepared.claims),
        nodes: Vec::new(),
        open: Vec::new(),
        depth: 0,
        in_link: false,
        columns: Vec::new(),
        code: None,
    };
    let extensions = cmark::Options::ENABLE_TABLES
        | cmark::Options::ENABLE_STRIKETHROUGH
        | cmark::Options::ENABLE_TASKLISTS
        | cmark::Options::ENABLE_MATH;
    for (event, range) in cmark::Parser::new_ext(&prepared.text, extensions).into_offset_iter() {
        builder.read(event, range);
    }
    let mut nodes = builder.nodes;
    options.links.link_bare_addresses(&mut nodes);
    claims::place_markers(&mut nodes, claims.len());
    nodes
}

struct Builder<'a> {
    options: &'a Options,
    text: &'a str,
    formulas: &'a [Node],
    claims: Claims,
    /// The children so far of the innermost open element.
    nodes: Vec<Node>,
    /// Each open element with its elder siblings; `None` for one of which only the content is kept.
    open: Vec<Option<(Tag, Vec<Node>)>>,
    depth: usize,
    in_link: bool,
    columns: Vec<Alignment>,
    /// The language and the text so far of the open block of code.
    code: Option<(String, String)>,
}

impl Builder<'_> {
    fn read(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(_) => self.end(range),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.text(&text, range);
            }
            Event::Code(code) => self.leaf(Node::Code(code.replace(FILLER, "")), range),
            Event::InlineMath(index) | Event::DisplayMath(index) => {
                match index.parse().ok().and_then(|index: usize| self.formulas.get(index)) {
                    Some(formula) => self.leaf(formula.clone(), range),
                    None => self.text(&format!("${index}$"), range),
                }
            }
            // A model that ends a line means it: addresses, verse, lists of sources.
            Event::SoftBreak | Event::HardBreak => self.leaf(Node::Break, range),
            Event::Rule => self.nodes.push(Node::Rule),
            Event::TaskListMarker(done) => self.text(if done { "☑ " } else { "☐ " }, range),
            Event::FootnoteReference(_) => {}
        }
    }

    fn start(&mut self, tag: cmark::Tag<'_>) {
        let has_room = self.depth < MAX_DEPTH;
        let tag = match tag {
            cmark::Tag::Paragraph | cmark::Tag::HtmlBlock => Some(Tag::Paragraph),
            cmark::Tag::Heading { level, .. } => {
                Some(Tag::Heading((level as u8).max(self.options.top_heading).min(6)))
            }
            cmark::Tag::CodeBlock(kind) => {
                self.code = Some((language(&kind), String::new()));
                None
            }
            cmark::Tag::Item => match self.open.last() {
                Some(Some((Tag::List(_), _))) => Some(Tag::Item),
                _ => None,
            },
            cmark::Tag::Table(columns) => {
                self.columns = columns;
                Some(Tag::Table)
            }
            cmark::Tag::TableHead | cmark::Tag::TableRow => Some(Tag::Row),
            cmark::Tag::TableCell => Some(Tag::Cell(match self.columns.get(self.nodes.len()) {
                Some(Alignment::Center) => Align::Centre,
                Some(Alignment::Right) => Align::Right,
                _ => Align::Left,
            })),
            // An image would be fetched with no click, so it is a link to itself.
            cmark::Tag::Link { dest_url, .. } | cmark::Tag::Image { dest_url, .. }
                if !self.in_link =>
            {
                let url = self.options.links.resolve(&dest_url.replace(FILLER, ""));
                self.in_link = url.is_some();
                url.map(Tag::Link)
            }
            cmark::Tag::BlockQuote(_) if has_room => Some(Tag::Quote),
            cmark::Tag::List(first) if has_room => Some(Tag::List(first)),
            cmark::Tag::Emphasis if has_room => Some(Tag::Emphasis),
            cmark::Tag::Strong if has_room => Some(Tag::Strong),
            cmark::Tag::Strikethrough if has_room => Some(Tag::Strike),
            _ => None,
        };
        self.depth += usize::from(tag.is_some());
        self.open.push(tag.map(|tag| (tag, std::mem::take(&mut self.nodes))));
    }

    fn end(&mut self, range: Range<usize>) {
        if let Some((language, code)) = self.code.take() {
            let code = code.trim_end_matches('\n').replace(FILLER, "");
            self.nodes.push(Node::CodeBlock { language, code });
        }
        let Some((tag, siblings)) = self.open.pop().flatten() else { return };
        if let Tag::Link(url) = &tag {
            self.in_link = false;
            if self.nodes.is_empty() {
                self.leaf(Node::Text(url.clone()), range);
            }
        }
        self.depth -= 1;
        let children = std::mem::replace(&mut self.nodes, siblings);
        let children = if matches!(tag, Tag::Cell(_)) { break_lines(children) } else { children };
        self.nodes.push(Node::Element(tag, children));
    }

    fn text(&mut self, text: &str, range: Range<usize>) {
        if let Some((_, code)) = &mut self.code {
            code.push_str(text);
        } else if self.text.get(range.clone()) == Some(text) {
            for range in self.claims.cut(self.text, range) {
                let piece = self.text.get(range.clone()).unwrap_or_default();
                self.leaf(Node::Text(piece.replace(FILLER, "")), range);
            }
        } else {
            // An entity, whose offsets are not those of its text.
            self.leaf(Node::Text(text.replace(FILLER, "")), range);
        }
    }

    fn leaf(&mut self, node: Node, range: Range<usize>) {
        if matches!(&node, Node::Text(text) if text.is_empty()) {
            return;
        }
        let node = match self.claims.at(&range) {
            Some(claim) => Node::Element(Tag::Claim(claim), vec![node]),
            None => node,
        };
        append(&mut self.nodes, node);
    }
}

fn language(kind: &CodeBlockKind<'_>) -> String {
    let CodeBlockKind::Fenced(info) = kind else { return String::new() };
    info.chars().take_while(|&c| c.is_ascii_alphanumeric() || "+-#".contains(c)).take(24).collect()
}

/// Reads `<br>` as a line break, for which a table's cell has no other spelling.
fn break_lines(nodes: Vec<Node>) -> Vec<Node> {
    let mut broken = Vec::new();
    for node in nodes {
        match node {
            Node::Text(text) if text.contains("<br") => {
                let text = text.replace("<br/>", "<br>").replace("<br />", "<br>");
                for (index, line) in text.split("<br>").enumerate() {
                    broken.extend((index > 0).then_some(Node::Break));
                    append(&mut broken, Node::Text(line.to_owned()));
                }
            }
            Node::Element(tag, children) => broken.push(Node::Element(tag, break_lines(children))),
            node => broken.push(node),
        }
    }
    broken
}
