//! The person's tables: reading their files, querying them, and showing the results.

mod catalog;
mod database;
mod intake;
mod reading;
mod results;
mod worker;

use serde::{Deserialize, Serialize};

pub use database::database;
pub use intake::{read, takes};
pub use reading::reading;
pub use results::{computation, quotation};

/// A table or view of a file, as the file's card lists it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Listed {
    name: String,
    definition: String,
    rows: Option<u64>,
    /// How it was read, unless it came as SQLite.
    notes: Vec<Note>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Note {
    words: Words,
    /// Whether results may be wrong because of it.
    is_doubt: bool,
}

/// A message in both languages.
#[derive(Clone, Serialize, Deserialize)]
struct Words {
    english: String,
    chinese: String,
}

fn listed(tables: &serde_json::Value) -> Vec<Listed> {
    Vec::deserialize(tables).unwrap_or_default()
}
