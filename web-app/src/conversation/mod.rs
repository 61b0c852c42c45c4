//! A turn on the page: the thinking bubble, the task tree and the result.

mod call;
mod files;
mod permission;
mod plan_editor;
mod task;
mod thinking;
mod trace;
mod turn;
mod words;

pub use turn::TurnView;
pub use words::{status_word, way_label};
