//! The events of a run, their SSE encoding, and the fold from events to the display. Pure.

mod contract;
pub(crate) mod history;
pub(crate) mod reader;
pub(crate) mod view;

pub use contract::*;

/// What events call a run's `number`th tool call.
pub(crate) fn call_id(number: u32) -> String {
    format!("c{number}")
}
