//! What a server sends, as text for a model and a reader. Pure.

use serde_json::Value;

use crate::json::Json;
use crate::settings::Key;

/// A run of this many of a key's characters gives it away.
const TELLING_RUN: usize = 12;
/// A shorter key is also part of ordinary words.
const DISTINCT_KEY: usize = 8;

/// The text of a call's result. What is not text is named, so that nothing is lost unseen.
pub fn text_of(result: &Value) -> String {
    let blocks = result.list("content");
    let words = |block: &Value| block.first_text(&["text", "resource/text"]).map(str::to_owned);
    let mut parts = Vec::new();
    if !result.at("structuredContent").is_null() && blocks.iter().all(|one| words(one).is_none()) {
        parts.push(format!("{:#}", result.at("structuredContent")));
    }
    parts.extend(blocks.iter().map(|block| match block.text("type") {
        "text" => block.text("text").to_owned(),
        "resource_link" => format!("{}: {}", block.text("name"), block.text("uri")),
        kind => words(block).unwrap_or_else(|| format!("({kind} left out: only text is read)")),
    }));
    parts.join("\n\n")
}

/// `text` with no trace of `key`, and otherwise unchanged: it may be quoted as evidence.
pub fn without_key(text: &str, key: &Key) -> String {
    let key = key.reveal();
    let length = key.len().min(TELLING_RUN);
    let runs = (0..key.len()).filter_map(|at| key.get(at..at + length));
    let mut hidden = vec![false; text.len()];
    for (at, run) in runs.flat_map(|run| text.match_indices(run)) {
        let before = text.get(..at).and_then(|text| text.chars().next_back());
        let after = text.get(at + run.len()..).and_then(|text| text.chars().next());
        if length >= DISTINCT_KEY || !before.into_iter().chain(after).any(char::is_alphanumeric) {
            hidden.iter_mut().skip(at).take(run.len()).for_each(|byte| *byte = true);
        }
    }
    let mut clean = String::new();
    let mut was_hidden = false;
    for (at, c) in text.char_indices() {
        let is_hidden = hidden.get(at) == Some(&true);
        match (is_hidden, was_hidden) {
            (true, false) => clean.push_str("[key]"),
            (true, true) => {}
            (false, _) => clean.push(c),
        }
        was_hidden = is_hidden;
    }
    clean
}
