//! Tries real servers, with a quick answer from each model that is given.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use footnote_core::event::{Event, RunStatus};
use footnote_core::internal::search::{Web, info};
use footnote_core::settings::{Protocol, Settings};
use footnote_core::{Agent, Question};
use footnote_tests::native::{live_ports, read_settings};
use futures::executor::block_on;
use futures::{FutureExt, StreamExt};
use serde_json::json;

const USAGE: &str = "\
Usage: cargo xtask test --live URL MODEL PROTOCOL...     the key, if any, is in FOOTNOTE_API_KEY
       cargo xtask test --live [--sources] SETTINGS.json...

--sources also tries each search service and the reader in the settings.";

const QUESTION: &str = "/quick What is the capital of France? Answer in one sentence.";

fn main() -> Result<()> {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    let tries_sources = arguments.extract_if(.., |argument| argument == "--sources").count() > 0;
    let all: Vec<Settings> = match arguments.as_slice() {
        [url, model, protocols @ ..] if url.contains("://") => {
            protocols.iter().map(|protocol| server(url, model, protocol)).collect::<Result<_>>()?
        }
        files => files.iter().map(|file| read_settings(Path::new(file))).collect::<Result<_>>()?,
    };
    ensure!(!all.is_empty(), USAGE);

    let mut failures = 0;
    let mut report = |what: &str, result: Result<String>| match result {
        Ok(words) => println!("ok      {what}: {words}"),
        Err(error) => {
            failures += 1;
            println!("FAILED  {what}: {error:#}");
        }
    };
    for settings in &all {
        let what = format!("{} over {}", settings.model.name, json!(settings.model.protocol));
        report(&what, quick_answer(settings));
        if tries_sources {
            let web = Web::new(settings, &live_ports());
            let answered = |result: Result<(), _>| Ok(result.map(|()| "answered".to_owned())?);
            for service in web.services() {
                report(info(service).name, answered(block_on(web.test_search(service))));
            }
            if settings.reader.is_some() {
                report("Reader", answered(block_on(web.test_reader())));
            }
        }
    }
    ensure!(failures == 0, "{failures} failed");
    Ok(())
}

fn server(url: &str, name: &str, protocol: &str) -> Result<Settings> {
    let key = std::env::var("FOOTNOTE_API_KEY").unwrap_or_default();
    let model = json!({"protocol": protocol, "baseUrl": url, "apiKey": key, "name": name});
    let file = json!({"model": model, "search": [], "reader": null});
    Settings::from_json(file.to_string().as_bytes()).context("reading the arguments")
}

fn quick_answer(settings: &Settings) -> Result<String> {
    ensure!(settings.model.protocol != Protocol::Demo, "the demo is not a server");
    let agent = Agent::new(settings, live_ports());
    let run = agent.ask(Question::new(QUESTION), None)?;
    block_on(agent.drive(&run));

    let (mut events, mut answer, mut tokens) = (run.events_after(0), String::new(), (0, 0));
    while let Some(Some(envelope)) = events.next().now_or_never() {
        match envelope.event {
            Event::TextDelta { text, .. } => answer.push_str(&text),
            Event::TextReset { .. } => answer.clear(),
            Event::ModelCallEnd { input_tokens, output_tokens, .. } => {
                tokens = (input_tokens, output_tokens);
            }
            Event::Error { message, .. } => bail!(message),
            _ => {}
        }
    }
    ensure!(run.status() == RunStatus::Done, "the run ended as {:?}", run.status());
    ensure!(answer.contains("Paris"), "the answer does not name Paris: {answer}");
    Ok(format!("{} ({} tokens in, {} out)", answer.trim(), tokens.0, tokens.1))
}
