//! Noticing that a reply has stalled.

use std::cell::Cell;
use std::pin::pin;

use futures::future::{Either, select};

use crate::platform::Clock;
use crate::{Failure, FailureKind};

/// Silence is counted in ticks: a timer for each piece of a stream would be costly, and a
/// difference of times would take a laptop's sleep for a stall.
const TICK_MS: u64 = 5_000;

/// The longest silences to put up with.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Patience {
    /// Before the reply is under way.
    pub first_ms: u64,
    /// Once it is.
    pub between_ms: u64,
}

#[derive(Default)]
pub(super) struct Watchdog {
    silent_ms: Cell<u64>,
    under_way: Cell<bool>,
}

impl Watchdog {
    pub fn heard(&self, under_way: bool) {
        self.silent_ms.set(0);
        self.under_way.set(under_way);
    }

    /// Resolves, with the length of the silence, once it is too long.
    ///
    /// `queue` counts what a server that takes requests in turn has sent to others. While that
    /// moves, a reply that has not begun is waiting in line and has not stalled.
    pub async fn bark(&self, clock: &dyn Clock, limit: Patience, queue: Option<&Cell<u64>>) -> u64 {
        loop {
            let before = queue.map(Cell::get);
            clock.sleep(TICK_MS).await;
            let under_way = self.under_way.get();
            let in_line = !under_way && queue.map(Cell::get) != before;
            self.silent_ms.update(|silent| if in_line { 0 } else { silent + TICK_MS });
            let limit_ms = if under_way { limit.between_ms } else { limit.first_ms };
            if self.silent_ms.get() > limit_ms {
                return limit_ms;
            }
        }
    }
}

/// Gives up on `work` after `ms`, however busy it is.
pub(crate) async fn within<T>(
    clock: &dyn Clock,
    ms: u64,
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    match select(pin!(work), clock.sleep(ms)).await {
        Either::Left((result, _)) => result,
        Either::Right(_) => {
            Err(Failure::new(FailureKind::Interrupted, format!("no result in {} s", ms / 1000)))
        }
    }
}
