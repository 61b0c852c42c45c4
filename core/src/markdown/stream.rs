//! Reading a text while it is still being written.
//!
//! The text is cut into chunks that are parsed apart. Where a chunk ends is decided from whole
//! lines alone, so the tree is the same however the text arrived.

use pulldown_cmark::Event;

use super::node::Node;
use super::parse::{Options, parse};
use super::prepare::scan;

/// Up to this length, the open chunk is parsed again whenever it grows. A longer one must first
/// grow by a share of its length, which keeps the total cost linear.
const SHORT_BYTES: usize = 2_048;
const GROWTH_SHARE: usize = 32;

/// A text that grows at its end.
#[derive(Debug, Default)]
pub struct Stream {
    options: Options,
    /// The text after the last finished chunk.
    open: String,
    /// How much of `open` has been looked at for the chunk's end: always whole lines.
    scanned: usize,
    follows_blank_line: bool,
    /// The lengths of `open` when the parser was last asked for its end, and for its nodes.
    asked_for_end: usize,
    asked_for_nodes: usize,
    parsed_bytes: usize,
}

impl Stream {
    /// An empty text.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// Adds text, and gives the blocks that this finishes. They take the place of the open ones
    /// given so far, and never change.
    pub fn push(&mut self, text: &str) -> Vec<Node> {
        let mut finished = Vec::new();
        for piece in text.split_inclusive('\n') {
            self.open.push_str(piece);
            if !piece.ends_with('\n') {
                continue;
            }
            if self.last_line_begins_block() {
                let line = self.open.split_off(self.scanned);
                finished.extend(self.open_blocks());
                (self.open, self.scanned) = (line, 0);
                (self.asked_for_end, self.asked_for_nodes) = (0, 0);
            }
            self.follows_blank_line = self.last_line().trim().is_empty();
            self.scanned = self.open.len();
        }
        finished
    }

    /// The blocks after the finished ones, as they now stand.
    pub fn open_blocks(&mut self) -> Vec<Node> {
        self.asked_for_nodes = self.open.len();
        self.parsed_bytes += self.open.len();
        parse(&self.open, &[], &self.options)
    }

    /// Whether [`Self::open_blocks`] is worth its cost now. Call that regardless when the text ends.
    pub fn is_due(&self) -> bool {
        self.has_grown_since(self.asked_for_nodes)
    }

    /// How many bytes have been parsed, counting repeats.
    pub fn parsed_bytes(&self) -> usize {
        self.parsed_bytes
    }

    fn has_grown_since(&self, len: usize) -> bool {
        len < SHORT_BYTES || self.open.len() >= len + len / GROWTH_SHARE
    }

    fn last_line(&self) -> &str {
        self.open.get(self.scanned..).unwrap_or_default()
    }

    /// Only the parser knows whether a fence or a list goes on, so it is asked about likely lines.
    fn last_line_begins_block(&mut self) -> bool {
        let line = self.last_line();
        let is_likely = (self.follows_blank_line || line.starts_with('#'))
            && !line.starts_with(char::is_whitespace);
        if self.scanned == 0 || !is_likely || !self.has_grown_since(self.asked_for_end) {
            return false;
        }
        self.asked_for_end = self.open.len();
        self.parsed_bytes += self.open.len();

        let mut depth = 0_usize;
        let mut begins = false;
        scan(&self.open, |event, range| match event {
            Event::End(_) => depth = depth.saturating_sub(1),
            event => {
                begins |= depth == 0 && range.start == self.scanned;
                depth += usize::from(matches!(event, Event::Start(_)));
            }
        });
        begins
    }
}
