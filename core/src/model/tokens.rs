//! Estimating tokens without a tokenizer, whose tables would outweigh the whole app.

use super::{Message, Request};

/// What a provider adds around each message, call and tool.
const FRAMING_TOKENS: usize = 6;

/// The tokens in `text`, erring on the high side.
pub fn estimate_tokens(text: &str) -> usize {
    text.chars().map(hundredths).sum::<usize>().div_ceil(100)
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
    let Some(mut room) = tokens.saturating_mul(100).checked_sub(hundredths('…')) else {
        return String::new();
    };
    let fits = |&c: &char| room.checked_sub(hundredths(c)).map(|left| room = left).is_some();
    text.chars().take_while(fits).chain(['…']).collect()
}

fn framed(parts: &[&str]) -> usize {
    FRAMING_TOKENS + parts.iter().map(|part| estimate_tokens(part)).sum::<usize>()
}

/// The cost of one character, in hundredths of a token. Costs add up, so the estimate for two
/// texts joined is never above the sum of theirs; prompt budgets rely on that.
fn hundredths(c: char) -> usize {
    match c {
        'a'..='z' => 22,
        ' ' => 18,
        'A'..='Z' => 50,
        '0'..='9' => 75,
        _ if c.is_ascii() => 65,
        _ if c.len_utf8() == 2 => 60,
        _ if c.len_utf8() == 3 => 100,
        _ => 250,
    }
}
