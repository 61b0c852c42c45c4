//! The end of a report: what could not be found or done. Code writes it, so it cannot be left out.

use std::rc::Rc;

use crate::plan::{End, Phase, Task};
use crate::prompt::one_line;
use crate::run::{Manuscript, Role, RunState};
use crate::{Doubt, Failure, Language, Section};

pub struct Gaps {
    /// Questions that the sources did not answer, and tasks that the person did without.
    open: Vec<String>,
    /// Work that should have been done and was not.
    undone: Vec<String>,
}

impl Gaps {
    /// Those that are known before anything is written.
    pub fn of_research(state: &RunState, manuscript: &Manuscript) -> Self {
        let language = state.language();
        let mut gaps = Self { open: manuscript.unanswered.clone(), undone: Vec::new() };
        for task in state.tree.tasks().filter(|task| !state.tree.is_retried(task.id)) {
            gaps.add_task(state, task);
        }
        if let Some(Phase::Abandoned(failure)) = state.tree.plan(None).map(|plan| &plan.phase) {
            gaps.undone.push(line(
                language,
                ("Research ended early", "研究提前结束"),
                "",
                Some(failure),
            ));
        }
        gaps
    }

    pub fn of(state: &RunState, manuscript: &Manuscript) -> Self {
        let language = state.language();
        let mut gaps = Self::of_research(state, manuscript);
        for part in manuscript.parts.iter().filter(|part| part.role != Role::Gaps) {
            let is_unjudged = |section: &Section| {
                section.claims.iter().any(|claim| claim.doubt == Some(Doubt::NotJudged))
            };
            let label = match part.checked.as_deref() {
                None => ("Not written", "未撰写"),
                Some(section) if section.incomplete => ("Not written in full", "未写完"),
                Some(section) if is_unjudged(section) => ("Not fully checked", "未完成核查"),
                Some(_) => continue,
            };
            gaps.undone.push(line(language, label, &part.heading, None));
        }
        gaps.undone.extend(state.setbacks.iter().map(|failure| failure.describe(language)));
        gaps
    }

    pub fn lines(&self) -> impl Iterator<Item = &String> {
        self.open.iter().chain(&self.undone)
    }

    pub fn is_partial(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn section(&self, heading: &str) -> Option<Rc<Section>> {
        let markdown: String = self.lines().map(|gap| format!("- {}\n", escape(gap))).collect();
        (!markdown.is_empty()).then(|| {
            Rc::new(Section { heading: heading.to_owned(), markdown, ..Section::default() })
        })
    }

    fn add_task(&mut self, state: &RunState, task: &Task) {
        // A composite task that did not complete stands for all of its own.
        if state.tree.ancestors(task.scope).any(|parent| parent.summary().is_none()) {
            return;
        }
        let (list, label) = match task.end() {
            Some(End::Failed(_)) => (&mut self.undone, ("Failed", "任务失败")),
            Some(End::Cut(_) | End::Stopped) | None => {
                (&mut self.undone, ("Left undone", "未完成"))
            }
            Some(End::Skipped) => (&mut self.open, ("Skipped at your request", "已按你的要求跳过")),
            Some(End::Completed(found))
                if found.sources == 0 && state.tree.children(Some(task.id)).next().is_none() =>
            {
                (&mut self.open, ("Nothing found", "未找到资料"))
            }
            Some(End::Completed(_) | End::Dropped) => return,
        };
        list.push(line(
            state.language(),
            label,
            &task.description,
            task.end().and_then(End::failure),
        ));
    }
}

fn line(
    language: Language,
    label: (&str, &str),
    subject: &str,
    failure: Option<&Failure>,
) -> String {
    let mut line = language.pick(label.0, label.1).to_owned();
    if !subject.is_empty() {
        line += &format!("{}{}", language.pick(": ", "："), one_line(subject, 60));
    }
    if let Some(failure) = failure {
        line += &format!(" — {}", failure.describe(language));
    }
    line
}

/// Task names and services' messages are text, not Markdown.
fn escape(text: &str) -> String {
    let is_syntax = |c: char| "\\`*_[]<>#|$~&".contains(c);
    one_line(text, usize::MAX)
        .chars()
        .flat_map(|c| is_syntax(c).then_some('\\').into_iter().chain([c]))
        .collect()
}
