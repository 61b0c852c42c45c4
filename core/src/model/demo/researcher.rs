//! The demo as sub-agent: one search, one closer reading, then the sentences that match best.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::reading::{self, Shown, keywords, overlap, reading_task, target};
use super::{call, offers};
use crate::Language;
use crate::builtin::Builtin;
use crate::evidence::{lists_references, sentences};
use crate::model::{Reply, Request};

const SEARCHES: [&str; 4] = [
    Builtin::SearchWeb.name(),
    Builtin::SearchPapers.name(),
    Builtin::SearchDocuments.name(),
    Builtin::SearchNotes.name(),
];
const PASSAGES: usize = 4;
const SENTENCES: usize = 3;

pub fn research(request: &Request) -> Reply {
    let prompt = reading::opening(request);
    let task = reading::lines(prompt, "task").first().copied().unwrap_or_default();
    let outputs = reading::outputs(request);
    let mut shown: Vec<_> = outputs.iter().flat_map(|output| reading::passages(output)).collect();
    shown.sort_by_key(|passage| passage.id);
    shown.dedup_by_key(|passage| passage.id);
    // Further research must not hand in again what it builds on.
    let known = reading::blocks(prompt, "known").concat();
    shown.retain(|passage| !known.contains(&format!("[{}]", passage.id)));

    let target = target(task);
    let wanted = keywords(target.map_or(task, |_| reading::question(prompt)));
    let relevant = relevant(&shown, target, &wanted);
    let search = SEARCHES.into_iter().find(|tool| offers(request, tool));
    if let Some(tool) = search.filter(|_| outputs.is_empty()) {
        let query = target.map_or(task.to_owned(), |(title, section)| {
            format!("{title} {}", section.unwrap_or_default())
        });
        return call(request, [(tool, json!({"query": query.trim()}))]);
    }
    if let Some(best) =
        relevant.first().filter(|_| outputs.len() == 1 && offers(request, Builtin::Read.name()))
    {
        let source = best.id.source.to_string();
        let arguments = match target {
            Some((_, Some(section))) => json!({"source": source, "section": section}),
            Some((_, None)) => json!({"source": source, "offset": 1}),
            None => json!({"source": source, "query": task}),
        };
        return call(request, [(Builtin::Read.name(), arguments)]);
    }
    call(
        request,
        [(Builtin::Finish.name(), compress(&relevant, &wanted, reading::language(prompt)))],
    )
}

/// The passages that a task is about, best first.
fn relevant<'a>(
    shown: &'a [Shown],
    target: Option<(&str, Option<&str>)>,
    wanted: &BTreeSet<String>,
) -> Vec<&'a Shown<'a>> {
    if let Some((title, section)) = target {
        let is_named = |name: &str, wanted: &str| name.starts_with(wanted.trim_end_matches('…'));
        let is_inside = |passage: &&Shown| {
            is_named(passage.title, title)
                && section.is_none_or(|section| is_named(passage.heading, section))
        };
        return shown.iter().filter(is_inside).collect();
    }
    // Pairs of Chinese characters straddle words, so fewer of them can be expected to match.
    let needed =
        wanted.len().div_ceil(if wanted.iter().all(|term| term.is_ascii()) { 2 } else { 3 }).max(1);
    let coverage = |passage: &Shown| {
        overlap(wanted, &format!("{} {} {}", passage.title, passage.heading, passage.text))
    };
    let mut relevant: Vec<_> = shown.iter().filter(|passage| coverage(passage) >= needed).collect();
    // A reference list has the question's words, but states nothing.
    if relevant.iter().any(|passage| !lists_references(passage.heading)) {
        relevant.retain(|passage| !lists_references(passage.heading));
    }
    relevant.sort_by_cached_key(|passage| {
        Reverse(
            3 * coverage(passage)
                + 2 * overlap(wanted, passage.heading)
                + overlap(wanted, &passage.text),
        )
    });
    relevant
}

fn compress(relevant: &[&Shown], wanted: &BTreeSet<String>, language: Language) -> Value {
    let picked = relevant.iter().map(|passage| (passage, best_sentences(&passage.text, wanted)));
    let picked: Vec<_> =
        picked.filter(|(_, sentences)| !sentences.is_empty()).take(PASSAGES).collect();
    let mut findings = picked.iter().flat_map(|(passage, sentences)| {
        sentences.iter().map(|text| json!({"text": text, "passages": [passage.id.to_string()]}))
    });
    let nothing =
        json!({"text": language.pick("No passage matches.", "没有匹配的段落。"), "passages": []});
    let is_new = |passage: &&&Shown| {
        !passage.heading.is_empty()
            && picked.iter().all(|(taken, _)| taken.heading != passage.heading)
    };
    let lead = relevant
        .iter()
        .find(is_new)
        .map(|passage| reading_task(language, passage.title, Some(passage.heading)));
    json!({
        "key_finding": findings.next().unwrap_or(nothing),
        "findings": findings.collect::<Vec<_>>(),
        "open_questions": Vec::from_iter(lead),
    })
}

/// The statements that share most words with the question, in their own order.
fn best_sentences(text: &str, wanted: &BTreeSet<String>) -> Vec<String> {
    let all = sentences(text).into_iter().map(|span| plain(span.of(text)));
    let is_statement = |sentence: &String| {
        (24..700).contains(&sentence.len()) && !sentence.ends_with(['?', '？', ':', '：', '|', '…'])
    };
    let mut statements: Vec<_> = all.filter(is_statement).enumerate().collect();
    statements.sort_by_cached_key(|(_, sentence)| Reverse(overlap(wanted, sentence)));
    statements.truncate(SENTENCES);
    statements.sort();
    statements.into_iter().map(|(_, sentence)| sentence).collect()
}

/// A sentence without its links and emphasis, which may open in one sentence and close in another.
fn plain(markdown: &str) -> String {
    use pulldown_cmark::{Event, Parser};
    let pieces = Parser::new(markdown).filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.replace('*', "")),
        Event::SoftBreak | Event::HardBreak => Some(" ".to_owned()),
        _ => None,
    });
    pieces.collect::<String>().trim_start_matches('…').trim().to_owned()
}
