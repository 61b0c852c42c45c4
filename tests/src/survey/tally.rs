//! What a run of the workload cost, and how much of the evidence it kept.

use std::collections::BTreeMap;

use footnote_core::internal::model::{Reply, Request};
use serde::Serialize;

use super::SEARCH_MS;
use super::model::Stage;
use super::pages::Planted;
use crate::lab::Call;

/// The figures of one run.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// Requests to the model.
    pub calls: usize,
    /// The most calls of which each began after the one before had ended.
    pub chain: usize,
    /// The characters of all requests: instructions, messages and tool schemas.
    pub characters: usize,
    /// The same, for each stage of the run.
    pub characters_by_stage: BTreeMap<&'static str, usize>,
    /// How many facts were planted.
    pub facts: usize,
    /// Those that were in the prompt of a section's writer.
    pub facts_kept: usize,
    /// Of the others, how many of its query's words each has.
    pub shared_words_of_lost: Vec<usize>,
    /// How long the run would take if only the services took time.
    pub critical_path_ms: u64,
}

pub(super) struct Timed {
    stage: Stage,
    at_ms: u64,
    pub delay_ms: u64,
    text: String,
}

impl Timed {
    /// A call takes half a second, and another second for each 4,000 characters of its reply.
    pub fn new(request: &Request, reply: &Reply, stage: Stage, at_ms: u64) -> Self {
        let written = reply.calls.iter().map(|call| &call.arguments).chain([&reply.text]);
        let delay_ms = 500 + written.map(|text| text.chars().count() as u64).sum::<u64>() / 4;
        let mut text = request.system.clone() + &Call::of(request).text();
        for tool in &request.tools {
            text.extend(
                [&tool.name, &tool.description, &tool.parameters.to_string()].map(|s| &**s),
            );
        }
        Self { stage, at_ms, delay_ms, text }
    }
}

impl Tally {
    pub(super) fn of(calls: &[Timed], planted: &[Planted]) -> Self {
        let mut characters_by_stage = BTreeMap::new();
        for call in calls {
            *characters_by_stage.entry(name(call.stage)).or_default() += call.text.chars().count();
        }
        let writers =
            calls.iter().filter(|call| matches!(call.stage, Stage::Section { writes: true, .. }));
        let lost = planted
            .iter()
            .filter(|each| !writers.clone().any(|call| call.text.contains(&each.fact)));
        let shared_words_of_lost: Vec<_> = lost.map(|each| each.shared_words).collect();
        Self {
            calls: calls.len(),
            chain: longest_chain(calls),
            characters: characters_by_stage.values().sum(),
            characters_by_stage,
            facts: planted.len(),
            facts_kept: planted.len() - shared_words_of_lost.len(),
            shared_words_of_lost,
            critical_path_ms: critical_path_ms(calls),
        }
    }
}

fn name(stage: Stage) -> &'static str {
    match stage {
        Stage::Brief | Stage::Plan | Stage::Wait | Stage::Complete => "planning",
        Stage::Research { .. } => "research",
        Stage::Outline => "outline",
        Stage::Section { writes: true, .. } => "writing",
        Stage::Section { writes: false, .. } => "checking",
        Stage::Summary => "summary",
    }
}

/// Taking the call that ends first, each time, gives the longest chain.
fn longest_chain(calls: &[Timed]) -> usize {
    let mut spans: Vec<_> =
        calls.iter().map(|call| (call.at_ms + call.delay_ms, call.at_ms)).collect();
    spans.sort_unstable();
    let chain = spans.into_iter().fold((0, 0), |(length, free_ms), (end_ms, start_ms)| {
        if start_ms >= free_ms { (length + 1, end_ms) } else { (length, free_ms) }
    });
    chain.0
}

/// From what must follow what, not from when calls came: a needless wait must not count.
fn critical_path_ms(calls: &[Timed]) -> u64 {
    let (mut serial, mut researchers, mut sections) = (0, BTreeMap::new(), BTreeMap::new());
    for &Timed { stage, delay_ms, .. } in calls {
        match stage {
            Stage::Wait => {}
            Stage::Research { lane, searches } => {
                *researchers.entry(lane).or_default() += delay_ms + u64::from(searches) * SEARCH_MS;
            }
            Stage::Section { lane, .. } => *sections.entry(lane).or_default() += delay_ms,
            _ => serial += delay_ms,
        }
    }
    let slowest = |lanes: BTreeMap<usize, u64>| lanes.into_values().max().unwrap_or_default();
    serial + slowest(researchers) + slowest(sections)
}
