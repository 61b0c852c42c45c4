//! The one tool loop that every specialist shares. A specialist is only a prompt and some tools.

mod offer;
mod reading;
mod request;

use super::call::{Caller, StepContext, StepResult};
use super::{external, history};
use crate::builtin::Builtin;
use crate::event::Purpose;
use crate::model::Request;
use crate::plan::{Specialist, TaskId};
use crate::run::{Change, RunState, Update};
use crate::settings::SearchService;
use crate::tools::Workbench;
use crate::{FailureKind, prompts};
use offer::Offer;
use reading::{follow, give_up};

/// Providers do not say beforehand what their own search will read.
const PROVIDER_SEARCH_TOKENS: usize = 4_000;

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
        let must_finish = worker.turns - worker.slips >= request::turns_of(state, task)
            || context.agent.budget(state).calls_left(Purpose::Research) as usize
                <= state.workers.len();
        let is_last = must_finish && !worker.calls.is_empty();
        offered = if is_last {
            Offer::only_finishing(task, state)
        } else {
            Offer::to(task, &context.agent.0.shelves, state, tokens / 4)
        };
        let request = request::opening(context, state, task, offered.specs(), tokens / 4);
        summary = history::summarise(&request, worker, &state.raw_notes, tokens);
        let notice = is_last.then_some(prompts::FINISH_NOW);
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
    let Some(tool) = Builtin::named(&call.name) else {
        let result = external::call(context, &bench, id, &call).await?;
        log.commit(Update::ToolReturned { id, task: Some(task), result });
        return Ok(());
    };
    bench.services = log.read(|state| shelves.services(tool, state));

    // The provider's own search is a model call, and counts against the limits like any other.
    let mut hold = None;
    if tool == Builtin::SearchWeb && bench.services.contains(&SearchService::Provider) {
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
            if (tool != Builtin::Read || failure.kind == FailureKind::Offline)
                && failure.needs_person()
                && failure.kind != FailureKind::Unreachable =>
        {
            return Err(context.suspend(failure.clone()));
        }
        _ => log.commit(Update::ToolReturned { id, task: Some(task), result }),
    }
    Ok(())
}
