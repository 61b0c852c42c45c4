//! The start of a run: its question, its command and what came before it.

use super::Agent;
use super::inheritance::inherit;
use super::route::delegate;
use crate::event::Way;
use crate::model::{demo, truncate_to_tokens};
use crate::plan::Specialist;
use crate::run::{EarlierTurn, Log, Question, RunState, Update};
use crate::{Failure, FailureKind};

/// The commands that force a way.
pub const COMMANDS: [&str; 6] = ["/quick", "/search", "/docs", "/sql", "/tools", "/research"];

const MAX_EARLIER_TURNS: usize = 20;
const EARLIER_ANSWER_TOKENS: usize = 6_000;

/// Commits the start of a run: the question, what came before it, and the way if it is forced.
pub fn begin(
    agent: &Agent,
    log: &Log,
    mut question: Question,
    earlier: Option<&Log>,
) -> Result<(), Failure> {
    let (command, text) = split_command(&question.text);
    let (forced, specialist) = match command.to_lowercase().as_str() {
        "" => (None, None),
        "/quick" => (Some(Way::Quick), None),
        "/search" => (Some(Way::Specialist), Some(Specialist::Web)),
        "/docs" => (Some(Way::Specialist), Some(Specialist::Documents)),
        "/sql" => (Some(Way::Specialist), Some(Specialist::Sql)),
        "/tools" => (Some(Way::Specialist), Some(Specialist::Tools)),
        "/research" => (Some(Way::Research), None),
        _ => return Err(Failure::new(FailureKind::UnknownCommand, command)),
    };
    if text.is_empty() {
        return Err(Failure::new(FailureKind::EmptyQuestion, ""));
    }
    question.text = text.to_owned();
    let inherited = earlier.map(|log| log.read(|state| inherit(state, &question.sources)));
    // The demo keeps off the network unless it is told otherwise.
    if agent.0.is_demo && !matches!(specialist, Some(Specialist::Web | Specialist::Tools)) {
        question.sources.services = Some(Vec::new());
    }
    let turns = earlier.map(|log| log.read(turns_so_far)).unwrap_or_default();
    log.commit(Update::Asked { question, forced, earlier: turns });
    log.decide(|_| inherited.unwrap_or_default());

    let available = log.read(|state| agent.specialists(state));
    match (forced, specialist) {
        (Some(Way::Quick), _) => {
            log.commit(Update::Routed { way: Way::Quick, brief: String::new() })
        }
        // The demo knows few questions about tables, and meets any other by saying which.
        (_, Some(Specialist::Sql))
            if agent.0.is_demo
                && available.contains(&Specialist::Sql)
                && !log.read(|state| {
                    demo::can_query(&state.question.text, &agent.0.shelves.table_names())
                }) =>
        {
            log.commit(Update::Routed { way: Way::Quick, brief: String::new() })
        }
        (_, Some(specialist)) if log.read(|state| agent.0.shelves.serves(specialist, state)) => {
            log.decide(|state| delegate(state, vec![(specialist, state.question.text.clone())]));
        }
        (_, Some(Specialist::Documents)) => return Err(Failure::new(FailureKind::NoDocuments, "")),
        (_, Some(Specialist::Sql)) => return Err(Failure::new(FailureKind::NoTables, "")),
        (_, Some(_)) => return Err(Failure::new(FailureKind::NoSources, "")),
        (Some(_), None) if available.is_empty() => {
            return Err(Failure::new(FailureKind::NoSources, ""));
        }
        (_, None) => {}
    }
    Ok(())
}

/// A leading slash and letters are a command; `/etc/hosts` is not.
fn split_command(text: &str) -> (&str, &str) {
    let text = text.trim();
    let Some(name) = text.strip_prefix('/') else { return ("", text) };
    let rest = name.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let is_command = rest.len() < name.len() && !rest.starts_with(|c: char| c.is_ascii_graphic());
    match text.strip_suffix(rest) {
        Some(command) if is_command => (command, rest.trim()),
        _ => ("", text),
    }
}

fn turns_so_far(state: &RunState) -> Vec<EarlierTurn> {
    let answer = truncate_to_tokens(&state.answer_text(), EARLIER_ANSWER_TOKENS);
    let kept =
        state.earlier.iter().skip((state.earlier.len() + 1).saturating_sub(MAX_EARLIER_TURNS));
    kept.cloned().chain([EarlierTurn { question: state.question.text.clone(), answer }]).collect()
}
