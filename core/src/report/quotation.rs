//! A citation joined to its source.

use std::rc::Rc;

use super::wording;
use crate::markdown::{self, Options};
use crate::{Citation, Passage, Source, Span};

/// Less than this on one side of the words does not show how they were meant.
const CONTEXT_BYTES: usize = 60;
/// How many characters of each end of a long quotation go into a text fragment, at least.
const FRAGMENT_CHARS: usize = 24;

/// The words of one source that a claim rests on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quotation {
    /// The source's number.
    pub number: usize,
    /// The source.
    pub source: Rc<Source>,
    /// Where the words are.
    pub citation: Citation,
}

impl Quotation {
    /// The words, exactly as stored.
    pub fn text(&self) -> &str {
        self.citation.span.of(&self.source.document.text)
    }

    /// The passage that holds the words.
    pub fn passage(&self) -> Option<&Passage> {
        self.source.passages.get((self.citation.passage.number as usize).checked_sub(1)?)
    }

    /// The page that the words are on, if the source has pages.
    pub fn page(&self) -> Option<usize> {
        self.source.document.page_at(self.citation.span.start)
    }

    /// The text before the words and after them: the rest of their passage, and where that is
    /// little, the neighbouring passage under the same heading and on the same page.
    pub fn context(&self) -> (&str, &str) {
        let Some(passage) = self.passage() else { return ("", "") };
        let words = self.citation.span;
        let neighbour = |index: Option<usize>| {
            let other = self.source.passages.get(index?)?;
            let page = self.source.document.page_at(other.span.start);
            (other.heading == passage.heading && page == self.page()).then_some(other.span)
        };
        let number = self.citation.passage.number as usize;
        let mut before = Span { start: passage.span.start, end: words.start };
        let mut after = Span { start: words.end, end: passage.span.end };
        let text = &self.source.document.text;
        if before.of(text).len() < CONTEXT_BYTES {
            before.start = neighbour(number.checked_sub(2)).unwrap_or(before).start;
        }
        if after.of(text).len() < CONTEXT_BYTES {
            after.end = neighbour(Some(number)).unwrap_or(after).end;
        }
        (before.of(text), after.of(text))
    }

    /// The source's address, with a text fragment that has a browser scroll to the words.
    pub fn link(&self) -> Option<String> {
        let address = wording::address(&self.source.document)?;
        let Some(directive) = text_directive(self.text()) else { return Some(address) };
        let page = address.split(":~:").next().unwrap_or_default();
        Some(format!("{page}{}:~:text={directive}", if page.contains('#') { "" } else { "#" }))
    }
}

/// The words as the page shows them, or their two ends, in a text fragment's syntax.
fn text_directive(words: &str) -> Option<String> {
    // A page's text is stored as Markdown, and a fragment's terms cannot cross its blocks.
    let shown = markdown::text_of(&markdown::parse(words, &[], &Options::default()));
    let mut lines = shown.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next()?;
    let last = lines.next_back();
    if last.is_none() && first.chars().count() <= 4 * FRAGMENT_CHARS {
        return Some(encode(first));
    }
    let start: String = whole_words(first.chars()).into_iter().collect();
    let end: String = whole_words(last.unwrap_or(first).chars().rev()).into_iter().rev().collect();
    // With no break in the line, each end is all of it.
    let is_whole = last.is_none() && start.len() + end.len() > first.len();
    Some(if is_whole { encode(first) } else { format!("{},{}", encode(&start), encode(&end)) })
}

/// The first few of `chars`, up to a break: a fragment matches whole words only.
fn whole_words(chars: impl Iterator<Item = char>) -> Vec<char> {
    let is_break = |c: char| c.is_whitespace() || "，。；、".contains(c);
    let taken = chars.enumerate().take_while(|&(at, c)| at < FRAGMENT_CHARS || !is_break(c));
    taken.map(|(_, c)| c).collect()
}

fn encode(term: &str) -> String {
    let encode = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    term.bytes().map(encode).collect()
}
