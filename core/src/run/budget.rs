//! What a run has spent, and whether it may make another call.
//!
//! A call holds its worst case from the moment it starts, so calls that run side by side cannot
//! pass a limit together.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Progress, RunState};
use crate::event::{Purpose, Spend};
use crate::settings::Limits;
use crate::{Failure, FailureKind};

/// A reply with less room than this is not worth paying for.
const SHORTEST_REPLY: u64 = 256;
/// The part of each limit that research leaves for the report.
const REPORT_SHARE: f64 = 0.3;
/// The part that citation checks leave for sections that are still unwritten.
const WRITING_SHARE: f64 = 0.1;

/// What one call used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Charge {
    pub input: u64,
    pub output: u64,
    pub cost: Option<f64>,
}

/// The most that a call in flight may use.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    pub input: u64,
    pub output: u64,
    pub prices: Prices,
}

impl Hold {
    /// What the call comes to when nobody reports its usage: its input alone.
    pub fn unanswered(self) -> Charge {
        self.prices.charge(self.input, 0)
    }

    fn worst_cost(self) -> Option<f64> {
        self.prices.charge(self.input, self.output).cost
    }
}

/// US dollars for a million tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Prices {
    pub input: Option<f64>,
    pub output: Option<f64>,
}

impl Prices {
    pub fn charge(self, input: u64, output: u64) -> Charge {
        let part = |tokens: u64, price: Option<f64>| tokens as f64 * price.unwrap_or(0.0) / 1e6;
        let cost =
            self.input.or(self.output).map(|_| part(input, self.input) + part(output, self.output));
        Charge { input, output, cost }
    }
}

/// The run's spending so far.
#[derive(Debug, Clone, Default)]
pub struct Ledger {
    /// Counts every call that has started, and the tokens and cost of those that have ended.
    pub spend: Spend,
    /// The worst case of each call in flight.
    pub holds: BTreeMap<u32, Hold>,
    worked_ms: u64,
    pub last_ms: u64,
}

impl Ledger {
    pub(super) fn tick(&mut self, at_ms: u64, working: bool) {
        if working && self.last_ms > 0 {
            self.worked_ms = self.worked_ms.saturating_add(at_ms.saturating_sub(self.last_ms));
        }
        self.last_ms = at_ms;
    }

    pub(super) fn open(&mut self, id: u32, hold: Hold) {
        self.spend.model_calls += 1;
        self.holds.insert(id, hold);
    }

    pub(super) fn close(&mut self, id: u32, charge: Charge) {
        self.holds.remove(&id);
        let Spend { input_tokens, output_tokens, cost, .. } = &mut self.spend;
        *input_tokens = input_tokens.saturating_add(charge.input);
        *output_tokens = output_tokens.saturating_add(charge.output);
        if let Some(more) = charge.cost {
            *cost = Some(cost.unwrap_or(0.0) + more);
        }
    }
}

/// Whether a call may start.
#[derive(Debug)]
pub enum Admission {
    /// Yes, with this hold, whose `output` may be less than was asked for.
    Granted(Hold),
    /// Not while other calls hold their worst case.
    Wait,
    Refused(Failure),
}

/// The person's limits, applied to a run.
#[derive(Clone, Copy)]
pub struct Budget<'a> {
    pub state: &'a RunState,
    pub limits: &'a Limits,
}

impl Budget<'_> {
    /// The calls that `purpose` may still make.
    pub fn calls_left(self, purpose: Purpose) -> u32 {
        let Some(limit) = self.limits.max_model_calls else { return u32::MAX };
        let reserve = match purpose {
            Purpose::Route | Purpose::Write => 0,
            // An outline, then a draft and a check for each section, the summary and the conclusion.
            Purpose::Supervise | Purpose::Research => {
                let whole_report = 2 * self.state.room().sections as u32 + 5;
                whole_report.min((f64::from(limit) * REPORT_SHARE).ceil() as u32)
            }
            Purpose::Outline => 2,
            Purpose::Check => self.unwritten_sections(),
        };
        limit.saturating_sub(reserve).saturating_sub(self.state.ledger.spend.model_calls)
    }

    /// Decides on a call with about `input` tokens that asks for up to `output` more.
    pub fn admit(
        self,
        purpose: Purpose,
        input: u64,
        output: u64,
        prices: Prices,
        now_ms: u64,
    ) -> Admission {
        let Self { state: RunState { ledger, .. }, limits } = self;
        let share = 1.0 - self.reserved_share(purpose);
        if let Some(limit) = limits.max_model_calls.filter(|_| self.calls_left(purpose) == 0) {
            return self.refuse(limit, "model calls", "次模型调用");
        }
        let minutes = ledger.worked_ms.saturating_add(now_ms.saturating_sub(ledger.last_ms)) as f64
            / 60_000.0;
        if let Some(limit) = limits.max_minutes.filter(|limit| minutes >= limit * share) {
            return self.refuse(limit, "minutes", "分钟");
        }

        // The estimate may be a tenth under.
        let input = input + input / 9;
        let spent = ledger.spend.input_tokens.saturating_add(ledger.spend.output_tokens);
        let held: u64 = ledger.holds.values().map(|hold| hold.input + hold.output).sum();
        let by_tokens = limits.max_tokens.map_or(u64::MAX, |limit| {
            ((limit as f64 * share) as u64).saturating_sub(spent).saturating_sub(held + input)
        });
        let held: f64 = ledger.holds.values().filter_map(|hold| hold.worst_cost()).sum();
        let by_cost =
            match (limits.max_cost, prices.charge(input, 0).cost, prices.charge(0, 1).cost) {
                (Some(limit), Some(input), Some(token)) => {
                    let left = limit * share - ledger.spend.cost.unwrap_or(0.0) - held - input;
                    // With free output the quotient is infinite, which the cast turns into no limit.
                    if left <= 0.0 { 0 } else { (left / token) as u64 }
                }
                _ => u64::MAX,
            };

        let affordable = output.min(by_tokens).min(by_cost);
        if affordable < output && !ledger.holds.is_empty() {
            Admission::Wait
        } else if affordable >= SHORTEST_REPLY.min(output) {
            Admission::Granted(Hold { input, output: affordable, prices })
        } else if by_tokens <= by_cost {
            self.refuse(limits.max_tokens.unwrap_or_default(), "tokens", "个词元")
        } else {
            self.refuse(limits.max_cost.unwrap_or_default(), "US dollars", "美元")
        }
    }

    fn reserved_share(self, purpose: Purpose) -> f64 {
        match purpose {
            Purpose::Supervise | Purpose::Research => REPORT_SHARE,
            Purpose::Outline => WRITING_SHARE,
            Purpose::Check if self.unwritten_sections() > 0 => WRITING_SHARE,
            Purpose::Route | Purpose::Write | Purpose::Check => 0.0,
        }
    }

    fn unwritten_sections(self) -> u32 {
        let parts = self.state.manuscript.iter().flat_map(|manuscript| &manuscript.parts);
        parts.filter(|part| matches!(part.progress, Progress::Writing { .. })).count() as u32
    }

    fn refuse(self, limit: impl std::fmt::Display, english: &str, chinese: &str) -> Admission {
        let unit = self.state.language().pick(english, chinese);
        Admission::Refused(Failure::new(FailureKind::LimitReached, format!("{limit} {unit}")))
    }
}
