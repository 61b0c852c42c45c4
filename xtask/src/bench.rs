//! Builds what the benchmarks measure, and runs them.

use anyhow::Result;

use crate::site::{self, Finish};
use crate::tools::{self, cargo, node, run};

/// Runs the benchmarks with these names, or all.
pub fn measure(names: &[&str]) -> Result<()> {
    let site = site::build(Finish::Shrunk)?;
    tools::install_chromium()?;
    run(&mut cargo("build --release -p footnote-tests --bin eval --bin mock-server"))?;
    let program = |name| {
        tools::target().join("release").join(name).with_extension(std::env::consts::EXE_EXTENSION)
    };
    run(node("tests/bench/run.js")
        .args(names)
        .env("FOOTNOTE_SITE", site)
        .env("FOOTNOTE_MOCK", program("mock-server"))
        .env("FOOTNOTE_EVAL", program("eval")))
}
