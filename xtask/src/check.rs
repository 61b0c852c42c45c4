//! Every check, quickest first.

use anyhow::Result;

use crate::site::{self, Finish};
use crate::tools::{self, PLAYWRIGHT, WASM, cargo, node, run};

pub fn everything() -> Result<()> {
    tools::install_linters()?;
    tools::install_wasm_target()?;
    tools::install_npm_packages()?;
    tools::install_chromium()?;

    run(&mut cargo("fmt --all --check"))?;
    run(&mut node("node_modules/eslint/bin/eslint.js --max-warnings 0"))?;
    run(&mut node("node_modules/typescript/bin/tsc"))?;

    // The page runs only as wasm, so building it natively as well would just cost minutes.
    let native = "--locked --workspace --exclude footnote-web";
    let wasm = format!(
        "--locked -p footnote-core -p footnote-documents -p footnote-tables -p footnote-web --target {WASM}"
    );
    for packages in [native, &wasm] {
        run(&mut cargo(&format!("clippy {packages} --all-targets -- -D warnings")))?;
    }
    // This also builds the mock server, which the browser tests start.
    run(&mut cargo(&format!("test {native}")))?;

    let site = site::build(Finish::Shrunk)?;
    let mock =
        tools::target().join("debug/mock-server").with_extension(std::env::consts::EXE_EXTENSION);
    run(node(PLAYWRIGHT).arg("test").env("FOOTNOTE_SITE", site).env("FOOTNOTE_MOCK", mock))
}
