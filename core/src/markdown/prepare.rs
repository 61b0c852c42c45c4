//! Rewrites Markdown as models write it into CommonMark that means what they meant.
//!
//! Code is never touched, and the claims' spans move with the text.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::maths::leading_formula;
use super::node::Node;
use super::tables;
use crate::language::is_ideograph;
use crate::{PassageId, Span};

/// Counts as a letter while parsing, and is then dropped. It is a Unicode noncharacter.
pub(super) const FILLER: char = '\u{FDD0}';

/// The longest citation marker, in bytes: a list of about ten passages.
const MAX_MARKER_BYTES: usize = 96;

/// Text that is ready for the parser.
pub(super) struct Prepared {
    pub text: String,
    pub claims: Vec<Span>,
    /// The formulas, each of which the text holds as `$index$`.
    pub formulas: Vec<Node>,
    code: Vec<Span>,
}

/// Replaces a range of the text.
pub(super) struct Edit {
    range: Range<usize>,
    with: String,
}

impl Edit {
    pub(super) fn insert(at: usize, with: String) -> Self {
        Self { range: at..at, with }
    }
}

/// Prepares `text`, in which `claims` lie.
pub(super) fn prepare(text: &str, claims: &[Span], hide_markers: bool) -> Prepared {
    let mut prepared = Prepared {
        text: text.to_owned(),
        claims: claims.to_vec(),
        formulas: Vec::new(),
        code: code_spans(text),
    };
    if hide_markers {
        prepared.apply(markers(text));
    }
    let edits = prepared.inline_edits();
    prepared.apply(edits);
    prepared.apply(tables::square(&prepared.text));
    prepared
}

/// Each event that the parser finds in `text`, with its range, were `text` to hold no HTML.
pub(super) fn scan(text: &str, mut visit: impl FnMut(Event<'_>, Range<usize>)) {
    let text = text.replace('<', "?");
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter();
    events.for_each(|(event, range)| visit(event, range));
}

fn code_spans(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    scan(text, |event, Range { start, end }| {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            spans.push(Span { start, end });
        }
    });
    spans
}

impl Prepared {
    /// Makes `edits`, which are in order, except those that begin in code.
    fn apply(&mut self, edits: Vec<Edit>) {
        let mut text = String::with_capacity(self.text.len());
        // For each edit: where it began, and where it ended before and after.
        let mut moves: Vec<(usize, usize, usize)> = Vec::new();
        let mut copied = 0;
        for Edit { range, with } in edits {
            if let Some(kept) = self.text.get(copied..range.start)
                && self.code_end(range.start).is_none()
            {
                text.push_str(kept);
                text.push_str(&with);
                copied = range.end;
                moves.push((range.start, range.end, text.len()));
            }
        }
        text.push_str(self.text.get(copied..).unwrap_or_default());
        self.text = text;

        let moved = |offset: usize| {
            let before = moves.partition_point(|&(start, ..)| start < offset);
            match before.checked_sub(1).and_then(|last| moves.get(last)) {
                Some(&(_, old, new)) => new.saturating_add(offset.saturating_sub(old)),
                None => offset,
            }
        };
        for span in self.claims.iter_mut().chain(&mut self.code) {
            *span = Span { start: moved(span.start), end: moved(span.end) };
        }
    }

    /// The end of the code in which `offset` lies, if it does.
    fn code_end(&self, offset: usize) -> Option<usize> {
        let span = self.code.get(self.code.partition_point(|span| span.end <= offset))?;
        (span.start <= offset).then_some(span.end)
    }

    fn inline_edits(&mut self) -> Vec<Edit> {
        let mut edits = Vec::new();
        let mut in_address = false;
        let mut at = 0;
        while let Some((before, rest)) = self.text.split_at_checked(at)
            && let Some(first) = rest.chars().next()
        {
            if let Some(end) = self.code_end(at) {
                at = end;
                continue;
            }
            let previous = before.chars().next_back();
            in_address =
                rest.starts_with("://") || (in_address && first.is_ascii_graphic() && first != ')');

            let (len, with) = match leading_formula(rest, previous).filter(|_| !in_address) {
                Some(formula) => {
                    let stand_in = format!("${}${FILLER}", self.formulas.len());
                    let tex = formula.tex.replace(['\n', '\r'], " ");
                    self.formulas.push(Node::Maths { tex, display: formula.display });
                    (formula.len, Some(stand_in))
                }
                None => rewrite(previous, first, rest),
            };
            edits.extend(with.map(|with| Edit { range: at..at + len, with }));
            at += len;
        }
        edits
    }
}

/// How many bytes of `rest`, which begins with `first`, belong together, and what replaces them.
fn rewrite(previous: Option<char>, first: char, rest: &str) -> (usize, Option<String>) {
    let run = || rest.len() - rest.trim_start_matches(first).len();
    let escaped = || (1, Some(format!("\\{first}")));
    match first {
        '\\' if rest.as_bytes().get(1).is_some_and(u8::is_ascii_punctuation) => (2, None),
        '<' => match autolink_len(rest) {
            Some(len) => (len, None),
            None => escaped(),
        },
        '$' => escaped(),
        // `5%~10%` is a range.
        '~' if run() == 1 => escaped(),
        '~' => (run(), None),
        // `[1]: https://…` would vanish as a definition, and change blocks that are finished.
        ':' if previous == Some(']') => escaped(),
        // CommonMark lets `**` touch punctuation only if a space is on its other side, and
        // Chinese has no spaces. Between two letters it always works.
        '*' => {
            let (stars, after) = rest.split_at_checked(run()).unwrap_or((rest, ""));
            let is_stuck = previous.zip(after.chars().next()).is_some_and(|(a, b)| {
                (is_cjk(a) || is_cjk(b))
                    && !(a.is_whitespace() || b.is_whitespace())
                    && a.is_alphanumeric() != b.is_alphanumeric()
            });
            (stars.len(), is_stuck.then(|| format!("{FILLER}{stars}{FILLER}")))
        }
        _ => (first.len_utf8(), None),
    }
}

/// The length of the `<https://…>` with which `text` begins.
fn autolink_len(text: &str) -> Option<usize> {
    let address = text.strip_prefix("<https://").or_else(|| text.strip_prefix("<http://"))?;
    let after = address.trim_start_matches(|c: char| c.is_ascii_graphic() && !"<>".contains(c));
    after.strip_prefix('>').map(|after| text.len() - after.len())
}

fn is_cjk(c: char) -> bool {
    is_ideograph(c)
        || matches!(c, '\u{3000}'..='\u{30FF}' | '\u{AC00}'..='\u{D7AF}' | '\u{FF00}'..='\u{FFEF}')
}

/// The edits that remove a draft's citation markers, and a last one that is still being written.
fn markers(text: &str) -> Vec<Edit> {
    let marker = |(start, bracket): (usize, &str)| {
        let rest = text.get(start + bracket.len()..)?;
        let near = rest.get(..rest.floor_char_boundary(MAX_MARKER_BYTES))?;
        let end = match near.split_once([']', '】']) {
            Some((inside, after)) => {
                is_marker(inside).then(|| text.len() - rest.len() + near.len() - after.len())
            }
            None => (near.len() == rest.len() && may_become_marker(rest)).then_some(text.len()),
        }?;
        let start = text.get(..start)?.trim_end_matches(' ').len();
        Some(Edit { range: start..end, with: String::new() })
    };
    text.match_indices(['[', '【']).filter_map(marker).collect()
}

const SEPARATORS: [char; 7] = [' ', ',', ';', ':', '，', '；', '、'];

fn is_marker(inside: &str) -> bool {
    let mut words = inside.split(SEPARATORS).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some()
        && words
            .all(|word| word.parse::<PassageId>().is_ok() || word.eq_ignore_ascii_case("inference"))
}

fn may_become_marker(start: &str) -> bool {
    start.split(SEPARATORS).all(|word| {
        "inference".starts_with(word)
            || word
                .strip_prefix('s')
                .is_some_and(|id| id.chars().all(|c| c.is_ascii_digit() || c == 'p'))
    })
}
