//! Keeping a sub-agent's history within its window. Pure.

use crate::evidence::Evidence;
use crate::model::{Message, Request, estimate_request, estimate_tokens, truncate_to_tokens};
use crate::prompt::{Block, fair_shares, one_line, render_all};
use crate::run::Worker;

/// A shorter history, if `request` with the whole one would pass `tokens`.
///
/// All but the latest turn becomes a list of the calls made and the passages seen. No model is
/// needed, and nothing is lost: each passage can be read again by its id.
pub fn summarise(
    request: &Request,
    worker: &Worker,
    evidence: &Evidence,
    tokens: usize,
) -> Option<Vec<Message>> {
    let size_with = |messages: &[Message]| {
        estimate_request(&Request {
            messages: [&request.messages, messages].concat(),
            ..request.clone()
        })
    };
    let latest =
        worker.messages.iter().rposition(|message| matches!(message, Message::Assistant { .. }))?;
    let (older, latest) = worker.messages.split_at_checked(latest)?;
    if older.is_empty() || size_with(&worker.messages) <= tokens {
        return None;
    }
    let free = tokens.saturating_sub(size_with(&[]));
    // Half of what is left, so that the next turns fit without another summary.
    let room = (tokens.saturating_sub(size_with(latest)) / 2).max(free / 4);

    let calls =
        worker.calls.iter().map(|call| one_line(&format!("{} {}", call.name, call.arguments), 150));
    let mut seen = Vec::new();
    for &id in worker.shown.iter().flatten() {
        if !seen.contains(&id) {
            seen.push(id);
        }
    }
    let passages =
        seen.iter().filter_map(|&id| Some(format!("[{id}] {}", one_line(evidence.text(id)?, 200))));
    let summary = render_all(
        &[Block::new("calls_so_far", calls), Block::new("passages_seen", passages)],
        room,
    );
    Some([&[Message::user(summary)], latest].concat())
}

/// `request` with `history` after its opening message, and `notice` at the very end.
pub fn attach(
    mut request: Request,
    history: &[Message],
    notice: Option<&str>,
    tokens: usize,
) -> Request {
    for message in history {
        // Some providers insist that roles alternate.
        match (request.messages.last_mut(), message) {
            (Some(Message::User { text }), Message::User { text: more }) => text.push_str(more),
            _ => request.messages.push(message.clone()),
        }
    }
    let notice = notice.map(|notice| format!("\n\n{notice}")).unwrap_or_default();
    let excess = (estimate_request(&request) + estimate_tokens(&notice)).saturating_sub(tokens);
    if excess > 0 {
        shorten_outputs(&mut request.messages, excess);
    }
    if let Some(Message::User { text } | Message::Tool { output: text, .. }) =
        request.messages.last_mut()
    {
        text.push_str(&notice);
    }
    request
}

/// The last resort, for one turn whose results alone are too much.
fn shorten_outputs(messages: &mut [Message], excess: usize) {
    let outputs = messages.iter_mut().filter_map(|message| match message {
        Message::Tool { output, .. } => Some(output),
        _ => None,
    });
    let outputs: Vec<_> = outputs.collect();
    let sizes: Vec<_> = outputs.iter().map(|output| estimate_tokens(output)).collect();
    let shares = fair_shares(&sizes, sizes.iter().sum::<usize>().saturating_sub(excess));
    for (output, share) in outputs.into_iter().zip(shares) {
        *output = truncate_to_tokens(output, share.max(1));
    }
}
