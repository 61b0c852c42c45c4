//! Having one section's citations checked.

use std::rc::Rc;

use crate::Section;
use crate::agent::call::{Caller, StepContext, StepResult};
use crate::event::Purpose;
use crate::report::cite::{Judge, Review};
use crate::run::{Part, Progress, RunState, Update};

/// How long the checks may keep the thread, which in a page also draws.
const SLICE_MS: u64 = 8;

/// Takes the citation agent's next step for a section, or finishes the section.
pub async fn check(context: &StepContext, id: u32) -> StepResult {
    let log = context.log();
    let Some(part) = log.read(|state| state.manuscript.as_ref()?.part(id).cloned()) else {
        return Ok(());
    };
    let (mut review, incomplete) = match part.progress.clone() {
        Progress::Drafted { text, incomplete } => {
            let review = check_words(context, &part.heading, &text).await;
            log.commit(Update::Wrote(Part {
                progress: Progress::Checking { review, incomplete },
                ..part
            }));
            return Ok(());
        }
        Progress::Checking { review, incomplete } => (review, incomplete),
        _ => return Ok(()),
    };
    let judge = if context.agent.0.is_demo { Judge::Absent } else { Judge::Present };
    let output = u32::try_from(context.output_tokens(Purpose::Check)).unwrap_or(u32::MAX);
    let mut next = |state: &RunState, tokens| review.next_request(&state.raw_notes, tokens, output);

    let mut first = log.read(|state| {
        let tokens = context.prompt_tokens(state, Purpose::Check);
        (judge == Judge::Present).then(|| next(state, tokens))?
    });
    if first.is_some() {
        let caller = Caller { purpose: Purpose::Check, task: None, sink: None };
        let build = |state: &RunState, tokens| {
            first.take().or_else(|| next(state, tokens)).unwrap_or_default()
        };
        match context.call(caller, build).await? {
            Ok(reply) => {
                log.read(|state| review.apply(&reply, &state.raw_notes));
                log.commit(Update::Wrote(Part {
                    progress: Progress::Checking { review, incomplete },
                    ..part
                }));
                return Ok(());
            }
            Err(failure) => log.commit(Update::Setback(failure)),
        }
    }
    let section = Section { incomplete, ..review.finish(judge) };
    log.commit(Update::Wrote(Part {
        progress: Progress::Done,
        checked: Some(Rc::new(section)),
        ..part
    }));
    Ok(())
}

/// The checks that need no model, in slices.
async fn check_words(context: &StepContext, heading: &str, draft: &str) -> Review {
    let evidence = context.log().read(|state| state.raw_notes.clone());
    let mut began_ms = context.now_ms();
    let pause = async || {
        if context.now_ms() >= began_ms + SLICE_MS {
            context.sleep(0).await;
            began_ms = context.now_ms();
        }
    };
    Review::paced(heading, draft, &evidence, pause).await
}
