//! Which addresses may become links.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::node::{Node, Tag};
use crate::Source;
use crate::address::{leading_address, page_key, parse_http};

/// The addresses that a text may link to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Links {
    /// Any http(s) address.
    #[default]
    Any,
    /// These addresses, by their [`page_key`].
    Only(Arc<HashMap<String, String>>),
}

impl Links {
    /// The addresses of `sources`, so that a model cannot invent a link or pack text into one.
    pub fn to(sources: &[Rc<Source>]) -> Self {
        let known = sources.iter().flat_map(|source| {
            let doi = source.document.doi.as_ref().map(|doi| format!("https://doi.org/{doi}"));
            source.document.url.clone().into_iter().chain(doi)
        });
        let known = known.filter_map(|url| Some((page_key(&url)?, web_address(&url)?)));
        Self::Only(Arc::new(known.collect()))
    }

    /// Where a link written as `address` leads, if it is allowed.
    pub(super) fn resolve(&self, address: &str) -> Option<String> {
        match self {
            Self::Any => web_address(address),
            // The source's own spelling: the writer's could carry text in its fragment.
            Self::Only(known) => known.get(&page_key(address)?).cloned(),
        }
    }

    /// Turns the allowed addresses that stand bare in the text into links.
    pub(super) fn link_bare_addresses(&self, nodes: &mut Vec<Node>) {
        for mut node in std::mem::take(nodes) {
            match &mut node {
                Node::Text(text) if text.contains("://") => {
                    self.push_linked(text, nodes);
                    continue;
                }
                Node::Element(Tag::Link(_), _) => {}
                Node::Element(_, children) => self.link_bare_addresses(children),
                _ => {}
            }
            nodes.push(node);
        }
    }

    fn push_linked(&self, mut text: &str, nodes: &mut Vec<Node>) {
        use super::node::append;
        while let Some((before, from)) = text.find("http").and_then(|at| text.split_at_checked(at))
        {
            let is_address = from.starts_with("http://") || from.starts_with("https://");
            let may_hold = |c: char| c.is_ascii_graphic() && c != '[';
            let address = if is_address { leading_address(from, may_hold) } else { "http" };
            let label = Node::Text(address.to_owned());
            append(nodes, Node::Text(before.to_owned()));
            match self.resolve(address) {
                Some(url) => nodes.push(Node::Element(Tag::Link(url), vec![label])),
                None => append(nodes, label),
            }
            text = from.get(address.len()..).unwrap_or_default();
        }
        append(nodes, Node::Text(text.to_owned()));
    }
}

/// `address` in its normal form, if it is an http(s) one.
pub fn web_address(address: &str) -> Option<String> {
    parse_http(address).map(String::from)
}
