//! Cutting a document into passages.

use std::rc::Rc;

use unicode_segmentation::UnicodeSegmentation;

use super::blocks::{Block, BlockKind, blocks, label};
use super::sentences::block_sentences;
use super::{Document, Passage, PassageId, Rows, Source, SourceId, Span};

/// The longest passage. Bytes track tokens well enough: this is about 270 tokens of English, or
/// 400 Chinese characters.
const MAX_BYTES: usize = 1200;
/// A passage shorter than this takes in the next paragraph.
const MIN_BYTES: usize = 400;

impl Source {
    /// Cuts `document` into passages. The same one always gives the same ones.
    #[doc(hidden)]
    pub fn new(id: SourceId, document: Rc<Document>) -> Self {
        Self { id, passages: passages(&document), document }
    }

    /// The ids of its passages, in order.
    pub fn passage_ids(&self) -> impl Iterator<Item = PassageId> + use<> {
        let source = self.id;
        (1..).take(self.passages.len()).map(move |number| PassageId { source, number })
    }

    /// The passage that holds this byte of the text, or else the first one after it.
    #[doc(hidden)]
    pub fn passage_at(&self, offset: usize) -> Option<PassageId> {
        self.passage_ids().nth(self.passages.partition_point(|passage| passage.span.end <= offset))
    }
}

/// The passages of `document`: in order, not overlapping, and never across a heading or a page.
pub(super) fn passages(document: &Document) -> Vec<Passage> {
    let text = &*document.text;
    let blocks = blocks(text);
    let mut passages: Vec<Passage> = Vec::new();
    // Rows mean nothing without their columns.
    let mut heading = document.rows().map(Rows::header).unwrap_or_default();
    let mut section_start = 0;
    let mut paragraphs = blocks.chunk_by(|_, next| !starts_paragraph(next)).peekable();
    while let Some(paragraph) = paragraphs.next() {
        if let [Block { kind: BlockKind::Heading(level), span, .. }] = paragraph {
            heading = label(span.of(text));
            section_start = passages.len();
            // A heading with nothing under it, such as a headline, is itself the text.
            let next = paragraphs.peek().and_then(|next| next.first()).map(|block| block.kind);
            if next.is_some_and(|next| !matches!(next, BlockKind::Heading(n) if n <= *level)) {
                continue;
            }
        }
        for span in cut_paragraph(text, paragraph) {
            match passages.get_mut(section_start..).and_then(<[_]>::last_mut) {
                Some(last) if joins(document, last.span, span) => last.span.end = span.end,
                _ => passages.push(Passage { span, heading: heading.clone() }),
            }
        }
    }
    passages
}

fn starts_paragraph(block: &Block) -> bool {
    block.opens_paragraph || matches!(block.kind, BlockKind::Heading(_))
}

fn joins(document: &Document, last: Span, next: Span) -> bool {
    last.end - last.start < MIN_BYTES
        && next.end - last.start <= MAX_BYTES
        && document.page_at(last.start) == document.page_at(next.start)
}

/// Cuts between sentences, into pieces of about equal length so that none is a scrap.
fn cut_paragraph(text: &str, paragraph: &[Block]) -> Vec<Span> {
    let (Some(first), Some(last)) = (paragraph.first(), paragraph.last()) else {
        return Vec::new();
    };
    let length = last.span.end - first.line_start;
    let target = length / length.div_ceil(MAX_BYTES).max(1);
    let mut pieces: Vec<Span> = Vec::new();
    for &block in paragraph {
        let mut sentences = block_sentences(text, block);
        if let Some(opening) = sentences.first_mut() {
            opening.start = block.line_start;
        }
        for span in sentences.into_iter().flat_map(|sentence| cut_long(text, sentence)) {
            match pieces.last_mut() {
                Some(last)
                    if last.end - last.start < target && span.end - last.start <= MAX_BYTES =>
                {
                    last.end = span.end;
                }
                _ => pieces.push(span),
            }
        }
    }
    pieces
}

/// Cuts an overlong sentence at a space or comma, else between two characters as a reader sees them.
fn cut_long(text: &str, mut rest: Span) -> impl Iterator<Item = Span> {
    std::iter::from_fn(move || {
        let whole = Some(rest.of(text)).filter(|whole| !whole.is_empty())?;
        let window = whole.get(..whole.floor_char_boundary(MAX_BYTES))?;
        let length = if window.len() == whole.len() {
            whole.len()
        } else {
            let cuts = || window.grapheme_indices(true).rev().filter(|&(at, _)| at > 0);
            let pause = cuts().skip(1).find(|(_, g)| matches!(*g, " " | "\n" | "，" | "；"));
            pause
                .map(|(at, grapheme)| at + grapheme.len())
                .filter(|&at| at >= MIN_BYTES)
                .or_else(|| cuts().next().map(|(at, _)| at))
                .unwrap_or(window.len())
        };
        let piece = Span { start: rest.start, end: rest.start + length };
        rest.start = piece.end;
        Some(piece.trimmed(text))
    })
    .filter(|piece| piece.start < piece.end)
}
