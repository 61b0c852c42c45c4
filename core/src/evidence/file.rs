//! Making a document of a file's text.

use super::blocks::{BlockKind, blocks, front_matter, label};
use super::{Document, FileProblem, SourceKind};

/// Reads a text or Markdown file in UTF-8. The `footnote-documents` crate reads other kinds.
pub fn read_text_file(name: &str, bytes: &[u8]) -> Result<Document, FileProblem> {
    document_from_text(name, str::from_utf8(bytes).map_err(|_| FileProblem::UnknownEncoding)?)
}

/// Makes a document of a file's decoded text. Its title is its first heading, else its name.
pub fn document_from_text(name: &str, text: &str) -> Result<Document, FileProblem> {
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    if is_binary(text.as_bytes()) {
        return Err(FileProblem::UnknownFormat);
    }
    if text.trim().is_empty() {
        return Err(FileProblem::Empty);
    }
    let title = first_heading(&text).unwrap_or_else(|| name.to_owned());
    Ok(Document {
        file_name: Some(name.to_owned()),
        ..Document::new(SourceKind::File, title, text)
    })
}

/// Site generators show a `title` in the front matter as the page's first heading.
fn first_heading(text: &str) -> Option<String> {
    let declared = front_matter(text).lines().find_map(|line| line.strip_prefix("title:"));
    let heading = declared.map(|title| title.trim().trim_matches(['"', '\''])).or_else(|| {
        let mut blocks = blocks(text).into_iter();
        Some(blocks.find(|block| matches!(block.kind, BlockKind::Heading(_)))?.span.of(text))
    });
    heading.map(label).filter(|title| !title.is_empty())
}

/// Whether `bytes` are not text, which has no zero byte, and few control characters but for
/// spacing and terminal escapes.
pub fn is_binary(bytes: &[u8]) -> bool {
    let controls = bytes.iter().filter(|&&byte| matches!(byte, 1..=8 | 14..=26 | 28..=31)).count();
    bytes.contains(&0) || controls > 1 + bytes.len() / 100
}
