//! Mock services and scripted models for testing Footnote.

mod shared;

pub use shared::shared;
