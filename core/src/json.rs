//! Lenient reading of JSON. Services leave fields out, or send null, as they please.

use serde_json::Value;

/// Reaches into a value by a path such as `choices/0/delta`. What is missing reads as empty.
pub trait Json {
    /// The value at `path`, or null. The empty path is the value itself.
    fn at(&self, path: &str) -> &Value;

    /// Sets a field, if this is an object.
    fn set(&mut self, field: &str, value: impl Into<Value>);

    /// Appends to a string field, if this is an object.
    fn append(&mut self, field: &str, more: &str);

    /// The string at `path`.
    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    /// The first of these strings that is not blank.
    fn first_text(&self, paths: &[&str]) -> Option<&str> {
        paths.iter().map(|path| self.text(path)).find(|text| !text.trim().is_empty())
    }

    /// The array at `path`.
    fn list(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    /// The whole number at `path`.
    fn count(&self, path: &str) -> u64 {
        self.at(path).as_u64().unwrap_or_default()
    }
}

impl Json for Value {
    fn at(&self, path: &str) -> &Value {
        let found = path.split_terminator('/').try_fold(self, |value, step| match value {
            Value::Array(items) => items.get(step.parse::<usize>().ok()?),
            value => value.get(step),
        });
        found.unwrap_or(&Value::Null)
    }

    fn set(&mut self, field: &str, value: impl Into<Value>) {
        if let Value::Object(fields) = self {
            fields.insert(field.to_owned(), value.into());
        }
    }

    fn append(&mut self, field: &str, more: &str) {
        match self.get_mut(field) {
            Some(Value::String(text)) => text.push_str(more),
            _ => self.set(field, more),
        }
    }
}
