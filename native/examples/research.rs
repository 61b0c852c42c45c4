//! Researches a folder of text files. The work goes to stderr, and the report to stdout.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;
use std::{env, fs, io};

use footnote_core::event::{Event, RunStatus, Waiting};
use footnote_core::settings::Settings;
use footnote_core::{Agent, Command, Question, TextLibrary};
use futures::{FutureExt, StreamExt, future};

const USAGE: &str = "Usage: research FOLDER QUESTION [SETTINGS.json]

FOLDER holds .md and .txt files. With no settings, the demo stands in for a model.";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [folder, question] => research(folder, question, &Settings::default()),
        [folder, question, file] => {
            read_settings(file).and_then(|settings| research(folder, question, &settings))
        }
        _ => Err(USAGE.into()),
    };
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn research(folder: &str, question: &str, settings: &Settings) -> Result<()> {
    let library = read_folder(Path::new(folder)).map_err(|error| format!("{folder}: {error}"))?;
    let agent = Agent::new(settings, footnote_native::ports().with_library(Rc::new(library)));
    let mut question = Question::new(format!("/research {question}"));
    // The files only: no search service is asked.
    question.sources.services = Some(Vec::new());
    let run = agent.ask(question, None)?;

    let mut events = run.events_after(0).map(|envelope| show(envelope.event));
    loop {
        let following = Box::pin(events.by_ref().count());
        futures::executor::block_on(future::select(Box::pin(agent.drive(&run)), following));
        // Those of the last moment.
        events.by_ref().count().now_or_never();
        let Some(Waiting::Answer(question)) = run.waiting() else { break };
        eprintln!("{question}");
        if !run.send(Command::Answer(io::stdin().lines().next().transpose()?.unwrap_or_default())) {
            return Err("The question got no answer.".into());
        }
    }
    println!("{}", run.answer());
    match run.status() {
        RunStatus::Done => Ok(()),
        status => Err(format!("The run ended as {status:?}.").into()),
    }
}

fn show(event: Event) {
    match event {
        Event::TaskSpawned { description, .. } => eprintln!("task: {description}"),
        Event::ToolCallStart { name, args, .. } => eprintln!("  {name} {args}"),
        Event::Error { message, .. } => eprintln!("error: {message}"),
        _ => {}
    }
}

fn read_settings(file: &str) -> Result<Settings> {
    let read = || -> Result<_> { Ok(Settings::from_json(&fs::read(file)?)?) };
    Ok(read().map_err(|error| format!("{file}: {error}"))?)
}

fn read_folder(folder: &Path) -> Result<TextLibrary> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|kind| kind == "md" || kind == "txt"));
    paths.sort();
    if paths.is_empty() {
        return Err("it holds no .md or .txt file".into());
    }
    let library = TextLibrary::default();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let add = || -> Result<()> { Ok(library.add(&name, &fs::read_to_string(&path)?)?) };
        if let Err(error) = add() {
            eprintln!("left out {name}: {error}");
        }
    }
    Ok(library)
}
