//! A reply while it arrives.

use serde_json::Value;

use super::think::ThinkTags;
use crate::json::Json;
use crate::model::{Finish, ToolCall, Usage};
use crate::{Failure, FailureKind};

/// No reply needs more, and each is looked up among the others.
const MAX_CALLS: usize = 256;
const MAX_LINKS: usize = 100;

/// A page that the provider's own search found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    /// Its address.
    pub url: String,
    /// Its title; may be empty.
    pub title: String,
}

#[derive(Default)]
pub(super) struct Draft {
    pub content: ThinkTags,
    pub reasoning: String,
    pub calls: Vec<ToolCall>,
    pub links: Vec<Link>,
    pub usage: Option<Usage>,
    /// Set once the provider has said why the reply ends. Without it the stream broke off.
    pub finish: Option<Finish>,
    /// Whether the last event is in.
    pub ended: bool,
}

impl Draft {
    pub fn add_call(&mut self, id: &str, name: &str, arguments: &str) -> Result<(), Failure> {
        if self.calls.len() == MAX_CALLS {
            return Err(Failure::new(FailureKind::BadModelOutput, "too many tool calls"));
        }
        self.calls.push(ToolCall { id: id.into(), name: name.into(), arguments: arguments.into() });
        Ok(())
    }

    pub fn add_link(&mut self, page: &Value) {
        if let Some(url) = page.first_text(&["url", "uri"])
            && self.links.len() < MAX_LINKS
            && self.links.iter().all(|link| link.url != url)
        {
            self.links.push(Link { url: url.to_owned(), title: page.text("title").to_owned() });
        }
    }
}

/// Arguments as text, whether they came as that or as JSON.
pub(super) fn arguments_text(arguments: &Value) -> String {
    match arguments {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        json => json.to_string(),
    }
}

/// A reply that the provider stopped on purpose.
pub(super) fn withheld(reason: &str) -> Failure {
    Failure::new(FailureKind::Rejected, format!("the reply was withheld: {reason}"))
}
