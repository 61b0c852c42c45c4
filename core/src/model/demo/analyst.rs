//! The demo as SQL specialist. It knows two questions, and runs what is typed as SQL.

use serde_json::json;

use super::reading::{self, Shown};
use super::{call, offers};
use crate::Language;
use crate::builtin::Builtin;
use crate::model::{Reply, Request};

/// Statements that write are here too, so that it is the engine that refuses them.
const STATEMENTS: &str = "select with values explain pragma insert update delete replace create \
    drop alter attach detach vacuum reindex begin";
const MAX_ROWS: usize = 50;

enum Intent<'a> {
    ListTables,
    /// With the names of the two tables.
    MostAlbums(&'a str, &'a str),
    Typed,
}

/// Whether the demo can answer `question` from tables with these names.
pub fn can_query(question: &str, tables: &[String]) -> bool {
    intent(question, &Vec::from_iter(tables.iter().map(String::as_str))).is_some()
}

pub fn analyse(request: &Request) -> Reply {
    let prompt = reading::opening(request);
    let (question, language) = (reading::question(prompt), reading::language(prompt));
    // A typed query may have many lines.
    let task = reading::blocks(prompt, "task").concat();
    let task = task.rsplit_once("\nYou have up to").map_or(question, |(task, _)| task);
    let outputs = reading::outputs(request);
    let result = outputs.iter().rev().map(|output| reading::passages(output));
    let result = result.into_iter().find(|shown| !shown.is_empty()).unwrap_or_default();
    let (name, count) = language.pick(("artist", "albums"), ("艺术家", "专辑数"));
    let next = match (intent(task, &reading::lines(prompt, "tables")), outputs.as_slice()) {
        (Some(Intent::Typed), []) => Some((Builtin::Query.name(), json!({"query": task}))),
        (_, []) => Some((Builtin::ListTables.name(), json!({}))),
        (None, _) => return hand_in(request, &[], language),
        (Some(Intent::MostAlbums(artists, albums)), [_]) => {
            Some((Builtin::Schema.name(), json!({"table_names": [artists, albums]})))
        }
        (Some(Intent::MostAlbums(artists, albums)), [_, schema]) => {
            let Some(query) = most_albums(artists, albums, schema, (name, count)) else {
                return hand_in(request, &[], language);
            };
            Some((Builtin::Query.name(), json!({"query": query})))
        }
        (Some(Intent::MostAlbums(..)), [_, _, last]) => {
            let Some(source) = reading::passages(last).first().map(|shown| shown.id.source) else {
                return hand_in(request, &[], language);
            };
            let title = language.pick("Artists with the most albums", "专辑最多的艺术家");
            let chart = json!({"source": source.to_string(), "kind": "bar", "x": name, "y": [count], "title": title});
            Some((Builtin::Chart.name(), chart))
        }
        _ => None,
    };
    match next.filter(|(tool, _)| offers(request, tool)) {
        Some(next) => call(request, [next]),
        None => hand_in(request, &result, language),
    }
}

/// The result that a writer's prompt shows, as a table whose rows cite it.
pub fn table(prompt: &str) -> Option<String> {
    let findings = reading::blocks(prompt, "findings").concat();
    let mut shown = reading::passages(prompt);
    shown.retain(|passage| {
        passage.rows.is_some() && findings.contains(&format!("[{}]", passage.id))
    });
    let first = shown.first()?;
    shown.iter().all(|passage| passage.id.source == first.id.source).then_some(())?;
    let lines =
        shown.iter().flat_map(|passage| passage.text.lines().map(|line| (line, passage.id)));
    let mut lines = lines
        .filter_map(|(line, id)| Some((escape(line.strip_prefix("| ")?.strip_suffix(" |")?), id)));
    let (header, _) = lines.next()?;
    let rows: Vec<_> =
        lines.take(MAX_ROWS).map(|(row, id)| format!("| {row} [{id}] |\n")).collect();
    let (count, total) = (rows.len(), first.rows?);
    if total == "0" {
        return Some(format!("The query gives no rows [{}].", first.id));
    }
    // A heading, since a sentence would be checked as a claim about the data.
    let note = reading::language(prompt).pick(
        format!("### The first {count} of {total} rows\n\n"),
        format!("### 前 {count} 行，共 {total} 行\n\n"),
    );
    let note = if total == count.to_string() { "" } else { &note };
    let rule = "---|".repeat(header.matches(" | ").count() + 1);
    Some(format!("{note}| {header} |\n|{rule}\n{}", rows.concat()))
}

fn intent<'a>(question: &str, tables: &[&'a str]) -> Option<Intent<'a>> {
    let lower = question.trim().to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let table = |english: &str, chinese: &str| {
        tables
            .iter()
            .copied()
            .find(|name| name.to_lowercase().trim_end_matches('s') == english || *name == chinese)
    };
    let first = lower.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let listing =
        "list show what which are is there all the me my do i have exist in database please tables";
    if STATEMENTS.split(' ').any(|word| word == first) || lower.starts_with(['-', '/']) {
        Some(Intent::Typed)
    } else if has(&["artist", "艺术家", "歌手"])
        && has(&["most albums", "专辑最多", "最多专辑", "最多的专辑"])
    {
        Some(Intent::MostAlbums(table("artist", "艺术家")?, table("album", "专辑")?))
    } else {
        let in_english =
            words.into_iter().all(|word| listing.split(' ').any(|known| known == word));
        let in_chinese = lower.trim_end_matches(['。', '？', '?']).ends_with(['表', '格'])
            && has(&["所有", "全部", "哪些"]);
        ((in_english && has(&["tables"])) || in_chinese).then_some(Intent::ListTables)
    }
}

/// The query, from the columns that the schema's samples show.
fn most_albums(artists: &str, albums: &str, schema: &str, labels: (&str, &str)) -> Option<String> {
    let mut headers = schema.split("First rows:\n").skip(1).filter_map(|rows| rows.lines().next());
    let (of_artists, of_albums) = (headers.next()?, headers.next()?);
    let column = |header: &str, names: &[&str]| {
        let is_named = |column: &&str, name| column.to_lowercase().replace(['_', ' '], "") == name;
        let columns = || header.split('|').map(str::trim);
        names.iter().find_map(|&name| columns().find(|c| is_named(c, name))).map(str::to_owned)
    };
    let name = column(of_artists, &["name", "artistname", "artist", "名称", "姓名"])?;
    let key = column(of_artists, &["artistid", "id", "艺术家编号", "编号"])?;
    let link = column(of_albums, &["artistid", "artist", "艺术家编号"])?;
    let (artist, count) = labels;
    Some(format!(
        "SELECT ar.\"{name}\" AS {artist}, COUNT(*) AS {count}\nFROM \"{artists}\" ar\n\
         JOIN \"{albums}\" al ON al.\"{link}\" = ar.\"{key}\"\nGROUP BY ar.\"{key}\"\n\
         ORDER BY 2 DESC, 1\nLIMIT 5"
    ))
}

fn hand_in(request: &Request, result: &[Shown], language: Language) -> Reply {
    let passages: Vec<_> = result.iter().map(|passage| passage.id.to_string()).collect();
    let text = match result.first() {
        Some(passage) => passage.title,
        None => language.pick("There is no result.", "没有结果。"),
    };
    let findings = json!({"key_finding": {"text": text, "passages": passages}});
    call(request, [(Builtin::Finish.name(), findings)])
}

/// Values are text, not Markdown. Their bars are escaped already.
fn escape(row: &str) -> String {
    let is_syntax = |c: char| "`*_[]<$~&".contains(c);
    row.chars().flat_map(|c| is_syntax(c).then_some('\\').into_iter().chain([c])).collect()
}
