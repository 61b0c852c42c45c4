//! A report as files to take away. Each keeps the citations and the doubts, and in each a
//! source's text stays text.

mod bibliography;
mod docx;
mod html;
mod layout;
mod markdown;
mod zip;

pub use markdown::plain;

use crate::Report;

/// The longest stem of a file's name, in characters. File systems allow 255 bytes.
const MAX_NAME_CHARS: usize = 60;

/// A kind of file that a report can become.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Markdown with footnotes.
    Markdown,
    /// One page that needs no other file, with the passages.
    Html,
    /// A Word document with real footnotes.
    Docx,
    /// The cited sources, for LaTeX.
    Bibtex,
    /// The cited sources, for reference managers.
    Ris,
}

/// A report as a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    /// Its name, made from the report's title.
    pub name: String,
    /// Its media type.
    pub mime: &'static str,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Writes `report` in `format`. The same report always gives the same bytes.
pub fn file(report: &Report, format: Format) -> File {
    let (extension, mime, bytes) = match format {
        Format::Markdown => ("md", "text/markdown", markdown::with_footnotes(report).into()),
        Format::Html => ("html", "text/html", html::page(report).into()),
        Format::Docx => ("docx", docx::MIME, docx::document(report)),
        Format::Bibtex => ("bib", "application/x-bibtex", bibliography::bibtex(report).into()),
        Format::Ris => {
            ("ris", "application/x-research-info-systems", bibliography::ris(report).into())
        }
    };
    File { name: format!("{}.{extension}", stem(&report.title)), mime, bytes }
}

fn stem(title: &str) -> String {
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(MAX_NAME_CHARS).collect();
    if stem.is_empty() { "report".into() } else { stem.trim_end_matches('-').into() }
}
