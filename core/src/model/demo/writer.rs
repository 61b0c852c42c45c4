//! The demo as outliner and writer. It arranges the sentences that were found, and adds none.

use serde_json::json;

use super::call;
use super::reading::{self, blocks, lines, target};
use crate::model::{Reply, Request};

/// A section for each subject that was read. Tasks on one subject share it.
pub fn outline(request: &Request) -> Reply {
    let prompt = reading::opening(request);
    let (question, language) = (reading::question(prompt), reading::language(prompt));
    let mut sections: Vec<(&str, Vec<&str>)> = Vec::new();
    let mut heading = "";
    for line in lines(prompt, "findings") {
        if let Some(task) = line.strip_prefix("From the task: ") {
            heading = match target(task) {
                Some((title, section)) => section.unwrap_or(title),
                None if task == question => language.pick("What the sources say", "资料中的说法"),
                None => task,
            };
        } else if line.starts_with("From earlier") {
            break;
        } else if let Some((id, _)) = line.split_once(": ") {
            match sections.iter_mut().find(|(known, _)| *known == heading) {
                Some((_, findings)) => findings.push(id),
                None => sections.push((heading, vec![id])),
            }
        }
    }
    let sections = sections
        .into_iter()
        .map(|(heading, findings)| json!({"heading": heading, "brief": "", "findings": findings}));
    call(
        request,
        [("write_outline", json!({"title": question, "sections": sections.collect::<Vec<_>>()}))],
    )
}

/// A paragraph for each passage. Asked for a change, it makes the only one that it can: a list.
pub fn section(request: &Request) -> String {
    let prompt = reading::opening(request);
    let as_list = !blocks(prompt, "current_text").is_empty();
    let mut text = String::new();
    let mut last_marker = "";
    for (sentence, marker) in
        lines(prompt, "findings").into_iter().filter_map(|line| line.rsplit_once(' '))
    {
        let gap = match () {
            () if as_list => "\n- ",
            () if marker != last_marker => "\n\n",
            () => reading::language(prompt).pick(" ", ""),
        };
        text.extend([gap, sentence, marker]);
        last_marker = marker;
    }
    text.trim().to_owned()
}

/// The first sentence of each section.
pub fn summary(request: &Request) -> String {
    let openings = blocks(reading::opening(request), "section").into_iter().filter_map(|section| {
        let line = section.lines().skip(1).find(|line| line.contains("[s"))?;
        let (sentence, rest) = line.trim_start_matches("- ").split_once("[s")?;
        let stop = rest.split_once(']')?.1.chars().next().filter(|c| ".。!！".contains(*c));
        Some(format!(
            "- {}{}[s{}]\n",
            sentence.trim_end(),
            String::from_iter(stop),
            rest.split_once(']')?.0
        ))
    });
    openings.collect()
}
