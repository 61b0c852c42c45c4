//! The outline, which comes from what was found and gives each finding to one section.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::agent::call::{Caller, StepContext, StepResult, single_turn};
use crate::agent::goal;
use crate::event::Purpose;
use crate::evidence::terms;
use crate::model::{Request, ToolSpec, estimate_tokens, parse_arguments};
use crate::plan::Task;
use crate::prompt::{Block, one_line, render_all};
use crate::run::{Manuscript, Note, Part, Progress, Role, RunState, Update};
use crate::{lenient, prompts};

const MAX_TRIES: usize = 2;
const HEADING_TOKENS: usize = 50;
const MAX_UNANSWERED: usize = 8;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["title", "sections"]))]
struct Outline {
    #[serde(deserialize_with = "lenient::text")]
    title: String,
    /// "Summary", in the report's language
    #[serde(deserialize_with = "lenient::text")]
    summary_heading: String,
    #[serde(deserialize_with = "lenient::list")]
    sections: Vec<OutlineSection>,
    /// Leave out unless the question calls for a judgement or recommendation
    #[serde(deserialize_with = "lenient::text")]
    conclusion_heading: String,
    /// Ids of findings that are irrelevant or repeat others
    #[serde(deserialize_with = "lenient::texts")]
    omit: Vec<String>,
    /// "What could not be found", in the report's language
    #[serde(deserialize_with = "lenient::text")]
    gaps_heading: String,
    /// What the person asked that no finding answers
    #[serde(deserialize_with = "lenient::texts")]
    unanswered: Vec<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["heading", "brief", "findings"]))]
struct OutlineSection {
    #[serde(alias = "title", deserialize_with = "lenient::text")]
    heading: String,
    /// What it must establish, and any table or disagreement to show
    #[serde(deserialize_with = "lenient::text")]
    brief: String,
    /// Ids, such as f3
    #[serde(deserialize_with = "lenient::texts")]
    findings: Vec<String>,
}

pub async fn outline(context: &StepContext) -> StepResult {
    let caller = Caller { purpose: Purpose::Outline, task: None, sink: None };
    let mut mistake = String::new();
    let mut written = None;
    for _ in 0..MAX_TRIES {
        let build = |state: &RunState, tokens| request(context, state, &mistake, tokens);
        let Ok(reply) = context.call(caller, build).await? else { break };
        match parse_arguments::<Outline>(
            reply.calls.first().map_or(&reply.text, |call| &call.arguments),
        ) {
            Ok(outline) if !outline.sections.is_empty() => {
                written = Some(outline);
                break;
            }
            Ok(_) => mistake = "Your last outline had no sections.".to_owned(),
            Err(problem) => mistake = format!("Your last outline could not be used. {problem}"),
        }
    }
    context.log().decide(|state| {
        // The findings are paid for, so a model that cannot outline them does not cost the report.
        let outline = written
            .or_else(|| state.manuscript.as_ref().map(as_it_stands))
            .unwrap_or_else(|| by_task(state));
        vec![Update::Outlined(assemble(state, &outline, max_sections(context, state)))]
    });
    Ok(())
}

/// A specialist's answer: one section with no heading.
pub fn single_answer(state: &RunState) -> Manuscript {
    let outline = Outline { sections: vec![OutlineSection::default()], ..Outline::default() };
    Manuscript { title: String::new(), ..assemble(state, &outline, 1) }
}

/// No more than the evidence can fill, or than the calls that are left can write and check.
/// Sections that are written already keep their places.
fn max_sections(context: &StepContext, state: &RunState) -> usize {
    let affordable = context.agent.budget(state).calls_left(Purpose::Write).saturating_sub(3) / 2;
    let written =
        state.manuscript.iter().flat_map(Manuscript::body).filter(|part| part.checked.is_some());
    state
        .room()
        .sections
        .min(state.notes.len().div_ceil(2))
        .min(affordable as usize)
        .max(written.count())
        .max(1)
}

fn request(context: &StepContext, state: &RunState, mistake: &str, tokens: usize) -> Request {
    let tool = ToolSpec::of::<Outline>("write_outline", "Give the report's outline.");
    let request = Request {
        system: prompts::OUTLINE.to_owned(),
        tools: vec![tool],
        expects_call: true,
        ..Request::default()
    };
    // This question's findings come first, so that earlier ones are the first to be left out.
    let (own, earlier): (Vec<_>, Vec<_>) =
        state.notes.iter().enumerate().partition(|(_, note)| note.task.is_some());
    let mut findings = Vec::new();
    let mut group = None;
    for (index, note) in own.into_iter().chain(earlier) {
        if group.replace(note.task) != Some(note.task) {
            let task = note.task.and_then(|id| state.tree.task(id));
            findings.push(task.map_or("From earlier questions:".to_owned(), |task| {
                format!("From the task: {}", one_line(&task.description, 60))
            }));
        }
        findings.push(format!("f{}: {}", index + 1, one_line(&note.text, 120)));
    }
    let open = state
        .tree
        .children(None)
        .filter_map(Task::summary)
        .flat_map(|summary| &summary.open_questions);
    let current = state
        .manuscript
        .iter()
        .flat_map(Manuscript::body)
        .map(|part| format!("{}: {}", part.heading, finding_ids(part).join(" ")));
    let limit = format!("Use at most {} sections.", max_sections(context, state));
    single_turn(request, tokens, |room| {
        let before = render_all(
            &[
                goal::goal(context, state),
                Block::new("supervisor", state.tree.closing_words()),
                Block::new("open_questions", open),
                Block::new("current_outline", current),
            ],
            room / 3,
        );
        let after = Block::new("now", [&limit, mistake]).render(room / 12);
        let used = estimate_tokens(&before) + estimate_tokens(&after);
        [before, Block::new("findings", findings).render(room.saturating_sub(used)), after].concat()
    })
}

fn as_it_stands(manuscript: &Manuscript) -> Outline {
    let heading = |role| {
        let part = manuscript.parts.iter().find(|part| part.role == role);
        part.map(|part| part.heading.clone()).unwrap_or_default()
    };
    let sections = manuscript.body().map(|part| OutlineSection {
        heading: part.heading.clone(),
        brief: part.brief.clone(),
        findings: finding_ids(part),
    });
    Outline {
        title: manuscript.title.clone(),
        summary_heading: heading(Role::Summary),
        sections: sections.collect(),
        conclusion_heading: heading(Role::Conclusion),
        omit: Vec::new(),
        gaps_heading: heading(Role::Gaps),
        unanswered: manuscript.unanswered.clone(),
    }
}

fn finding_ids(part: &Part) -> Vec<String> {
    part.notes.iter().map(|index| format!("f{}", index + 1)).collect()
}

fn by_task(state: &RunState) -> Outline {
    let sections = state.tree.children(None).map(|task| {
        let below = state.tree.descendants(Some(task.id));
        let is_own = |note: &Note| {
            note.task == Some(task.id) || below.iter().any(|task| note.task == Some(task.id))
        };
        let findings = (1..)
            .zip(&state.notes)
            .filter(|(_, note)| is_own(note))
            .map(|(id, _)| format!("f{id}"));
        OutlineSection {
            heading: one_line(&task.description, 24),
            brief: task.description.clone(),
            findings: findings.collect(),
        }
    });
    Outline { sections: sections.collect(), ..Outline::default() }
}

fn assemble(state: &RunState, outline: &Outline, max_sections: usize) -> Manuscript {
    let language = state.language();
    let heading = |given: &str, english, chinese| match plain_heading(given) {
        given if given.is_empty() => language.pick(english, chinese),
        given => given,
    };
    let mut parts = body(state, outline, max_sections);
    if parts.len() > 1 {
        parts.insert(
            0,
            Part::new(
                0,
                Role::Summary,
                heading(&outline.summary_heading, "Summary".into(), "摘要".into()),
            ),
        );
        if !outline.conclusion_heading.is_empty() {
            parts.push(Part::new(0, Role::Conclusion, plain_heading(&outline.conclusion_heading)));
        }
    }
    parts.push(Part::new(
        0,
        Role::Gaps,
        heading(&outline.gaps_heading, "What could not be found".into(), "未能查明的内容".into()),
    ));
    keep_unchanged(state, &mut parts);
    let title = if outline.title.is_empty() { &state.question.text } else { &outline.title };
    Manuscript {
        title: plain_heading(title),
        parts,
        unanswered: outline
            .unanswered
            .iter()
            .take(MAX_UNANSWERED)
            .map(|gap| one_line(gap, 120))
            .collect(),
        guidance_seen: state.guidance.len(),
    }
}

/// The sections that have findings. No finding of this question is lost by being overlooked.
fn body(state: &RunState, outline: &Outline, max_sections: usize) -> Vec<Part> {
    let index_of =
        |id: &String| id.trim_start_matches(['f', 'F']).parse::<usize>().ok()?.checked_sub(1);
    let mut free: BTreeSet<usize> = (0..state.notes.len()).collect();
    let mut parts = Vec::new();
    for section in &outline.sections {
        let notes = section
            .findings
            .iter()
            .filter_map(index_of)
            .filter(|index| free.remove(index))
            .collect();
        let part = Part::new(0, Role::Body, plain_heading(&section.heading));
        parts.push(Part { brief: one_line(&section.brief, 200), notes, ..part });
    }
    let names_none = parts.iter().all(|part| part.notes.is_empty());
    if !names_none {
        parts.retain(|part| !part.notes.is_empty());
        for index in outline.omit.iter().filter_map(index_of) {
            free.remove(&index);
        }
    }
    let has_own = state.notes.iter().any(|note| note.task.is_some());
    free.retain(|&index| {
        state.notes.get(index).is_some_and(|note| note.task.is_some() || (names_none && !has_own))
    });
    if parts.is_empty() {
        parts.push(Part::new(0, Role::Body, String::new()));
    }
    free.extend(parts.drain(max_sections.min(parts.len())..).flat_map(|part| part.notes));

    let words = |part: &Part| -> BTreeSet<String> {
        let notes =
            part.notes.iter().filter_map(|&index| state.notes.get(index)).map(|note| &note.text);
        [&part.heading, &part.brief].into_iter().chain(notes).flat_map(|text| terms(text)).collect()
    };
    let vocabularies: Vec<_> = parts.iter().map(words).collect();
    for (index, note) in free.into_iter().filter_map(|index| Some((index, state.notes.get(index)?)))
    {
        let terms = terms(&note.text);
        let overlap =
            |words: &BTreeSet<String>| terms.iter().filter(|term| words.contains(*term)).count();
        if let Some((part, _)) =
            parts.iter_mut().zip(&vocabularies).max_by_key(|(_, words)| overlap(words))
        {
            part.notes.push(index);
        }
    }
    parts.retain(|part| !part.notes.is_empty());
    parts
}

/// Gives the parts their ids. After a retry, a section whose findings are the same stays as it is.
fn keep_unchanged(state: &RunState, parts: &mut [Part]) {
    let mut old: Vec<&Part> = state.manuscript.iter().flat_map(|old| &old.parts).collect();
    let mut new_ids = old.iter().map(|part| part.id + 1).max().unwrap_or(1)..;
    let is_same_goal =
        state.manuscript.as_ref().is_some_and(|old| old.guidance_seen == state.guidance.len());
    let findings = |part: &Part| part.notes.iter().copied().collect::<BTreeSet<_>>();
    for part in parts {
        let Some(at) =
            old.iter().position(|old| (old.role, &old.heading) == (part.role, &part.heading))
        else {
            part.id = new_ids.next().unwrap_or_default();
            continue;
        };
        let old = old.remove(at);
        (part.id, part.checked) = (old.id, old.checked.clone());
        let is_whole =
            old.is_done() && old.checked.as_ref().is_some_and(|section| !section.incomplete);
        if is_same_goal && is_whole && part.role == Role::Body && findings(old) == findings(part) {
            part.progress = Progress::Done;
        }
    }
}

fn plain_heading(text: &str) -> String {
    let text = text.trim_matches(|c: char| c == '*' || c.is_whitespace()).trim_start_matches('#');
    let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    one_line(quoted.filter(|inner| !inner.contains('"')).unwrap_or(text), HEADING_TOKENS)
}
