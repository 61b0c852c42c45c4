//! A report as files to take away. Each keeps the citations and the doubts, and in each a
//! source's text stays text.

mod layout;
mod markdown;

pub use markdown::plain;
