//! The tree.

/// A piece of a document.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Node {
    /// Text, to be shown as it is.
    Text(String),
    /// Something that holds other nodes.
    Element(Tag, Vec<Node>),
    /// Code within a line.
    Code(String),
    /// A block of code.
    CodeBlock {
        /// One word, or empty.
        language: String,
        /// Its lines.
        code: String,
    },
    /// A formula.
    Maths {
        /// Its TeX, on one line and with no delimiters.
        tex: String,
        /// Whether it stands on a line of its own.
        display: bool,
    },
    /// A line break.
    Break,
    /// A horizontal rule.
    Rule,
    /// Where the markers of the claim with this index go. Each claim has exactly one.
    Markers(usize),
}

/// What a [`Node::Element`] is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Tag {
    /// A paragraph.
    Paragraph,
    /// A heading, of level 1 to 6.
    Heading(u8),
    /// A block quotation.
    Quote,
    /// A list of items, with its first number if it is ordered.
    List(Option<u64>),
    /// An item, which may hold both inline nodes and blocks.
    Item,
    /// Rows of equal length. The first is the header.
    Table,
    /// A row of cells.
    Row,
    /// A cell.
    Cell(Align),
    /// Italics.
    Emphasis,
    /// Bold.
    Strong,
    /// Struck-out text.
    Strike,
    /// A link to an http(s) address. Links do not nest.
    Link(String),
    /// Words of the claim with this index. A claim that crosses emphasis or cells has several.
    Claim(usize),
}

/// How a table's column is aligned.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Align {
    /// To the left.
    #[default]
    Left,
    /// To the centre.
    Centre,
    /// To the right.
    Right,
}

impl Node {
    /// Whether it stands apart from the text around it.
    pub fn is_block(&self) -> bool {
        use Tag::{Claim, Emphasis, Link, Strike, Strong};
        match self {
            Self::Element(tag, _) => {
                !matches!(tag, Emphasis | Strong | Strike | Link(_) | Claim(_))
            }
            Self::CodeBlock { .. } | Self::Rule => true,
            _ => false,
        }
    }

    /// The nodes that it holds.
    pub fn children(&self) -> &[Node] {
        match self {
            Self::Element(_, children) => children,
            _ => &[],
        }
    }
}

/// The words of `nodes`, with no formatting and a line break after each block or cell.
pub fn text_of(nodes: &[Node]) -> String {
    let mut text = String::new();
    for node in nodes {
        match node {
            Node::Text(words)
            | Node::Code(words)
            | Node::CodeBlock { code: words, .. }
            | Node::Maths { tex: words, .. } => text.push_str(words),
            Node::Element(_, children) => text.push_str(&text_of(children)),
            Node::Break => text.push('\n'),
            Node::Rule | Node::Markers(_) => {}
        }
        if node.is_block() && !text.ends_with('\n') {
            text.push('\n');
        }
    }
    text
}

/// Adds a node, joining it to the last where both are text or words of one claim. So the tree
/// does not depend on where the parser happened to cut the text.
pub(super) fn append(nodes: &mut Vec<Node>, node: Node) {
    match (nodes.last_mut(), node) {
        (_, Node::Text(text)) if text.is_empty() => {}
        (Some(Node::Text(last)), Node::Text(text)) => last.push_str(&text),
        (Some(Node::Element(Tag::Claim(last), words)), Node::Element(Tag::Claim(claim), more))
            if *last == claim =>
        {
            more.into_iter().for_each(|node| append(words, node));
        }
        (_, node) => nodes.push(node),
    }
}
