//! Reading a text or Markdown file.

use std::fmt;

use super::blocks::{BlockKind, blocks, front_matter, label};
use super::pdf::PdfProblem;
use super::{Document, MAX_DOCUMENTS, SourceKind};
use crate::Language;

const MAX_FILE_MEGABYTES: usize = 20;

/// The largest text file that is read.
pub const MAX_FILE_BYTES: usize = MAX_FILE_MEGABYTES << 20;

/// Why a file is not in the library.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileProblem {
    /// It holds no text.
    Empty,
    /// It is not a text file.
    Binary,
    /// It is over [`MAX_FILE_BYTES`].
    TooLarge,
    /// It is text, but neither UTF-8 nor UTF-16. A platform that can decode it may pass the
    /// result to [`document_from_text`].
    UnknownEncoding,
    /// The document of this name has the same text.
    Duplicate(String),
    /// The library holds [`MAX_DOCUMENTS`] already.
    LibraryFull,
    /// It is a PDF that gave no text.
    Pdf(PdfProblem),
}

impl FileProblem {
    /// The cause and its cure, for the person.
    pub fn describe(&self, language: Language) -> String {
        let (english, chinese) = match self {
            Self::Pdf(problem) => return problem.describe(language),
            Self::Empty => ("This file holds no text.".into(), "这个文件没有文字内容。".into()),
            Self::Binary => (
                "This is not a text file or a PDF. Save it as PDF, plain text or Markdown.".into(),
                "这不是文本文件或 PDF。请另存为 PDF、纯文本或 Markdown。".into(),
            ),
            Self::TooLarge => (
                format!("This file is over {MAX_FILE_MEGABYTES} MB. Split it into smaller ones."),
                format!("这个文件超过 {MAX_FILE_MEGABYTES} MB。请拆分成较小的文件。"),
            ),
            Self::UnknownEncoding => (
                "This file's text encoding is not recognised. Save it as UTF-8.".into(),
                "无法识别这个文件的文字编码。请另存为 UTF-8。".into(),
            ),
            Self::Duplicate(name) => (
                format!("The library already holds this text, as “{name}”."),
                format!("资料库中已有相同内容：“{name}”。"),
            ),
            Self::LibraryFull => (
                format!("The library holds {MAX_DOCUMENTS} documents. Remove some to add more."),
                format!("资料库已有 {MAX_DOCUMENTS} 份文档。请先移除一些。"),
            ),
        };
        language.pick(english, chinese)
    }
}

impl fmt::Display for FileProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Language::English))
    }
}

impl std::error::Error for FileProblem {}

/// Reads a file in UTF-8 or UTF-16. Any other encoding is refused, never guessed.
pub fn read_text_file(name: &str, bytes: &[u8]) -> Result<Document, FileProblem> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(FileProblem::TooLarge);
    }
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return Err(FileProblem::UnknownEncoding);
        }
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if bytes.starts_with(b"%PDF-") => return Err(FileProblem::Binary),
        _ if bytes.contains(&0) => Some(unmarked_utf16(bytes).ok_or(FileProblem::Binary)?),
        _ if is_binary(bytes) => return Err(FileProblem::Binary),
        _ => str::from_utf8(bytes).ok().map(str::to_owned),
    };
    document_from_text(name, &text.ok_or(FileProblem::UnknownEncoding)?)
}

/// Makes a document of a file's decoded text. Its title is its first heading, else its name.
pub fn document_from_text(name: &str, text: &str) -> Result<Document, FileProblem> {
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    if is_binary(text.as_bytes()) {
        return Err(FileProblem::Binary);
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

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

/// With no byte-order mark, UTF-16 shows in the zero half of each space, digit and line end.
fn unmarked_utf16(bytes: &[u8]) -> Option<String> {
    let zeros = |first| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > 4 * even + bytes.len() / 8 => utf16(bytes, u16::from_le_bytes),
        (even, odd) if even > 4 * odd + bytes.len() / 8 => utf16(bytes, u16::from_be_bytes),
        _ => None,
    }
}

/// Text has no zero byte, and few control characters but for spacing and terminal escapes.
fn is_binary(bytes: &[u8]) -> bool {
    let controls = bytes.iter().filter(|&&byte| matches!(byte, 1..=8 | 14..=26 | 28..=31)).count();
    bytes.contains(&0) || controls > 1 + bytes.len() / 100
}
