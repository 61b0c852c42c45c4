//! The agent's `Database`, over the library's table files or else the sample.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use footnote_core::internal::evidence::Card;
use footnote_core::internal::storage::Archive;
use footnote_core::ports::{Database, Table};
use footnote_core::{Document, Failure, FailureKind, Rows};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use js_sys::Array;
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::JsValue;
use web_sys::Blob;

use super::catalog::{self, MAX_JOINED, Shelf};
use super::worker::{self, Fault};
use super::{Listed, listed};
use crate::i18n::pick;

const SAMPLE: &str = include_str!("music-store.sql");
const SAMPLE_NAME: &str = "music-store (fictional sample)";
const TIME_LIMIT_S: u32 = 30;
/// More than the agent keeps of a cell, so that it can tell what was cut.
const MAX_CELL_UNITS: usize = 5_000;

struct Sqlite {
    archive: Archive,
    /// In the order of `shelves`. With none, the sample stands in.
    files: Vec<Stored>,
    shelves: Vec<Shelf>,
}

struct Stored {
    id: String,
    parts: usize,
    /// Read from the store for the first query that needs it.
    packed: OnceCell<Blob>,
}

#[derive(Deserialize)]
struct Answer {
    columns: Vec<String>,
    values: Vec<Vec<Option<String>>>,
    reads: Vec<(String, String)>,
}

/// The tables among these entries of the library. With none, the sample stands in if it may.
pub fn database(
    entries: Vec<(String, Arc<Card>)>,
    allows_sample: bool,
    archive: Archive,
) -> Rc<dyn Database> {
    let found = entries.into_iter().filter_map(|(id, card)| {
        let stored = Stored { id, parts: card.parts.len(), packed: OnceCell::new() };
        Some((stored, (card.name.clone(), listed(card.tables.as_ref()?))))
    });
    let (files, lists): (Vec<_>, Vec<_>) = found.unzip();
    let sample =
        (allows_sample && files.is_empty()).then(|| (SAMPLE_NAME.to_owned(), sample_tables()));
    Rc::new(Sqlite { archive, files, shelves: catalog::shelve(lists.into_iter().chain(sample)) })
}

impl Database for Sqlite {
    fn tables(&self) -> Vec<Table> {
        self.shelves.iter().flat_map(Shelf::tables).cloned().collect()
    }

    fn query<'a>(
        &'a self,
        sql: &'a str,
        max_rows: usize,
    ) -> LocalBoxFuture<'a, Result<Rows, Failure>> {
        self.run(sql, max_rows).map(|rows| rows.map_err(failure)).boxed_local()
    }
}

impl Sqlite {
    async fn run(&self, sql: &str, max_rows: usize) -> Result<Rows, Fault> {
        let needed = self.needed(sql)?;
        let shelves = || needed.iter().filter_map(|&at| self.shelves.get(at)).enumerate();
        let mut packed = Vec::new();
        for file in needed.iter().filter_map(|&at| self.files.get(at)) {
            packed.push(file.packed(&self.archive).await.ok_or(Fault::Damaged)?);
        }
        let setup: String = if self.files.is_empty() {
            SAMPLE.to_owned()
        } else {
            shelves().flat_map(|(place, shelf)| shelf.aliases(place)).collect()
        };
        let job = json!({
            "kind": "query", "setup": setup, "sql": sql, "maxRows": max_rows, "maxChars": MAX_CELL_UNITS,
        });
        let Answer { columns, values, reads } = worker::run(job, &packed, TIME_LIMIT_S).await?;
        let tables = shelves().flat_map(|(place, shelf)| shelf.read(place, &reads));
        Ok(Rows::new(columns, values, tables.collect()))
    }

    /// The places of the shelves that `sql` needs.
    fn needed(&self, sql: &str) -> Result<Vec<usize>, Fault> {
        if self.shelves.len() == 1 {
            return Ok(vec![0]);
        }
        let named = self.shelves.iter().enumerate().filter(|(_, shelf)| shelf.is_named_in(sql));
        let named: Vec<_> = named.map(|(at, _)| at).collect();
        let lists = ["sqlite_master", "sqlite_schema", "table_list"];
        if lists.iter().any(|list| sql.to_lowercase().contains(list)) {
            Err(Fault::Failed(
                "the tables are in several files, and SQLite would list only some".into(),
            ))
        } else if named.len() > MAX_JOINED {
            Err(Fault::Failed(format!("one query can use tables of at most {MAX_JOINED} files")))
        } else {
            Ok(named)
        }
    }
}

impl Stored {
    async fn packed(&self, archive: &Archive) -> Option<Blob> {
        if let Some(packed) = self.packed.get() {
            return Some(packed.clone());
        }
        let texts = Array::new();
        for number in 0..self.parts {
            let json = archive.part(&self.id, number).await.ok()??;
            texts.push(&JsValue::from(serde_json::from_str::<Document>(&json).ok()?.text));
        }
        let packed = Blob::new_with_str_sequence(&texts).ok()?;
        Some(self.packed.get_or_init(|| packed).clone())
    }
}

/// The script has one row to a line.
fn sample_tables() -> Vec<Listed> {
    let table = |script: &str| {
        let (definition, rows) = script.split_once(';')?;
        Some(Listed {
            name: definition.split_whitespace().next()?.to_owned(),
            definition: format!("CREATE TABLE {definition}"),
            rows: Some(rows.matches("\n(").count() as u64),
            notes: Vec::new(),
        })
    };
    SAMPLE.split("CREATE TABLE ").skip(1).filter_map(table).collect()
}

fn failure(fault: Fault) -> Failure {
    let detail = match fault {
        Fault::NoEngine => {
            pick("SQLite could not be loaded; check the connection", "无法加载 SQLite，请检查网络")
                .into()
        }
        Fault::TimedOut => pick(
            format!("it was stopped after {TIME_LIMIT_S} seconds"),
            format!("已在 {TIME_LIMIT_S} 秒后终止"),
        ),
        Fault::Damaged => pick(
            "a table's stored copy is missing or damaged; add its file again",
            "已保存的表丢失或损坏，请重新添加其文件",
        )
        .into(),
        Fault::Failed(words)
            if words.contains("not authorized") || words == "authorization denied" =>
        {
            format!("{words}: {}", pick("the tables can only be read", "这些表只能读取"))
        }
        Fault::Failed(words) => words,
        Fault::Refused(words) => words.english,
    };
    Failure::new(FailureKind::QueryFailed, detail)
}
