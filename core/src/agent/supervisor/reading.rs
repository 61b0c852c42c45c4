//! Carrying out a supervisor's reply.

use super::request::{ConductResearch, ResearchComplete, WriteTodos};
use super::rounds::{found_nothing, may_start, out_of_rounds};
use crate::agent::call::StepContext;
use crate::agent::schedule;
use crate::builtin::Builtin;
use crate::event::{ThinkingKind, Waiting, Way};
use crate::model::{Finish, Reply, ToolCall, parse_arguments};
use crate::plan::{Edit, End, Phase, Rules, Scope, TaskId, Turn, refine};
use crate::prompt::one_line;
use crate::run::{Log, RunState, Update};
use crate::tools::{self};
use crate::{Failure, FailureKind, prompts};

/// A model that calls one tool a turn needs three to reflect, plan and hand out.
const MAX_IDLE_TURNS: u32 = 4;
const MAX_THOUGHT_TOKENS: usize = 400;

/// The bubble's entry for a plan as it now stands.
pub fn announce(state: &RunState, scope: Scope, kind: ThinkingKind, reason: &str) -> Update {
    let kept = state
        .tree
        .children(scope)
        .filter(|task| !matches!(task.end(), Some(End::Dropped | End::Skipped)));
    let plan: Vec<_> = kept.map(|task| task.description.clone()).collect();
    let count = match plan.len() {
        1 => state.language().pick("1 task. ", "1 个任务。").to_owned(),
        count => state.language().pick(format!("{count} tasks. "), format!("{count} 个任务。")),
    };
    Update::Thought { kind, text: format!("{count}{reason}").trim_end().to_owned(), plan }
}

pub fn abandon(log: &Log, scope: Scope, failure: Failure) {
    log.decide(|state| {
        schedule::close(state, scope, Phase::Abandoned(failure.clone()), &End::Cut(failure))
    });
}

/// A reply being carried out. Its calls take effect in a fixed order, whatever order they came in.
pub struct Reading<'a> {
    context: &'a StepContext,
    scope: Scope,
    /// The results that the prompt showed.
    read: Vec<TaskId>,
    turn: Turn,
    is_guided: bool,
    reason: String,
    replanned: bool,
}

impl<'a> Reading<'a> {
    pub fn new(
        context: &'a StepContext,
        scope: Scope,
        read: Vec<TaskId>,
        guidance_seen: usize,
    ) -> Self {
        let last = context
            .log()
            .read(|state| state.tree.plan(scope)?.last_turn.clone())
            .unwrap_or_default();
        let is_guided = scope.is_none() && last.guidance_seen < guidance_seen;
        let idle_turns = if read.is_empty() && !is_guided { last.idle_turns + 1 } else { 0 };
        let turn = Turn { thought: last.thought, guidance_seen, idle_turns, ..Turn::default() };
        Self { context, scope, read, turn, is_guided, reason: String::new(), replanned: false }
    }

    pub fn apply(mut self, reply: &Reply) {
        let (log, scope) = (self.context.log(), self.scope);
        let named = |name: &'static str| reply.calls.iter().filter(move |call| call.name == name);
        let had_plan = log.read(|state| state.tree.children(scope).next().is_some());

        self.reflect(reply);
        let edited = named("write_todos").try_for_each(|call| self.write_todos(call));
        // After a rejected edit the ids may mean something else, so nothing more is done.
        let chosen = edited.and_then(|()| self.choose(named("ConductResearch")));
        let is_rejected = chosen.is_err();
        let chosen = chosen.unwrap_or_else(|problem| {
            self.turn.notices.push(problem);
            Vec::new()
        });
        if let Some(call) = named(Builtin::SearchNotes.name()).next() {
            self.turn.retrieved = tools::search_notes_for_supervisor(log, scope, call);
        }
        if self.replanned || self.is_guided {
            let kind = if had_plan { ThinkingKind::Replanning } else { ThinkingKind::Planning };
            log.decide(|state| vec![announce(state, scope, kind, &self.reason)]);
        }

        let completion = named("ResearchComplete").next();
        let has_tasks = log.read(|state| state.tree.children(scope).next().is_some());
        let gave_up_planning =
            !is_rejected && (completion.is_some() || named("write_todos").next().is_some());
        let needs_approval = log.read(|state| state.question.approve_plan && !state.approved);
        if scope.is_none() && has_tasks && needs_approval && !is_rejected {
            log.commit(Update::Waiting(Waiting::Approval));
        } else if !chosen.is_empty() {
            self.turn.idle_turns = 0;
            log.decide(|state| {
                let round = state.tree.next_round(scope);
                vec![
                    Update::TasksQueued { tasks: chosen, round },
                    Update::PhaseChanged { scope, phase: Phase::Open },
                ]
            });
        } else if scope.is_none()
            && !has_tasks
            && gave_up_planning
            && log.read(|state| state.notes.is_empty())
        {
            log.decide(|state| {
                vec![Update::Routed { way: Way::Quick, brief: state.brief.clone() }]
            });
        } else if let Some(call) = completion.filter(|_| !is_rejected) {
            self.complete(call);
        } else {
            self.idle();
        }
        log.commit(Update::Supervised { scope, read: self.read, turn: self.turn });
    }

    fn reflect(&mut self, reply: &Reply) {
        let known =
            ["write_todos", "ConductResearch", "ResearchComplete", Builtin::SearchNotes.name()];
        let mut thought = reply.text.clone();
        for call in reply.calls.iter().filter(|call| !known.contains(&call.name.as_str())) {
            match tools::reflection(call) {
                Ok(reflection) => thought = reflection,
                Err(problem) => self.turn.notices.push(problem),
            }
        }
        if reply.finish == Finish::OutputLimit {
            self.turn.notices.push(prompts::CUT_OFF.to_owned());
        } else if reply.calls.is_empty() {
            self.turn.notices.push("Reply with tool calls, not with text.".to_owned());
        }
        if !thought.trim().is_empty() {
            self.turn.thought = one_line(&thought, MAX_THOUGHT_TOKENS);
            self.reason.clone_from(&self.turn.thought);
        }
    }

    fn write_todos(&mut self, call: &ToolCall) -> Result<(), String> {
        let rejected =
            |problem| format!("write_todos was rejected, and nothing was started. {problem}");
        let WriteTodos { reason, todos } = parse_arguments(&call.arguments).map_err(rejected)?;
        self.edit(&todos).map_err(rejected)?;
        if !reason.is_empty() {
            self.reason = one_line(&reason, MAX_THOUGHT_TOKENS);
        }
        Ok(())
    }

    fn edit(&mut self, edits: &[Edit]) -> Result<(), String> {
        let log = self.context.log();
        let refinement = log.read(|state| {
            let specialists = &self.context.agent.specialists(state);
            let rules =
                Rules { specialists, max_tasks: state.room().tasks, max_depth: state.room().depth };
            refine(&state.tree, self.scope, edits, rules)
        })?;
        self.turn.notices.extend(refinement.notices);
        if !refinement.changed.is_empty() {
            self.replanned = true;
            log.commit(Update::Planned(refinement.changed));
        }
        for id in refinement.dropped {
            self.replanned = true;
            log.decide(|state| vec![Update::TasksEnded(state.tree.endings(id, &End::Dropped))]);
        }
        Ok(())
    }

    /// The tasks that the calls ask for and that may start. The others get a notice.
    fn choose<'c>(
        &mut self,
        calls: impl Iterator<Item = &'c ToolCall>,
    ) -> Result<Vec<TaskId>, String> {
        let (log, scope) = (self.context.log(), self.scope);
        let mut names = Vec::new();
        for call in calls {
            let ConductResearch { task_ids, research_topic } = parse_arguments(&call.arguments)
                .map_err(|problem| format!("ConductResearch failed. {problem}"))?;
            if !task_ids.is_empty() {
                names.extend(task_ids);
            } else if research_topic.is_empty() {
                return Err("ConductResearch needs task_ids.".to_owned());
            } else {
                self.edit(&[Edit { description: research_topic.clone(), ..Edit::default() }])?;
                names.extend(log.read(|state| {
                    state.tree.described(scope, &research_topic).map(|task| task.name.clone())
                }));
            }
        }
        log.read(|state| {
            let unread = self.still_unread(state);
            let mut chosen = Vec::new();
            for name in names {
                match may_start(state, scope, &name, &unread) {
                    Ok(id) => chosen.push(id),
                    Err(problem) => self
                        .turn
                        .notices
                        .push(format!("\"{}\" was not started: {problem}.", one_line(&name, 16))),
                }
            }
            Ok(chosen)
        })
    }

    fn complete(&mut self, call: &ToolCall) {
        let scope = self.scope;
        let ResearchComplete { summary } = parse_arguments(&call.arguments).unwrap_or_default();
        self.context.log().decide(|state| {
            let has_guidance = scope.is_none() && self.turn.guidance_seen < state.guidance.len();
            // No result goes unread: the supervisor gets one more turn when the last is in.
            let is_early = has_guidance
                || state.tree.has_active(scope)
                || !self.still_unread(state).is_empty();
            let phase = if is_early {
                Phase::WindingDown
            } else {
                Phase::Complete(one_line(&summary, MAX_THOUGHT_TOKENS))
            };
            let unstarted = out_of_rounds(state, scope).map_or(End::Dropped, End::Cut);
            schedule::close(state, scope, phase, &unstarted)
        });
    }

    /// The turn started nothing. While tasks run, that is waiting; otherwise it cannot go on long.
    fn idle(&mut self) {
        let (log, scope) = (self.context.log(), self.scope);
        let failure = log.read(|state| {
            let unread = self.still_unread(state);
            if state.tree.has_active(scope) {
                let could_start =
                    state.tree.children(scope).any(|task| state.tree.is_ready(task, &unread));
                let has_more =
                    could_start || !self.turn.notices.is_empty() || !self.turn.retrieved.is_empty();
                self.turn.again = has_more && self.turn.idle_turns < 2;
                return None;
            }
            if !unread.is_empty() {
                return None;
            }
            if found_nothing(state, scope) {
                return Some(Failure::new(FailureKind::NoEvidence, ""));
            }
            let problem = self.turn.notices.last().cloned().unwrap_or_default();
            let advice = match state.tree.children(scope).next() {
                Some(_) => "Nothing is running. Call ConductResearch or ResearchComplete.",
                None => "There are no tasks. Call write_todos.",
            };
            self.turn.notices.push(advice.to_owned());
            let is_stuck = self.turn.idle_turns >= MAX_IDLE_TURNS;
            let out_of_rounds = out_of_rounds(state, scope).filter(|_| self.turn.idle_turns > 0);
            out_of_rounds.or(is_stuck.then(|| Failure::new(FailureKind::BadModelOutput, problem)))
        });
        if let Some(failure) = failure {
            abandon(log, scope, failure);
        }
    }

    fn still_unread(&self, state: &RunState) -> Vec<TaskId> {
        let unread = state.tree.plan(self.scope).into_iter().flat_map(|plan| &plan.unread);
        unread.copied().filter(|id| !self.read.contains(id)).collect()
    }
}
