//! One turn of a plan's supervisor: read results, reflect, refine the plan, hand out tasks.

mod reading;
mod request;
mod rounds;

use super::call::{Caller, StepContext, StepResult, single_turn};
use crate::event::Purpose;
use crate::plan::Scope;
use crate::run::RunState;
pub use reading::announce;
use reading::{Reading, abandon};
use request::{briefing, instructions};

/// How long a result waits for others, so that those which arrive together share a turn.
const GATHER_MS: u64 = 120;
/// How often it looks whether the last of them is in.
const GATHER_STEP_MS: u64 = 20;

pub async fn turn(context: &StepContext, scope: Scope) -> StepResult {
    let log = context.log();
    for _ in 0..GATHER_MS / GATHER_STEP_MS {
        if log.read(|state| state.tree.has_active(scope)) {
            context.sleep(GATHER_STEP_MS).await;
        }
    }
    let mut seen = (Vec::new(), 0);
    let build = |state: &RunState, tokens| {
        single_turn(instructions(state, scope, tokens), tokens, |room| {
            let (prompt, read) = briefing(context, state, scope).render(room);
            seen = (read, state.guidance.len());
            prompt
        })
    };
    match context
        .call(Caller { purpose: Purpose::Supervise, task: scope, sink: None }, build)
        .await?
    {
        Ok(reply) => Reading::new(context, scope, seen.0, seen.1).apply(&reply),
        Err(failure) => abandon(log, scope, failure),
    }
    Ok(())
}
