//! Estimating tokens without a tokenizer, whose tables would outweigh the whole app.

use super::{Message, Request};

/// What a provider adds around each message, call and tool.
const FRAMING_TOKENS: usize = 6;

/// The tokens in `text`, erring on the high side.
pub fn estimate_tokens(text: &str) -> usize {
    costs(text).map(|(_, cost)| cost).sum::<usize>().div_ceil(100)
}

/// The input tokens of a whole request, tool schemas included.
pub fn estimate_request(request: &Request) -> usize {
    let tools = request
        .tools
        .iter()
        .map(|tool| framed(&[&tool.name, &tool.description, &tool.parameters.to_string()]));
    let messages = request.messages.iter().map(|message| match message {
        Message::User { text } => framed(&[text]),
        Message::Assistant { text, calls, .. } => {
            let calls = calls.iter().map(|call| framed(&[&call.name, &call.arguments]));
            framed(&[text]) + calls.sum::<usize>()
        }
        Message::Tool { output, .. } => framed(&[output]),
    });
    framed(&[&request.system]) + tools.chain(messages).sum::<usize>()
}

/// `text`, cut short and ended with an ellipsis if it is over `tokens`.
pub fn truncate_to_tokens(text: &str, tokens: usize) -> String {
    if estimate_tokens(text) <= tokens {
        return text.to_owned();
    }
    let Some(mut room) = tokens.saturating_mul(100).checked_sub(hundredths(' ', '…')) else {
        return String::new();
    };
    let fits =
        |&(_, cost): &(char, usize)| room.checked_sub(cost).map(|left| room = left).is_some();
    costs(text).take_while(fits).map(|(c, _)| c).chain(['…']).collect()
}

fn framed(parts: &[&str]) -> usize {
    FRAMING_TOKENS + parts.iter().map(|part| estimate_tokens(part)).sum::<usize>()
}

/// Each character with its cost. The first is charged the most that it could cost anywhere, so the
/// estimate for two texts joined is never above the sum of theirs; prompt budgets rely on that.
fn costs(text: &str) -> impl Iterator<Item = (char, usize)> {
    let dearest =
        |c| [' ', '0', 'a'].map(|before| hundredths(before, c)).into_iter().fold(0, usize::max);
    let before = [None].into_iter().chain(text.chars().map(Some));
    text.chars().zip(before).map(move |(c, before)| match before {
        Some(before) => (c, hundredths(before, c)),
        None => (c, dearest(c)),
    })
}

/// The cost of `c` after `before`, in hundredths of a token.
///
/// Tokenizers cut numbers into threes, and join them to nothing, not even the space before. That
/// is what makes tables and markers such as `[s3p12]` dear.
fn hundredths(before: char, c: char) -> usize {
    match (before, c) {
        ('0'..='9', '0'..='9') => 35,
        (' ', '0'..='9') => 180,
        (_, ' ') => 18,
        (_, '0'..='9') => 100,
        ('0'..='9', _) if c.is_ascii() => 100,
        (_, 'a'..='z') => 22,
        // A capital inside a word shows an id or encoded data, which has few common pieces.
        ('a'..='z', 'A'..='Z') => 150,
        (_, 'A'..='Z') => 50,
        _ if c.is_ascii() => 65,
        _ if c.len_utf8() == 2 => 60,
        _ if c.len_utf8() == 3 => 100,
        _ => 250,
    }
}
