//! When to try again.

use crate::platform::Clock;
use crate::{Failure, FailureKind};

const LONGEST_BACK_OFF_MS: u64 = 30_000;
/// A service that asks for a longer wait has in effect refused.
pub(super) const LONGEST_WAIT_MS: u64 = 120_000;
pub(super) const SHORT_WAIT_MS: u64 = 30_000;
const SHORT_ATTEMPTS: u32 = 4;

/// How long to wait after attempt number `attempt`, counted from 1. `None` means give up.
///
/// `seed` spreads out requests that failed together.
pub fn retry_delay_ms(failure: &Failure, attempt: u32, seed: u64) -> Option<u64> {
    let (attempts, first_ms) = match failure.kind {
        _ if !failure.is_transient() => return None,
        FailureKind::RateLimited => (8, 2_000),
        FailureKind::Overloaded => (5, 1_000),
        // The next request is adapted to the refusal, and a server may need several such steps.
        FailureKind::Rejected => (8, 0),
        // A wrong address or a CORS setting will not mend, so the person should hear soon.
        FailureKind::Unreachable => (3, 500),
        _ => (4, 500),
    };
    if attempt >= attempts {
        return None;
    }
    let jitter = |range: u64| mix(seed, attempt) % (range + 1);
    match failure.retry_after_ms {
        Some(wait) if wait > LONGEST_WAIT_MS => None,
        Some(wait) => Some(wait + jitter(wait / 10)),
        None => {
            let longest = LONGEST_BACK_OFF_MS.min(first_ms << attempt.saturating_sub(1));
            Some(longest - jitter(longest / 2))
        }
    }
}

/// Retries briefly, for a search that other sources can answer or a test that a person awaits.
pub(crate) async fn retrying<T, F: Future<Output = Result<T, Failure>>>(
    clock: &dyn Clock,
    attempt: impl Fn() -> F,
) -> Result<T, Failure> {
    let mut attempts = 0;
    loop {
        attempts += 1;
        let failure = match attempt().await {
            Ok(value) => return Ok(value),
            Err(failure) => failure,
        };
        match retry_delay_ms(&failure, attempts, clock.now_ms()) {
            Some(ms) if attempts < SHORT_ATTEMPTS && ms <= SHORT_WAIT_MS => clock.sleep(ms).await,
            _ => return Err(failure),
        }
    }
}

/// SplitMix64's output step, which makes near seeds give far values.
fn mix(seed: u64, attempt: u32) -> u64 {
    let x = seed.wrapping_add(0x9E37_79B9_7F4A_7C15_u64.wrapping_mul(attempt.into()));
    let x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}
