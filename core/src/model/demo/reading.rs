//! How the demo reads its prompts.

use std::collections::BTreeSet;

use crate::evidence::{distinct_terms, terms};
use crate::model::{Message, Request};
use crate::{Language, PassageId};

/// Words that ask rather than say what about.
const ASKING: &str = "what which who whom whose when where why how do does did can could should would i me my we our \
    you your about tell explain describe compare more has have from between 什么 如何 怎么 怎样 为什么 哪些 哪个 哪家 比较 \
    应该 可以 是否 多少 一个 我们 我的 深入研究";

pub fn opening(request: &Request) -> &str {
    match request.messages.first() {
        Some(Message::User { text }) => text,
        _ => "",
    }
}

/// What its tools have returned so far, in order.
pub fn outputs(request: &Request) -> Vec<&str> {
    let outputs = request.messages.iter().filter_map(|message| match message {
        Message::Tool { output, .. } => Some(output.as_str()),
        _ => None,
    });
    outputs.collect()
}

/// The contents of each `<tag>` in `text`.
pub fn blocks<'a>(text: &'a str, tag: &str) -> Vec<&'a str> {
    let (open, close) = (format!("<{tag}>\n"), format!("</{tag}>"));
    text.split(&open).skip(1).filter_map(|rest| Some(rest.split_once(&close)?.0)).collect()
}

pub fn lines<'a>(text: &'a str, tag: &str) -> Vec<&'a str> {
    blocks(text, tag).into_iter().flat_map(str::lines).collect()
}

/// What follows `label` on each line of a block that starts with it.
pub fn labelled<'a>(text: &'a str, tag: &str, label: &str) -> Vec<&'a str> {
    lines(text, tag).into_iter().filter_map(|line| line.strip_prefix(label)).collect()
}

pub fn question(prompt: &str) -> &str {
    labelled(prompt, "goal", "Question: ").first().copied().unwrap_or_default()
}

pub fn language(prompt: &str) -> Language {
    Language::of(question(prompt))
}

/// The terms that say what a question is about.
pub fn keywords(text: &str) -> BTreeSet<String> {
    let asking = terms(ASKING);
    terms(text).into_iter().filter(|term| !asking.contains(term)).collect()
}

pub fn overlap(keywords: &BTreeSet<String>, text: &str) -> usize {
    distinct_terms(text).intersection(keywords).count()
}

/// A task to read one source, or one section of it. [`target`] reads it back.
pub fn reading_task(language: Language, title: &str, section: Option<&str>) -> String {
    match section {
        None => language.pick(format!("Read “{title}”"), format!("阅读“{title}”")),
        Some(section) => language.pick(
            format!("Read “{title}” on “{section}”"),
            format!("阅读“{title}”中的“{section}”"),
        ),
    }
}

/// The title and section that a [`reading_task`] names.
pub fn target(task: &str) -> Option<(&str, Option<&str>)> {
    let inside = task.strip_prefix("Read “").or(task.strip_prefix("阅读“"))?;
    let inside = inside.strip_suffix('”').unwrap_or(inside);
    let parts = inside.split_once("” on “").or(inside.split_once("”中的“"));
    Some(parts.map_or((inside, None), |(title, section)| (title, Some(section))))
}

/// A passage as a tool showed it.
pub struct Shown<'a> {
    pub id: PassageId,
    pub title: &'a str,
    pub heading: &'a str,
    pub text: String,
    /// How many rows its source has, if that is a query's result.
    pub rows: Option<&'a str>,
}

pub fn passages(output: &str) -> Vec<Shown<'_>> {
    let mut shown: Vec<Shown> = Vec::new();
    for source in output.split("<source id=").skip(1) {
        let title = source.split('"').nth(3).unwrap_or_default();
        let rows =
            source.lines().next().and_then(|tag| tag.split_once(" rows=\"")?.1.split('"').next());
        for line in source.lines().skip(1).take_while(|&line| line != "</source>") {
            let marker = line.strip_prefix('[').and_then(|line| line.split_once(']'));
            match (marker.and_then(|(id, rest)| Some((id.parse().ok()?, rest))), shown.last_mut()) {
                (Some((id, rest)), _) => shown.push(Shown {
                    id,
                    title,
                    heading: rest.split_once("§ ").map_or("", |(_, heading)| heading),
                    text: String::new(),
                    rows,
                }),
                (None, Some(passage)) => passage.text.extend([line, "\n"]),
                (None, None) => {}
            }
        }
    }
    shown
}
