//! What a service's error means. Services agree on neither statuses nor codes, so words count too.

use serde_json::Value;

use crate::json::Json;
use crate::settings::Key;
use crate::{Failure, FailureKind};

const MAX_DETAIL_CHARS: usize = 300;

const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "context window",
    "prompt is too long",
    "prompt too long",
    "input token count",
    "maximum context length",
    "reduce the length",
    "exceed_context_size_error",
    "greater than the context length",
    "exceed context limit",
    "range of input length",
];
const BAD_KEY: &[&str] = &[
    "api_key_invalid",
    "invalid_api_key",
    "incorrect api key",
    "invalid api key",
    "authentication_error",
];
const QUOTA: &[&str] = &[
    "insufficient_quota",
    "credit balance is too low",
    "insufficient balance",
    "insufficient credits",
    "insufficient budget",
    "arrearage",
    // Gemini words all its limits alike; only the quota's id tells a day's from a minute's.
    "perday",
];
const UNKNOWN_MODEL: &[&str] =
    &["model_not_found", "model not exist", "not a valid model", "invalid model", "unknown model"];
const RATE: &[&str] = &["rate_limit", "ratelimit", "rate limit", "resource_exhausted"];
const SERVER: &[&str] = &["overloaded", "server_error", "api_error", "unavailable", "timeout"];

/// Sorts an error reply. `status` is 200 for an error inside a stream.
///
/// The detail holds the service's words as they came, which may repeat the key.
pub fn classify(status: u16, body: &str) -> Failure {
    let parsed: Value = serde_json::from_str(body).unwrap_or_default();
    let json = parsed.get(0).unwrap_or(&parsed);
    let inner = ["error/code", "error/status_code", "code"].iter().map(|path| json.count(path));
    let inner = inner.filter_map(|code| u16::try_from(code).ok()).find(|c| (400..600).contains(c));
    let status = if status == 200 { inner.unwrap_or(status) } else { status };

    let kind = kind_of(status, &body.to_lowercase());
    let detail = match (status, words(json, body).trim()) {
        (200, words) => words.to_owned(),
        (_, "") => format!("HTTP {status}"),
        (_, words) => format!("HTTP {status}: {words}"),
    };
    let retry_after_ms = match kind {
        FailureKind::BadModelOutput => Some(0),
        FailureKind::RateLimited => json
            .list("error/details")
            .iter()
            .find_map(|detail| seconds_to_ms(detail.text("retryDelay").trim_end_matches('s'))),
        _ => None,
    };
    Failure { retry_after_ms, ..Failure::new(kind, detail) }
}

fn kind_of(status: u16, body: &str) -> FailureKind {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
    let names_missing_model = says(&["model"]) && !body.trim_start().starts_with('<');
    match status {
        // The body holds the model's own words, which must not be taken for the service's.
        _ if says(&["tool_use_failed"]) => FailureKind::BadModelOutput,
        402 | 432 | 433 => FailureKind::Quota,
        _ if says(QUOTA) => FailureKind::Quota,
        429 => FailureKind::RateLimited,
        401 => FailureKind::BadKey,
        _ if says(BAD_KEY) => FailureKind::BadKey,
        413 => FailureKind::ContextOverflow,
        _ if says(OVERFLOW) => FailureKind::ContextOverflow,
        _ if says(UNKNOWN_MODEL) => FailureKind::UnknownModel,
        404 if names_missing_model => FailureKind::UnknownModel,
        403 | 200 if says(RATE) => FailureKind::RateLimited,
        403 if !says(&["flagged", "moderation", "region"]) => FailureKind::BadKey,
        408 | 409 | 500.. => FailureKind::Overloaded,
        200 if says(SERVER) => FailureKind::Overloaded,
        200 => FailureKind::Interrupted,
        _ => FailureKind::Rejected,
    }
}

/// The part of an error that is meant for people.
fn words(json: &Value, body: &str) -> String {
    const PLACES: &[&str] = &[
        "error/metadata/raw",
        "error/message",
        "error/info",
        "error",
        "detail/error",
        "detail",
        "readableMessage",
        "message",
    ];
    match json.first_text(PLACES) {
        Some(words) => words.to_owned(),
        None if body.trim_start().starts_with('<') => String::new(),
        None => body.to_owned(),
    }
}

/// The wait that a reply's headers ask for. A date instead of a number is left to the back-off.
pub(super) fn retry_after_ms(headers: &[(String, String)]) -> Option<u64> {
    let header = |wanted| headers.iter().find(|(name, _)| name == wanted).map(|(_, value)| value);
    let exact = header("retry-after-ms").and_then(|ms| ms.trim().parse().ok());
    exact.or_else(|| seconds_to_ms(header("retry-after")?))
}

fn seconds_to_ms(seconds: &str) -> Option<u64> {
    let seconds = seconds.trim().parse::<f64>().ok().filter(|seconds| *seconds >= 0.0)?;
    Some((seconds * 1000.0) as u64)
}

/// One short line with no trace of `key`, which services echo whole, cut short or half masked.
pub(crate) fn scrub(detail: &str, key: &Key) -> String {
    /// A word that shares a run this long with the key is hidden.
    const RUN: usize = 8;
    let key = key.reveal();
    let is_edge = |c: char| !(c.is_alphanumeric() || matches!(c, '-' | '_'));
    let reveals = |word: &str| match key.len() {
        0 => false,
        // A short key is also part of ordinary words.
        1..RUN => {
            word.contains(key)
                && (key.contains(is_edge) || word.split(is_edge).any(|part| part == key))
        }
        _ => (0..key.len()).filter_map(|at| key.get(at..at + RUN)).any(|run| word.contains(run)),
    };
    let words = detail.split_whitespace().take(MAX_DETAIL_CHARS);
    let line = words.map(|word| if reveals(word) { "[key]" } else { word }).collect::<Vec<_>>();
    let mut line = line.join(" ");
    if let Some((end, _)) = line.char_indices().nth(MAX_DETAIL_CHARS) {
        line.truncate(end);
        line.push('…');
    }
    line
}
