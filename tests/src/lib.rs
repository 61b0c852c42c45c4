//! Mock services and scripted models for testing Footnote.

pub mod judge;
mod shared;

pub use shared::shared;
