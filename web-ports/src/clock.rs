//! Time.

use footnote_core::ports::Clock;
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use gloo_timers::future::TimeoutFuture;

/// `setTimeout` fires at once for anything longer.
const LONGEST_TIMEOUT_MS: u64 = i32::MAX as u64;

pub struct Timers;

impl Clock for Timers {
    fn now_ms(&self) -> u64 {
        now_ms()
    }

    fn sleep(&self, ms: u64) -> LocalBoxFuture<'static, ()> {
        sleep(ms).boxed_local()
    }
}

/// Milliseconds since the Unix epoch.
pub fn now_ms() -> u64 {
    js_sys::Date::now() as u64
}

/// Waits. Dropping the future clears its timer.
pub fn sleep(ms: u64) -> TimeoutFuture {
    TimeoutFuture::new(ms.min(LONGEST_TIMEOUT_MS) as u32)
}
