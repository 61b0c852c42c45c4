//! The events of a run, their SSE encoding, and the fold from events to the display. Pure.

mod contract;
pub(crate) mod sse;

pub use contract::*;
