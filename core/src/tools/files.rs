//! Files that go with the answer.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Workbench, sql};
use crate::lenient;
use crate::run::{ToolResult, Update};

/// Nothing that a browser or shell runs, and no picture: a chart comes from a query's rows only.
const EXTENSIONS: [&str; 5] = ["md", "txt", "json", "sql", "csv"];
const MAX_FILES: usize = 20;
const MAX_NAME_CHARS: usize = 60;

#[derive(Deserialize, JsonSchema)]
pub struct WriteFile {
    /// Ending in .md, .txt, .json, .sql or .csv
    #[serde(alias = "file_path", alias = "path")]
    name: String,
    #[serde(default, alias = "content")]
    text: String,
    /// For .csv, in place of text: the id of a query result, such as s3
    #[serde(default, deserialize_with = "lenient::text")]
    source: String,
}

/// The error is a mistake that the model can mend.
pub fn write(bench: &Workbench<'_>, request: WriteFile) -> Result<ToolResult, String> {
    let name = request.name.trim().rsplit(['/', '\\']).next().unwrap_or_default();
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    let extension = extension.to_lowercase();
    if !EXTENSIONS.contains(&extension.as_str()) {
        return Err(format!("The name must end in .{}.", EXTENSIONS.join(", .")));
    }
    // A typed table could hold invented numbers, or a formula.
    if extension == "csv" {
        let (csv, cut) = bench.log.read(|state| {
            let (_, rows) = sql::result_named(state, &request.source)?;
            Ok::<_, String>((rows.csv(), rows.is_cut.then_some(rows.values.len())))
        })?;
        let ending = cut.map_or(".csv".to_owned(), |rows| format!("-first-{rows}-rows.csv"));
        return keep(bench, stem, &ending, csv);
    }
    if request.text.trim().is_empty() {
        return Err("Give the file's text.".to_owned());
    }
    keep(bench, stem, &format!(".{extension}"), request.text)
}

/// Adds a file to the run, named after `title`. It replaces one of the same name.
pub fn keep(
    bench: &Workbench<'_>,
    title: &str,
    ending: &str,
    text: String,
) -> Result<ToolResult, String> {
    let words = title.split(|c: char| !c.is_alphanumeric() && c != '_');
    let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let stem: String = stem.chars().take(MAX_NAME_CHARS).collect();
    let name = format!("{}{ending}", if stem.is_empty() { "file" } else { &stem });
    let (replaces, count) =
        bench.log.read(|state| (state.files.contains(&name), state.files.len()));
    if !replaces && count >= MAX_FILES {
        return Err(format!("An answer has at most {MAX_FILES} files."));
    }
    let note = if replaces { ", in place of the earlier one" } else { "" };
    let output = format!("{name} goes with the answer{note}.");
    bench.log.commit(Update::FileWritten { name, text });
    Ok(ToolResult::text(output))
}
