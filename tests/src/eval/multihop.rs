//! Whether evidence for a question of several hops gets from the library to the writer.
//!
//! The model is a script that follows the gold sub-questions, so this measures the plumbing and
//! the ranking, not any model's reasoning.

use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use footnote_core::{Document, Question, SourceKind};
use serde::Deserialize;
use serde_json::json;

use super::read_rows;
use crate::lab::{Act, Call, Lab, Role};

#[derive(Deserialize)]
struct Paragraph {
    id: String,
    title: String,
    text: String,
}

#[derive(Deserialize)]
struct Query {
    query: String,
    relevant: Vec<String>,
    steps: Vec<Hop>,
}

#[derive(Deserialize)]
struct Hop {
    /// `#1` stands for the first hop's answer.
    query: String,
    answer: String,
}

/// The share of the questions for which the writer was shown every needed paragraph.
pub fn measure(corpus: &Path, queries: &Path) -> Result<f64> {
    let corpus: Vec<Paragraph> = read_rows(corpus)?;
    let queries: Vec<Query> = read_rows(queries)?;
    let documents = corpus
        .iter()
        .map(|paragraph| Document::new(SourceKind::File, &paragraph.title, &paragraph.text));
    let library = Lab::new(|_| None).with_documents(documents).library;

    let (total, mut complete) = (queries.len(), 0);
    for query in queries {
        let hops = Rc::new(query.steps);
        let mut lab = Lab::new(move |call| script(call, &hops));
        lab.library = library.clone();
        lab.run(Question::new(format!("/research {}", query.query)))?;
        let shown: Vec<_> =
            lab.calls_as(Role::Writer).iter().flat_map(|call| call.passages()).collect();
        let mut needed = corpus.iter().filter(|paragraph| query.relevant.contains(&paragraph.id));
        complete += usize::from(
            needed.all(|paragraph| shown.iter().any(|(_, text)| paragraph.text.contains(text))),
        );
    }
    Ok(complete as f64 / total as f64)
}

fn script(call: &Call, hops: &[Hop]) -> Option<Act> {
    match call.role {
        Role::Supervisor => Some(supervise(call, hops)),
        Role::Researcher => research(call, hops),
        _ => None,
    }
}

/// Plans all hops, and puts an answer into a later one only once its own prompt holds it.
fn supervise(call: &Call, hops: &[Hop]) -> Act {
    let describe = |number: usize, query: &str| format!("Hop {number}: {query}");
    let needs = |hop: &Hop| {
        (1..=hops.len())
            .filter(|number| hop.query.contains(&format!("#{number}")))
            .collect::<Vec<_>>()
    };
    let is_first = call.block("plan").is_empty();
    let (text, ready) = (call.text(), call.tasks("ready"));
    let (mut todos, mut start) = (Vec::new(), Vec::new());
    for (number, hop) in (1..).zip(hops) {
        let known =
            (1..).zip(hops).filter(|(earlier, hop)| text.contains(&answer_line(*earlier, hop)));
        let query = known.fold(hop.query.clone(), |query, (earlier, hop)| {
            query.replace(&format!("#{earlier}"), &hop.answer)
        });
        let can_start = (is_first || ready.contains(&number.to_string()))
            && !needs(hop).iter().any(|n| query.contains(&format!("#{n}")));
        if is_first || can_start {
            todos.push(json!({"id": number, "description": describe(number, &query), "depends_on": needs(hop)}));
        }
        start.extend(can_start.then(|| number.to_string()));
    }
    match (start.is_empty(), call.tasks("running").is_empty()) {
        (false, _) => {
            Act::plan(todos.into(), &start.iter().map(String::as_str).collect::<Vec<_>>())
        }
        (true, false) => Act::call("think_tool", json!({"reflection": "Waiting."})),
        (true, true) => Act::call("ResearchComplete", json!({})),
    }
}

/// Searches once, and reports the answer only from the passages in its prompt that hold it.
fn research(call: &Call, hops: &[Hop]) -> Option<Act> {
    let task = call.task();
    let (number, query) = task.strip_prefix("Hop ")?.split_once(": ")?;
    let number: usize = number.parse().ok()?;
    let hop = hops.get(number.checked_sub(1)?)?;
    if call.outputs().is_empty() {
        return Some(Act::call("search_documents", json!({"query": query, "limit": 5})));
    }
    let passages = call.passages();
    let holding = passages
        .iter()
        .filter(|(_, text)| text.to_lowercase().contains(&hop.answer.to_lowercase()));
    let ids: Vec<_> = holding.map(|(id, _)| id.as_str()).collect();
    Some(if ids.is_empty() {
        Act::report("Not found.", &[])
    } else {
        Act::report(&answer_line(number, hop), &ids)
    })
}

fn answer_line(number: usize, hop: &Hop) -> String {
    format!("Answer {number} is {}", hop.answer)
}
