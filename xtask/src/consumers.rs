//! Using each thing that Footnote ships as a stranger would: in a new folder, outside the checkout.

use std::path::Path;
use std::process::{self, Command};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::tools::{self, PLAYWRIGHT, cargo, node, npm, root, run};

/// Each must run a research job. After a failure the folder is left, to be looked into.
pub fn check(site_tarball: &Path, npm_tarball: &Path) -> Result<()> {
    let folder = env::temp_dir().join(format!("footnote-consumers-{}", process::id()));
    let within = |name: &str| {
        let place = folder.join(name);
        fs::create_dir_all(&place).map(|()| place)
    };
    host_site(site_tarball, &within("site")?)?;
    use_package(npm_tarball, &within("node")?)?;
    use_crate(&within("crate")?)?;
    fs::remove_dir_all(&folder)?;
    println!("The site, the npm package and the crate each ran a research job.");
    Ok(())
}

fn host_site(tarball: &Path, folder: &Path) -> Result<()> {
    tools::install_chromium()?;
    run(Command::new("tar").arg("-xzf").arg(tarball).current_dir(folder))?;
    // The tests' server knows only files and their media types.
    run(node(PLAYWRIGHT).args(["test", "demo.spec.js"]).env("FOOTNOTE_SITE", folder))
}

fn use_package(tarball: &Path, folder: &Path) -> Result<()> {
    fs::write(folder.join("package.json"), r#"{"private": true}"#)?;
    fs::copy(root().join("tests/packages/research.mts"), folder.join("research.mts"))?;
    run(npm("install --offline --no-audit --no-fund").arg(tarball).current_dir(folder))?;
    let mut tsc = node("");
    tsc.arg(root().join("node_modules/typescript/bin/tsc")).current_dir(folder);
    run(tsc.args(["--strict", "--module", "nodenext", "--target", "es2022", "research.mts"]))?;
    run(node("research.mjs").current_dir(folder))
}

/// The crate gets the last commit, whatever has been changed since.
fn use_crate(folder: &Path) -> Result<()> {
    let checkout = root().to_string_lossy().replace('\\', "/");
    let git = serde_json::Value::from(format!("file:///{}", checkout.trim_start_matches('/')));
    let manifest = format!(
        r#"[package]
name = "consumer"
edition = "2024"

[dependencies]
footnote-core = {{ git = {git} }}
footnote-native = {{ git = {git} }}
futures = "0.3"

[profile.dev]
debug = false
"#
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::create_dir_all(folder.join("src"))?;
    fs::copy(root().join("native/examples/research.rs"), folder.join("src/main.rs"))?;
    fs::write(folder.join("tides.md"), "Spring tides come at the new moon and the full moon.")?;
    run(cargo("build").current_dir(folder))?;
    let mut research = cargo("run --quiet -- .");
    let report = tools::output(research.arg("When do spring tides come?").current_dir(folder));
    let report = report.context("the new crate's research failed")?;
    println!("{report}");
    ensure!(report.contains("the full moon") && report.contains("[1]"), "it cites nothing");
    Ok(())
}
