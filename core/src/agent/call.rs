//! Calling a model: within the limits, with retries, and in a prompt that fits.

use std::cell::Cell;
use std::rc::Rc;

use super::{Agent, Exchange, Run, schedule};
use crate::event::{Permission, Purpose, RunStatus, Way};
use crate::model::{Message, Model, Reply, Request, Usage, estimate_request, estimate_tokens};
use crate::plan::TaskId;
use crate::run::{Admission, Charge, Hold, Log, Prices, RunState, Sink, Update};
use crate::service::retry_delay_ms;
use crate::settings::ModelSettings;
use crate::tools::PageCache;
use crate::{Failure, FailureKind};

/// Assumed where the settings do not say. If it is too large, an overflow corrects it.
const DEFAULT_WINDOW: usize = 64_000;
const DEFAULT_OUTPUT: usize = 8_192;
/// Larger prompts cost more and are read less carefully.
const LARGEST_PROMPT: usize = 32_000;
const LARGEST_OUTPUT: usize = 16_384;
/// Below this the instructions and tool schemas leave no room for the work.
const SMALLEST_PROMPT: usize = 1_800;
/// An overflow never leaves a reply less room than this.
const SMALLEST_OUTPUT: usize = 1_024;
const ADMISSION_POLL_MS: u64 = 200;

/// A model, with what it holds and costs.
#[derive(Clone)]
pub struct Engine {
    model: Rc<dyn Model>,
    window: usize,
    output: usize,
    prices: Prices,
}

impl Engine {
    pub fn new(model: Rc<dyn Model>, settings: &ModelSettings) -> Self {
        let window = settings.known_window().map_or(DEFAULT_WINDOW, |tokens| tokens as usize);
        let output = settings.max_output_tokens.map_or(DEFAULT_OUTPUT, |tokens| tokens as usize);
        let prices = Prices { input: settings.input_price, output: settings.output_price };
        Self { model, window, output: output.min(LARGEST_OUTPUT).min(window / 4).max(1), prices }
    }
}

/// The run is paused or over, so the step gave up. It is taken again when the run goes on.
pub struct Suspended;

pub type StepResult<T = ()> = Result<T, Suspended>;

/// Who calls a model, and where its text goes as it arrives.
#[derive(Clone, Copy)]
pub struct Caller {
    pub purpose: Purpose,
    pub task: Option<TaskId>,
    pub sink: Option<Sink>,
}

/// What one step works with.
pub struct StepContext {
    pub agent: Agent,
    pub pages: Rc<PageCache>,
    run: Run,
    open_call: Cell<Option<u32>>,
}

impl StepContext {
    pub fn new(agent: Agent, run: Run, pages: Rc<PageCache>) -> Self {
        Self { agent, pages, run, open_call: Cell::new(None) }
    }

    pub fn log(&self) -> &Log {
        self.run.log()
    }

    /// Whether the person has just allowed this very call. Their leave serves once.
    pub fn take_grant(&self, permission: &Permission) -> bool {
        let mut grants = self.run.0.grants.borrow_mut();
        let place = grants.iter().position(|granted| granted == permission);
        place.map(|place| grants.remove(place)).is_some()
    }

    pub fn now_ms(&self) -> u64 {
        self.agent.0.ports.clock.now_ms()
    }

    pub async fn sleep(&self, ms: u64) {
        self.agent.0.ports.clock.sleep(ms).await;
    }

    /// The most that a request for `purpose` may hold, tool schemas included.
    pub fn prompt_tokens(&self, state: &RunState, purpose: Purpose) -> usize {
        let Engine { window, output, .. } = *self.engine(purpose);
        let wanted = match (purpose, self.agent.0.limits.max_prompt_tokens) {
            (Purpose::Supervise, Some(tokens)) => tokens as usize,
            (Purpose::Supervise, None) => (window / 4).clamp(4_000, 24_000),
            _ => LARGEST_PROMPT,
        };
        // The estimate may be a tenth under.
        let fitting = window.saturating_sub(output) / 10 * 9;
        wanted.min(fitting).min(state.prompt_ceiling.unwrap_or(usize::MAX)).max(SMALLEST_PROMPT)
    }

    /// The most that its reply may hold. Many servers count all of it against their window.
    pub fn output_tokens(&self, purpose: Purpose) -> usize {
        let ceiling = self.log().read(|state| state.prompt_ceiling).unwrap_or(usize::MAX);
        self.engine(purpose).output.min((ceiling / 3).max(SMALLEST_OUTPUT))
    }

    /// Gets one reply. `build` makes the request, in the tokens that it is given, for each attempt.
    ///
    /// A failure that only the person can mend suspends the whole run, since every other call
    /// would meet it too. Any other is the caller's to handle.
    pub async fn call(
        &self,
        caller: Caller,
        mut build: impl FnMut(&RunState, usize) -> Request,
    ) -> StepResult<Result<Reply, Failure>> {
        let mut overflowed: Option<(usize, Failure)> = None;
        let mut attempt = 0;
        loop {
            attempt += 1;
            let request =
                self.log().read(|state| build(state, self.prompt_tokens(state, caller.purpose)));
            let size = estimate_request(&request);
            let whole = size + self.output_tokens(caller.purpose);
            // A request that has hardly shrunk would only be refused again.
            let is_as_long = |&(before, _): &(usize, _)| whole >= before - before / 100;
            if let Some((_, failure)) = overflowed.take().filter(is_as_long) {
                return Ok(Err(failure));
            }
            let failure = match self.attempt(caller, attempt, request, size).await? {
                Ok(reply) => return Ok(Ok(reply)),
                Err(failure) => failure,
            };
            if failure.kind == FailureKind::ContextOverflow {
                self.log().decide(|state| {
                    // The window is now taken to be 60% of what did not fit, a quarter of it for the reply.
                    let prompt_tokens =
                        (whole / 20 * 9).min(self.prompt_tokens(state, caller.purpose));
                    vec![Update::WindowShrunk { prompt_tokens }]
                });
                overflowed = Some((whole, failure));
                continue;
            }
            match retry_delay_ms(&failure, attempt, self.log().revision() ^ self.now_ms()) {
                Some(delay) => self.sleep(delay).await,
                None if failure.needs_person() => return Err(self.suspend(failure)),
                None => return Ok(Err(failure)),
            }
        }
    }

    /// Stops the run for the person to mend `failure`. With no work to keep, it simply fails,
    /// unless all that it needs is the network back.
    pub fn suspend(&self, failure: Failure) -> Suspended {
        self.log().decide(|state| {
            let has_work = state.way == Some(Way::Research) || state.tree.tasks().next().is_some();
            match state.status() {
                RunStatus::Running if has_work || failure.kind == FailureKind::Offline => {
                    vec![Update::Paused(Some(failure))]
                }
                RunStatus::Running => schedule::finish(state, RunStatus::Failed, Some(failure)),
                _ => Vec::new(),
            }
        });
        Suspended
    }

    /// Counts a call against the limits, or says which limit forbids it.
    pub async fn open_call(
        &self,
        caller: Caller,
        attempt: u32,
        input: usize,
    ) -> StepResult<Result<Hold, Failure>> {
        let Caller { purpose, task, .. } = caller;
        let (output, prices) = (self.output_tokens(purpose), self.engine(purpose).prices);
        loop {
            if self.run.status() != RunStatus::Running {
                return Err(Suspended);
            }
            let (id, admission) = self.log().read(|state| {
                let admission = self.agent.budget(state).admit(
                    purpose,
                    input as u64,
                    output as u64,
                    prices,
                    self.now_ms(),
                );
                (state.ledger.spend.model_calls + 1, admission)
            });
            match admission {
                Admission::Wait => self.sleep(ADMISSION_POLL_MS).await,
                Admission::Refused(failure) => return Ok(Err(failure)),
                Admission::Granted(hold) => {
                    self.log().commit(Update::CallStarted { id, task, purpose, attempt, hold });
                    self.open_call.set(Some(id));
                    return Ok(Ok(hold));
                }
            }
        }
    }

    pub fn close_call(&self, charge: Charge, failure: Option<Failure>) {
        if let Some(id) = self.open_call.take() {
            self.log().commit(Update::CallEnded { id, charge, failure });
        }
    }

    async fn attempt(
        &self,
        caller: Caller,
        attempt: u32,
        mut request: Request,
        size: usize,
    ) -> StepResult<Result<Reply, Failure>> {
        let engine = self.engine(caller.purpose);
        let hold = match self.open_call(caller, attempt, size).await? {
            Ok(hold) => hold,
            Err(failure) => return Ok(Err(failure)),
        };
        request.max_output_tokens = u32::try_from(hold.output).unwrap_or(u32::MAX);
        self.trace(|exchange| exchange.sent = request.to_string());

        let rewind = || caller.sink.into_iter().for_each(|sink| self.log().rewind(sink));
        let on_text =
            |text: &str| caller.sink.into_iter().for_each(|sink| self.log().stream(sink, text));
        rewind();
        let result = engine.model.complete(&request, &on_text).await;
        match &result {
            Ok(reply) => {
                self.trace(|exchange| exchange.received = reply.to_string());
                // Some servers and proxies report zeros.
                let reported = reply.usage.filter(|usage| usage.input > 0);
                let usage = reported.unwrap_or_else(|| estimate_usage(size, reply, hold));
                self.close_call(engine.prices.charge(usage.input, usage.output), None);
            }
            Err(failure) => {
                self.trace(|exchange| exchange.received = failure.to_string());
                // A reply that began is billed, though nobody says for how much; a refusal is not.
                let began =
                    matches!(failure.kind, FailureKind::Interrupted | FailureKind::Malformed);
                self.close_call(
                    if began { hold.unanswered() } else { Charge::default() },
                    Some(failure.clone()),
                );
                rewind();
            }
        }
        Ok(result)
    }

    fn trace(&self, note: impl FnOnce(&mut Exchange)) {
        if let Some(id) = self.open_call.get() {
            note(self.run.0.exchanges.borrow_mut().entry(id).or_default());
        }
    }

    fn engine(&self, purpose: Purpose) -> &Engine {
        match purpose {
            Purpose::Research | Purpose::Check => &self.agent.0.worker,
            Purpose::Route | Purpose::Supervise | Purpose::Outline | Purpose::Write => {
                &self.agent.0.lead
            }
        }
    }
}

impl Drop for StepContext {
    /// A step that is no longer due is dropped in the middle of its call.
    fn drop(&mut self) {
        if let Some(id) = self.open_call.take() {
            self.log().decide(|state| schedule::abort_call(state, id).into_iter().collect());
        }
    }
}

/// A request of one user's message, which `fill` writes in the tokens that the rest leaves.
pub fn single_turn(
    mut request: Request,
    tokens: usize,
    fill: impl FnOnce(usize) -> String,
) -> Request {
    request.messages = vec![Message::user("")];
    request.messages = vec![Message::user(fill(tokens.saturating_sub(estimate_request(&request))))];
    request
}

fn estimate_usage(input: usize, reply: &Reply, hold: Hold) -> Usage {
    let written = [&reply.text, &reply.reasoning]
        .into_iter()
        .chain(reply.calls.iter().map(|call| &call.arguments));
    let output: usize = written.map(|text| estimate_tokens(text)).sum();
    Usage { input: input as u64, cached: 0, output: (output as u64).min(hold.output) }
}
