//! The agent's network and clock in a page, a worker or Node: nothing here needs `window`.

mod abort;
mod clock;
mod fetch;

use std::rc::Rc;

use footnote_core::ports::Ports;

pub use abort::abortable;
pub use clock::{now_ms, sleep};
pub use fetch::fetch;

thread_local! {
    static PORTS: Ports = Ports::new(Rc::new(fetch::Fetch), Rc::new(clock::Timers));
}

/// The network and the clock. All callers share each service's rate limit.
pub fn ports() -> Ports {
    PORTS.with(Ports::clone)
}
