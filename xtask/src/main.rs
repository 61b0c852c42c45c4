//! Builds, serves and tests Footnote on a machine that has only rustup and Node.

mod bench;
mod check;
mod consumers;
mod notices;
mod package;
mod release;
mod serve;
mod site;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};

use site::Finish;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [--dev]   build the page and serve it on this machine; --dev builds sooner and runs slower
  test            check formatting and lints, then run the native and browser tests
  test --live SETTINGS.json...
                  try real servers; see docs/providers.md
  dist            build the optimised site in dist/, and pack it and the npm package in target/packages/
  check-packages  have the site, the npm package and the crate each run a job outside the checkout
  build           build an unoptimised site in target/site/, and npm package in target/npm/
  bench [NAME...] run the benchmarks, and print their figures as a table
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
        ["dist"] => _ = dist()?,
        ["check-packages"] => dist().and_then(|(site, npm)| consumers::check(&site, &npm))?,
        ["build"] => {
            println!("Built {}", package::build(Finish::Unoptimised)?.display());
            println!("Built {}", site::build(Finish::Unoptimised)?.display());
        }
        ["bench", names @ ..] => bench::measure(names)?,
        ["test", "--live", rest @ ..] => tool("--features https --bin live", rest)?,
        ["eval", rest @ ..] if rest.contains(&"--settings") => {
            tool("--release --features https --bin eval", rest)?;
        }
        ["eval", rest @ ..] => tool("--release --bin eval", rest)?,
        [] | ["help" | "--help" | "-h"] => println!("{USAGE}"),
        _ => bail!("`{}` is not a command\n\n{USAGE}", arguments.join(" ")),
    }
    Ok(())
}

/// Returns the tarballs of the site and of the npm package.
fn dist() -> Result<(PathBuf, PathBuf)> {
    let npm = package::pack(&package::build(Finish::Shrunk)?)?;
    let site = site::build(Finish::Shrunk)?;
    println!("Built {}", site.display());
    let site = site::pack(&site)?;
    println!("Packed {}\nPacked {}", site.display(), npm.display());
    Ok((site, npm))
}

/// Runs a program of the tests crate where the person stands, so that their paths hold.
fn tool(selection: &str, arguments: &[&str]) -> Result<()> {
    let mut program = tools::cargo(&format!("run -p footnote-tests {selection} --"));
    tools::run(program.args(arguments).current_dir("."))
}
