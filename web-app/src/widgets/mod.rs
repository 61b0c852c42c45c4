//! Small pieces that several parts of the page share.

mod copy;
mod dialog;
mod icon;

pub use copy::CopyButton;
pub use dialog::Dialog;
pub use icon::{Icon, icon};
