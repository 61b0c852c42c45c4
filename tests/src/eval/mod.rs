//! Measurements of the product's own code on labelled data.

pub mod citations;
pub mod horizon;
pub mod multihop;
pub mod retrieval;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

/// The rows of a JSON Lines file. An error names the file and the line.
pub fn read_rows<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let name = path.display();
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {name}"))?;
    let lines = text.trim_start_matches('\u{FEFF}').lines().zip(1..);
    let rows = lines.filter(|(line, _)| !line.trim().is_empty()).map(|(line, number)| {
        serde_json::from_str(line)
            .with_context(|| format!("{name}, line {number}, is not a valid row"))
    });
    let rows: Vec<T> = rows.collect::<Result<_>>()?;
    ensure!(!rows.is_empty(), "{name} has no rows");
    Ok(rows)
}

/// The mean of `values`; `None` if there are none.
fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// A figure as it is printed: with four decimals, or `null`.
fn figure(value: Option<f64>) -> String {
    value.map_or("null".to_owned(), |value| format!("{value:.4}"))
}
