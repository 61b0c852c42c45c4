//! The tree as HTML elements, which the page turns into DOM nodes and the export into a file.

use super::node::{Align, Node, Tag};

/// An HTML node. Names are `'static`, so untrusted text can only be text or an attribute's value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Html {
    /// Text.
    Text(String),
    /// An element: its name, attributes and children.
    Element(&'static str, Vec<(&'static str, String)>, Vec<Html>),
}

/// What the page and the export draw differently.
pub trait Theme {
    /// How many levels of heading stand above the text's first.
    const HEADINGS_ABOVE: u8;

    /// Words of the claim with this index.
    fn claim(&self, claim: usize, words: Vec<Html>) -> Html;
    /// That claim's markers.
    fn markers(&self, claim: usize) -> Html;
    /// A block of code, given as its `<pre>`.
    fn code(&self, language: &str, block: Html) -> Html;
    /// A formula.
    fn maths(&self, tex: &str, display: bool) -> Html;
}

/// Draws `nodes`, one [`Html`] for each.
pub fn draw<T: Theme>(nodes: &[Node], theme: &T) -> Vec<Html> {
    nodes.iter().map(|node| draw_node(node, theme)).collect()
}

fn draw_node<T: Theme>(node: &Node, theme: &T) -> Html {
    let (tag, children) = match node {
        Node::Element(tag, children) => (tag, children),
        Node::Text(text) => return Html::Text(text.clone()),
        Node::Code(code) => return Html::new("code").text(code),
        Node::CodeBlock { language, code } => {
            let block = Html::new("pre").set("tabindex", "0").child(Html::new("code").text(code));
            return theme.code(language, block);
        }
        Node::Maths { tex, display } => return theme.maths(tex, *display),
        Node::Break => return Html::new("br"),
        Node::Rule => return Html::new("hr"),
        Node::Markers(claim) => return theme.markers(*claim),
    };
    let element = match tag {
        Tag::Claim(claim) => return theme.claim(*claim, draw(children, theme)),
        Tag::Table => return table(children, theme),
        Tag::Paragraph | Tag::Row | Tag::Cell(_) => Html::new("p"),
        Tag::Heading(level) => Html::new(match level + T::HEADINGS_ABOVE {
            0 | 1 => "h1",
            2 => "h2",
            3 => "h3",
            4 => "h4",
            5 => "h5",
            _ => "h6",
        }),
        Tag::Quote => Html::new("blockquote"),
        Tag::List(None) => Html::new("ul"),
        Tag::List(Some(first)) => Html::new("ol").set("start", first.to_string()),
        Tag::Item => Html::new("li"),
        Tag::Emphasis => Html::new("em"),
        Tag::Strong => Html::new("strong"),
        Tag::Strike => Html::new("del"),
        Tag::Link(url) => Html::link(url),
    };
    element.children(draw(children, theme))
}

fn table<T: Theme>(rows: &[Node], theme: &T) -> Html {
    let row = |row: &Node, name| {
        Html::new("tr").children(row.children().iter().map(|cell| {
            let element = match cell {
                Node::Element(Tag::Cell(Align::Centre), _) => Html::new(name).class("centre"),
                Node::Element(Tag::Cell(Align::Right), _) => Html::new(name).class("right"),
                _ => Html::new(name),
            };
            element.children(draw(cell.children(), theme))
        }))
    };
    let head = Html::new("thead").children(rows.first().map(|first| row(first, "th")));
    let body = Html::new("tbody").children(rows.iter().skip(1).map(|other| row(other, "td")));
    // A wide table scrolls, which the keyboard must be able to do.
    let scroller = Html::new("div").class("table").set("tabindex", "0");
    scroller.child(Html::new("table").children([head, body]))
}

impl Html {
    /// An empty element.
    pub fn new(name: &'static str) -> Self {
        Self::Element(name, Vec::new(), Vec::new())
    }

    /// A link to `url`, which must be an http(s) address.
    pub fn link(url: &str) -> Self {
        Self::new("a").set("href", url).set("target", "_blank").set("rel", "noopener noreferrer")
    }

    /// With another attribute.
    pub fn set(mut self, name: &'static str, value: impl Into<String>) -> Self {
        if let Self::Element(_, attributes, _) = &mut self {
            attributes.push((name, value.into()));
        }
        self
    }

    /// With a class.
    pub fn class(self, class: &str) -> Self {
        self.set("class", class)
    }

    /// With more children.
    pub fn children(mut self, more: impl IntoIterator<Item = Html>) -> Self {
        if let Self::Element(_, _, children) = &mut self {
            children.extend(more);
        }
        self
    }

    /// With another child.
    pub fn child(self, child: Html) -> Self {
        self.children([child])
    }

    /// With more text.
    pub fn text(self, text: impl Into<String>) -> Self {
        self.child(Self::Text(text.into()))
    }
}
