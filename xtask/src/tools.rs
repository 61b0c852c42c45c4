//! Running other programs, and installing those that are missing.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub const WASM: &str = "wasm32-unknown-unknown";
pub const PLAYWRIGHT: &str = "node_modules/@playwright/test/cli.js";

/// The repository.
pub fn root() -> PathBuf {
    // Cargo sets this for `cargo run` too, so a checkout that has moved still finds itself.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let mut root = PathBuf::from(xtask);
    root.pop();
    root
}

/// Where Cargo puts what it builds.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Where the tarballs go.
pub fn packages() -> Result<PathBuf> {
    let folder = target().join("packages");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Removes what an earlier build left.
pub fn clear(folder: &Path) -> Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    fs::remove_dir_all(folder).with_context(|| format!("could not clear {}", folder.display()))
}

/// A command in the repository. `arguments` are split at spaces.
fn command(program: &str, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(root());
    command
}

pub fn cargo(arguments: &str) -> Command {
    command("cargo", arguments)
}

pub fn node(arguments: &str) -> Command {
    command("node", arguments)
}

pub fn npm(arguments: &str) -> Command {
    command(if cfg!(windows) { "npm.cmd" } else { "npm" }, arguments)
}

pub fn run(command: &mut Command) -> Result<()> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let status =
        command.status().with_context(|| format!("could not start `{line}`; is it installed?"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn install_wasm_target() -> Result<()> {
    let libraries = output(command("rustc", "--print target-libdir --target").arg(WASM));
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    run(command("rustup", "target add").arg(WASM))
}

pub fn install_linters() -> Result<()> {
    if ["fmt --version", "clippy --version"].iter().all(|tool| output(&mut cargo(tool)).is_some()) {
        return Ok(());
    }
    run(&mut command("rustup", "component add rustfmt clippy"))
}

pub fn install_npm_packages() -> Result<()> {
    let wanted = fs::read(root().join("package-lock.json")).context("package-lock.json")?;
    let installed = root().join("node_modules/.installed-lock");
    if fs::read(&installed).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    run(&mut npm("ci --include=dev"))?;
    Ok(fs::write(installed, wanted)?)
}

pub fn install_chromium() -> Result<()> {
    let is_present = || output(&mut node("tests/browser/harness/chromium.js")).is_some();
    if is_present() {
        return Ok(());
    }
    let is_root = output(&mut command("id", "-u")).is_some_and(|id| id == "0");
    if is_root && run(&mut command("apt-get", "update")).is_ok() {
        run(&mut command("apt-get", "install --yes chromium")).ok();
    }
    if !is_present() {
        run(node(PLAYWRIGHT).args(["install", "--no-shell", "chromium"])).ok();
    }
    ensure!(
        is_present(),
        "the browser tests need Chromium or Chrome. Install one (for example with `sudo apt-get \
         install chromium`, or from https://www.google.com/chrome/), or set FOOTNOTE_CHROMIUM to \
         the path of yours"
    );
    Ok(())
}
