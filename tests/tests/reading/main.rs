//! What a person reads and takes away: the Markdown tree, source numbers and the exports.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "a test's helpers may panic")]

mod exports;
mod markdown;
mod numbering;
mod reports;
mod streaming;
