//! Keeps the steps in flight equal to the steps that are due.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Context, Poll};

use futures::FutureExt;
use futures::future::LocalBoxFuture;

use super::call::{StepContext, StepResult, Suspended};
use super::schedule::{self, Step};
use super::{Agent, Run, author, route, supervisor, worker};
use crate::event::RunStatus;
use crate::run::RunState;
use crate::tools::PageCache;

pub async fn drive(agent: &Agent, run: &Run) {
    if run.0.driver.replace(Some(agent.clone())).is_some() {
        return;
    }
    let mut driver = Driver { run, steps: BTreeMap::new(), pages: Rc::default(), revision: None };
    poll_fn(|context| driver.poll(context)).await;
}

struct Driver<'a> {
    run: &'a Run,
    /// Dropping a step aborts its request.
    steps: BTreeMap<Step, LocalBoxFuture<'static, StepResult>>,
    pages: Rc<PageCache>,
    /// The revision of the state that `steps` agree with.
    revision: Option<u64>,
}

impl Driver<'_> {
    fn poll(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.run.0.waker.register(context.waker());
        loop {
            if self.revision != Some(self.run.log().revision()) {
                self.reconcile();
            }
            // A step that ends can make another obsolete, which must then not be polled again.
            let mut steps = self.steps.iter_mut();
            let ended = steps
                .find_map(|(&step, future)| future.poll_unpin(context).is_ready().then_some(step));
            self.run.log().seal();
            match ended {
                Some(step) => {
                    self.steps.remove(&step);
                    self.revision = None;
                }
                None if self.steps.is_empty() => return Poll::Ready(()),
                None => return Poll::Pending,
            }
        }
    }

    fn reconcile(&mut self) {
        let log = self.run.log();
        let Some(agent) = self.run.0.driver.borrow().clone() else { return };
        while let Some(updates) = log.read(|state| schedule::settle(state, &agent.0.limits)) {
            updates.into_iter().for_each(|update| log.commit(update));
        }
        let due = log.read(|state| schedule::due(state, &agent.0.limits));
        self.steps.retain(|step, _| due.contains(step));
        // A pause lets calls that are already paid for finish, and starts no others.
        if log.read(RunState::status) == RunStatus::Running {
            for step in due {
                self.steps.entry(step).or_insert_with(|| {
                    take(
                        step,
                        StepContext::new(agent.clone(), self.run.clone(), self.pages.clone()),
                    )
                    .boxed_local()
                });
            }
        }
        self.revision = Some(log.revision());
    }
}

impl Drop for Driver<'_> {
    fn drop(&mut self) {
        self.steps.clear();
        self.run.log().seal();
        self.run.0.driver.take();
    }
}

async fn take(step: Step, context: StepContext) -> StepResult {
    // Nothing is paid for on the strength of a decision that a crash could still undo.
    context.log().stored().await;
    if context.log().read(RunState::status) != RunStatus::Running {
        return Err(Suspended);
    }
    match step {
        Step::Route => route::route(&context).await,
        Step::Answer => route::answer(&context).await,
        Step::Supervise(scope) => supervisor::turn(&context, scope).await,
        Step::Work(task) => worker::turn(&context, task).await,
        Step::Tool(task, call) => worker::use_tool(&context, task, call).await,
        Step::Outline => author::outline(&context).await,
        Step::Write(part) => author::write(&context, part).await,
        Step::Check(part) => author::check(&context, part).await,
    }
}
