//! The text of a Word file: its body, then its notes, with tracked changes accepted.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{BufRead, BufReader, Cursor, Read};

use footnote_core::Document;
use footnote_core::internal::evidence::{FileProblem, MAX_FILE_BYTES, document_from_text};
use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::prose::Prose;

pub(crate) fn read(name: &str, bytes: &[u8]) -> Result<Document, FileProblem> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(corrupt)?;
    let mut body = Body::default();
    let mut has_body = false;
    // Word on the web names the body `document2.xml`.
    for part in ["styles", "document", "document2", "footnotes", "endnotes"] {
        let file = match archive.by_name(&format!("word/{part}.xml")) {
            Err(ZipError::FileNotFound) => continue,
            found => found.map_err(corrupt)?,
        };
        let size = file.size();
        if size > MAX_FILE_BYTES as u64 {
            return Err(FileProblem::TooMuchText);
        }
        has_body |= part.starts_with("document");
        // One byte more, so that the checksum is reached, but a false size unpacks no further.
        body.read(BufReader::new(file.take(size + 1)))?;
    }
    if !has_body {
        return Err(corrupt("word/document.xml is missing"));
    }
    document_from_text(name, &body.prose.finish())
}

#[derive(Default)]
struct Body {
    prose: Prose,
    /// The level of each style of heading, by its id. Ids are translated, and names are not.
    headings: HashMap<String, usize>,
    /// The id of the style that is being defined.
    style: Option<String>,
    /// The id of the open note.
    note: String,
    is_in_text: bool,
    is_hidden: bool,
    is_raised: bool,
}

impl Body {
    fn read(&mut self, xml: impl BufRead) -> Result<(), FileProblem> {
        let mut reader = Reader::from_reader(xml);
        reader.config_mut().expand_empty_elements = true;
        let (mut buffer, mut skipped, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).map_err(corrupt)? {
                Event::Start(tag) if is_unread(tag.local_name().as_ref()) => {
                    reader.read_to_end_into(tag.name(), &mut skipped).map_err(corrupt)?;
                }
                Event::Start(tag) => {
                    depth += 1;
                    self.start(&tag);
                }
                Event::End(tag) => {
                    depth = depth.saturating_sub(1);
                    self.end(tag.local_name().as_ref());
                }
                Event::Text(words) => self.words(&words),
                Event::CData(words) => self.words(&words),
                Event::GeneralRef(name) => match name.resolve_char_ref().map_err(corrupt)? {
                    Some(c) => self.words(c.encode_utf8(&mut [0; 4])),
                    None => self.words(resolve_predefined_entity(&name).unwrap_or_default()),
                },
                Event::Eof if depth > 0 => return Err(corrupt("its XML is cut off")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: &BytesStart<'_>) {
        let value = || attribute(tag, "val").unwrap_or_default();
        let id = || attribute(tag, "id").unwrap_or_default();
        match tag.local_name().as_ref() {
            "style" => self.style = attribute(tag, "styleId"),
            "name" => self.headings.extend(self.style.clone().zip(heading_level(&value()))),
            _ if self.style.is_some() => {}
            "p" => self.prose.end_paragraph(),
            "pStyle" => {
                let style = value();
                if let Some(level) = self.headings.get(&style).copied().or(heading_level(&style)) {
                    self.prose.mark_heading(level);
                }
            }
            "numId" if value() != "0" => self.prose.mark_item(),
            "r" => (self.is_hidden, self.is_raised) = (false, false),
            "vanish" => self.is_hidden = !matches!(&*value(), "0" | "false"),
            "vertAlign" => self.is_raised = value() == "superscript",
            // An equation's exponent.
            "sup" => self.prose.push("^"),
            "den" => self.prose.push("/"),
            "t" => {
                self.is_in_text = true;
                self.prose.raise(self.is_raised);
            }
            "tab" | "br" | "cr" => self.prose.push(" "),
            "noBreakHyphen" => self.prose.push("-"),
            "footnoteReference" | "endnoteReference" => self.prose.push(&format!("[{}]", id())),
            "tbl" => self.prose.start_table(),
            "tc" => self.prose.start_cell(),
            "gridSpan" => self.prose.span(value().parse().unwrap_or(1)),
            "footnote" | "endnote" => self.note = id(),
            "footnoteRef" | "endnoteRef" => self.prose.push(&format!("[{}] ", self.note)),
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "style" => self.style = None,
            "t" => self.is_in_text = false,
            "p" => self.prose.end_paragraph(),
            "tr" => self.prose.end_row(),
            "tbl" => self.prose.end_table(),
            _ => {}
        }
    }

    fn words(&mut self, words: &str) {
        if self.is_in_text && !self.is_hidden {
            self.prose.push(words);
        }
    }
}

/// What was deleted or moved away, former formatting, and second copies for older programs.
fn is_unread(name: &str) -> bool {
    matches!(name, "del" | "moveFrom" | "pPrChange" | "rPrChange" | "Fallback" | "docDefaults")
}

fn heading_level(style: &str) -> Option<usize> {
    match &*style.to_ascii_lowercase() {
        "title" => Some(1),
        style => style.strip_prefix("heading")?.trim().parse().ok(),
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut attributes = tag.attributes().flatten();
    Some(attributes.find(|each| each.key.local_name().as_ref() == name)?.value.into_owned())
}

fn corrupt(reason: impl Display) -> FileProblem {
    FileProblem::Corrupt(reason.to_string())
}
