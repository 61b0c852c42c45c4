//! Where a server departs from its protocol, learnt from what it refuses.

use crate::{Failure, FailureKind};

/// One departure, and so one change to later requests.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quirk {
    /// The model has no tool calling, so calls are written as JSON.
    NoTools,
    /// The server cannot hold that JSON to a schema.
    NoSchema,
    /// A tool call cannot be demanded.
    NoForcedCall,
    /// `stream_options` is an unknown field.
    NoStreamOptions,
    /// The output limit is named `max_completion_tokens`.
    CompletionTokens,
    /// The model's output limit is below the one asked for.
    SmallOutput,
    /// Tools work only with reasoning switched off.
    NoReasoning,
    /// The model has no reasoning to encrypt.
    NoEncryptedReasoning,
    /// Every past turn of the model's must have `reasoning_content`, if only an empty one.
    AlwaysReasoning,
    /// Claude is served over Chat Completions, and caches only what is marked.
    CacheMarks,
}

/// A field of ours, the words by which a refusal of it is known, and the way round.
/// Narrow causes come first, since their messages mention tools too.
const LESSONS: &[(&str, &[&str], Quirk)] = &[
    ("\"max_tokens\":", &["max_completion_tokens"], Quirk::CompletionTokens),
    ("\"stream_options\":", &["stream_options", "include_usage"], Quirk::NoStreamOptions),
    ("\"include\":", &["encrypted", "'include'"], Quirk::NoEncryptedReasoning),
    ("\"tools\":", &["reasoning_effort"], Quirk::NoReasoning),
    ("\"messages\":", &["reasoning_content"], Quirk::AlwaysReasoning),
    ("\"tool_choice\":", &["tool_choice", "tool choice"], Quirk::NoForcedCall),
    ("\"tools\":", NO_TOOLS, Quirk::NoTools),
    ("\"json_schema\"", &["response_format", "schema", "format", "grammar"], Quirk::NoSchema),
    ("\"responseJsonSchema\":", &["schema", "json mode"], Quirk::NoSchema),
    ("", TOO_MUCH_OUTPUT, Quirk::SmallOutput),
];

const NO_TOOLS: &[&str] = &[
    "support tool",
    "support function",
    "tools is not supported",
    "tools are not supported",
    "tools not supported",
    "tool use is not supported",
    "calling is not supported",
    "calling` is not supported",
    "calling is not enabled",
    "parameter: 'tools'",
    "supplied: tools",
    "--jinja",
    "tool-call-parser",
];

const TOO_MUCH_OUTPUT: &[&str] =
    &["max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens"];

/// The quirks of one model.
#[derive(Debug, Clone, Default)]
pub(super) struct Quirks(Vec<Quirk>);

impl Quirks {
    pub fn of(known: &[Quirk]) -> Self {
        Self(known.to_vec())
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.0.contains(&quirk)
    }

    pub fn add(&mut self, quirk: Quirk) {
        if !self.has(quirk) {
            self.0.push(quirk);
        }
    }

    /// The further quirk that would explain why `body`, sent with these, was refused.
    pub fn explain(&self, body: &str, failure: &Failure) -> Option<Quirk> {
        // A missing ability is a 400 at Ollama, a 404 at OpenRouter and a 500 at llama.cpp.
        use FailureKind::{Overloaded, Rejected, UnknownModel};
        if !matches!(failure.kind, Rejected | UnknownModel | Overloaded) {
            return None;
        }
        let words = failure.detail.to_lowercase();
        let fits = |(field, phrases, quirk): &&(&str, &[&str], Quirk)| {
            !self.has(*quirk)
                && phrases.iter().any(|phrase| words.contains(phrase))
                && body.contains(field)
        };
        LESSONS.iter().find(fits).map(|&(_, _, quirk)| quirk)
    }
}
