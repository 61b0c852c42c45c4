//! Sources, their passages, and finding passages by words. Pure.

mod source;

pub use source::{Coverage, Document, Passage, PassageId, Source, SourceId, SourceKind, Span};
