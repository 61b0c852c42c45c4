//! How well the library ranks documents. A document ranks where its best passage does.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use footnote_core::internal::evidence::{FileProblem, MemoryLibrary};
use footnote_core::{Document, SourceKind};
use serde::Deserialize;
use serde_json::Value;

use super::{figure, mean, read_rows};

const CUTOFF: usize = 10;

#[derive(Deserialize)]
struct Entry {
    id: Value,
    #[serde(default)]
    title: String,
    text: String,
}

#[derive(Deserialize)]
struct Query {
    query: String,
    relevant: Vec<Value>,
}

/// The outcome of [`measure`].
pub struct Measured {
    /// Mean nDCG@10.
    pub ndcg10: f64,
    recall10: f64,
    documents: usize,
    refused: usize,
    queries: usize,
    indexing: Duration,
    searching: Duration,
}

/// Adds the corpus to a library and searches it for each query.
pub fn measure(corpus: &Path, queries: &Path) -> Result<Measured> {
    let (entries, queries) = (read_rows::<Entry>(corpus)?, read_rows::<Query>(queries)?);
    let documents = entries.len();
    let library = MemoryLibrary::default();
    // The library keeps one copy of a repeated text, which then stands for all its ids.
    let mut twins: HashMap<String, Vec<String>> = HashMap::new();
    let mut refused = 0;
    let started = Instant::now();
    for Entry { id, title, text } in entries {
        let mut document = Document::new(SourceKind::File, title, text);
        document.file_name = Some(name(&id));
        match library.add(document) {
            Ok(_) => {}
            Err(FileProblem::Duplicate(first)) => twins.entry(first).or_default().push(name(&id)),
            Err(FileProblem::Empty) => refused += 1,
            Err(problem) => bail!("document {id}: {problem}"),
        }
    }
    let indexing = started.elapsed();

    let started = Instant::now();
    let labelled = queries.iter().filter(|query| !query.relevant.is_empty());
    let scores: Vec<(f64, f64)> = labelled
        .map(|Query { query, relevant }| {
            let relevant: Vec<String> = relevant.iter().map(name).collect();
            score(&rank(&library, &twins, query), &relevant)
        })
        .collect();
    ensure!(!scores.is_empty(), "no query names a relevant document");
    Ok(Measured {
        ndcg10: mean(scores.iter().map(|score| score.0)).unwrap_or_default(),
        recall10: mean(scores.iter().map(|score| score.1)).unwrap_or_default(),
        documents,
        refused,
        queries: scores.len(),
        indexing,
        searching: started.elapsed(),
    })
}

fn rank(library: &MemoryLibrary, twins: &HashMap<String, Vec<String>>, query: &str) -> Vec<String> {
    let mut ranked = Vec::new();
    for hit in library.find(query, usize::MAX) {
        if let Some(id) = hit.document.file_name.as_ref().filter(|id| !ranked.contains(*id)) {
            ranked.push(id.clone());
            ranked.extend(twins.get(id).into_iter().flatten().cloned());
        }
        if ranked.len() >= CUTOFF {
            break;
        }
    }
    ranked.truncate(CUTOFF);
    ranked
}

/// nDCG and recall.
fn score(ranked: &[String], relevant: &[String]) -> (f64, f64) {
    let gain = |rank: usize| 1.0 / (rank as f64 + 2.0).log2();
    let found = ranked.iter().enumerate().filter(|(_, id)| relevant.contains(id));
    let ideal: f64 = (0..relevant.len().min(CUTOFF)).map(gain).sum();
    let gained = found.clone().fold(0.0, |sum, (rank, _)| sum + gain(rank));
    (gained / ideal, found.count() as f64 / relevant.len() as f64)
}

fn name(id: &Value) -> String {
    id.as_str().map_or_else(|| id.to_string(), str::to_owned)
}

impl fmt::Display for Measured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { documents, refused, queries, indexing, searching, .. } = self;
        writeln!(f, "{documents} documents ({refused} with no text) indexed in {indexing:.2?}")?;
        writeln!(f, "{queries} queries, {:.2?} each", searching.div_f64(*queries as f64))?;
        writeln!(f, "recall@10 {}", figure(Some(self.recall10)))?;
        write!(f, "{{\"ndcg10\": {}}}", figure(Some(self.ndcg10)))
    }
}
