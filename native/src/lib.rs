//! The network and the clock that [`footnote_core`] needs, for a native program.
//!
//! Each request has a thread of its own, so any executor will do. The default feature `https`
//! brings in TLS.

mod http;

use std::rc::Rc;
use std::time::{Duration, SystemTime};

use footnote_core::ports::{Clock, Ports};
use futures::future::LocalBoxFuture;

/// Real time and the real network. Clones share each service's rate limit.
pub fn ports() -> Ports {
    Ports::new(Rc::new(http::Threads), Rc::new(WallClock))
}

struct WallClock;

impl Clock for WallClock {
    fn now_ms(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
    }

    fn sleep(&self, ms: u64) -> LocalBoxFuture<'static, ()> {
        Box::pin(futures_timer::Delay::new(Duration::from_millis(ms)))
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
#[doc = include_str!("../../docs/tools.md")]
struct Manual;
