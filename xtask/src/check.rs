//! Every check, quickest first.

use anyhow::Result;

use crate::package;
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
    // So would TLS, which is the only default feature, and which loopback does not need.
    let native = "--locked --workspace --exclude footnote-web* --no-default-features";
    let wasm = format!(
        "--locked -p footnote-core -p footnote-documents -p footnote-tables -p footnote-web* --target {WASM}"
    );
    for packages in [native, &wasm] {
        run(&mut cargo(&format!("clippy {packages} --all-targets -- -D warnings")))?;
    }
    // This also builds the mock server and the native example, which the browser tests start.
    run(&mut cargo(&format!("test {native}")))?;

    let package = package::build(Finish::Shrunk)?;
    let site = site::build(Finish::Shrunk)?;
    let mock =
        tools::target().join("debug/mock-server").with_extension(std::env::consts::EXE_EXTENSION);
    let built = [("FOOTNOTE_SITE", site), ("FOOTNOTE_PACKAGE", package), ("FOOTNOTE_MOCK", mock)];
    run(node(PLAYWRIGHT).arg("test").envs(built))
}
