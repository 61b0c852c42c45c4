//! Finding claims in the text, and the places for their markers.

use std::ops::Range;

use super::node::{Node, Tag};
use crate::Span;

/// The claims that hold any text, with their indexes, in order and not overlapping.
pub(super) struct Claims(Vec<(usize, Span)>);

impl Claims {
    pub(super) fn new(spans: &[Span]) -> Self {
        let mut end = 0;
        let mut claims: Vec<_> = spans.iter().copied().enumerate().collect();
        // Spans may come from another backend, so their order is not taken on trust.
        claims.retain(|(_, span)| {
            let fits = end <= span.start && span.start < span.end;
            end = if fits { span.end } else { end };
            fits
        });
        Self(claims)
    }

    /// The first claim that `range` touches.
    pub(super) fn at(&self, range: &Range<usize>) -> Option<usize> {
        self.touching(range).next().map(|&(index, _)| index)
    }

    /// Cuts `range` of `text` wherever a claim begins or ends.
    pub(super) fn cut(&self, text: &str, range: Range<usize>) -> Vec<Range<usize>> {
        let edges = self.touching(&range).flat_map(|(_, span)| [span.start, span.end]);
        let inner = edges.filter(|at| range.contains(at) && text.is_char_boundary(*at));
        let mut start = range.start;
        inner.chain([range.end]).map(|end| std::mem::replace(&mut start, end)..end).collect()
    }

    fn touching(&self, range: &Range<usize>) -> impl Iterator<Item = &(usize, Span)> {
        let first = self.0.partition_point(|(_, span)| span.end <= range.start);
        let rest = self.0.get(first..).unwrap_or_default();
        rest.iter().take_while(|(_, span)| span.start < range.end)
    }
}

/// Puts each of `count` claims' markers after its last words.
pub(super) fn place_markers(nodes: &mut Vec<Node>, count: usize) {
    if count == 0 {
        return;
    }
    let mut placed = vec![false; count];
    place(nodes, &mut placed);
    // A claim with no words to wrap may still be a doubtful one, which must not go unseen.
    let strays = placed.iter().enumerate().filter(|(_, placed)| !**placed);
    let strays: Vec<_> = strays.map(|(claim, _)| Node::Markers(claim)).collect();
    if !strays.is_empty() {
        nodes.push(Node::Element(Tag::Paragraph, strays));
    }
}

/// Walks backwards, so that the first words of a claim that it meets are the claim's last.
fn place(nodes: &mut Vec<Node>, placed: &mut [bool]) {
    for mut node in std::mem::take(nodes).into_iter().rev() {
        let is_block = node.is_block();
        if let Node::Element(tag, children) = &mut node {
            match tag {
                Tag::Claim(claim) => nodes.extend(take(*claim, placed)),
                // A marker is a button, which a link cannot hold.
                Tag::Link(_) => {
                    let claims = claims_in(children).into_iter().rev();
                    nodes.extend(claims.filter_map(|claim| take(claim, placed)));
                }
                Tag::Row => {
                    // The writer's markers stood in the last cell, perhaps alone.
                    let last = claims_in(children).pop();
                    if let Some(Node::Element(_, cell)) = children.last_mut()
                        && cell.is_empty()
                    {
                        cell.extend(last.and_then(|claim| take(claim, placed)));
                    }
                    place(children, placed);
                }
                _ => {
                    place(children, placed);
                    if !is_block && matches!(children.last(), Some(Node::Markers(_))) {
                        nodes.extend(children.pop());
                    }
                }
            }
        }
        nodes.push(node);
    }
    nodes.reverse();
}

fn take(claim: usize, placed: &mut [bool]) -> Option<Node> {
    let was_placed = std::mem::replace(placed.get_mut(claim)?, true);
    (!was_placed).then_some(Node::Markers(claim))
}

fn claims_in(nodes: &[Node]) -> Vec<usize> {
    let claims = nodes.iter().flat_map(|node| match node {
        Node::Element(Tag::Claim(claim), _) => vec![*claim],
        node => claims_in(node.children()),
    });
    claims.collect()
}
