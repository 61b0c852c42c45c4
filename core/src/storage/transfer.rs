//! Exports and imports. A file is JSON Lines, so that damage to one line costs only that line.

use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::format::{FORMAT, log_key, log_prefix, shorten, to_json};
use super::vet::MAX_TURNS;
use super::{Archive, Heading, Thread, Trouble};
use crate::evidence::{Card, MAX_DOCUMENTS};
use crate::{Document, Language, SourceKind};

/// The largest file that is imported.
pub const MAX_IMPORT_BYTES: usize = 256 << 20;
const MAX_CONVERSATIONS: usize = 10_000;
/// Lines, damaged ones too. Each becomes an entry in the store.
const MAX_LINES: usize = 1 << 20;
const KIND: &str = "export";
const END: &str = r#"{"end":true}"#;

#[derive(Serialize, Deserialize)]
struct Header {
    footnote: String,
    format: u64,
}

/// What a line says of itself. One that is neither is a record of the conversation above it.
#[derive(Default, Deserialize)]
struct Line {
    conversation: Option<Heading>,
    document: Option<Document>,
    /// With the first part of its document.
    card: Option<Card>,
    turn: Option<u64>,
    typed: Option<IgnoredAny>,
}

/// What an import added.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Imported {
    /// The new conversations' ids.
    pub conversations: Vec<String>,
    /// How many documents were new.
    pub documents: usize,
    /// How many records or documents could not be used.
    pub damaged: usize,
    /// Whether the file lacked its last line.
    pub is_cut: bool,
}

/// Why nothing was imported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImportProblem {
    /// It is some other file.
    NotAnExport,
    /// It has this format, which only a later release reads.
    Newer(u64),
    /// It is past a limit.
    TooLarge,
    /// The store could not be read.
    Store(Trouble),
}

impl ImportProblem {
    /// The cause, for a person.
    pub fn describe(self, language: Language) -> String {
        let megabytes = MAX_IMPORT_BYTES >> 20;
        match self {
            Self::NotAnExport => language
                .pick("This file is not a Footnote export.", "此文件不是 Footnote 的导出文件。")
                .to_owned(),
            Self::Newer(format) => language.pick(
                format!("A newer Footnote made this file (format {format}). This one reads format {FORMAT}."),
                format!("此文件由更新版本的 Footnote 生成（格式 {format}），当前版本只能读取格式 {FORMAT}。"),
            ),
            Self::TooLarge => language.pick(
                format!("An import may hold {megabytes} MB, {MAX_CONVERSATIONS} conversations and {MAX_LINES} lines at most."),
                format!("导入文件最多可含 {megabytes} MB、{MAX_CONVERSATIONS} 个对话和 {MAX_LINES} 行。"),
            ),
            Self::Store(trouble) => trouble.describe(language).to_owned(),
        }
    }
}

impl Archive {
    /// The conversation with this id, or else every conversation and document. It holds no key
    /// and no setting.
    pub async fn export(&self, only: Option<&str>) -> Result<String, Trouble> {
        let mut file = to_json(&Header { footnote: KIND.to_owned(), format: FORMAT }) + "\n";
        if only.is_none() {
            for (id, card) in self.cards().await? {
                file += &self.document_lines(&id, &card).await?;
            }
        }
        let headings = self.headings().await?;
        for (id, heading) in headings.iter().filter(|(id, _)| only.is_none_or(|only| only == id)) {
            file += &format!("{{\"conversation\":{}}}\n", to_json(heading));
            for (_, json) in self.read(&log_prefix(id), "").await? {
                let is_sound = !json.contains('\n')
                    && serde_json::from_str(&json).is_ok_and(|line: Line| line.turn.is_some());
                // A damaged record keeps its place, so that the copy is known to lack it too.
                file += if is_sound { &json } else { "null" };
                file += "\n";
            }
        }
        Ok(file + END + "\n")
    }

    /// Adds what an export holds, under ids from `fresh_id`, so that nothing is overwritten.
    pub async fn import(
        &self,
        file: &[u8],
        mut fresh_id: impl FnMut() -> String,
    ) -> Result<Imported, ImportProblem> {
        let Contents { conversations, documents, mut imported } = read(file)?;
        let stored = self.cards().await.map_err(ImportProblem::Store)?.into_iter();
        let mut known: HashSet<_> = stored.map(|(_, c)| (c.collection, c.fingerprint)).collect();
        for (card, parts) in documents {
            imported.damaged += card.parts.len().saturating_sub(parts.len());
            let card = card.with_parts(&parts);
            if known.len() >= MAX_DOCUMENTS {
                imported.damaged += 1;
            } else if known.insert((card.collection.clone(), card.fingerprint.clone())) {
                self.put_entry(&fresh_id(), &card, &parts);
                imported.documents += 1;
            }
        }
        for (heading, records) in conversations {
            let id = fresh_id();
            let heading = Heading {
                title: shorten(&heading.title),
                questions: heading.questions.iter().take(MAX_TURNS).map(|q| shorten(q)).collect(),
                updated_ms: heading.updated_ms.min(self.now_ms()),
                imported: true,
            };
            let trial = Thread::new(self, &id);
            for (number, json) in (1..).zip(records) {
                trial.fold(number, json, &heading);
                self.put(log_key(&id, number), json.to_owned());
            }
            self.put_heading(&id, &heading);
            imported.damaged += trial.damaged().len();
            imported.conversations.push(id);
        }
        Ok(imported)
    }

    /// A line for each sound part of a document. The first also holds its card.
    async fn document_lines(&self, id: &str, card: &Card) -> Result<String, Trouble> {
        let mut lines = String::new();
        for number in 0..card.parts.len() {
            let json = self.part(id, number).await?.unwrap_or_default();
            let Ok(part) = serde_json::from_str::<Document>(&json) else { continue };
            let card = if lines.is_empty() {
                format!(",\"card\":{}", to_json(card))
            } else {
                String::new()
            };
            lines += &format!("{{\"document\":{}{card}}}\n", to_json(&part));
        }
        Ok(lines)
    }
}

#[derive(Default)]
struct Contents<'a> {
    conversations: Vec<(Heading, Vec<&'a str>)>,
    documents: Vec<(Card, Vec<Document>)>,
    imported: Imported,
}

fn read(file: &[u8]) -> Result<Contents<'_>, ImportProblem> {
    if file.len() > MAX_IMPORT_BYTES {
        return Err(ImportProblem::TooLarge);
    }
    let lines = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file).split(|&b| b == b'\n');
    let lines = lines.map(|line| str::from_utf8(line).unwrap_or("null").trim());
    let mut lines = lines.filter(|line| !line.is_empty());
    match lines.next().and_then(|line| serde_json::from_str(line).ok()) {
        Some(Header { footnote, format }) if footnote == KIND && format > FORMAT => {
            return Err(ImportProblem::Newer(format));
        }
        Some(Header { footnote, format: 1.. }) if footnote == KIND => {}
        _ => return Err(ImportProblem::NotAnExport),
    }
    let mut contents = Contents::default();
    let Contents { conversations, documents, imported } = &mut contents;
    imported.is_cut = true;
    for (count, text) in lines.enumerate() {
        if count >= MAX_LINES || conversations.len() > MAX_CONVERSATIONS {
            return Err(ImportProblem::TooLarge);
        }
        if text == END {
            imported.is_cut = false;
            break;
        }
        let line: Line = serde_json::from_str(text).unwrap_or_default();
        // Else the loss of a heading would pour its records into the conversation above.
        let lacks_heading = line.turn == Some(0)
            && line.typed.is_some()
            && conversations.last().is_none_or(|(_, records)| !records.is_empty());
        match (line.conversation, line.document, conversations.last_mut()) {
            (Some(heading), ..) => conversations.push((heading, Vec::new())),
            (_, Some(document), _) => shelve(documents, line.card, document),
            _ if lacks_heading => conversations.push((Heading::default(), vec![text])),
            (.., Some((_, records))) => records.push(text),
            (.., None) => imported.damaged += 1,
        }
    }
    Ok(contents)
}

fn shelve(documents: &mut Vec<(Card, Vec<Document>)>, card: Option<Card>, document: Document) {
    let document = Document { kind: SourceKind::File, ..document };
    match (card, documents.last_mut()) {
        (Some(card), _) => documents.push((card, vec![document])),
        (None, Some((card, parts))) if parts.len() < card.parts.len() && card.holds(&document) => {
            parts.push(document);
        }
        (None, _) => documents.push(Card::of(document)),
    }
}
