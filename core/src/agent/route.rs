//! The first call, which either answers or picks another way; and quick answers.

use schemars::JsonSchema;
use serde::Deserialize;

use super::call::{Caller, StepContext, StepResult};
use super::{external, goal, schedule};
use crate::event::{Purpose, RunStatus, ThinkingKind, Waiting, Way};
use crate::model::{
    Finish, Message, Reply, Request, ToolSpec, estimate_request, estimate_tokens, parse_arguments,
    truncate_to_tokens,
};
use crate::plan::{Phase, Specialist, Task, TaskId};
use crate::prompt::one_line;
use crate::run::{Log, RunState, Sink, Update};
use crate::{Failure, FailureKind, lenient, prompts, time};

const MAX_TRIES: usize = 3;
const MAX_CONTINUATIONS: u32 = 3;
const MAX_BRIEF_TOKENS: usize = 500;

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("required" = ["brief"]))]
struct StartResearch {
    /// What the person wants to know and why, with every constraint that they gave. No sub-questions.
    #[serde(default, deserialize_with = "lenient::text")]
    brief: String,
}

#[derive(Deserialize, JsonSchema)]
struct AskSpecialist {
    /// A name from the list of specialists
    specialist: String,
    /// What to find out, complete in itself
    task: String,
}

#[derive(Deserialize, JsonSchema)]
struct AskPerson {
    /// One short question, in the person's language
    question: String,
}

pub async fn route(context: &StepContext) -> StepResult {
    let log = context.log();
    let is_forced = log.read(|state| state.forced.is_some());
    let caller =
        Caller { purpose: Purpose::Route, task: None, sink: (!is_forced).then_some(Sink::Answer) };
    external::glance(context).await;
    let mut mistake = String::new();
    for _ in 0..MAX_TRIES {
        let build = |state: &RunState, tokens| routing_request(context, state, &mistake, tokens);
        let reply = match context.call(caller, build).await? {
            Ok(reply) => reply,
            Err(failure) => return fail(log, failure),
        };
        match log.read(|state| follow(context, state, &reply)) {
            Ok(updates) => {
                log.decide(|_| updates);
                return Ok(());
            }
            Err(problem) => mistake = problem,
        }
    }
    log.rewind(Sink::Answer);
    fail(log, Failure::new(FailureKind::BadModelOutput, mistake))
}

/// Writes a quick answer, or goes on with one that met the output limit.
pub async fn answer(context: &StepContext) -> StepResult {
    let caller = Caller { purpose: Purpose::Route, task: None, sink: Some(Sink::Answer) };
    let build = |state: &RunState, tokens: usize| {
        let system = format!("{}\nToday is {}.", prompts::ANSWER, time::date(context.now_ms()));
        let mut request = conversation(Request { system, ..Request::default() }, state, tokens / 2);
        if !state.answer.is_empty() {
            request
                .messages
                .extend([Message::assistant(&state.answer), Message::user(prompts::CONTINUE)]);
        }
        request
    };
    match context.call(caller, build).await? {
        Ok(reply) => context.log().decide(|state| answered(state, &reply)),
        Err(failure) => return fail(context.log(), failure),
    }
    Ok(())
}

fn routing_request(
    context: &StepContext,
    state: &RunState,
    mistake: &str,
    tokens: usize,
) -> Request {
    let is_forced = state.forced.is_some();
    let mut tools = Vec::new();
    if !context.agent.specialists(state).is_empty() {
        tools.push(ToolSpec::of::<StartResearch>(
            "start_research",
            "Plan research and write a cited report.",
        ));
        if !is_forced {
            tools.push(ToolSpec::of::<AskSpecialist>(
                "ask_specialist",
                "Have one specialist look something up and give a short cited answer.",
            ));
        }
        if state.clarification.is_none() {
            tools.push(ToolSpec::of::<AskPerson>("ask_person", "Ask the person what they mean."));
        }
    }
    let mut system =
        format!("{}\n{}", prompts::ROUTE, goal::specialists(context, state).render(tokens / 6));
    system += &format!("Today is {}.", time::date(context.now_ms()));
    if is_forced {
        system += " The person has chosen research: do not answer yourself. Restate their request as the brief.";
    }
    if !mistake.is_empty() {
        system += &format!(" Your last reply could not be used: {}", one_line(mistake, 80));
    }
    conversation(
        Request { system, tools, expects_call: is_forced, ..Request::default() },
        state,
        tokens,
    )
}

/// Adds the question, whole, and as many earlier turns as fit, the latest first.
fn conversation(mut request: Request, state: &RunState, tokens: usize) -> Request {
    request.messages.push(Message::user(&state.question.text));
    if let Some((question, answer)) = &state.clarification {
        request.messages.extend([Message::assistant(question), Message::user(answer)]);
    }
    for turn in state.earlier.iter().rev().filter(|turn| !turn.answer.is_empty()) {
        let room = tokens
            .saturating_sub(estimate_request(&request) + estimate_tokens(&turn.question) + 20);
        if room < 100 {
            break;
        }
        let pair = [
            Message::user(&turn.question),
            Message::assistant(truncate_to_tokens(&turn.answer, room)),
        ];
        request.messages.splice(..0, pair);
    }
    request
}

/// What the first reply comes to, or what was wrong with it.
fn follow(context: &StepContext, state: &RunState, reply: &Reply) -> Result<Vec<Update>, String> {
    let Some(call) = reply.calls.first() else {
        return match state.forced {
            // The person's own words will do as a brief.
            Some(_) => Ok(research(String::new())),
            None if reply.text.trim().is_empty() => Err("It was empty.".to_owned()),
            None => Ok([
                vec![Update::Routed { way: Way::Quick, brief: String::new() }],
                answered(state, reply),
            ]
            .concat()),
        };
    };
    let available = context.agent.specialists(state);
    let choice = match call.name.as_str() {
        "start_research" if !available.is_empty() => {
            let brief = parse_arguments::<StartResearch>(&call.arguments)?.brief;
            // A small model copies a line of its prompt, which would mislead every later step.
            let is_copied = goal::specialists(context, state).has_line(&brief);
            research(if is_copied { String::new() } else { one_line(&brief, MAX_BRIEF_TOKENS) })
        }
        "ask_specialist" if state.forced.is_none() => {
            // Told to make one call, models still make one for each thing to look up.
            let calls = reply.calls.iter().filter(|other| other.name == call.name);
            let look_ups = calls.take(state.room().tasks).map(|call| {
                let AskSpecialist { specialist, task } = parse_arguments(&call.arguments)?;
                let chosen = Specialist::among(&available, &specialist)
                    .ok_or(format!("There is no specialist \"{specialist}\"."))?;
                let task = if task.trim().is_empty() { &state.question.text } else { &task };
                Ok((chosen, one_line(task, MAX_BRIEF_TOKENS)))
            });
            delegate(state, look_ups.collect::<Result<_, String>>()?)
        }
        "ask_person" if state.clarification.is_none() => {
            let question = one_line(
                &parse_arguments::<AskPerson>(&call.arguments)?.question,
                MAX_BRIEF_TOKENS,
            );
            if question.is_empty() {
                return Err("The question was empty.".to_owned());
            }
            vec![Update::Waiting(Waiting::Answer(question))]
        }
        name => return Err(format!("There is no tool \"{name}\".")),
    };
    // What the model wrote before it chose moves from the answer to the thinking bubble.
    let mut updates = vec![Update::Answered { text: String::new(), continuations: 0 }];
    updates.extend(routing_thought(&reply.text));
    updates.extend(choice);
    Ok(updates)
}

fn research(brief: String) -> Vec<Update> {
    let thought = routing_thought(&brief);
    let start = [
        Update::Routed { way: Way::Research, brief },
        Update::PhaseChanged { scope: None, phase: Phase::Open },
    ];
    start.into_iter().chain(thought).collect()
}

fn routing_thought(text: &str) -> Option<Update> {
    let text = text.trim().to_owned();
    (!text.is_empty()).then(|| Update::Thought {
        kind: ThinkingKind::Routing,
        text,
        plan: Vec::new(),
    })
}

/// A specialist's work is a closed plan, so the rest of the run needs no other path.
pub fn delegate(state: &RunState, look_ups: Vec<(Specialist, String)>) -> Vec<Update> {
    let task =
        |(id, (specialist, description))| Task::new(TaskId(id), None, description, specialist);
    let tasks: Vec<_> = (state.tree.next_id().0..).zip(look_ups).map(task).collect();
    let queue = Update::TasksQueued { tasks: tasks.iter().map(|task| task.id).collect(), round: 1 };
    vec![
        Update::Routed { way: Way::Specialist, brief: String::new() },
        Update::Planned(tasks),
        queue,
        Update::PhaseChanged { scope: None, phase: Phase::Complete(String::new()) },
    ]
}

fn answered(state: &RunState, reply: &Reply) -> Vec<Update> {
    let text = format!("{}{}", state.answer, reply.text);
    let continuations = state.answer_continuations + 1;
    let ending = match reply.finish {
        Finish::Complete if !text.trim().is_empty() => {
            schedule::finish(state, RunStatus::Done, None)
        }
        _ if continuations <= MAX_CONTINUATIONS => Vec::new(),
        _ if text.trim().is_empty() => schedule::finish(
            state,
            RunStatus::Failed,
            Some(Failure::new(FailureKind::BadModelOutput, "")),
        ),
        _ => schedule::finish(
            state,
            RunStatus::Partial,
            Some(Failure::new(FailureKind::OutputLimit, "")),
        ),
    };
    [vec![Update::Answered { text, continuations }], ending].concat()
}

fn fail(log: &Log, failure: Failure) -> StepResult {
    log.decide(|state| {
        let status =
            if state.answer.trim().is_empty() { RunStatus::Failed } else { RunStatus::Partial };
        schedule::finish(state, status, Some(failure))
    });
    Ok(())
}
