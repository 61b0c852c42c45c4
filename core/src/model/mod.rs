//! Talking to a language model.

mod arguments;
mod message;
mod tokens;

use futures::future::LocalBoxFuture;

pub use arguments::parse_arguments;
pub use message::{Echo, Finish, Message, Reply, Request, ToolCall, ToolSpec, Usage};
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
