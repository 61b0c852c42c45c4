//! Looking at the person's tables, and querying them.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Workbench, excerpt, pages};
use crate::builtin::Builtin;
use crate::model::truncate_to_tokens;
use crate::ports::{Database, Table};
use crate::prompt::{fair_shares, one_line};
use crate::run::{RunState, ToolResult};
use crate::{Document, Failure, FailureKind, Rows, Source, lenient, model};

/// What is kept of a result. It is stored with the run, and a model reads far less.
const MAX_ROWS: usize = 1_000;
const MAX_BYTES: usize = 500_000;
const MAX_CELL_CHARS: usize = 2_000;
const SAMPLE_ROWS: usize = 3;
const SAMPLE_CELL_CHARS: usize = 60;
const MAX_DESCRIBED: usize = 12;

#[derive(Deserialize, JsonSchema)]
pub struct ListTables {
    // Some providers refuse a tool with no parameters.
    /// Part of a name, to list only some
    #[serde(default, deserialize_with = "lenient::text")]
    containing: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Schema {
    #[serde(alias = "tables", alias = "table", deserialize_with = "lenient::texts")]
    table_names: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Query {
    /// One SQLite SELECT statement
    #[serde(alias = "sql")]
    query: String,
}

pub fn list_tables(bench: &Workbench<'_>, ListTables { containing }: &ListTables) -> ToolResult {
    let language = bench.log.read(RunState::language);
    let columns = language.pick(["table", "rows", "file"], ["表", "行数", "文件"]);
    let mut tables = bench.shelves.tables();
    tables.retain(|table| table.name.to_lowercase().contains(&containing.to_lowercase()));
    let row = |table: &Table| {
        let rows = table.rows.map(|rows| rows.to_string());
        vec![Some(table.name.clone()), rows, Some(table.file_name.clone())]
    };
    let rows = Rows::new(
        columns.map(str::to_owned).into(),
        tables.iter().map(row).collect(),
        tables.iter().map(|table| table.name.clone()).collect(),
    );
    let title = language.pick("List of tables", "表的清单");
    show(bench, Document::tabulated(title, bounded(rows), Builtin::ListTables.name(), containing))
}

/// The error is a mistake that the model can mend.
pub async fn schema(bench: &Workbench<'_>, request: Schema) -> Result<ToolResult, String> {
    let tables = bench.shelves.tables();
    let find = |name: &str| {
        let name = name.trim().trim_matches(['"', '`', '[', ']']);
        tables.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    };
    // Other SQL agents take one string with commas, and models have learnt that.
    let names = request.table_names.iter().flat_map(|names| match find(names) {
        Some(_) => vec![names.as_str()],
        None => names.split(',').collect(),
    });
    let unknown = |name| format!("There is no table \"{}\". List the tables.", one_line(name, 16));
    let wanted = names.map(|name| find(name).ok_or_else(|| unknown(name)));
    let wanted: Vec<_> = wanted.collect::<Result<_, _>>()?;
    if !(1..=MAX_DESCRIBED).contains(&wanted.len()) {
        return Err(format!("Name from 1 to {MAX_DESCRIBED} tables."));
    }
    let mut descriptions = Vec::new();
    for table in wanted {
        descriptions.push(format!("{}\n{}", table.definition.trim(), sample(bench, table).await));
    }
    // No query can be written without the columns, so they get more room than a search's results.
    let wants: Vec<_> = descriptions.iter().map(|text| model::estimate_tokens(text)).collect();
    let shares = descriptions.iter().zip(fair_shares(&wants, bench.tokens * 2));
    let cut: Vec<_> = shares.map(|(text, share)| truncate_to_tokens(text, share)).collect();
    Ok(ToolResult::text(cut.join("\n")))
}

pub async fn query(bench: &Workbench<'_>, Query { query }: Query) -> ToolResult {
    let query = query.trim();
    // The row past the limit tells a result that was cut off from one that just fits.
    let rows = match run(bench, query, MAX_ROWS + 1).await {
        Ok(rows) => bounded(rows),
        Err(failure) => return failure.into(),
    };
    let language = bench.log.read(RunState::language);
    let title = match one_line(&rows.tables.join(", "), 30).as_str() {
        "" => language.pick("Query that read no table", "未读取任何表的查询").to_owned(),
        tables => language.pick(format!("Query of {tables}"), format!("对 {tables} 的查询")),
    };
    let mut files = bench.shelves.tables();
    files.retain(|table| rows.tables.contains(&table.name));
    files.dedup_by(|a, b| a.file_name == b.file_name);
    let files: Vec<_> = files.into_iter().map(|table| table.file_name).collect();
    let file_name = (!files.is_empty()).then(|| files.join(", "));
    show(
        bench,
        Document { file_name, ..Document::tabulated(&title, rows, Builtin::Query.name(), query) },
    )
}

/// The query result that a model means by `name`. The error is for the model.
pub fn result_named<'a>(state: &'a RunState, name: &str) -> Result<(&'a Source, &'a Rows), String> {
    let id = name.trim().trim_matches(['[', ']']).split(['p', 'P']).next();
    let source = id.and_then(|id| state.raw_notes.source(id.parse().ok()?));
    source.and_then(|source| Some((&**source, source.document.rows()?))).ok_or_else(|| {
        format!(
            "\"{}\" is no query result. Query first, then give its id, such as s3.",
            one_line(name, 8)
        )
    })
}

async fn run(bench: &Workbench<'_>, sql: &str, max_rows: usize) -> Result<Rows, Failure> {
    let database: Option<&dyn Database> = bench.shelves.database.as_deref();
    database.ok_or_else(|| Failure::new(FailureKind::NoTables, ""))?.query(sql, max_rows).await
}

async fn sample(bench: &Workbench<'_>, table: &Table) -> String {
    let sql = format!("SELECT * FROM \"{}\" LIMIT {SAMPLE_ROWS}", table.name.replace('"', "\"\""));
    match run(bench, &sql, SAMPLE_ROWS).await {
        Ok(mut rows) => {
            rows.values.iter_mut().for_each(|row| shorten(row, SAMPLE_CELL_CHARS));
            format!("First rows:\n{}", Rows { is_cut: false, ..rows }.markdown())
        }
        Err(failure) => format!("{failure}\n"),
    }
}

fn bounded(mut rows: Rows) -> Rows {
    let mut bytes = 0;
    let fitting = rows.values.iter_mut().take(MAX_ROWS).map_while(|row| {
        shorten(row, MAX_CELL_CHARS);
        bytes += row.iter().map(|cell| cell.as_ref().map_or(0, String::len) + 4).sum::<usize>();
        (bytes <= MAX_BYTES).then_some(())
    });
    let count = fitting.count();
    rows.is_cut |= count < rows.values.len();
    rows.values.truncate(count);
    rows
}

fn shorten(row: &mut [Option<String>], chars: usize) {
    for cell in row.iter_mut().flatten() {
        if let Some((end, _)) = cell.char_indices().nth(chars) {
            cell.replace_range(end.., "… (cut off)");
        }
    }
}

/// Keeps a result as a source, and shows as many of its rows as fit.
fn show(bench: &Workbench<'_>, result: Document) -> ToolResult {
    let id = pages::keep(bench.log, Rc::new(result));
    bench.log.read(|state| {
        let source = state.raw_notes.source(id);
        let all: Vec<_> = source.into_iter().flat_map(|source| source.passage_ids()).collect();
        let (text, passages) = excerpt::within(&state.raw_notes, &all, bench.tokens / 10 * 9);
        let rows = source.and_then(|source| source.document.rows());
        let count = rows.map_or(0, |rows| rows.values.len());
        let mut summary = format!("{id}: {count} {}.", if count == 1 { "row" } else { "rows" });
        if rows.is_some_and(|rows| rows.is_cut) {
            summary += " Cut off: the query gives more. Count and sum in SQL, not from these.";
        }
        if passages.len() < all.len() {
            let next = passages.len() + 1;
            summary +=
                &format!(" Only the first are shown; read {id} from offset {next} for more.");
        }
        ToolResult { passages, ..ToolResult::text(format!("{summary}\n{text}")) }
    })
}
