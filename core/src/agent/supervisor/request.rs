//! What a supervisor is sent: its instructions, its tools and its situation.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::rounds::max_rounds;
use crate::agent::call::StepContext;
use crate::agent::goal;
use crate::builtin::Builtin;
use crate::event::Purpose;
use crate::model::{Request, ToolSpec};
use crate::plan::{Briefing, Edit, Scope};
use crate::run::RunState;
use crate::{lenient, prompts};

/// In a smaller prompt the example would crowd out the work.
const EXAMPLE_NEEDS_TOKENS: usize = 4_000;

#[derive(Deserialize, JsonSchema)]
pub struct WriteTodos {
    /// Why, in one sentence for the person
    #[serde(default, deserialize_with = "lenient::text")]
    pub reason: String,
    #[serde(deserialize_with = "lenient::list")]
    pub todos: Vec<Edit>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("required" = ["task_ids"]))]
pub struct ConductResearch {
    #[serde(default, alias = "task_id", alias = "ids", deserialize_with = "lenient::texts")]
    pub task_ids: Vec<String>,
    // Models that know this tool from other agents give it a topic instead.
    #[serde(default, deserialize_with = "lenient::text")]
    #[schemars(skip)]
    pub research_topic: String,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct ResearchComplete {
    /// What this plan established, and any warning for the writer
    #[serde(default, deserialize_with = "lenient::text")]
    pub summary: String,
}

pub fn instructions(state: &RunState, scope: Scope, tokens: usize) -> Request {
    let mut system = prompts::SUPERVISOR.to_owned();
    if state.tree.depth(scope) == 0 && tokens >= EXAMPLE_NEEDS_TOKENS {
        system += prompts::SUPERVISOR_EXAMPLE;
    }
    let mut write_todos = ToolSpec::of::<WriteTodos>(
        "write_todos",
        "Add or change tasks, by id. Others stay as they are.",
    );
    // A small model writes only what the schema requires, and a new task needs its description.
    if state.tree.children(scope).next().is_none()
        && let Some(Value::Array(required)) =
            write_todos.parameters.pointer_mut("/properties/todos/items/required")
    {
        required.push("description".into());
    }
    let mut tools = vec![
        Builtin::Think.spec(),
        write_todos,
        ToolSpec::of::<ConductResearch>(
            "ConductResearch",
            "Start ready tasks. Results come in later turns.",
        ),
        ToolSpec::of::<ResearchComplete>(
            "ResearchComplete",
            "End this plan. Tasks not started are skipped.",
        ),
    ];
    if !state.raw_notes.sources().is_empty() {
        tools.push(Builtin::SearchNotes.spec());
    }
    if is_stalled(state, scope) {
        narrow(&mut tools, state, scope);
    }
    Request { system, tools, expects_call: true, ..Request::default() }
}

/// Whether the last turn moved nothing, and nothing has happened since or is about to.
fn is_stalled(state: &RunState, scope: Scope) -> bool {
    let Some(plan) = state.tree.plan(scope) else { return false };
    let was_idle = plan
        .last_turn
        .as_ref()
        .is_some_and(|last| last.idle_turns > 0 && last.guidance_seen >= state.guidance.len());
    was_idle && plan.unread.is_empty() && !state.tree.has_active(scope)
}

/// Leaves only the tools that lead on. A small model takes the first tool every time, whatever
/// it is told.
fn narrow(tools: &mut Vec<ToolSpec>, state: &RunState, scope: Scope) {
    let tasks = state.tree.children(scope);
    let ready = tasks.clone().filter(|task| state.tree.is_ready(task, &[]));
    let ready: Vec<_> = ready.map(|task| task.name.as_str()).collect();
    let has_begun = tasks.clone().any(|task| !task.is_unstarted());
    tools.retain(|tool| match tool.name.as_str() {
        name if name == Builtin::Think.name() => false,
        _ if has_begun || !state.notes.is_empty() => true,
        "write_todos" => ready.is_empty(),
        "ConductResearch" => !ready.is_empty(),
        _ => false,
    });
    let ids = tools.iter_mut().find_map(|tool| tool.parameters.pointer_mut("/properties/task_ids"));
    if let Some(ids) = ids.filter(|_| !ready.is_empty()) {
        *ids = json!({"type": "array", "minItems": 1, "items": {"type": "string", "enum": ready}});
    }
}

pub fn briefing<'a>(context: &StepContext, state: &'a RunState, scope: Scope) -> Briefing<'a> {
    let plan = state.tree.plan(scope);
    let last = plan.and_then(|plan| plan.last_turn.as_ref());
    let mut situation = Vec::new();
    if let Some(task) = scope.and_then(|id| state.tree.task(id)) {
        situation.push(format!("You plan only this part of the goal: {}", task.description));
    } else if last.is_some_and(|last| last.guidance_seen < state.guidance.len()) {
        situation
            .push("The person has given new guidance. Revise the plan to follow it.".to_owned());
    }
    if state.tree.children(scope).next().is_none() {
        situation.push("There is no plan yet.".to_owned());
        if scope.is_none() && !state.notes.is_empty() {
            situation.push(format!(
                "Earlier questions left {} findings; search_notes shows them.",
                state.notes.len()
            ));
        }
    }
    if state.tree.depth(scope) >= state.room().depth {
        situation.push("Tasks at this depth are all atomic.".to_owned());
    }
    let (round, rounds) = (state.tree.next_round(scope), max_rounds(state, scope));
    situation.push(if round > rounds {
        "No rounds are left. Call ResearchComplete.".to_owned()
    } else {
        format!("Tasks started now are round {round} of at most {rounds}.")
    });
    let calls = context.agent.budget(state).calls_left(Purpose::Supervise);
    if calls < 60 {
        situation.push(format!("{calls} model calls are left for research; a task takes about 4."));
    }
    Briefing {
        tree: &state.tree,
        scope,
        goal: goal::goal(context, state),
        resources: goal::specialists(context, state),
        situation,
    }
}
