//! The workload's model. It replies at the stated lengths, and uses only what its prompt holds.

use footnote_core::internal::evidence::sentences;
use footnote_core::internal::model::{Reply, Request};
use serde_json::{Value, json};

use super::pages::Planted;
use super::{QUESTION, TOPICS};
use crate::lab::{Act, Call, Role};

const REFLECTION_CHARS: usize = 300;
const BRIEF_CHARS: usize = 600;
const FINDINGS_CHARS: usize = 4_000;
const REPORT_CHARS: usize = 12_000;
const SECTIONS: [&str; 4] = ["Money", "Rules", "People", "Use"];

/// Where a call stands in the run. Stages follow one another; the lanes of one need not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Brief,
    Plan,
    Research {
        lane: usize,
        searches: bool,
    },
    /// A supervisor's turn while research goes on.
    Wait,
    Complete,
    Outline,
    Section {
        lane: usize,
        writes: bool,
    },
    Summary,
}

pub(super) fn reply(request: &Request, planted: &[Planted]) -> (Reply, Stage) {
    let call = Call::of(request);
    let (act, stage) = match call.role {
        Role::Router => {
            let brief = filled(QUESTION, BRIEF_CHARS);
            (Act::call("start_research", json!({"brief": brief})), Stage::Brief)
        }
        Role::Supervisor => supervise(&call),
        Role::Researcher => research(&call, planted),
        Role::Outliner => (outline(&call), Stage::Outline),
        Role::Writer => match section_in(&call.block("now"), "Write the section: ") {
            Some(lane) => (write(&call), Stage::Section { lane, writes: true }),
            None => (Act::usual(&call), Stage::Summary),
        },
        Role::Judge => {
            let lane = section_in(&call.text(), "\"section\":\"");
            let stage = lane.map_or(Stage::Summary, |lane| Stage::Section { lane, writes: false });
            (Act::usual(&call), stage)
        }
    };
    (act.into_reply(), stage)
}

fn section_in(text: &str, label: &str) -> Option<usize> {
    SECTIONS.iter().position(|heading| text.contains(&format!("{label}{heading}")))
}

fn filled(opening: &str, length: usize) -> String {
    let filler = " Keep to what the sources say, and note where they differ.".chars().cycle();
    opening.chars().chain(filler).take(length).collect()
}

fn reflect() -> Act {
    Act::call("think_tool", json!({"reflection": filled("More is needed.", REFLECTION_CHARS)}))
}

fn supervise(call: &Call) -> (Act, Stage) {
    if call.tasks("").is_empty() {
        let todo = |(id, (task, _))| json!({"id": id, "description": task, "specialist": "web"});
        let ids = ["a", "b", "c"];
        let todos: Vec<_> = ids.into_iter().zip(TOPICS).map(todo).collect();
        let act = reflect().and("write_todos", json!({"todos": todos}));
        (act.and("ConductResearch", json!({"task_ids": ids})), Stage::Plan)
    } else if call.tasks("running").is_empty() {
        (reflect().and("ResearchComplete", json!({"summary": "All is covered."})), Stage::Complete)
    } else {
        (reflect(), Stage::Wait)
    }
}

fn research(call: &Call, planted: &[Planted]) -> (Act, Stage) {
    let (task, text) = (call.task(), call.text());
    let lane = TOPICS.iter().position(|(topic, _)| *topic == task).unwrap_or_default();
    let mut queries = TOPICS.get(lane).into_iter().flat_map(|(_, queries)| queries);
    if let Some(query) = queries.find(|query| !text.contains(&format!("\"{query}\""))) {
        let act = reflect().and("web_search", json!({"query": query}));
        return (act, Stage::Research { lane, searches: true });
    }
    // The facts that it saw, then other sentences until the reply has its length.
    let passages = call.passages();
    let facts = planted.iter().filter_map(|Planted { fact, .. }| {
        Some((&passages.iter().find(|(_, text)| text.contains(fact))?.0, fact.as_str()))
    });
    let others = passages.iter().filter_map(|(id, text)| {
        let is_plain = |text: &&str| text.len() > 80 && !text.contains(['\n', '[', '<', '…']);
        let mut plain = sentences(text).into_iter().map(|span| span.of(text)).filter(is_plain);
        Some((id, plain.find(|text| !text.contains("a panel of"))?))
    });
    let findings = facts.chain(others).map(|(id, text)| json!({"text": text, "passages": [id]}));
    let mut findings = up_to(FINDINGS_CHARS, findings.map(|finding| finding.to_string()));
    let key_finding = findings.next().unwrap_or_default();
    let findings = findings.collect::<Vec<_>>().join(",");
    let arguments = format!(r#"{{"key_finding":{key_finding},"findings":[{findings}]}}"#);
    let act = Act::call("compressed_research", Value::String(arguments));
    (act, Stage::Research { lane, searches: false })
}

fn outline(call: &Call) -> Act {
    let findings = call.block("findings");
    let ids = findings.lines().filter_map(|line| Some(line.split_once(": ")?.0));
    let ids: Vec<_> = ids.filter(|id| id.starts_with('f')).collect();
    let shares = ids.chunks(ids.len().div_ceil(SECTIONS.len()).max(1));
    let section = |(heading, ids)| json!({"heading": heading, "brief": "", "findings": ids});
    let sections: Vec<_> = SECTIONS.into_iter().zip(shares).map(section).collect();
    Act::call("write_outline", json!({"title": QUESTION, "sections": sections}))
}

/// Its findings as they stand, again and again until the section has its length.
fn write(call: &Call) -> Act {
    let findings = call.block("findings");
    let lines = findings.lines().cycle().map(|line| format!("{line}\n\n"));
    Act::say(up_to(REPORT_CHARS / SECTIONS.len(), lines).collect::<String>())
}

/// The first of `pieces`, until they have `length` characters together.
fn up_to(length: usize, pieces: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    pieces.scan(0, move |sum, piece| {
        let is_short = *sum < length;
        *sum += piece.chars().count();
        is_short.then_some(piece)
    })
}
