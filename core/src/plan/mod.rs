//! ReCAP: a tree of plans, the edits that refine them, and the bounded prompt. Pure.
//!
//! The question has a plan, and so does every composite task that has begun. Dependencies stay
//! within one plan and never form a cycle.

mod edit;
mod prompt;
mod task;
mod tree;

pub use edit::{Edit, Rules, refine};
pub use prompt::{Briefing, result_lines};
pub use task::{End, Scope, Specialist, Status, Summary, Task, TaskId};
pub use tree::{Phase, Plan, Tree, Turn};
