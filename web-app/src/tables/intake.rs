//! Turning a table file into what the library keeps: a card, and an SQLite database as text.

use footnote_core::internal::evidence::{Card, FileProblem};
use footnote_core::{Document, SourceKind};
use js_sys::Array;
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use web_sys::File;

use super::worker::{self, Fault};
use super::{Words, listed};

/// The last two are taken in order to be refused with the way to convert them.
const EXTENSIONS: [&str; 11] =
    ["csv", "tsv", "tab", "xlsx", "xlsm", "sqlite", "sqlite3", "db", "db3", "xls", "ods"];
const TIME_LIMIT_S: u32 = 600;

#[derive(Deserialize)]
struct Read {
    tables: Value,
    packed: String,
}

/// Whether a file with this name and these first bytes is meant as tables.
pub fn takes(name: &str, start: &[u8]) -> bool {
    start.starts_with(b"SQLite format 3\0") || EXTENSIONS.contains(&extension(name).as_str())
}

/// Its card, and the JSON of each part in which its database is kept.
pub async fn read(file: &File) -> Result<(Card, Array), FileProblem> {
    let name = file.name();
    let job = json!({"kind": "read", "name": name});
    let Read { tables, packed } =
        worker::run(job, &[file.clone().into()], TIME_LIMIT_S).await.map_err(problem)?;
    let found = listed(&tables);
    // Only what was converted has notes. Text under such a name is a broken download.
    let is_converted = found.iter().any(|table| !table.notes.is_empty());
    if is_converted && ["sqlite", "sqlite3", "db", "db3"].contains(&extension(&name).as_str()) {
        return Err(problem(Fault::Failed("file is not a database".into())));
    }
    if found.is_empty() {
        return Err(worded(
            "This database holds no table. If a program has it open, close that and add it again.",
            "这个数据库里没有表。若有程序正在使用它，请关闭该程序后重新添加。",
        ));
    }
    let (card, parts) = Card::of(Document::new(SourceKind::File, name, packed));
    let json = |part| JsValue::from(serde_json::to_string(&part).unwrap_or_default());
    Ok((Card { tables: Some(tables), ..card }, parts.into_iter().map(json).collect()))
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').unwrap_or_default().1.to_lowercase()
}

fn problem(fault: Fault) -> FileProblem {
    match fault {
        Fault::Refused(Words { english, chinese }) => worded(english, chinese),
        Fault::NoEngine => worded(
            "The reader of tables could not be loaded. Check the connection, and add the file again.",
            "无法加载表格读取器。请检查网络后重新添加。",
        ),
        Fault::TimedOut => worded("Reading this file took too long.", "读取这个文件耗时过长。"),
        Fault::Damaged => worded("This file is damaged.", "这个文件已损坏。"),
        Fault::Failed(why) => worded(
            format!("This file is damaged, or too large for this browser ({why})."),
            format!("这个文件已损坏，或超出了此浏览器的处理能力（{why}）。"),
        ),
    }
}

fn worded(english: impl Into<String>, chinese: impl Into<String>) -> FileProblem {
    FileProblem::Worded { english: english.into(), chinese: chinese.into() }
}
