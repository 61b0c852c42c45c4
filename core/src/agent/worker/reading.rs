//! Carrying out a sub-agent's reply.

use serde_json::Value;

use super::offer::Offer;
use crate::builtin::Builtin;
use crate::model::{Finish, Message, Reply, ToolCall, parse_arguments};
use crate::plan::{End, TaskId};
use crate::prompt::one_line;
use crate::run::{Change, Log, RunState, ToolResult, Update, Worker};
use crate::tools::Findings;
use crate::{Failure, FailureKind, prompts};

/// Useless turns that fail a task.
const MAX_SLIPS: u32 = 3;
const MAX_CALLS_A_TURN: usize = 6;

pub fn follow(log: &Log, task: TaskId, reply: Reply, offered: &Offer) {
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
    if offered.own(call) != Some(Builtin::Finish) {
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
        offered.own(other).is_some_and(Builtin::runs) || offered.external(other).is_some()
    };
    if calls.iter().any(is_work) {
        return Err("Call this alone, after you have read the results.".to_owned());
    }
    let findings = Findings::from_call(&call.arguments, task, state)?;
    if findings.notes.is_empty()
        && worker.shown.is_empty()
        && worker.failure.is_none()
        && !worker.calls.iter().any(|call| Builtin::named(&call.name).is_some_and(Builtin::fetches))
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
pub fn give_up(log: &Log, task: TaskId, failure: Failure) {
    log.decide(|state| {
        vec![
            Update::Notes(Change::Append(Findings::salvage(task, state))),
            Update::TasksEnded(vec![(task, End::by(failure))]),
        ]
    });
}
