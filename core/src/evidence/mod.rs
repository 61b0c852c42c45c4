//! Sources, their passages, and finding passages by words. Pure.

mod blocks;
mod card;
mod computation;
mod file;
mod index;
mod pages;
mod passages;
mod problem;
mod remarks;
mod sentences;
mod source;
mod store;
mod terms;

pub use card::{Card, Choice, MAX_DOCUMENTS, fingerprint, text_fingerprint};
pub use computation::{Computation, Rows, cell_number};
pub use file::{document_from_text, is_binary, read_text_file};
pub use index::{Index, Match, lists_references};
pub use pages::{Page, name_pages};
pub use problem::{FileProblem, MAX_FILE_BYTES, MAX_PAGES};
pub use remarks::Remarks;
pub use sentences::{is_stop, sentences};
pub use source::{Coverage, Document, Passage, PassageId, Source, SourceId, SourceKind, Span};
pub use store::Evidence;
pub use terms::terms;

pub use crate::language::is_ideograph;

pub(crate) use sentences::sentence_ends;
pub(crate) use terms::{distinct_terms, each_word, is_unspaced, narrow};
