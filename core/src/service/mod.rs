//! Calling an outside service: limits, time-outs, retries, and what its errors mean.

mod client;
mod limiter;
mod refusal;
mod retry;
mod watchdog;

pub(crate) use client::{Client, Network, Policy, Progress, check_key};
pub(crate) use limiter::{Limiters, Rate};
pub use refusal::classify;
pub(crate) use refusal::scrub;
pub use retry::retry_delay_ms;
pub(crate) use retry::retrying;
pub(crate) use watchdog::{Patience, within};

use serde_json::Value;

use crate::platform::HttpRequest;
use crate::settings::Key;

impl HttpRequest {
    pub(crate) fn get(url: String) -> Self {
        Self { url, headers: Vec::new(), body: None }
    }

    pub(crate) fn post(url: String, body: &Value) -> Self {
        Self { body: Some(body.to_string()), ..Self::get(url) }
            .header("content-type", "application/json")
    }

    /// Adds a header unless it is empty: each one is a chance for a preflight to fail.
    pub(crate) fn header(mut self, name: &str, value: &str) -> Self {
        if !value.is_empty() {
            self.headers.push((name.to_owned(), value.to_owned()));
        }
        self
    }

    pub(crate) fn bearer(self, key: &Key) -> Self {
        match key.reveal() {
            "" => self,
            key => self.header("authorization", &format!("Bearer {key}")),
        }
    }
}
