//! What an imported file does to the settings in use, and to their keys.

use serde_json::{Value, json};

use super::{Key, Settings};
use crate::address::parse_http;
use crate::json::Json;

/// One value that an import would alter.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Its place, such as `model.baseUrl` or `search.tavily.apiKey`.
    pub field: String,
    /// The value now; empty for none. A key shows as dots.
    pub before: String,
    /// The value afterwards.
    pub after: String,
}

#[doc(hidden)]
impl Settings {
    /// Whether any key is set.
    pub fn has_keys(&self) -> bool {
        !self.keys().is_empty()
    }

    /// Each key, with the address that it was entered for.
    pub fn keys(&self) -> Vec<(String, Key)> {
        let mut copy = self.clone();
        let keys = copy.keys_mut().into_iter().map(|(address, key)| (address, key.clone()));
        keys.filter(|(_, key)| !key.reveal().is_empty()).collect()
    }

    /// Gives each service that has no key the one that was entered for its very address.
    ///
    /// So a key never follows a changed address, whoever changed it.
    #[must_use]
    pub fn with_keys(mut self, keys: &[(String, Key)]) -> Self {
        let mut unused = keys.to_vec();
        for (address, key) in self.keys_mut() {
            // Two services at one address may have a key each, so they are dealt out in order.
            let is_for = |(known, _): &(String, Key)| *known == address;
            let own = unused.iter().position(is_for).map(|at| unused.remove(at));
            let stored = own.or_else(|| keys.iter().find(|entry| is_for(entry)).cloned());
            if let Some((_, stored)) = stored.filter(|_| key.reveal().is_empty()) {
                *key = stored;
            }
        }
        self
    }

    /// How `next` differs from these settings.
    pub fn changes_to(&self, next: &Self) -> Vec<Change> {
        let (before, after) = (self.fields(), next.fields());
        let value = |fields: &[(String, String)], field: &str| {
            fields.iter().find(|(name, _)| name == field).map(|(_, value)| value.clone())
        };
        let mut changes: Vec<Change> = Vec::new();
        for (field, _) in after.iter().chain(&before) {
            let [before, after] =
                [&before, &after].map(|all| value(all, field).unwrap_or_default());
            if before == after || changes.iter().any(|change| change.field == *field) {
                continue;
            }
            let hide = |value: String| {
                if field.ends_with("apiKey") && !value.is_empty() {
                    "••••".into()
                } else {
                    value
                }
            };
            changes.push(Change { field: field.clone(), before: hide(before), after: hide(after) });
        }
        changes
    }

    /// Each key's place, under the kind of service and its address.
    pub(super) fn keys_mut(&mut self) -> Vec<(String, &mut Key)> {
        let label = |kind: &str, address: &str| {
            let address = parse_http(address).map_or_else(|| address.to_owned(), String::from);
            format!("{kind} {address}")
        };
        let models = [&mut self.model].into_iter().chain(&mut self.worker_model);
        let models = models.map(|model| (label("model", model.address()), &mut model.api_key));
        let searches = self.search.iter_mut().map(|search| {
            (label(json!(search.service).text(""), search.address()), &mut search.api_key)
        });
        let reader = self.reader.iter_mut();
        let reader = reader.map(|reader| (label("reader", reader.address()), &mut reader.api_key));
        let mcp = self.mcp.iter_mut().map(|mcp| (label("mcp", mcp.address()), &mut mcp.api_key));
        models.chain(searches).chain(reader).chain(mcp).collect()
    }

    /// Every value by its place. Addresses are the ones in use, so that none changes unseen.
    fn fields(&self) -> Vec<(String, String)> {
        let models = [("model", &self.model)].into_iter();
        let models = models.chain(self.worker_model.iter().map(|model| ("workerModel", model)));
        let mut groups: Vec<_> =
            models.map(|(name, model)| (name.to_owned(), json!(model), model.address())).collect();
        for search in &self.search {
            let name = format!("search.{}", json!(search.service).text(""));
            groups.push((name, json!(search), search.address()));
        }
        groups.extend(self.reader.iter().map(|r| ("reader".to_owned(), json!(r), r.address())));
        groups.extend(self.mcp.iter().map(|m| (format!("mcp.{}", m.name), json!(m), m.address())));
        groups.push(("limits".to_owned(), json!(self.limits), ""));

        let mut fields = Vec::new();
        for (group, values, address) in groups {
            for (name, value) in values.as_object().into_iter().flatten() {
                let value = match (name.as_str(), value) {
                    ("baseUrl", _) => address.to_owned(),
                    // The address already shows that a service is there.
                    ("service", _) if !address.is_empty() => continue,
                    (_, Value::Null) => continue,
                    (_, Value::Array(items)) if items.is_empty() => continue,
                    (_, Value::String(text)) => text.trim().to_owned(),
                    (_, number) => number.to_string(),
                };
                fields.push((format!("{group}.{name}"), value));
            }
        }
        fields
    }
}
