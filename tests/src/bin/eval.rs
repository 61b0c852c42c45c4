//! Measures the product on labelled data. The last line of each report is its figures as JSON.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use footnote_tests::eval::{citations, horizon, multihop, retrieval};
use footnote_tests::survey::Survey;
use peak_alloc::PeakAlloc;
use serde_json::json;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const USAGE: &str = "\
cargo xtask eval retrieval CORPUS QUERIES
cargo xtask eval citations FILE [--settings FILE]
cargo xtask eval horizon STEPS
cargo xtask eval steps STEPS
cargo xtask eval multihop CORPUS QUERIES
cargo xtask eval survey ARTICLES FIRST_SEED LAST_SEED";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["retrieval", corpus, queries] => {
            println!("{}", retrieval::measure(Path::new(corpus), Path::new(queries))?);
        }
        ["citations", file] => println!("{}", citations::measure(Path::new(file), None)?),
        ["citations", file, "--settings", settings]
        | ["citations", "--settings", settings, file] => {
            let judge = citations::ModelJudge::from_file(Path::new(settings))?;
            println!("{}", citations::measure(Path::new(file), Some(&judge))?);
        }
        ["horizon", steps] => {
            println!("{}", horizon::measure(steps.parse().context("STEPS must be a number")?)?);
        }
        ["multihop", corpus, queries] => {
            let share = multihop::measure(Path::new(corpus), Path::new(queries))?;
            println!("{{\"all_paragraphs\": {share:.2}}}");
        }
        ["steps", steps] => {
            let began = Instant::now();
            let steps = horizon::measure(steps.parse().context("STEPS is a number")?)?.steps;
            let ms = began.elapsed().as_millis();
            println!("{}", json!({"steps": steps, "ms": ms, "peakBytes": HEAP.peak_usage()}));
        }
        ["survey", folder, first, last] => {
            for seed in first.parse()?..=last.parse()? {
                println!("{}", json!(Survey::new(Path::new(folder), seed)?.simulate()?));
            }
        }
        _ => bail!("expected one of:\n{USAGE}"),
    }
    Ok(())
}
