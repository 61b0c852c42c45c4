//! Builds, serves and tests Footnote on a machine that has only rustup and Node.

mod check;
mod serve;
mod site;
mod tools;

use std::process::ExitCode;

use anyhow::{Result, bail};

use site::Finish;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [--dev]   build the page and serve it on this machine; --dev builds sooner and runs slower
  test            check formatting and lints, then run the native and browser tests
  dist            build the optimised site in dist/
  build           build an unoptimised site in target/site/
  eval ARGS...    run an evaluation";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match run(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    match arguments {
        ["serve"] => serve::serve(&site::build(Finish::Optimised)?)?,
        ["serve", "--dev"] => serve::serve(&site::build(Finish::Unoptimised)?)?,
        ["test"] => check::everything()?,
        ["dist"] => println!("Built {}", site::build(Finish::Shrunk)?.display()),
        ["build"] => println!("Built {}", site::build(Finish::Unoptimised)?.display()),
        ["eval", rest @ ..] => {
            let mut eval = tools::cargo("run --release -p footnote-tests --bin eval --");
            // The person's relative paths are meant from where they stand.
            tools::run(eval.args(rest).current_dir("."))?;
        }
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a command\n\n{USAGE}", arguments.join(" ")),
    }
    Ok(())
}
