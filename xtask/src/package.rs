//! The npm package: the agent's wasm module with no page, and the script that is its API.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use crate::site::{self, Finish};
use crate::{notices, tools};

const CRATE: &str = "footnote-web-api";
const FILES: [&str; 3] = ["index.js", "index.d.ts", "run.js"];

/// Builds the package and returns its folder. The site's modules are compiled along with it, so
/// that they share the agent's build and are linked side by side.
pub fn build(finish: Finish) -> Result<PathBuf> {
    tools::install_npm_packages()?;
    let module = site::compile(finish, &[CRATE])?.join(CRATE.replace('-', "_") + ".wasm");
    let (source, folder) = (tools::root().join("web-api/package"), tools::target().join("npm"));
    tools::clear(&folder)?;
    site::bind(&module, "agent", &folder, finish)?;
    if finish == Finish::Shrunk {
        site::shrink(&folder.join("agent_bg.wasm"))?;
        fs::write(folder.join("THIRD-PARTY-NOTICES.txt"), notices::text(&[CRATE], &[])?)?;
    }
    for name in FILES {
        fs::copy(source.join(name), folder.join(name)).context(name)?;
    }
    fs::copy(tools::root().join("LICENSE"), folder.join("LICENSE"))?;
    fs::copy(source.join("README.md"), folder.join("README.md"))?;
    let mut manifest: Map<String, Value> =
        serde_json::from_slice(&fs::read(source.join("package.json"))?)?;
    manifest.insert("version".to_owned(), env!("CARGO_PKG_VERSION").into());
    fs::write(folder.join("package.json"), serde_json::to_string_pretty(&manifest)?)?;
    Ok(folder)
}

/// Packs a built package, and returns the tarball.
pub fn pack(folder: &Path) -> Result<PathBuf> {
    let packages = tools::packages()?;
    tools::run(tools::npm("pack --silent --pack-destination").arg(&packages).current_dir(folder))?;
    Ok(packages.join(concat!("footnote-agent-", env!("CARGO_PKG_VERSION"), ".tgz")))
}
