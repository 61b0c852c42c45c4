//! Deserializers for tool arguments that take what models write in place of what the schema says.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// A string, or a number in its place. Null is empty.
pub fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    scalar(Value::deserialize(deserializer)?)
}

/// A list of strings, or one string in its place. Null is empty.
pub fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(optional_texts(deserializer)?.unwrap_or_default())
}

/// As [`texts`], for a list that differs from an empty one when it is left out.
pub fn optional_texts<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    let items = match nested(deserializer)? {
        Value::Null => return Ok(None),
        Value::Array(items) => items,
        item => vec![item],
    };
    let texts: Vec<String> = items.into_iter().map(scalar).collect::<Result<_, D::Error>>()?;
    Ok(Some(texts.into_iter().filter(|text| !text.is_empty()).collect()))
}

/// A whole number, quoted or not. Anything else is no number.
pub fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    Ok(text(deserializer)?.parse().ok())
}

/// True or false, quoted or not. Anything else is neither.
pub fn flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<bool>, D::Error> {
    Ok(text(deserializer)?.to_lowercase().parse().ok())
}

/// A list of objects, or one object in its place. Null is empty.
pub fn list<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let list = match nested(deserializer)? {
        Value::Null => Value::Array(Vec::new()),
        one @ Value::Object(_) => Value::Array(vec![one]),
        list => list,
    };
    serde_json::from_value(list).map_err(D::Error::custom)
}

/// Any value. Models often give a list or an object as a string that holds its JSON.
pub fn nested<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let inner = value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    Ok(inner.filter(|inner| inner.is_array() || inner.is_object()).unwrap_or(value))
}

fn scalar<E: Error>(value: Value) -> Result<String, E> {
    match value {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        Value::Array(_) | Value::Object(_) => Err(E::custom("expected a string")),
    }
}
