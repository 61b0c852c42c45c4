//! What a sub-agent is told before its own history.

use crate::agent::call::StepContext;
use crate::agent::goal;
use crate::model::{Message, Request, ToolSpec};
use crate::plan::{End, Specialist, Task, result_lines};
use crate::prompt::{Block, one_line, render_all};
use crate::prompts;
use crate::run::RunState;

const LISTED_FILES: usize = 15;
const LISTED_TABLES: usize = 60;
/// Reading the schema and mending a query find nothing, yet each takes a turn.
const EXTRA_SQL_TURNS: u32 = 2;

/// The instructions, and the assignment in at most `tokens`.
pub fn opening(
    context: &StepContext,
    state: &RunState,
    task: &Task,
    tools: Vec<ToolSpec>,
    tokens: usize,
) -> Request {
    Request {
        system: format!("{}\n{}", prompts::RESEARCHER, prompt_of(task.specialist)),
        messages: vec![Message::user(assignment(context, state, task, tokens))],
        tools,
        expects_call: true,
        ..Request::default()
    }
}

pub fn turns_of(state: &RunState, task: &Task) -> u32 {
    state.room().tool_turns + if task.specialist == Specialist::Sql { EXTRA_SQL_TURNS } else { 0 }
}

fn prompt_of(specialist: Specialist) -> &'static str {
    match specialist {
        Specialist::Web => prompts::WEB_SPECIALIST,
        Specialist::Documents => prompts::DOCUMENTS_SPECIALIST,
        Specialist::Notes => prompts::NOTES_SPECIALIST,
        Specialist::Sql => prompts::SQL_SPECIALIST,
        Specialist::Tools => prompts::TOOLS_SPECIALIST,
    }
}

/// All that a sub-agent is told of the run: the goal, its task, and what the task depends on.
fn assignment(context: &StepContext, state: &RunState, task: &Task, tokens: usize) -> String {
    let needed = task.depends_on.iter().filter_map(|&id| state.tree.task(id));
    let parent = state
        .tree
        .ancestors(task.scope)
        .take(1)
        .map(|parent| format!("It is part of: {}", parent.description));
    let turns = format!("You have up to {} turns, then one to hand in.", turns_of(state, task));
    let (files, tables) = match task.specialist {
        Specialist::Documents => (context.agent.0.shelves.titles(), Vec::new()),
        Specialist::Sql => (Vec::new(), context.agent.0.shelves.table_names()),
        Specialist::Web | Specialist::Notes | Specialist::Tools => Default::default(),
    };
    let blocks = [
        goal::goal(context, state),
        Block::new(
            "known",
            needed.filter(|task| task.end() != Some(&End::Dropped)).flat_map(result_lines),
        ),
        Block::new("files", files.iter().take(LISTED_FILES).map(|title| one_line(title, 30))),
        Block::new("tables", tables.iter().take(LISTED_TABLES).map(|name| one_line(name, 30))),
        Block::new("task", std::iter::once(task.description.clone()).chain(parent).chain([turns])),
    ];
    render_all(&blocks, tokens)
}
