//! Scripted stand-ins for the model that judges and repairs claims.

use footnote_core::internal::model::{Message, Reply, Request, ToolCall};
use serde_json::{Value, json};

/// The reply of a judge that finds every claim supported and repairs none; `None` for a request
/// that is not the citation agent's.
pub fn agree(request: &Request) -> Option<Reply> {
    let (tool, message) = parts(request)?;
    Some(call(tool, agreeing_arguments(tool, message)?))
}

/// The arguments with which [`agree`] calls `tool`, given the request's one message.
fn agreeing_arguments(tool: &str, message: &str) -> Option<String> {
    arguments(tool, message, |_| Some("supported"), |_| None)
}

/// The reply of a model that gives each claim the `verdict` or the `repair` for its text, and
/// skips those that have none. `None` for a request that is not the citation agent's.
pub fn answer(
    request: &Request,
    verdict: impl Fn(&str) -> Option<&'static str>,
    repair: impl Fn(&str) -> Option<&'static str>,
) -> Option<Reply> {
    let (tool, message) = parts(request)?;
    Some(call(tool, arguments(tool, message, verdict, repair)?))
}

/// A reply that is one call of `tool`.
pub fn call(tool: &str, arguments: String) -> Reply {
    let call = ToolCall { id: "call-1".into(), name: tool.into(), arguments };
    Reply { calls: vec![call], ..Reply::default() }
}

fn parts(request: &Request) -> Option<(&str, &str)> {
    let ([tool], [Message::User { text }]) = (&*request.tools, &*request.messages) else {
        return None;
    };
    Some((&tool.name, text))
}

fn arguments(
    tool: &str,
    message: &str,
    verdict: impl Fn(&str) -> Option<&'static str>,
    repair: impl Fn(&str) -> Option<&'static str>,
) -> Option<String> {
    let message: Value = serde_json::from_str(message).ok()?;
    let claims = message.get("claims")?.as_array()?.iter();
    let claims =
        claims.filter_map(|claim| Some((claim.get("claim")?, claim.get("text")?.as_str()?)));
    let arguments = match tool {
        "judge_claims" => {
            let entry = |(claim, text)| {
                Some(json!({"claim": claim, "verdict": verdict(text)?, "reason": "As scripted."}))
            };
            json!({"verdicts": claims.filter_map(entry).collect::<Vec<_>>()})
        }
        "repair_claims" => {
            let entry = |(claim, text)| Some(json!({"claim": claim, "text": repair(text)?}));
            json!({"repairs": claims.filter_map(entry).collect::<Vec<_>>()})
        }
        _ => return None,
    };
    Some(arguments.to_string())
}
