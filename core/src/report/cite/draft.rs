//! Finding the sentences and table rows of a draft, with their markers.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use super::markers::{Mark, strip};
use crate::Span;
use crate::evidence::{is_stop, sentence_ends};

/// A sentence or table row as the writer put it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Statement {
    /// Its Markdown, without markers. A row has bars between its cells but not around them.
    pub text: String,
    /// For a row, the header of its table.
    pub columns: Option<String>,
    pub marks: Vec<Mark>,
}

/// A statement and its place in the draft.
pub(super) struct Placed {
    pub statement: Statement,
    pub span: Span,
    /// Equal for the sentences of one paragraph or list item.
    pub block: usize,
}

/// A paragraph, a list item's own text, or a table row.
#[derive(Default)]
struct Block {
    span: Span,
    /// Emphasis, links and code, which no sentence may cut. In order and not overlapping.
    unbroken: Vec<Span>,
    columns: Option<String>,
}

/// The Markdown of `draft` without markers, and its statements in order. Headings and code hold none.
pub(super) fn read(draft: &str) -> (String, Vec<Placed>) {
    let (markdown, marks) = strip(draft.trim());
    let mut placed = Vec::new();
    for (number, block) in blocks(&markdown).into_iter().enumerate() {
        for span in cut(&markdown, &block, &marks) {
            let (text, columns) = (span.of(&markdown).to_owned(), block.columns.clone());
            let statement = Statement { text, columns, marks: Vec::new() };
            placed.push(Placed { statement, span, block: number });
        }
    }
    for (at, mark) in marks {
        if let Some(Placed { statement, .. }) = owner(&mut placed, &markdown, at)
            && !statement.marks.contains(&mark)
        {
            statement.marks.push(mark);
        }
    }
    (markdown, placed)
}

/// The statement that a marker at `at` belongs to: the one that it is in or directly after.
fn owner<'a>(placed: &'a mut [Placed], markdown: &str, at: usize) -> Option<&'a mut Placed> {
    let begun = placed.partition_point(|placed| placed.span.start <= at);
    let found = placed.get_mut(begun.checked_sub(1)?)?;
    let between = Span { start: found.span.end, end: at }.of(markdown);
    (!between.contains(char::is_alphanumeric)).then_some(found)
}

fn blocks(markdown: &str) -> Vec<Block> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut blocks = Vec::new();
    let mut open: Option<Block> = None;
    let mut columns = String::new();
    let mut skipping = false;
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        let span = Span { start: range.start, end: range.end };
        match event {
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_)) => {
                blocks.extend(open.take());
                skipping = true;
            }
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Table) => skipping = false,
            Event::Start(Tag::TableHead) => columns = cells(markdown, span).of(markdown).to_owned(),
            Event::Start(Tag::TableRow) => {
                let (span, columns) = (cells(markdown, span), Some(columns.clone()));
                blocks.push(Block { span, columns, ..Block::default() });
            }
            _ if skipping => {}
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
            | Event::Start(Tag::Link { .. } | Tag::Image { .. })
            | Event::Code(_)
            | Event::InlineHtml(_) => {
                let block = extend(&mut open, markdown, span);
                if block.unbroken.last().is_none_or(|outer| outer.end <= span.start) {
                    block.unbroken.push(span);
                }
            }
            Event::Text(_) | Event::Html(_) => drop(extend(&mut open, markdown, span)),
            Event::Start(_) | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock) => {
                blocks.extend(open.take());
            }
            _ => {}
        }
    }
    blocks
}

fn extend<'a>(open: &'a mut Option<Block>, markdown: &str, span: Span) -> &'a mut Block {
    let block = open.get_or_insert_with(|| {
        // The parser leaves the backslash out of an escaped character's range.
        let escaped = markdown.get(..span.start).is_some_and(|before| before.ends_with('\\'));
        Block {
            span: Span { start: span.start - usize::from(escaped), ..span },
            ..Block::default()
        }
    });
    block.span.end = block.span.end.max(span.end);
    block
}

/// A row without its outer bars. A last cell that held only markers stays inside.
fn cells(markdown: &str, row: Span) -> Span {
    let row = row.trimmed(markdown);
    let text = row.of(markdown);
    let start = row.start + usize::from(text.starts_with('|'));
    let end = row.end - usize::from(text.ends_with('|') && !text.ends_with("\\|"));
    Span { start, end: end.max(start) }.trimmed(markdown)
}

fn cut(markdown: &str, block: &Block, marks: &[(usize, Mark)]) -> Vec<Span> {
    let mut ends = vec![block.span.end];
    if block.columns.is_none() {
        let own = sentence_ends(block.span.of(markdown));
        ends.extend(own.into_iter().map(|end| block.span.start + end));
        let first = marks.partition_point(|&(at, _)| at <= block.span.start);
        let within = marks.iter().skip(first).take_while(|&&(at, _)| at < block.span.end);
        ends.extend(within.filter_map(|&(at, _)| end_at_marker(markdown, at)));
    }
    ends.retain(|&end| {
        let next = block.unbroken.partition_point(|span| span.end <= end);
        end <= block.span.end && block.unbroken.get(next).is_none_or(|span| end <= span.start)
    });
    ends.sort_unstable();
    let mut start = block.span.start;
    ends.into_iter()
        .map(|end| Span { start: std::mem::replace(&mut start, end), end })
        .map(|span| {
            // A quotation's next line starts with its own mark.
            let words =
                span.of(markdown).trim_start_matches(|c: char| c == '>' || c.is_whitespace());
            Span { start: span.end - words.len(), ..span }.trimmed(markdown)
        })
        .filter(|span| span.of(markdown).contains(char::is_alphanumeric))
        .collect()
}

/// A marker beside a stop or at a line's end settles that a sentence ends, even after "Inc.".
fn end_at_marker(markdown: &str, at: usize) -> Option<usize> {
    let (before, after) = markdown.split_at_checked(at)?;
    let past_stop = after.trim_start_matches(is_stop);
    let ends = if past_stop.len() < after.len() {
        !after.starts_with('.') || past_stop.starts_with(char::is_whitespace)
    } else {
        after.starts_with('\n') || (before.ends_with(is_stop) && after.starts_with(' '))
    };
    let closed = past_stop.trim_start_matches(['”', '’', '」', '）']);
    ends.then_some(markdown.len() - closed.len())
}
