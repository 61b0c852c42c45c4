//! The licences of other people's code, from the files that their packages ship.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::tools::{self, WASM};

/// How the names of licence files begin.
const LICENCE_FILES: [&str; 6] =
    ["licence", "license", "unlicense", "copying", "copyright", "notice"];

struct Package {
    /// Its name, version, licence and address.
    line: String,
    /// Its licence's SPDX expression.
    licence: String,
    authors: String,
    files: Vec<PathBuf>,
}

/// The notices for wasm builds of `crates`, and for `vendored` paths in `node_modules`.
pub fn text(crates: &[&str], vendored: &[&str]) -> Result<String> {
    let mut packages = linked_crates(crates)?;
    packages.push(standard_library());
    for path in vendored {
        packages.push(npm_package(path)?);
    }
    // Many packages share a text, which is given once.
    let mut users = BTreeMap::<String, BTreeSet<&str>>::new();
    for package in &packages {
        for text in package.texts()? {
            users.entry(text.trim().replace("\r\n", "\n")).or_default().insert(&package.line);
        }
    }
    let mut sections: Vec<_> = users.into_iter().map(|(text, users)| (users, text)).collect();
    sections.sort();
    let mut notices =
        "Footnote includes the packages below. Each licence follows those that it covers.\n"
            .to_owned();
    for (users, text) in sections {
        let users = Vec::from_iter(users).join("\n");
        write!(notices, "\n{:=<80}\n{users}\n{:-<80}\n{text}\n", "", "")?;
    }
    Ok(notices)
}

impl Package {
    /// `metadata` is Cargo's or npm's, whose fields are much alike.
    fn new(metadata: &Value, files: Vec<PathBuf>) -> Self {
        let field = |paths: &[&str]| {
            paths.iter().find_map(|path| metadata.pointer(path)?.as_str()).unwrap_or_default()
        };
        let (name, version, licence) =
            (field(&["/name"]), field(&["/version"]), field(&["/license"]));
        let address = field(&["/repository", "/repository/url", "/homepage"]);
        let authors = match field(&["/authors/0", "/author", "/author/name"]) {
            "" => format!("the authors of {name}"),
            first => format!("{first} and contributors"),
        };
        let line = format!("{name} {version} ({licence}) {address}").trim_end().to_owned();
        Self { line, licence: licence.to_owned(), authors, files }
    }

    /// Its own licence files, or, where it ships none, the standard text of a licence it names.
    fn texts(&self) -> Result<Vec<String>> {
        let read = |file: &PathBuf| Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned());
        if !self.files.is_empty() {
            return self.files.iter().map(read).collect();
        }
        let offers =
            |licence| self.licence.replace('/', " OR ").split(" OR ").any(|each| each == licence);
        if offers("Apache-2.0") {
            return Ok(vec![include_str!("../licences/Apache-2.0.txt").to_owned()]);
        }
        ensure!(offers("MIT"), "{} ships no licence file, and its text is not known", self.line);
        let own = fs::read_to_string(tools::root().join("LICENSE"))?;
        let terms = own.find("Permission is hereby").and_then(|start| own.get(start..));
        let terms = terms.context("LICENSE is not the MIT licence")?;
        Ok(vec![format!("MIT License\n\nCopyright (c) {}\n\n{terms}", self.authors)])
    }
}

/// Every crate from outside the workspace that `roots` may link. Macros run only in the build.
fn linked_crates(roots: &[&str]) -> Result<Vec<Package>> {
    let mut tree = tools::cargo("tree --edges normal,no-proc-macro --prefix none --all-features");
    tree.args(["--target", WASM]).args(roots.iter().flat_map(|root| ["--package", root]));
    let tree = tools::output(&mut tree).context("`cargo tree` failed")?;
    let linked: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| {
            let (name, rest) = line.split_once(" v")?;
            Some((name, rest.split(' ').next()?))
        })
        .collect();

    let mut metadata = tools::cargo("metadata --format-version 1 --all-features --filter-platform");
    let metadata = tools::output(metadata.arg(WASM)).context("`cargo metadata` failed")?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut packages = Vec::new();
    for package in metadata.get("packages").and_then(Value::as_array).context("no packages")? {
        let field = |name| package.get(name).and_then(Value::as_str).unwrap_or_default();
        if !field("source").is_empty() && linked.contains(&(field("name"), field("version"))) {
            let folder = Path::new(field("manifest_path")).with_file_name("");
            packages.push(Package::new(package, licence_files(&folder)?));
        }
    }
    Ok(packages)
}

fn standard_library() -> Package {
    let licence = "MIT OR Apache-2.0".to_owned();
    let line = format!("The Rust standard library ({licence}) https://github.com/rust-lang/rust");
    Package { line, licence, authors: "The Rust Project Developers".to_owned(), files: Vec::new() }
}

/// The package that `path` is in. Fonts and the like have licences of their own, beside them.
fn npm_package(path: &str) -> Result<Package> {
    let modules = tools::root().join("node_modules");
    let name_parts = if path.starts_with('@') { 2 } else { 1 };
    let package = modules.join(path.split('/').take(name_parts).collect::<PathBuf>());
    let manifest = fs::read(package.join("package.json")).with_context(|| path.to_owned())?;
    let mut files = Vec::new();
    for folder in modules.join(path).ancestors().filter(|each| each.starts_with(&package)) {
        if folder.is_dir() {
            files.extend(licence_files(folder)?);
        }
    }
    Ok(Package::new(&serde_json::from_slice(&manifest)?, files))
}

fn licence_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.path().is_file() && LICENCE_FILES.iter().any(|start| name.starts_with(start)) {
            files.push(entry.path());
        }
    }
    Ok(files)
}
