//! Untrusted Markdown as a safe tree, which the page and every export draw. Pure.
//!
//! The tree cannot express raw HTML, an image or a link that is not http(s), and its depth is
//! bounded. So code that walks it needs no sanitiser, and may recurse.

mod claims;
pub mod html;
mod links;
mod maths;
mod node;
mod parse;
mod prepare;
mod stream;
mod tables;

pub use links::Links;
pub(crate) use links::web_address;
pub use node::{Align, Node, Tag, text_of};
pub use parse::{Options, parse};
pub use stream::Stream;
