//! Serves the mock model and search services, and prints their address.

use std::path::Path;

use anyhow::{Context, Result, bail};
use footnote_core::settings::Protocol;
use footnote_tests::mock::{Mock, Page, read_folder};
use footnote_tests::survey::Survey;

const USAGE: &str = "\
Usage: mock-server [--port PORT] [--pages FOLDER] [--relay FOLDER] [--survey FOLDER]

  --pages   Markdown and text files for searches to find, instead of the sample documents
  --relay   write each model request to FOLDER/NNNN.request.md, and wait for NNNN.reply.md;
            FOLDER/settings.json points Footnote at this server
  --survey  play the benchmark's 3x3x5 workload, on the articles in FOLDER";

fn main() -> Result<()> {
    let (mut port, mut pages, mut relay, mut survey) = (0, None, None, None);
    let mut arguments = std::env::args().skip(1);
    while let Some(option) = arguments.next() {
        match (option.as_str(), arguments.next()) {
            ("--port", Some(value)) => port = value.parse().context("--port takes a number")?,
            ("--pages", Some(folder)) => pages = Some(read_folder(Path::new(&folder))?),
            ("--relay", Some(folder)) => relay = Some(folder),
            ("--survey", Some(folder)) => survey = Some(Survey::new(Path::new(&folder), 0)?),
            _ => bail!(USAGE),
        }
    }
    let mock = Mock::start_on(port)?;
    if let Some(documents) = pages {
        mock.set_pages(documents.into_iter().map(Page::from).collect());
    }
    if let Some(survey) = survey {
        mock.play(survey);
    }
    if let Some(folder) = relay.as_deref().map(Path::new) {
        mock.relay(folder)?;
        let settings = serde_json::to_string_pretty(&mock.settings(Protocol::OpenaiChat))?;
        std::fs::write(folder.join("settings.json"), settings)?;
    }
    println!("{}", mock.url());
    loop {
        std::thread::park();
    }
}
