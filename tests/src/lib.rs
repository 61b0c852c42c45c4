//! Mock services and scripted models for testing Footnote.

pub mod eval;
pub mod judge;
pub mod lab;
pub mod mock;
pub mod native;
mod shared;
pub mod survey;

pub use shared::shared;
