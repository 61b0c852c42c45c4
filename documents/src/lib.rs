//! Reads the person's files into documents, and searches them.
//!
//! The page loads this as a module of its own, in a worker, when it first needs it. All but
//! `worker.rs` is pure, and runs natively too.

pub mod pdf;

mod characters;
mod docx;
mod encoding;
mod html;
mod prose;
#[cfg(target_arch = "wasm32")]
mod worker;

use footnote_core::Document;
use footnote_core::internal::evidence::{FileProblem, MAX_FILE_BYTES, Remarks, document_from_text};

/// Reads a DOCX, HTML, Markdown or text file. Its first bytes count for more than its name.
pub fn read(name: &str, bytes: &[u8]) -> Result<(Document, Remarks), FileProblem> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(FileProblem::TooLarge);
    }
    let extension = name.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
    match bytes {
        [0xD0, 0xCF, 0x11, 0xE0, ..] | [b'{', b'\\', b'r', b't', b'f', ..] => {
            Err(FileProblem::OldFormat)
        }
        [b'%', b'P', b'D', b'F', b'-', ..] => Err(FileProblem::UnknownFormat),
        [b'P', b'K', 3, 4, ..] => match docx::read(name, bytes) {
            Err(FileProblem::Corrupt(_)) if extension != "docx" => Err(FileProblem::UnknownFormat),
            read => Ok((read?, Remarks::default())),
        },
        _ => {
            let (text, remarks) = encoding::decode(bytes)?;
            let is_html = matches!(&*extension, "html" | "htm" | "xhtml") || html::opens(&text);
            let read = if is_html { html::read } else { document_from_text };
            Ok((read(name, &text)?, remarks))
        }
    }
}
