//! Sources, their passages, and finding passages by words. Pure.

pub mod pdf;

mod blocks;
mod computation;
mod encoding;
mod file;
mod index;
mod library;
mod pages;
mod passages;
mod sentences;
mod source;
mod store;
mod terms;

pub use computation::{Computation, Rows, cell_number};
pub use encoding::legacy_encoding;
pub use file::{FileProblem, MAX_FILE_BYTES, document_from_text, read_text_file};
pub use library::{DocumentId, MAX_DOCUMENTS, MemoryLibrary};
pub use pages::{Page, name_pages};
pub use sentences::sentences;
pub use source::{Coverage, Document, Passage, PassageId, Source, SourceId, SourceKind, Span};
pub use store::Evidence;
pub use terms::terms;

pub(crate) use sentences::{is_stop, sentence_ends};
pub(crate) use terms::{each_word, is_unspaced, narrow};
