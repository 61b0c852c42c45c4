//! The parts that every agent's prompt shares.

use super::call::StepContext;
use crate::plan::Specialist;
use crate::prompt::{Block, one_line};
use crate::run::RunState;
use crate::time;

const LISTED_DOCUMENTS: usize = 30;
const TOOLS_TOKENS: usize = 250;
const TABLE_NAMES_TOKENS: usize = 150;

/// What the person wants, in their own words first.
pub fn goal(context: &StepContext, state: &RunState) -> Block {
    let mut lines = vec![format!("Question: {}", state.question.text)];
    if let Some((question, answer)) = &state.clarification {
        lines.push(format!("Asked \"{question}\", the person said: {answer}"));
    }
    lines.extend(state.guidance.iter().map(|text| format!("Guidance from the person: {text}")));
    if !state.brief.is_empty() {
        lines.push(format!("Brief: {}", state.brief));
    } else if let Some(earlier) = state.earlier.last() {
        // With no brief to spell it out, "it" or "they" may refer to this.
        lines.push(format!("It follows this question: {}", one_line(&earlier.question, 200)));
    }
    lines.push(format!("Today: {}", time::date(context.now_ms())));
    Block::new("goal", lines)
}

/// Who can take a task, and what they have to work with.
pub fn specialists(context: &StepContext, state: &RunState) -> Block {
    let shelves = &context.agent.0.shelves;
    let specialists = context.agent.specialists(state);
    let titles =
        if specialists.contains(&Specialist::Documents) { shelves.titles() } else { Vec::new() };
    let mut lines: Vec<_> = specialists
        .iter()
        .map(|specialist| match specialist {
            Specialist::Web => format!("web: searches {}", shelves.describe_web(state)),
            Specialist::Documents => {
                format!("documents: searches the person's {} files", titles.len())
            }
            Specialist::Notes => {
                "notes: searches the sources already read in this conversation".to_owned()
            }
            Specialist::Sql => format!(
                "sql: queries the person's tables, draws charts of them and writes files. Tables: {}",
                one_line(&shelves.table_names().join(", "), TABLE_NAMES_TOKENS)
            ),
            Specialist::Tools => {
                format!("tools: calls {}", one_line(&shelves.describe_tools(state), TOOLS_TOKENS))
            }
        })
        .collect();
    lines.extend(
        titles.iter().take(LISTED_DOCUMENTS).map(|title| format!("File: {}", one_line(title, 40))),
    );
    Block::new("specialists", lines)
}
