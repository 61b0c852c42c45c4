//! The state of one question, changed only by updates.
//!
//! ```text
//! steps ──Update──▶ log ──reducers──▶ RunState ──▶ next steps
//!                    └──▶ events
//! ```
//!
//! The state is a pure fold of the log. Nothing here calls a service.

mod budget;
mod feed;
mod journal;
mod log;
mod manuscript;
mod question;
mod state;
mod update;
mod worker;

pub use budget::{Admission, Budget, Charge, Hold, Prices};
pub use feed::Sink;
pub use journal::Record;
pub use log::{Log, Recorder};
pub use manuscript::{Manuscript, Part, Progress, Role};
pub use question::{Effort, Question, SourceChoice};
pub use state::{EarlierTurn, Note, RunState};
pub use update::{Change, Update};
pub use worker::{ToolResult, Worker};
