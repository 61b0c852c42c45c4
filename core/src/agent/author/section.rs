//! Writing one section.

use std::rc::Rc;

use super::gaps::Gaps;
use crate::agent::call::{Caller, StepContext, StepResult, single_turn};
use crate::agent::goal;
use crate::event::Purpose;
use crate::evidence::sentences;
use crate::model::{Finish, Reply, Request, estimate_tokens};
use crate::prompt::{Block, render_all};
use crate::report::cite;
use crate::run::{Manuscript, Note, Part, Progress, Role, RunState, Sink, Update};
use crate::tools::excerpt;
use crate::{Failure, FailureKind, Language, PassageId, Section, prompts};

const MAX_CONTINUATIONS: u32 = 3;
/// Passages that a search for the section's subject adds to those of its findings.
const RETRIEVED_PASSAGES: usize = 3;
/// How much of its own text a writer sees when it goes on after the output limit.
const TAIL_LINES: usize = 12;

pub async fn write(context: &StepContext, id: u32) -> StepResult {
    let caller = Caller { purpose: Purpose::Write, task: None, sink: Some(Sink::Draft(id)) };
    let result = context
        .call(caller, |state, tokens| request(context, state, id, tokens).unwrap_or_default())
        .await?;
    context.log().decide(|state| {
        let Some(part) = state.manuscript.as_ref().and_then(|manuscript| manuscript.part(id))
        else {
            return Vec::new();
        };
        match result {
            Ok(reply) => written(state, part, &reply),
            Err(failure) => unwritten(state, part, failure),
        }
    });
    Ok(())
}

fn request(context: &StepContext, state: &RunState, id: u32, tokens: usize) -> Option<Request> {
    let manuscript = state.manuscript.as_ref()?;
    let part = manuscript.part(id)?;
    let system = if part.role == Role::Body { prompts::SECTION } else { prompts::SUMMARY };
    let request =
        Request { system: format!("{system}\n{}", prompts::MARKERS), ..Request::default() };
    Some(single_turn(request, tokens, |room| {
        let mut before = [goal::goal(context, state), outline_block(manuscript)].to_vec();
        before.push(Block::new("findings", notes_of(state, part).map(Note::marked)));
        before.push(Block::new("files_shown_with_the_answer", &state.files));
        if part.role != Role::Body {
            let gaps = Gaps::of_research(state, manuscript);
            before.push(Block::new(
                "limits",
                gaps.lines().map(String::as_str).chain(state.tree.closing_words()),
            ));
        }
        let before = render_all(&before, room / 5 * 2);
        let after = |words| render_all(&assignment(part, words, state.language()), room / 4);
        let room = room.saturating_sub(estimate_tokens(&before) + estimate_tokens(&after(9_999)));

        let material = if part.role == Role::Body {
            excerpt::within(&state.raw_notes, &passages_of(state, manuscript, part), room).0
        } else {
            let body = manuscript.body().filter_map(|part| part.checked.as_deref());
            let body = body.map(|section| {
                Block::new("section", [format!("## {}", section.heading), cite::marked(section)])
            });
            render_all(&body.collect::<Vec<_>>(), room)
        };
        // Length follows the evidence, so that a thin section is not padded.
        let words = match part.role {
            Role::Body if !part.heading.is_empty() => {
                (estimate_tokens(&material) / 2).min(state.room().section_words)
            }
            Role::Body => (estimate_tokens(&material) / 4).min(state.room().section_words / 2),
            _ => (estimate_tokens(&material) / 8).min(state.room().section_words / 3),
        };
        [before, material, after(words.max(60).next_multiple_of(10))].concat()
    }))
}

fn outline_block(manuscript: &Manuscript) -> Block {
    let body = manuscript.body().filter(|part| !part.heading.is_empty());
    let sections = body.map(|part| format!("## {}: {}", part.heading, part.brief));
    Block::new("outline", std::iter::once(manuscript.title.clone()).chain(sections))
}

fn assignment(part: &Part, words: usize, language: Language) -> Vec<Block> {
    let mut now = vec![match (part.role, part.heading.as_str()) {
        (Role::Body, "") => {
            "Write the whole answer: the direct answer first, then what supports it.".to_owned()
        }
        (Role::Body, heading) => format!("Write the section: {heading}"),
        (Role::Conclusion, heading) => format!("Write the conclusion: {heading}"),
        _ => "Write the summary.".to_owned(),
    }];
    now.push(format!("About {words} words, or fewer if there is less to say."));
    // A small model that reads of Chinese goes on to write it.
    if language == Language::Chinese {
        now.push("In Chinese, count 1.6 characters as a word.".to_owned());
    }
    let mut blocks = Vec::new();
    if let Some(instruction) = part.instruction.as_ref().filter(|text| !text.trim().is_empty()) {
        now.push(format!("The person wants it changed: {instruction}"));
        blocks.push(Block::new("current_text", part.checked.as_deref().map(cite::marked)));
    }
    if let Progress::Writing { text, .. } = &part.progress
        && !text.is_empty()
    {
        let lines: Vec<_> = text.lines().collect();
        blocks.push(Block::new(
            "written_so_far",
            lines.iter().skip(lines.len().saturating_sub(TAIL_LINES)),
        ));
        now.push(
            "Your reply was cut off. Write only what follows written_so_far, repeating none of it."
                .to_owned(),
        );
    }
    blocks.push(Block::new("now", now));
    blocks
}

fn notes_of<'a>(state: &'a RunState, part: &'a Part) -> impl Iterator<Item = &'a Note> + Clone {
    part.notes.iter().filter_map(|&index| state.notes.get(index))
}

/// A section's passages in order of need: each finding's first, then the others, then what a
/// search adds that belongs to no other section.
fn passages_of(state: &RunState, manuscript: &Manuscript, part: &Part) -> Vec<PassageId> {
    let notes = notes_of(state, part);
    let first = notes.clone().filter_map(|note| note.passages.first());
    let others = notes.flat_map(|note| note.passages.iter().skip(1));
    let taken: Vec<_> = manuscript
        .body()
        .flat_map(|part| notes_of(state, part))
        .flat_map(|note| &note.passages)
        .collect();
    let query = format!(
        "{} {} {}",
        part.heading,
        part.brief,
        part.instruction.as_deref().unwrap_or_default()
    );
    let found = state
        .raw_notes
        .search(&query, RETRIEVED_PASSAGES)
        .into_iter()
        .filter(|id| !taken.contains(&id));
    first.chain(others).copied().chain(found).collect()
}

fn written(state: &RunState, part: &Part, reply: &Reply) -> Vec<Update> {
    let Progress::Writing { text: before, continuations } = &part.progress else {
        return Vec::new();
    };
    let is_cut = reply.finish == Finish::OutputLimit;
    let text = format!(
        "{before}{}",
        if is_cut { whole_sentences(&reply.text) } else { reply.text.clone() }
    );
    let is_unfinished = is_cut || text.trim().is_empty();
    if is_unfinished && *continuations < MAX_CONTINUATIONS {
        let progress = Progress::Writing { text, continuations: continuations + 1 };
        return vec![Update::Wrote(Part { progress, ..part.clone() })];
    }
    if text.trim().is_empty() {
        return unwritten(
            state,
            part,
            Failure::new(
                if is_cut { FailureKind::OutputLimit } else { FailureKind::BadModelOutput },
                "",
            ),
        );
    }
    vec![to_check(part, &text, is_cut)]
}

/// The writer failed. What was written stands, and failing that, the findings speak for themselves.
fn unwritten(state: &RunState, part: &Part, failure: Failure) -> Vec<Update> {
    let done = |checked| Update::Wrote(Part { progress: Progress::Done, checked, ..part.clone() });
    if let Some(old) = &part.checked {
        if part.instruction.is_some() {
            return vec![done(Some(old.clone())), Update::Warned(failure)];
        }
        // It lacks what was found since.
        let old = Section { incomplete: true, ..Section::clone(old) };
        return vec![Update::Setback(failure), done(Some(Rc::new(old)))];
    }
    let text = match &part.progress {
        Progress::Writing { text, .. } if !text.trim().is_empty() => text.clone(),
        _ => notes_of(state, part).map(|note| format!("- {}\n", note.marked())).collect(),
    };
    vec![
        Update::Setback(failure),
        if text.is_empty() { done(None) } else { to_check(part, &text, true) },
    ]
}

fn to_check(part: &Part, draft: &str, incomplete: bool) -> Update {
    let text = without_heading(without_fence(draft), &part.heading).to_owned();
    Update::Wrote(Part { progress: Progress::Drafted { text, incomplete }, ..part.clone() })
}

/// Drops the line or sentence that the output limit cut, and leaves room for the next.
fn whole_sentences(text: &str) -> String {
    match text.rsplit_once('\n') {
        Some((whole, _)) => format!("{whole}\n"),
        None => sentences(text)
            .last()
            .and_then(|cut| text.get(..cut.start))
            .unwrap_or_default()
            .to_owned(),
    }
}

/// Some writers wrap all their Markdown in a code fence, where no sentence would be checked.
fn without_fence(draft: &str) -> &str {
    match draft.trim().split_once('\n') {
        Some((first, rest)) if matches!(first.trim_end(), "```" | "```md" | "```markdown") => {
            let inside = rest.strip_suffix("```").unwrap_or(rest);
            // A bare fence that closes earlier is a real block of code.
            if first.trim_end() == "```" && inside.contains("```") { draft } else { inside }
        }
        _ => draft,
    }
}

/// Writers often repeat the heading that code prints above them.
fn without_heading<'a>(draft: &'a str, heading: &str) -> &'a str {
    let draft = draft.trim();
    match draft.split_once('\n') {
        Some((first, rest))
            if first.trim_matches(['#', '*', ' ', '\r']).eq_ignore_ascii_case(heading) =>
        {
            rest.trim()
        }
        _ => draft,
    }
}
