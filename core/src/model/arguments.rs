//! Reading the JSON that a model wrote.
//!
//! The mending is our own because a panic ends a wasm module, and the `jsonrepair` crate panics
//! on some text. It makes one pass with no recursion; `serde_json` then limits the depth.

use std::str::Chars;

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Reads a tool's arguments, mending the usual slips: prose or a code fence around the object,
/// an object encoded twice, comments, missing or trailing commas, wrong or missing quotation
/// marks, Python's constants, and quotation marks or line breaks left bare in a string.
///
/// An object that was cut off is an error, since closing it would pass half a thought as whole.
/// The error is worded for the model.
pub fn parse_arguments<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_value(read(text)?).map_err(|error| format!("Wrong arguments: {error}."))
}

fn read(text: &str) -> Result<Value, String> {
    let read_mended = |text| {
        let mended = mend_first_object(text).and_then(|json| serde_json::from_str(&json).ok());
        mended.ok_or_else(|| "The arguments are not one whole JSON object.".to_owned())
    };
    match serde_json::from_str(text) {
        Ok(Value::Null) => Ok(Value::Object(Default::default())),
        Ok(Value::String(ref inner)) => read_mended(inner),
        Ok(value) => Ok(value),
        Err(_) if text.trim().is_empty() => Ok(Value::Object(Default::default())),
        Err(_) => read_mended(text),
    }
}

/// The text from the first `{` to the `}` that closes it, spelt as strict JSON.
fn mend_first_object(text: &str) -> Option<String> {
    let mut rest = text.get(text.find('{')?..)?;
    let (mut json, mut depth) = (String::new(), 0_usize);
    loop {
        rest = skip_filler(rest)?;
        let mut chars = rest.chars();
        let first = chars.next()?;
        // Commas are dropped as filler, and put back wherever one belongs.
        if !"}]:：".contains(first) && !json.is_empty() && !json.ends_with(['{', '[', ':']) {
            json.push(',');
        }
        match first {
            '{' | '[' => {
                depth += 1;
                json.push(first);
            }
            '}' | ']' => {
                depth -= 1;
                json.push(first);
                if depth == 0 {
                    return Some(json);
                }
            }
            ':' | '：' => json.push(':'),
            '"' | '\'' => copy_string(&mut chars, first, &mut json)?,
            '“' => copy_string(&mut chars, '”', &mut json)?,
            _ => {
                let (word, after) = rest.split_at(rest.find(|c| ",，:：}]\n".contains(c))?);
                json += &bare_word(word.trim_end(), after.starts_with([':', '：']))?;
                chars = after.chars();
            }
        }
        rest = chars.as_str();
    }
}

/// Skips white space, commas and comments.
fn skip_filler(mut text: &str) -> Option<&str> {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == '，');
        text = match text.get(..2) {
            Some("//") => text.split_once('\n')?.1,
            Some("/*") => text.split_once("*/")?.1,
            _ => return Some(text),
        };
    }
}

/// Copies a string whose opening mark has been read.
fn copy_string(chars: &mut Chars, closer: char, json: &mut String) -> Option<()> {
    json.push('"');
    loop {
        match chars.next()? {
            c if c == closer && ends_string(chars.as_str()) => break,
            '\\' => match chars.next()? {
                c if "\"\\/bfnrtu".contains(c) => json.extend(['\\', c]),
                '\'' => json.push('\''),
                c => {
                    json.push_str(r"\\");
                    push_escaped(c, json);
                }
            },
            c => push_escaped(c, json),
        }
    }
    json.push('"');
    Some(())
}

/// Whether the quotation mark before `rest` closes its string rather than stands in it.
fn ends_string(rest: &str) -> bool {
    let opens_item = |text: &str| text.starts_with(['"', '\'', '“', '{', '[', '}', ']', '/']);
    let next = rest.trim_start();
    if let Some(item) = next.strip_prefix([',', '，']).map(str::trim_start) {
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        let after_word = item.trim_start_matches(is_in_word).trim_start();
        return opens_item(item) || after_word.starts_with([':', ',', ']']);
    }
    next.starts_with([':', '：', '}', ']']) || (next.len() < rest.len() && opens_item(next))
}

fn push_escaped(c: char, json: &mut String) {
    match c {
        '"' => json.push_str("\\\""),
        '\0'..'\x20' => json.push_str(&format!("\\u{:04x}", u32::from(c))),
        _ => json.push(c),
    }
}

/// A constant, a number, or a string that lacks its quotation marks.
fn bare_word(word: &str, is_key: bool) -> Option<String> {
    let constant = match word {
        // The remains of a string that was misread, which must not pass for a value.
        _ if word.contains(['"', '\'', '{', '[']) => return None,
        _ if is_key => return Some(Value::from(word).to_string()),
        "true" | "True" => "true",
        "false" | "False" => "false",
        "null" | "None" | "undefined" => "null",
        _ if word.parse::<serde_json::Number>().is_ok() => word,
        _ => return Some(Value::from(word).to_string()),
    };
    Some(constant.to_owned())
}
