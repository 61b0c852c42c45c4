//! A model that follows a script, and sees only what a real one would.

use std::cell::RefCell;
use std::rc::Rc;

use footnote_core::internal::model::{Finish, Message, Model, Reply, Request, ToolCall, demo};
use footnote_core::ports::Clock;
use footnote_core::{Failure, FailureKind};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use serde_json::{Value, json};

use crate::judge;

/// How long a reply takes unless its script says otherwise.
const DELAY_MS: u64 = 1_000;

/// What a request asks the model to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The first call, or a quick answer.
    Router,
    /// The supervisor of any plan.
    Supervisor,
    /// A sub-agent.
    Researcher,
    /// The author of the outline.
    Outliner,
    /// The author of a section, the summary or the conclusion.
    Writer,
    /// The citation agent.
    Judge,
}

/// A request that the model had.
#[derive(Debug)]
pub struct Call {
    /// What it asks the model to be.
    pub role: Role,
    /// How many requests in that role came before.
    pub nth: usize,
    /// When it came.
    pub at_ms: u64,
    /// The request itself.
    pub request: Request,
}

impl Call {
    /// A request that came to some other model than a lab's.
    pub fn of(request: &Request) -> Self {
        Self { role: role_of(request), nth: 0, at_ms: 0, request: request.clone() }
    }

    /// The text of all its messages.
    pub fn text(&self) -> String {
        let text = |message: &Message| match message {
            Message::User { text } | Message::Tool { output: text, .. } => text.clone(),
            Message::Assistant { text, calls, .. } => {
                calls.iter().fold(text.clone(), |text, call| text + &call.arguments)
            }
        };
        self.request.messages.iter().map(text).collect::<Vec<_>>().join("\n")
    }

    /// The contents of all its `<tag>` blocks.
    pub fn block(&self, tag: &str) -> String {
        let (text, close) = (self.text(), format!("</{tag}>"));
        text.split(&format!("<{tag}>\n"))
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(&close)?.0))
            .collect()
    }

    /// What a sub-agent is to do, or what a sub-plan's supervisor is to plan.
    pub fn task(&self) -> String {
        let own = self.block("task").lines().next().map(str::to_owned);
        let part = || {
            Some(self.block("now").split_once("part of the goal: ")?.1.lines().next()?.to_owned())
        };
        own.or_else(part).unwrap_or_default()
    }

    /// The ids of a supervisor's tasks whose status starts with `status`.
    pub fn tasks(&self, status: &str) -> Vec<String> {
        let plan = self.block("plan");
        let lines = plan.lines().filter_map(|line| line.split_once(" ["));
        lines.filter(|(_, rest)| rest.starts_with(status)).map(|(id, _)| id.to_owned()).collect()
    }

    /// The outputs of a sub-agent's tools.
    pub fn outputs(&self) -> Vec<&str> {
        let outputs = self.request.messages.iter().filter_map(|message| match message {
            Message::Tool { output, .. } => Some(output.as_str()),
            _ => None,
        });
        outputs.collect()
    }

    /// The passages that it shows, as id and text.
    pub fn passages(&self) -> Vec<(String, String)> {
        let text = self.text().replace("</source>", "\n[s");
        let entries = text.split("\n[s").skip(1).filter_map(|entry| {
            let (id, rest) = entry.split_once(']')?;
            let id = format!("s{id}").parse::<footnote_core::PassageId>().ok()?;
            Some((id.to_string(), rest.split_once('\n')?.1.trim().to_owned()))
        });
        entries.collect()
    }

    /// Whether it offers this tool.
    pub fn offers(&self, tool: &str) -> bool {
        self.request.tools.iter().any(|spec| spec.name == tool)
    }
}

/// What the model does with one request.
pub struct Act {
    streamed: String,
    result: Result<Reply, Failure>,
    delay_ms: u64,
}

impl From<Reply> for Act {
    fn from(reply: Reply) -> Self {
        Self { streamed: reply.text.clone(), result: Ok(reply), delay_ms: DELAY_MS }
    }
}

impl Act {
    /// Writes text.
    pub fn say(text: impl Into<String>) -> Self {
        Reply { text: text.into(), ..Reply::default() }.into()
    }

    /// Calls a tool. A JSON string stands for raw arguments, which may be broken.
    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::say("").and(tool, arguments)
    }

    /// Writes these tasks and starts those with these ids.
    pub fn plan(todos: Value, start: &[&str]) -> Self {
        Self::call("write_todos", json!({"todos": todos}))
            .and("ConductResearch", json!({"task_ids": start}))
    }

    /// Hands in one finding.
    pub fn report(text: &str, passages: &[&str]) -> Self {
        Self::call(
            "compressed_research",
            json!({"key_finding": {"text": text, "passages": passages}}),
        )
    }

    /// Fails.
    pub fn fail(kind: FailureKind) -> Self {
        Self::say("").then_fail(kind)
    }

    /// What the demo's rules, or a judge who agrees, would do.
    pub fn usual(call: &Call) -> Self {
        judge::agree(&call.request).unwrap_or_else(|| demo::reply(&call.request)).into()
    }

    /// Calls another tool in the same reply.
    #[must_use]
    pub fn and(mut self, tool: &str, arguments: Value) -> Self {
        if let Ok(reply) = &mut self.result {
            let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
            reply.calls.push(ToolCall {
                id: format!("call-{}", reply.calls.len()),
                name: tool.to_owned(),
                arguments,
            });
        }
        self
    }

    /// The reply, which is empty if it fails.
    pub fn into_reply(self) -> Reply {
        self.result.unwrap_or_default()
    }

    /// Takes this long.
    #[must_use]
    pub fn after(self, delay_ms: u64) -> Self {
        Self { delay_ms, ..self }
    }

    /// Ends at the output limit.
    #[must_use]
    pub fn cut_off(self) -> Self {
        Self {
            result: self.result.map(|reply| Reply { finish: Finish::OutputLimit, ..reply }),
            ..self
        }
    }

    /// Streams its text, and then fails.
    #[must_use]
    pub fn then_fail(self, kind: FailureKind) -> Self {
        Self { result: Err(Failure::new(kind, "").at("Lab")), ..self }
    }
}

type Script = Box<dyn FnMut(&Call) -> Option<Act>>;

pub(super) struct Scripted {
    pub script: RefCell<Script>,
    pub calls: RefCell<Vec<Rc<Call>>>,
    pub clock: Rc<dyn Clock>,
}

impl Model for Scripted {
    fn complete<'a>(
        &'a self,
        request: &'a Request,
        on_text: &'a dyn Fn(&str),
    ) -> LocalBoxFuture<'a, Result<Reply, Failure>> {
        let role = role_of(request);
        let nth = self.calls.borrow().iter().filter(|call| call.role == role).count();
        let call =
            Rc::new(Call { role, nth, at_ms: self.clock.now_ms(), request: request.clone() });
        self.calls.borrow_mut().push(call.clone());
        let act = self.script.borrow_mut()(&call).unwrap_or_else(|| Act::usual(&call));
        async move {
            self.clock.sleep(act.delay_ms).await;
            act.streamed.split_inclusive(' ').for_each(on_text);
            act.result
        }
        .boxed_local()
    }
}

fn role_of(request: &Request) -> Role {
    let offers = |tool: &str| request.tools.iter().any(|spec| spec.name == tool);
    if offers("write_todos") || offers("ConductResearch") {
        Role::Supervisor
    } else if offers("compressed_research") {
        Role::Researcher
    } else if offers("write_outline") {
        Role::Outliner
    } else if offers("judge_claims") || offers("repair_claims") {
        Role::Judge
    } else if request.system.contains("[inference]") {
        Role::Writer
    } else {
        Role::Router
    }
}
