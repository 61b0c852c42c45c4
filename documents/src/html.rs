//! The text of a saved web page. It is only tokenised, so nothing in it runs or is fetched.

use footnote_core::Document;
use footnote_core::internal::evidence::{FileProblem, document_from_text, is_binary};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use crate::prose::Prose;

/// Whether `text` starts as only a web page does.
pub(crate) fn opens(text: &str) -> bool {
    let start = |tag: &str| text.trim_start().get(..tag.len());
    ["<!doctype html", "<html"]
        .iter()
        .any(|tag| start(tag).is_some_and(|s| s.eq_ignore_ascii_case(tag)))
}

pub(crate) fn read(name: &str, html: &str) -> Result<Document, FileProblem> {
    if is_binary(html.as_bytes()) {
        return Err(FileProblem::UnknownFormat);
    }
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut page = Page::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => page.start(&tag),
            Token::EndTag(tag) => page.end(&tag.name),
            Token::String(words) => page.words(&String::from_utf8_lossy(&words)),
            _ => {}
        }
    }
    let mut document = document_from_text(name, &page.prose.finish())?;
    let title = page.title.split_whitespace().collect::<Vec<_>>().join(" ");
    if (1..MAX_TITLE_BYTES).contains(&title.len()) {
        document.title = title;
    }
    Ok(document)
}

const MAX_TITLE_BYTES: usize = 400;

#[derive(Default)]
struct Page {
    prose: Prose,
    title: String,
    /// The element whose contents are being left out, and how many of its name are open.
    skipped: Option<(Vec<u8>, usize)>,
    is_preformatted: bool,
}

impl Page {
    fn start(&mut self, tag: &StartTag<()>) {
        let name = tag.name.as_slice();
        match &mut self.skipped {
            // A menu that is never closed must not take the page with it.
            Some((skipped, _)) if skipped == b"nav" && name == b"main" => self.skipped = None,
            Some((skipped, depth)) => *depth += usize::from(skipped == name && !tag.self_closing),
            None if is_unread(tag) => self.skipped = Some((name.to_owned(), 1)),
            None => self.open(tag),
        }
    }

    fn open(&mut self, tag: &StartTag<()>) {
        let name = tag.name.as_slice();
        if is_block(name) {
            self.prose.part();
        }
        match name {
            [b'h', level @ b'1'..=b'6'] => self.prose.mark_heading(usize::from(level - b'0')),
            b"li" => self.prose.mark_item(),
            b"br" => self.prose.push(" "),
            b"sup" => self.prose.raise(true),
            b"pre" => self.is_preformatted = true,
            b"table" => self.prose.start_table(),
            b"tr" => self.prose.end_row(),
            b"td" | b"th" => {
                self.prose.start_cell();
                let columns = tag.attributes.get(&b"colspan"[..]);
                let columns = columns.and_then(|count| str::from_utf8(count).ok()?.parse().ok());
                self.prose.span(columns.unwrap_or(1));
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &[u8]) {
        if let Some((skipped, depth)) = &mut self.skipped {
            *depth -= usize::from(skipped == name);
            self.skipped.take_if(|(_, depth)| *depth == 0);
            return;
        }
        match name {
            b"sup" => self.prose.raise(false),
            b"table" => self.prose.end_table(),
            b"tr" => self.prose.end_row(),
            _ if is_block(name) => self.prose.end_paragraph(),
            _ => {}
        }
        self.is_preformatted &= name != b"pre";
    }

    fn words(&mut self, words: &str) {
        match &self.skipped {
            Some((name, _)) if name == b"title" => self.title.push_str(words),
            Some(_) => {}
            None if self.is_preformatted => {
                for line in words.split_inclusive('\n') {
                    self.prose.push(line);
                    if line.ends_with('\n') {
                        self.prose.part();
                    }
                }
            }
            None => self.prose.push(words),
        }
    }
}

/// Whether an element holds code, controls or hidden text, and not what the page says.
#[rustfmt::skip]
fn is_unread(tag: &StartTag<()>) -> bool {
    !tag.self_closing && match tag.name.as_slice() {
        b"script" | b"style" | b"template" | b"noscript" | b"iframe" | b"svg" | b"title" | b"nav"
            | b"button" | b"select" | b"textarea" | b"annotation" => true,
        // Only those whose end tag cannot be left out.
        b"div" | b"span" | b"section" => {
            tag.attributes.get(&b"hidden"[..]).is_some_and(|how| how.as_slice() != b"until-found")
        }
        _ => false,
    }
}

#[rustfmt::skip]
fn is_block(name: &[u8]) -> bool {
    matches!(
        name,
        [b'h', b'1'..=b'6' | b'r'] | b"address" | b"article" | b"aside" | b"blockquote" | b"caption"
            | b"center" | b"dd" | b"details" | b"div" | b"dl" | b"dt" | b"fieldset" | b"figcaption"
            | b"figure" | b"footer" | b"form" | b"header" | b"li" | b"main" | b"ol" | b"p" | b"pre"
            | b"section" | b"summary" | b"ul"
    )
}
