//! Writing the clock's time as text.

use std::time::{Duration, UNIX_EPOCH};

/// The end of the year 9999, past which the format has no digits.
const LATEST_MS: u64 = 253_402_300_799_999;

/// ISO 8601, in UTC.
pub fn timestamp(ms: u64) -> String {
    humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(ms.min(LATEST_MS)))
        .to_string()
}

/// `YYYY-MM-DD`, in UTC.
pub fn date(ms: u64) -> String {
    timestamp(ms).chars().take_while(|&c| c != 'T').collect()
}
