//! The coarse structure of a source, read line by line.
//!
//! Sources are only loosely Markdown: indented prose is not code, and a fence may never close.
//! So this is more forgiving than a Markdown parser, and loses no text to such a slip.

use super::Span;

/// A stretch of text that no sentence crosses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Block {
    pub kind: BlockKind,
    /// Its words, without a leading bullet or heading mark.
    pub span: Span,
    /// Where its first line starts, such marks included.
    pub line_start: usize,
    /// Whether a blank line or a heading comes before it.
    pub opens_paragraph: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BlockKind {
    /// A heading of this level.
    Heading(usize),
    /// A paragraph or list item.
    Prose,
    /// A table's row or a line of code.
    Line,
}

pub(super) fn blocks(text: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut next_start = front_matter(text).len();
    let (mut after_gap, mut in_fence) = (true, false);
    for whole in text.get(next_start..).unwrap_or_default().split_inclusive('\n') {
        let line = whole.trim();
        let line_start = next_start + whole.len() - whole.trim_start().len();
        next_start += whole.len();
        let end = line_start + line.len();
        let open = blocks.last_mut().filter(|last| last.kind == BlockKind::Prose && !after_gap);

        if line.starts_with("```") || line.starts_with("~~~") {
            in_fence = !in_fence;
            after_gap = true;
            continue;
        }
        let unquoted = line.trim_start_matches(['>', ' ']);
        if unquoted.is_empty() || is_rule(unquoted) || is_lone_tag(unquoted) {
            if let (Some(open), Some(level)) = (open, underline_level(line))
                && !open.span.of(text).contains('\n')
            {
                open.kind = BlockKind::Heading(level);
            }
            // The rule under a table's header does not end the table.
            after_gap |= !unquoted.contains('|');
            continue;
        }
        let (kind, words) = match heading(unquoted) {
            _ if in_fence || unquoted.starts_with('|') => (BlockKind::Line, unquoted),
            Some((level, words)) => (BlockKind::Heading(level), words),
            None => (BlockKind::Prose, without_bullet(unquoted)),
        };
        match open {
            Some(open) if kind == BlockKind::Prose && words == unquoted => open.span.end = end,
            _ => {
                let span = Span { start: end - words.len(), end };
                blocks.push(Block { kind, span, line_start, opens_paragraph: after_gap });
            }
        }
        after_gap = matches!(kind, BlockKind::Heading(_));
    }
    blocks
}

/// The YAML header that `text` starts with, fences included; empty if it has none.
pub(super) fn front_matter(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| line.trim_end() == "---") else { return "" };
    let mut end = first.len();
    for line in lines {
        end += line.len();
        if line.trim_end() == "---" {
            return text.get(..end).unwrap_or_default();
        }
        let is_field = line.split_once(':').is_some_and(|(key, _)| !key.contains(' '));
        if !is_field && !line.starts_with([' ', '\t', '-', '\r', '\n']) {
            break;
        }
    }
    ""
}

/// A heading's words as a short plain label.
pub(super) fn label(heading: &str) -> String {
    const MAX_CHARS: usize = 160;
    let mut label = String::new();
    let mut chars = heading.trim_end_matches(" #").chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            ']' if chars.peek() == Some(&'(') => drop(chars.find(|&c| c == ')')),
            '*' | '`' | '[' | ']' => {}
            _ => label.push(c),
        }
    }
    label.trim().chars().take(MAX_CHARS).collect()
}

fn heading(line: &str) -> Option<(usize, &str)> {
    // Anything longer is a page whose line breaks were lost, not a heading.
    const MAX_BYTES: usize = 400;
    let words = line.trim_start_matches('#');
    let level = line.len() - words.len();
    ((1..=6).contains(&level) && words.starts_with(char::is_whitespace) && line.len() <= MAX_BYTES)
        .then(|| (level, words.trim_start()))
}

fn underline_level(line: &str) -> Option<usize> {
    let level = ['=', '-'].iter().position(|&mark| line.chars().all(|c| c == mark))?;
    (line.len() >= 3).then_some(level + 1)
}

fn is_rule(line: &str) -> bool {
    line.chars().all(|c| matches!(c, '-' | '=' | '*' | '_' | '|' | ':' | ' '))
}

fn is_lone_tag(line: &str) -> bool {
    let tag = line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    tag.is_some_and(|tag| tag.is_ascii() && !tag.contains('>') && !tag.starts_with("http"))
}

fn without_bullet(line: &str) -> &str {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - unnumbered.len() {
        0 => line.strip_prefix(['-', '*', '+', '•']),
        1..=3 => unnumbered.strip_prefix(['.', ')']),
        _ => None,
    };
    rest.filter(|rest| rest.starts_with(char::is_whitespace)).map_or(line, str::trim_start)
}
