//! The one tool loop that every specialist shares. A specialist is only a prompt and some tools.

use serde_json::Value;

use super::call::{Caller, StepContext, StepResult};
use super::{external, goal, history};
use crate::event::Purpose;
use crate::model::{Finish, Message, Reply, Request, ToolCall, ToolSpec, parse_arguments};
use crate::plan::{End, Specialist, Task, TaskId, result_lines};
use crate::prompt::{Block, one_line, render_all};
use crate::run::{Change, Log, RunState, ToolResult, Update, Worker};
use crate::settings::SearchService;
use crate::tools::{External, Findings, Tool, Workbench};
use crate::{Failure, FailureKind, prompts};

/// Useless turns that fail a task.
const MAX_SLIPS: u32 = 3;
const MAX_CALLS_A_TURN: usize = 6;
const LISTED_FILES: usize = 15;
const LISTED_TABLES: usize = 60;
/// Reading the schema and mending a query find nothing, yet each takes a turn.
const EXTRA_SQL_TURNS: u32 = 2;
/// Providers do not say beforehand what their own search will read.
const PROVIDER_SEARCH_TOKENS: usize = 4_000;

/// What a sub-agent may call in one turn.
#[derive(Default)]
struct Offer {
    own: Vec<Tool>,
    external: Vec<External>,
}

impl Offer {
    fn specs(&self) -> Vec<ToolSpec> {
        let external = self.external.iter().map(|tool| tool.spec.clone());
        external.chain(self.own.iter().map(|tool| tool.spec())).collect()
    }

    fn own(&self, call: &ToolCall) -> Option<Tool> {
        Tool::named(&call.name).filter(|tool| self.own.contains(tool))
    }

    fn external(&self, call: &ToolCall) -> Option<&External> {
        self.external.iter().find(|tool| tool.spec.name == call.name)
    }

    /// Whether `call` can be made. The error is for the model.
    fn check(&self, call: &ToolCall) -> Result<(), String> {
        match (self.own(call), self.external(call)) {
            (Some(Tool::Finish), _) => Ok(()),
            (Some(tool), _) => tool.check(&call.arguments),
            (None, Some(tool)) => tool.arguments(&call.arguments).map(drop),
            (None, None) => {
                let names: Vec<_> = self.specs().into_iter().map(|spec| spec.name).collect();
                Err(format!("That tool is not available. Use {}.", names.join(", ")))
            }
        }
    }
}

/// Asks the task's sub-agent for its next move.
pub async fn turn(context: &StepContext, id: TaskId) -> StepResult {
    let log = context.log();
    if log
        .read(|state| state.tree.task(id).is_some_and(|task| task.specialist == Specialist::Tools))
        && let Err(failure) = external::prepare(context).await?
    {
        give_up(log, id, failure);
        return Ok(());
    }
    let mut offered = Offer::default();
    let mut summary = None;
    let build = |state: &RunState, tokens| {
        let (Some(task), Some(worker)) = (state.tree.task(id), state.workers.get(&id)) else {
            return Request::default();
        };
        let must_finish = worker.turns - worker.slips >= turns_of(state, task)
            || context.agent.budget(state).calls_left(Purpose::Research) as usize
                <= state.workers.len();
        offered = if must_finish && !worker.calls.is_empty() {
            Offer { own: vec![Tool::Finish], external: Vec::new() }
        } else {
            tools_of(context, state, task, tokens / 4)
        };
        let request = Request {
            system: format!("{}\n{}", prompts::RESEARCHER, prompt_of(task.specialist)),
            messages: vec![Message::user(assignment(context, state, task, tokens / 4))],
            tools: offered.specs(),
            expects_call: true,
            ..Request::default()
        };
        summary = history::summarise(&request, worker, &state.raw_notes, tokens);
        let notice = (offered.own == [Tool::Finish]).then_some(prompts::FINISH_NOW);
        history::attach(request, summary.as_ref().unwrap_or(&worker.messages), notice, tokens)
    };
    let result = context
        .call(Caller { purpose: Purpose::Research, task: Some(id), sink: None }, build)
        .await?;
    if let Some(messages) = summary {
        log.commit(Update::Messages { task: id, change: Change::Override(messages) });
    }
    match result {
        Ok(reply) => follow(log, id, reply, &offered),
        Err(failure) => give_up(log, id, failure),
    }
    Ok(())
}

/// Runs one call that the sub-agent made.
pub async fn use_tool(context: &StepContext, task: TaskId, id: u32) -> StepResult {
    let log = context.log();
    let shelves = &context.agent.0.shelves;
    let Some((call, tokens)) = log.read(|state| {
        let (_, call) = state.workers.get(&task)?.waiting_calls().find(|&(open, _)| open == id)?;
        let tokens = (context.prompt_tokens(state, Purpose::Research) / 6).clamp(450, 4_000);
        Some((call.clone(), tokens))
    }) else {
        return Ok(());
    };
    let mut bench = Workbench { log, shelves, pages: &context.pages, services: Vec::new(), tokens };
    let Some(tool) = Tool::named(&call.name) else {
        let result = external::call(context, &bench, id, &call).await?;
        log.commit(Update::ToolReturned { id, task: Some(task), result });
        return Ok(());
    };
    bench.services = log.read(|state| shelves.services(tool, state));

    // The provider's own search is a model call, and counts against the limits like any other.
    let mut hold = None;
    if tool == Tool::SearchWeb && bench.services.contains(&SearchService::Provider) {
        let caller = Caller { purpose: Purpose::Research, task: Some(task), sink: None };
        hold = context.open_call(caller, 1, PROVIDER_SEARCH_TOKENS).await?.ok();
        bench.services.retain(|&service| hold.is_some() || service != SearchService::Provider);
    }
    let result = bench.run(tool, &call.arguments).await;
    if let Some(hold) = hold {
        context.close_call(hold.unanswered(), None);
    }
    match &result.failure {
        // The call stays open, and is made again once the person has mended the cause.
        Some(failure)
            if (tool != Tool::Read || failure.kind == FailureKind::Offline)
                && failure.needs_person()
                && failure.kind != FailureKind::Unreachable =>
        {
            return Err(context.suspend(failure.clone()));
        }
        _ => log.commit(Update::ToolReturned { id, task: Some(task), result }),
    }
    Ok(())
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

fn turns_of(state: &RunState, task: &Task) -> u32 {
    state.room().tool_turns + if task.specialist == Specialist::Sql { EXTRA_SQL_TURNS } else { 0 }
}

fn tools_of(context: &StepContext, state: &RunState, task: &Task, tokens: usize) -> Offer {
    let shelves = &context.agent.0.shelves;
    let searches: &[Tool] = match task.specialist {
        Specialist::Web => {
            &[Tool::SearchWeb, Tool::SearchPapers, Tool::SearchNotes, Tool::Calculate]
        }
        Specialist::Documents => &[Tool::SearchDocuments, Tool::SearchNotes, Tool::Calculate],
        Specialist::Notes | Specialist::Tools => &[Tool::SearchNotes, Tool::Calculate],
        Specialist::Sql => {
            &[Tool::ListTables, Tool::Schema, Tool::Query, Tool::Chart, Tool::WriteFile]
        }
    };
    // A small model calls whatever it is offered, with arguments that it makes up.
    let has_evidence = state.workers.get(&task.id).is_some_and(|worker| !worker.shown.is_empty())
        || !task.depends_on.is_empty();
    let is_premature = |tool| match (tool, task.specialist) {
        (Tool::Calculate, Specialist::Web | Specialist::Documents) => !has_evidence,
        (Tool::Read, Specialist::Documents) => {
            !has_evidence && shelves.services(tool, state).is_empty()
        }
        _ => false,
    };
    let own = searches.iter().copied().chain([Tool::Read, Tool::Think, Tool::Finish]);
    let own = own.filter(|&tool| shelves.offers(tool, state) && !is_premature(tool)).collect();
    // Those who search the open web hold no tool that a page could talk them into using.
    let external = match task.specialist {
        Specialist::Tools => External::closest(shelves.external(state), &task.description, tokens),
        _ => Vec::new(),
    };
    Offer { own, external }
}

/// All that a sub-agent is told of the run: the goal, its task, and what the task depends on.
fn assignment(context: &StepContext, state: &RunState, task: &Task, tokens: usize) -> String {
    let needed = task.depends_on.iter().filter_map(|&id| state.tree.task(id));
    let parent = state
        .tree
        .ancestors(task.scope)
        .take(1)
        .map(|parent| format!("It is part of: {}", parent.description));
    let turns = format!("You have up to {} turns before you must hand in.", turns_of(state, task));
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

fn follow(log: &Log, task: TaskId, reply: Reply, offered: &Offer) {
    let Reply { text, calls, echo, finish, .. } = reply;
    let Some(worker) = log.read(|state| state.workers.get(&task).cloned()) else { return };
    // A model that writes its findings as prose has still found them.
    if calls.is_empty()
        && finish == Finish::Complete
        && !worker.calls.is_empty()
        && !text.trim().is_empty()
    {
        let findings = log.read(|state| Findings::from_prose(&text, task, state));
        // But "let me look closer" is no reason to end the task.
        if findings.summary.sources > 0 || worker.slips > 0 {
            return complete(log, task, &worker, findings);
        }
    }

    let said = if calls.is_empty() && text.trim().is_empty() { "…".to_owned() } else { text };
    let mut messages = vec![Message::Assistant { text: said, calls: calls.clone(), echo }];
    messages.extend(calls.is_empty().then(|| Message::user("Call one of your tools.")));
    log.commit(Update::Messages { task, change: Change::Append(messages) });
    let first = log.read(|state| state.tool_calls + 1);
    for (id, call) in (first..).zip(&calls) {
        log.commit(Update::ToolCalled { id, task: Some(task), call: call.clone() });
    }

    let mut problem = calls.is_empty().then(|| "It called no tool.".to_owned());
    let (mut is_useful, mut findings) = (false, None);
    for (index, (id, call)) in (first..).zip(&calls).enumerate() {
        let result = match log.read(|state| vet(state, task, &worker, &calls, index, offered)) {
            Ok(None) => {
                is_useful = true;
                continue;
            }
            Ok(Some(found)) => ToolResult::text(findings.insert(found).to_string()),
            Err(_) if finish == Finish::OutputLimit && index + 1 == calls.len() => {
                ToolResult::mistake(problem.insert(prompts::CUT_OFF.to_owned()).clone())
            }
            Err(mistake) => ToolResult::mistake(
                problem.insert(format!("{}: {mistake}", one_line(&call.name, 16))).clone(),
            ),
        };
        log.commit(Update::ToolReturned { id, task: Some(task), result });
    }
    if let Some(findings) = findings {
        // Only reflections can still be open here, and they need no answer beyond this.
        log.decide(|state| {
            let open = state.workers.get(&task).into_iter().flat_map(Worker::waiting_calls);
            open.map(|(id, _)| Update::ToolReturned {
                id,
                task: Some(task),
                result: ToolResult::text("Noted."),
            })
            .collect()
        });
        return complete(log, task, &worker, findings);
    }
    log.commit(Update::Worked { task, slipped: !is_useful });
    if !is_useful && worker.slips + 1 >= MAX_SLIPS {
        give_up(
            log,
            task,
            Failure::new(FailureKind::BadModelOutput, one_line(&problem.unwrap_or_default(), 60)),
        );
    }
}

/// Checks one of a turn's calls before it runs. It gives the findings if the call ends the task.
fn vet(
    state: &RunState,
    task: TaskId,
    worker: &Worker,
    calls: &[ToolCall],
    index: usize,
    offered: &Offer,
) -> Result<Option<Findings>, String> {
    let Some((call, before)) = calls.get(..=index).and_then(<[_]>::split_last) else {
        return Ok(None);
    };
    offered.check(call)?;
    if index >= MAX_CALLS_A_TURN {
        return Err(format!("Make at most {MAX_CALLS_A_TURN} calls in a turn."));
    }
    if offered.own(call) != Some(Tool::Finish) {
        let arguments = |call: &ToolCall| parse_arguments::<Value>(&call.arguments).ok();
        let is_same =
            |other: &&ToolCall| other.name == call.name && arguments(other) == arguments(call);
        // One repeat is fair after a service has failed.
        let is_repeat = worker.calls.iter().chain(before).filter(is_same).count()
            > usize::from(worker.failure.is_some());
        return if is_repeat {
            Err("You have made this very call. Try other words, or finish.".to_owned())
        } else {
            Ok(None)
        };
    }
    let is_work = |other: &ToolCall| {
        offered.own(other).is_some_and(Tool::runs) || offered.external(other).is_some()
    };
    if calls.iter().any(is_work) {
        return Err("Call this alone, after you have read the results.".to_owned());
    }
    let findings = Findings::from_call(&call.arguments, task, state)?;
    if findings.notes.is_empty()
        && worker.shown.is_empty()
        && worker.failure.is_none()
        && !worker.calls.iter().any(|call| Tool::named(&call.name).is_some_and(Tool::fetches))
    {
        return Err("Search first: only passages that you were shown count as evidence.".to_owned());
    }
    if findings.is_ungrounded
        && worker.slips == 0
        && let Some(shown) = worker.shown.iter().flatten().next()
    {
        return Err(format!("No finding names a passage that you were shown, such as {shown}."));
    }
    Ok(Some(findings))
}

fn complete(log: &Log, task: TaskId, worker: &Worker, findings: Findings) {
    // Finding nothing because the service was down is a failure, not a finding.
    let end = match &worker.failure {
        Some(failure) if findings.notes.is_empty() && worker.shown.is_empty() => {
            End::Failed(failure.clone())
        }
        _ => End::Completed(findings.summary),
    };
    log.commit(Update::Notes(Change::Append(findings.notes)));
    log.commit(Update::TasksEnded(vec![(task, end)]));
}

/// Ends a task that cannot finish. The best passages that it saw were paid for, so they are kept.
fn give_up(log: &Log, task: TaskId, failure: Failure) {
    log.decide(|state| {
        vec![
            Update::Notes(Change::Append(Findings::salvage(task, state))),
            Update::TasksEnded(vec![(task, End::by(failure))]),
        ]
    });
}
