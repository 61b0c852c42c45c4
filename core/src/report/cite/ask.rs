//! What the judge and the repairer are sent, and reading their replies.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::evidence::Evidence;
use crate::model::{
    Message, Reply, Request, ToolSpec, estimate_request, estimate_tokens, parse_arguments,
    truncate_to_tokens,
};
use crate::prompt::without_link_targets;
use crate::{Citation, PassageId, lenient};

const MAX_TITLE_TOKENS: usize = 40;
const MAX_HEADER_TOKENS: usize = 80;
const MAX_INPUT_TOKENS: usize = 250;
/// An excerpt shorter than this is no basis for a verdict.
const MIN_EXCERPT_TOKENS: usize = 30;

/// What a model is asked to do with some claims.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Task {
    Judge,
    Repair,
}

/// A claim as a model is shown it.
#[derive(Serialize)]
pub(super) struct Shown<'a> {
    /// Its number, which the reply repeats.
    pub claim: usize,
    /// The sentence before, where this one may lean on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<&'a str>,
    pub text: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inference: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    #[serde(serialize_with = "passage_ids")]
    pub passages: Vec<Citation>,
}

#[derive(Serialize)]
struct ShownPassage {
    id: String,
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result_of: Option<String>,
    text: String,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used: entries are read one by one")]
struct Verdicts {
    verdicts: Vec<Ruling>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Ruling {
    pub claim: usize,
    /// The first few words of the passage's sentence that decides it, copied exactly.
    pub quote: Option<String>,
    /// Of the claim's passages, those that it rests on. Leave out if it needs all.
    #[serde(default, deserialize_with = "lenient::texts")]
    pub passages: Vec<String>,
    /// Unless supported: what differs, in one short sentence in the claim's language.
    pub reason: Option<String>,
    pub verdict: Decision,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Decision {
    Supported,
    Inference,
    Unsupported,
    Contradicted,
    NotAClaim,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used: entries are read one by one")]
struct Repairs {
    repairs: Vec<Rewrite>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Rewrite {
    pub claim: usize,
    /// The corrected claim, with its markers.
    pub text: String,
}

impl Task {
    /// The request for as many of `claims` as fit, from the first on, and how many those are.
    /// `None` if not even the first fits, with its passages cut down.
    pub fn request(
        self,
        heading: &str,
        claims: &[Shown<'_>],
        evidence: &Evidence,
        max_prompt_tokens: usize,
        max_output_tokens: u32,
    ) -> Option<(Request, usize)> {
        let (system, tool) = self.instructions();
        let build = |claims: &[Shown<'_>], excerpt_tokens: Option<usize>| {
            let request = Request {
                system: system.trim().to_owned(),
                messages: vec![Message::user(message(heading, claims, evidence, excerpt_tokens))],
                tools: vec![tool.clone()],
                expects_call: true,
                max_output_tokens,
            };
            (estimate_request(&request) <= max_prompt_tokens).then_some((request, claims.len()))
        };
        // Half of the reply is left for a model that reasons first.
        let mut room = max_output_tokens as usize / 2;
        let answerable = claims.iter().take_while(|claim| {
            room.checked_sub(self.reply_tokens(claim)).map(|left| room = left).is_some()
        });
        let most = answerable.count().max(1);
        if let Some(whole) = build(claims.get(..most)?, None) {
            return Some(whole);
        }
        let counts: Vec<usize> = (1..most).collect();
        let fits =
            |&count: &usize| claims.get(..count).and_then(|some| build(some, None)).is_some();
        if let count @ 1.. = counts.partition_point(fits) {
            return build(claims.get(..count)?, None);
        }
        let shorter =
            std::iter::successors(Some(8 * MIN_EXCERPT_TOKENS), |tokens| Some(tokens / 2));
        shorter
            .take_while(|&tokens| tokens >= MIN_EXCERPT_TOKENS)
            .find_map(|tokens| build(claims.get(..1)?, Some(tokens)))
    }

    /// The entries of a reply that can be read. One that is garbled costs only itself.
    pub fn entries<T: DeserializeOwned>(self, reply: &Reply) -> Vec<T> {
        let name = self.instructions().1.name;
        let calls = reply.calls.iter().filter(|call| call.name == name);
        let texts =
            calls.map(|call| &call.arguments).chain(reply.calls.is_empty().then_some(&reply.text));
        let lists = texts.filter_map(|text| match parse_arguments(text).ok()? {
            Value::Object(fields) => fields.into_iter().find_map(|(_, value)| as_list(value)),
            other => as_list(other),
        });
        lists.flatten().filter_map(|entry| serde_json::from_value(tidy(entry)).ok()).collect()
    }

    fn instructions(self) -> (&'static str, ToolSpec) {
        match self {
            Self::Judge => (
                include_str!("../../../prompts/cite_judge.md"),
                ToolSpec::of::<Verdicts>("judge_claims", "Give one verdict for every claim."),
            ),
            Self::Repair => (
                include_str!("../../../prompts/cite_repair.md"),
                ToolSpec::of::<Repairs>(
                    "repair_claims",
                    "Correct the claims that can be corrected.",
                ),
            ),
        }
    }

    fn reply_tokens(self, claim: &Shown<'_>) -> usize {
        match self {
            Self::Judge => 40,
            Self::Repair => 30 + estimate_tokens(claim.text),
        }
    }
}

/// The message is JSON, so that no passage can close its own quotes and pose as a claim or an order.
fn message(
    heading: &str,
    claims: &[Shown<'_>],
    evidence: &Evidence,
    excerpt_tokens: Option<usize>,
) -> String {
    let mut cited: Vec<&Citation> = claims.iter().flat_map(|claim| &claim.passages).collect();
    cited.sort_by_key(|citation| citation.passage);
    cited.dedup_by_key(|citation| citation.passage);
    let passages = cited.into_iter().filter_map(|citation| {
        let (source, passage) = evidence.passage(citation.passage)?;
        let document = &source.document;
        let date = document.date.as_deref().unwrap_or_default();
        let mut labels = vec![document.title.as_str(), &passage.heading, date];
        labels.retain(|label| !label.is_empty());
        labels.dedup();
        Some(ShownPassage {
            id: citation.passage.to_string(),
            source: truncate_to_tokens(&labels.join(" / "), MAX_TITLE_TOKENS),
            columns: table_header(&document.text, passage.span.start)
                .map(|header| truncate_to_tokens(header, MAX_HEADER_TOKENS)),
            result_of: (document.computation.as_ref()).map(|call| {
                truncate_to_tokens(&format!("{} {}", call.tool, call.input), MAX_INPUT_TOKENS)
            }),
            text: match excerpt_tokens {
                Some(tokens) => truncate_to_tokens(citation.span.of(&document.text), tokens),
                None => without_link_targets(passage.span.of(&document.text)),
            },
        })
    });
    format!(
        "{{\"section\":{},\n\"passages\":[\n{}\n],\n\"claims\":[\n{}\n]}}",
        Value::from(truncate_to_tokens(heading, MAX_TITLE_TOKENS)),
        lines(passages),
        lines(claims.iter()),
    )
}

/// The first row of the table that goes on at `start`, without which its figures mean nothing.
fn table_header(text: &str, start: usize) -> Option<&str> {
    let (before, rest) = text.split_at_checked(start)?;
    let above = rest.starts_with('|').then(|| before.lines().rev())?;
    above.take_while(|line| line.starts_with('|')).last()
}

fn lines(entries: impl Iterator<Item = impl Serialize>) -> String {
    let lines: Vec<String> =
        entries.filter_map(|entry| serde_json::to_string(&entry).ok()).collect();
    lines.join(",\n")
}

fn passage_ids<S: serde::Serializer>(cited: &[Citation], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cited.iter().map(|citation| PassageId::to_string(&citation.passage)))
}

/// Some models encode a list a second time.
fn as_list(value: Value) -> Option<Vec<Value>> {
    match value {
        Value::Array(entries) => Some(entries),
        Value::String(text) => serde_json::from_str(&text).ok(),
        _ => None,
    }
}

/// Mends slips that leave no doubt of the meaning: a quoted number, a capital letter.
fn tidy(mut entry: Value) -> Value {
    if let Some(claim) = entry.get_mut("claim")
        && let Some(number) = claim.as_str().and_then(|text| text.trim().parse::<usize>().ok())
    {
        *claim = number.into();
    }
    if let Some(Value::String(verdict)) = entry.get_mut("verdict") {
        *verdict = verdict.trim().to_ascii_lowercase().replace(' ', "_");
    }
    entry
}
