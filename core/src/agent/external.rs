//! Calling a tool that may change the world: with the person's leave, and never twice unasked.

use futures::future::join_all;

use super::call::{StepContext, StepResult, Suspended};
use crate::event::{RunStatus, Waiting};
use crate::model::ToolCall;
use crate::run::{ToolResult, Update};
use crate::service::within;
use crate::tools::Workbench;
use crate::{Failure, FailureKind};

/// How long a question's first model call waits to learn what the servers offer.
const GLANCE_MS: u64 = 2_000;

/// Lists the servers' tools if that is quick. A failure matters only once a task needs them.
pub async fn glance(context: &StepContext) {
    if context.log().read(|state| context.agent.0.shelves.servers(state).is_empty()) {
        return;
    }
    let listing = async { Ok(list(context).await) };
    within(&*context.agent.0.ports.clock, GLANCE_MS, listing).await.ok();
}

/// Lists the servers' tools for a task. The inner error means that it has no tool to work with.
pub async fn prepare(context: &StepContext) -> StepResult<Result<(), Failure>> {
    let failures = list(context).await;
    let is_mendable = |failure: &&Failure| {
        matches!(failure.kind, FailureKind::BadKey | FailureKind::Quota | FailureKind::Offline)
    };
    if let Some(failure) = failures.iter().find(is_mendable) {
        return Err(context.suspend(failure.clone()));
    }
    let has_tools = context.log().read(|state| !context.agent.0.shelves.external(state).is_empty());
    match failures.first() {
        Some(failure) if !has_tools => return Ok(Err(failure.clone())),
        _ => context.log().decide(|_| failures.into_iter().map(Update::Setback).collect()),
    }
    Ok(Ok(()))
}

/// Makes call `id`, or has the run wait for the person. Once they agree, the step is taken again.
pub async fn call(
    context: &StepContext,
    bench: &Workbench<'_>,
    id: u32,
    call: &ToolCall,
) -> StepResult<ToolResult> {
    let log = context.log();
    let find = || {
        let tools = log.read(|state| context.agent.0.shelves.external(state));
        tools.into_iter().find(|tool| tool.spec.name == call.name)
    };
    // After a reload nothing has been listed yet.
    if find().is_none()
        && let Err(failure) = prepare(context).await?
    {
        return Ok(failure.into());
    }
    let Some(tool) = find() else { return Ok(ToolResult::mistake("There is no such tool.")) };
    let arguments = match tool.arguments(&call.arguments) {
        Ok(arguments) => arguments,
        Err(mistake) => return Ok(ToolResult::mistake(mistake)),
    };
    if log.read(|state| state.status() != RunStatus::Running) {
        return Err(Suspended);
    }
    let interrupted = log.read(|state| state.was_interrupted(id, &call.name));
    let permission = tool.permission(id, arguments.clone(), interrupted);
    if (interrupted || tool.needs_approval()) && !context.take_grant(&permission) {
        log.commit(Update::Waiting(Waiting::Permission(permission)));
        return Err(Suspended);
    }
    // Whatever happens next, the log must know that the call may have been made.
    log.commit(Update::ToolSent { id, name: call.name.clone() });
    log.stored().await;
    Ok(tool.call(bench, &*context.agent.0.ports.clock, arguments).await)
}

async fn list(context: &StepContext) -> Vec<Failure> {
    let servers = context.log().read(|state| context.agent.0.shelves.servers(state));
    let stale = servers.iter().filter(|server| !server.is_listed());
    let listings = join_all(stale.map(|server| server.list())).await;
    listings.into_iter().filter_map(Result::err).collect()
}
