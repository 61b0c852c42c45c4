//! The events of a run, their SSE encoding, and the fold from events to the display. Pure.

mod contract;
pub(crate) mod reader;
pub(crate) mod sse;
pub(crate) mod view;

pub use contract::*;
