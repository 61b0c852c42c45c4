//! Fitting text into a prompt of bounded size. Pure.

use crate::model::{estimate_tokens, truncate_to_tokens};

/// A line cut shorter than this says nothing, so it is left out instead.
const SHORTEST_LINE: usize = 6;

/// A tagged part of a prompt. When it must shrink, its longest lines are cut first, so that every
/// line keeps its beginning.
#[derive(Debug, Clone)]
pub struct Block {
    tag: &'static str,
    lines: Vec<String>,
}

impl Block {
    /// A block of the lines that are not blank. No line can close the block's tag.
    pub fn new<S: AsRef<str>>(tag: &'static str, lines: impl IntoIterator<Item = S>) -> Self {
        let closing = format!("</{tag}");
        let lines = lines.into_iter().filter(|line| !line.as_ref().trim().is_empty());
        Self { tag, lines: lines.map(|line| line.as_ref().replace(&closing, "<")).collect() }
    }

    /// Whether `text` is one of its lines.
    pub fn has_line(&self, text: &str) -> bool {
        self.lines.iter().any(|line| line == text)
    }

    /// The tokens that the whole block takes; none if it is empty.
    pub fn tokens(&self) -> usize {
        if self.lines.is_empty() {
            return 0;
        }
        self.tag_tokens() + self.lines.iter().map(|line| line_tokens(line)).sum::<usize>()
    }

    /// The block in at most `tokens`.
    pub fn render(&self, tokens: usize) -> String {
        let room = tokens.saturating_sub(self.tag_tokens());
        let count = if self.tokens() <= tokens { self.lines.len() } else { room / SHORTEST_LINE };
        let lines = self.lines.get(..count).unwrap_or(&self.lines);
        if lines.is_empty() {
            return String::new();
        }
        let wants: Vec<_> = lines.iter().map(|line| line_tokens(line)).collect();
        let cut = |(line, share): (&String, usize)| {
            truncate_to_tokens(line, share.saturating_sub(1)) + "\n"
        };
        let body: String = lines.iter().zip(fair_shares(&wants, room)).map(cut).collect();
        format!("<{0}>\n{body}</{0}>\n", self.tag)
    }

    fn tag_tokens(&self) -> usize {
        estimate_tokens(&format!("<{0}>\n</{0}>\n", self.tag))
    }
}

/// The blocks together in at most `tokens`, the largest cut first.
pub fn render_all(blocks: &[Block], tokens: usize) -> String {
    let wants: Vec<_> = blocks.iter().map(Block::tokens).collect();
    blocks
        .iter()
        .zip(fair_shares(&wants, tokens))
        .map(|(block, share)| block.render(share))
        .collect()
}

/// Divides `room` so that small wants are met in full and large ones get equal parts.
pub fn fair_shares(wants: &[usize], mut room: usize) -> Vec<usize> {
    let mut shares = wants.to_vec();
    let mut smallest_first: Vec<_> = shares.iter_mut().collect();
    smallest_first.sort();
    for (share, left) in smallest_first.into_iter().zip((1..=wants.len()).rev()) {
        *share = (*share).min(room / left);
        room -= *share;
    }
    shares
}

/// `text` on one line, in at most `tokens`.
pub fn one_line(text: &str, tokens: usize) -> String {
    truncate_to_tokens(&text.split_whitespace().collect::<Vec<_>>().join(" "), tokens)
}

/// `text` with each Markdown link or image reduced to its words. On many pages the targets take
/// more room than the prose.
pub fn without_link_targets(text: &str) -> String {
    let mut pieces = text.split("](");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match (plain.rfind('['), after_target(piece)) {
            (Some(opening), Some(rest)) => {
                plain.remove(opening);
                plain.push_str(rest);
            }
            _ => plain.extend(["](", piece]),
        }
    }
    plain
}

/// What follows the `)` that ends a link's target. `None` if `text` does not start with a target,
/// as in `f[0](x)`.
fn after_target(text: &str) -> Option<&str> {
    let mut depth = 1;
    let end = text.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 || c == '\n'
    })?;
    let (target, rest) = text.split_at(end);
    target.split(' ').next()?.contains(['/', '#']).then(|| rest.strip_prefix(')'))?
}

fn line_tokens(line: &str) -> usize {
    estimate_tokens(line) + 1
}
