//! Asks one question from the command line. The work goes to stderr and the answer to stdout.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use footnote_core::event::{Event, RunStatus, Waiting};
use footnote_core::internal::evidence::MemoryLibrary;
use footnote_core::{Agent, Command, Language, Question, Run};
use footnote_tests::mock::read_folder;
use footnote_tests::native::{live_ports, read_settings};
use futures::StreamExt;
use futures::future::join;

const USAGE: &str = "\
Usage: ask [--effort brief|standard|thorough] SETTINGS.json QUESTION [FOLDER]

FOLDER holds Markdown and text files to use as the person's documents.
A clarifying question is answered on stdin.";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (effort, arguments) = match arguments.as_slice() {
        [option, effort, rest @ ..] if option == "--effort" => (effort.as_str(), rest),
        all => ("standard", all),
    };
    let [settings, question, folder @ ..] = arguments else { bail!(USAGE) };
    let mut question = Question::new(question);
    question.effort = serde_json::from_value(effort.into()).context("--effort")?;

    let library = MemoryLibrary::default();
    for folder in folder {
        for document in read_folder(Path::new(folder))? {
            library
                .add(document)
                .map_err(|problem| anyhow!(problem.describe(Language::English)))?;
        }
    }
    let ports = live_ports().with_library(Rc::new(library));
    let agent = Agent::new(&read_settings(Path::new(settings))?, ports);
    let run = agent.ask(question, None)?;

    let mut follower = Follower::default();
    loop {
        futures::executor::block_on(join(agent.drive(&run), follower.follow(&run)));
        if run.status() != RunStatus::Waiting {
            break;
        }
        let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
        ensure!(run.send(Command::Answer(answer)), "the clarifying question got no answer");
    }
    println!("{}", follower.answer);
    ensure!(run.status() == RunStatus::Done, "the run ended as {:?}", run.status());
    Ok(())
}

#[derive(Default)]
struct Follower {
    last_id: u64,
    answer: String,
}

impl Follower {
    /// Shows events until the run stops working.
    async fn follow(&mut self, run: &Run) {
        let mut events = run.events_after(self.last_id);
        while let Some(envelope) = events.next().await {
            self.last_id = envelope.id;
            match envelope.event {
                Event::TextDelta { text, .. } => self.answer.push_str(&text),
                Event::TextReset { .. } => self.answer.clear(),
                Event::Status { waiting: Some(Waiting::Answer(question)), .. } => {
                    return eprintln!("question: {question}");
                }
                Event::Done { .. } | Event::Status { state: RunStatus::Paused, .. } => return,
                event => line(event).iter().for_each(|line| eprintln!("{line}")),
            }
        }
    }
}

fn line(event: Event) -> Option<String> {
    Some(match event {
        Event::Thinking { content, .. } => format!("thinking: {content}"),
        Event::TaskSpawned { task_id, description, .. } => format!("task {task_id}: {description}"),
        Event::TaskCompleted { task_id, status, .. } => format!("task {task_id}: {status:?}"),
        Event::ToolCallStart { task_id, name, args, .. } => {
            format!("  {} {name} {args}", task_id.unwrap_or_default())
        }
        Event::ModelCallEnd { id, failure: Some(failure), .. } => format!("call {id}: {failure}"),
        Event::ModelCallEnd { id, input_tokens, output_tokens, .. } => {
            format!("call {id}: {input_tokens} tokens in, {output_tokens} out")
        }
        Event::Error { message, .. } => format!("error: {message}"),
        _ => return None,
    })
}
