//! Reading the JSON that a model wrote.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Longer or more deeply nested text is not repaired: the repairer recurses without a limit.
const MAX_REPAIRED_BYTES: usize = 200_000;
const MAX_REPAIRED_DEPTH: usize = 32;

/// Reads a tool's arguments, mending the usual slips: prose or a code fence around the object,
/// trailing commas, single quotes, and an object encoded twice.
///
/// An object that was cut off is an error, since closing it would pass half a thought as whole.
/// The error is worded for the model.
pub fn parse_arguments<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let object = match serde_json::from_str(text) {
        Ok(Value::Null) => Value::Object(Default::default()),
        Ok(Value::String(inner)) => repair(&inner)?,
        Ok(value) => value,
        Err(_) if text.trim().is_empty() => Value::Object(Default::default()),
        Err(_) => repair(text)?,
    };
    serde_json::from_value(object).map_err(|error| format!("Wrong arguments: {error}."))
}

fn repair(text: &str) -> Result<Value, String> {
    let broken = || "The arguments are not one whole JSON object.".to_owned();
    let object = first_object(text).ok_or_else(broken)?;
    serde_json::from_str(object).or_else(|_| {
        let repaired =
            jsonrepair::repair_json(object, &Default::default()).map_err(|_| broken())?;
        serde_json::from_str(&repaired).map_err(|_| broken())
    })
}

/// The text from the first `{` to the `}` that closes it.
fn first_object(text: &str) -> Option<&str> {
    let text = text.get(text.find('{')?..)?;
    let (mut depth, mut quote, mut escaped) = (0_usize, None, false);
    for (at, c) in text.char_indices().take_while(|&(at, _)| at < MAX_REPAIRED_BYTES) {
        match (quote, c) {
            (Some(_), _) if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, '{' | '[') if depth == MAX_REPAIRED_DEPTH => return None,
            (None, '{' | '[') => depth += 1,
            (None, '}') if depth == 1 => return text.get(..=at),
            (None, '}' | ']') => depth = depth.checked_sub(1)?,
            (None, _) => {}
        }
    }
    None
}
