//! A long scripted run, to show that a supervisor's prompt stays bounded and misses nothing.
//!
//! A step is one model call by a supervisor or a sub-agent.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use footnote_core::event::{Event, RunStatus};
use footnote_core::internal::model::{Message, Request, estimate_request};
use footnote_core::{Document, Effort, Question, SourceKind};
use serde_json::{Value, json};

use crate::lab::{Act, Call, Lab, Role, Transcript};

const BOUND: u32 = 4_000;
const GOAL: &str = "Survey the harbours of the northern coast (北方沿海港口), and say which can take larger ships.";
/// Parts in one plan, and how many of them start in one round.
const PARTS: usize = 12;
const PARTS_A_ROUND: usize = 4;
const HARBOURS: usize = 40;

/// What [`measure`] found.
pub struct Horizon {
    /// Model calls by supervisors and sub-agents.
    pub steps: usize,
    /// The deepest plan; the question's own is 0.
    pub depth: usize,
    /// The largest request to a supervisor, tool schemas included.
    pub max_prompt_tokens: usize,
    /// The last request of one agent that did all the same calls in one conversation.
    pub flat_max_prompt_tokens: usize,
    tasks: usize,
}

impl std::fmt::Display for Horizon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(
            f,
            "All {} results reached a supervisor's prompt, and every prompt held the goal.",
            self.tasks
        )?;
        let Self { steps, depth, max_prompt_tokens, flat_max_prompt_tokens, .. } = self;
        write!(
            f,
            "{{\"steps\": {steps}, \"depth\": {depth}, \"max_prompt_tokens\": {max_prompt_tokens}, \"flat_max_prompt_tokens\": {flat_max_prompt_tokens}}}"
        )
    }
}

/// Runs at least `steps` steps. It fails if the goal or any result misses the prompts.
pub fn measure(steps: usize) -> Result<Horizon> {
    let mut lab = Lab::new(script).with_documents((0..HARBOURS).map(harbour));
    (lab.settings.limits.max_prompt_tokens, lab.settings.limits.max_model_calls) =
        (Some(BOUND), None);
    // A task takes two steps of its own, and some of its supervisor's.
    let mut question = Question::new(format!("/research {GOAL} [{}]", steps.div_ceil(2).max(6)));
    question.effort = Effort::Thorough;
    let run = lab.run(question)?;
    ensure!(run.status() == RunStatus::Done, "the run ended as {:?}", run.status());

    let turns = lab.calls_as(Role::Supervisor);
    ensure!(turns.iter().all(|turn| turn.block("goal").contains(GOAL)), "a prompt lacks the goal");
    let results: String = turns.iter().map(|turn| turn.block("result")).collect();
    let findings = results.lines().filter(|line| line.starts_with("Key finding"));
    let read: BTreeSet<_> = findings.filter_map(|line| line.split('#').nth(1)).collect();
    let events = Transcript::only(&run, |event| matches!(event, Event::TaskSpawned { .. }));
    let tasks = events.field("task_spawned", "description");
    let unread = tasks.iter().find(|task| !read.contains(path(task)));
    ensure!(unread.is_none(), "the result of {unread:?} reached no prompt");

    Ok(Horizon {
        steps: turns.len() + lab.calls_as(Role::Researcher).len(),
        depth: turns.iter().map(|turn| turn.block("parents").lines().count()).max().unwrap_or(0),
        max_prompt_tokens: turns
            .iter()
            .map(|turn| estimate_request(&turn.request))
            .max()
            .unwrap_or(0),
        flat_max_prompt_tokens: estimate_request(&flat_request(&lab)),
        tasks: tasks.len(),
    })
}

/// Every search and its output, each once, under one sub-agent's instructions. Planning and
/// compression are left out, which favours the flat loop.
fn flat_request(lab: &Lab) -> Request {
    let turns = lab.calls_as(Role::Researcher);
    let mut request = turns.first().map(|turn| turn.request.clone()).unwrap_or_default();
    request.messages = vec![Message::user(GOAL)];
    request
        .messages
        .extend(turns.iter().flat_map(|turn| turn.request.messages.iter().skip(1).cloned()));
    request
}

fn harbour(number: usize) -> Document {
    let text = format!(
        "Harbour {number} has a channel {} metres deep, which is dredged every spring. Its quay takes two ships at once, \
         and the cranes were renewed lately.\n\n港口{number}的航道每年春季疏浚，码头可同时停靠两艘货船，冬季偶有结冰。",
        8 + number % 9
    );
    Document::new(SourceKind::File, format!("Harbour {number}"), text)
}

fn script(call: &Call) -> Option<Act> {
    match call.role {
        Role::Supervisor => Some(supervise(call)),
        Role::Researcher => Some(research(call)),
        _ => None,
    }
}

fn supervise(call: &Call) -> Act {
    let task = call.task();
    let reflection = format!("Turn {}. {}", call.nth, "The soundings so far agree, but the outer harbours are still unknown. 外港的情况仍不清楚。".repeat(4));
    let act = Act::call("think_tool", json!({"reflection": reflection}));
    let (mut ready, running) = (call.tasks("ready"), call.tasks("running"));
    let act = if call.block("plan").is_empty() {
        let todos = parts(
            if task.is_empty() { call.block("goal") } else { task.clone() }.as_str(),
            call.block("parents").lines().count(),
        );
        ready = (0..todos.len()).map(|id| id.to_string()).collect();
        act.and("write_todos", json!({"todos": todos}))
    } else {
        act
    };
    ready.truncate(PARTS_A_ROUND);
    match (running.is_empty(), ready.is_empty()) {
        (false, _) => act,
        (true, false) => act.and("ConductResearch", json!({"task_ids": ready})),
        (true, true) => act.and("ResearchComplete", json!({"summary": finding(&task)})),
    }
}

/// Divides a task's share of the atomic tasks. The first part always nests, to reach depth 5.
fn parts(task: &str, depth: usize) -> Vec<Value> {
    let share = task
        .rsplit_once('[')
        .and_then(|(_, rest)| rest.split(']').next()?.parse().ok())
        .unwrap_or(1_usize);
    let count = share.clamp(1, PARTS);
    let part = |index: usize| {
        let share = share / count + usize::from(index < share % count);
        let path = format!("{}.{index}", path(task));
        let is_composite = depth < 5 && (share > 1 || path.chars().all(|c| c == '.' || c == '0'));
        json!({
            "id": index,
            "description": format!("Find the depth, berths and winter ice of the harbours in district #{path}# 及其扩建计划 [{share}]"),
            "kind": if is_composite { "composite" } else { "atomic" },
        })
    };
    (0..count).map(part).collect()
}

fn research(call: &Call) -> Act {
    let act = match call.passages().first() {
        None => Act::call(
            "search_documents",
            json!({"query": format!("harbour {} channel", call.nth % HARBOURS), "limit": 5}),
        ),
        Some((id, text)) => {
            let detail = |n| json!({"text": format!("Survey {n}: {text}"), "passages": [id]});
            let findings = json!({
                "key_finding": {"text": finding(&call.task()), "passages": [id]},
                "findings": (0..call.nth % 7).map(detail).collect::<Vec<_>>(),
                "open_questions": ["Who pays for the dredging?"],
            });
            Act::call("compressed_research", findings)
        }
    };
    // Uneven times, so that results arrive both together and alone.
    act.after(500 * (1 + call.nth as u64 % 3))
}

fn finding(task: &str) -> String {
    format!(
        "District #{}# can take larger ships once its channel is dredged. 航道疏浚后即可停靠更大的船舶。",
        path(task)
    )
}

/// What tells one task, and its result, from all others.
fn path(task: &str) -> &str {
    task.split('#').nth(1).unwrap_or_default()
}
