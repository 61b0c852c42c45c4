//! Talking to a language model.

mod arguments;
mod catalog;
pub mod demo;
mod display;
mod message;
mod preset;
mod protocol;
mod quirks;
mod remote;
mod tokens;
mod written_calls;

use futures::future::LocalBoxFuture;

pub use arguments::parse_arguments;
pub use catalog::{ListedModel, list_models, test_connection};
pub use message::{Echo, Finish, Message, Reply, Request, ToolCall, ToolSpec, Usage};
pub use preset::{PRESETS, Preset};
pub use protocol::{Link, ReplyDecoder};
pub(crate) use remote::Remote;
pub use remote::connect;
pub use tokens::{estimate_request, estimate_tokens, truncate_to_tokens};

use crate::Failure;

/// A language model, or a stand-in for one.
pub trait Model {
    /// Makes one attempt, passing the reply's visible text to `on_text` as it arrives.
    ///
    /// The caller retries, so that every attempt is counted against the person's limits. A
    /// stream that breaks off is an error, never a short reply.
    fn complete<'a>(
        &'a self,
        request: &'a Request,
        on_text: &'a dyn Fn(&str),
    ) -> LocalBoxFuture<'a, Result<Reply, Failure>>;
}
