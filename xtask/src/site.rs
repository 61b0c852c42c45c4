//! Building the static site: the wasm module, its bindings, and the files of `www/`.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::tools::{self, WASM};
use crate::{notices, release};

const PAGE: &str = "footnote-web";

/// The packages that become wasm modules, and the names of their files in the site.
const MODULES: &[(&str, &str)] = &[
    ("footnote-web", "footnote"),
    ("footnote-documents", "documents"),
    ("footnote-tables", "footnote-tables"),
];

/// The files of npm packages that the page loads on demand, and their names under `vendor/`.
const VENDOR: &[(&str, &str)] = &[
    // The legacy build serves browsers that are a year or two old. Not every host knows `.mjs`.
    ("pdfjs-dist/legacy/build/pdf.min.mjs", "pdf.min.js"),
    ("pdfjs-dist/legacy/build/pdf.worker.min.mjs", "pdf.worker.min.js"),
    ("pdfjs-dist/LICENSE", "pdf.LICENSE.txt"),
    // These draw a page's scanned pictures and colour profiles.
    ("pdfjs-dist/wasm/jbig2.wasm", "jbig2.wasm"),
    ("pdfjs-dist/wasm/LICENSE_JBIG2", "jbig2.LICENSE.txt"),
    ("pdfjs-dist/wasm/openjpeg.wasm", "openjpeg.wasm"),
    ("pdfjs-dist/wasm/LICENSE_OPENJPEG", "openjpeg.LICENSE.txt"),
    ("pdfjs-dist/wasm/qcms_bg.wasm", "qcms_bg.wasm"),
    ("pdfjs-dist/wasm/LICENSE_QCMS", "qcms.LICENSE.txt"),
    // The package's entry point only names this file, and would bring a second API along.
    ("@sqlite.org/sqlite-wasm/dist/sqlite3-bundler-friendly-CKJF5XEn.mjs", "sqlite3.js"),
    ("@sqlite.org/sqlite-wasm/dist/sqlite3.wasm", "sqlite3.wasm"),
    ("@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.browser.mjs", "quickjs.js"),
    ("@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm", "quickjs.wasm"),
    ("@jitl/quickjs-wasmfile-release-sync/dist/ffi.mjs", "quickjs-ffi.js"),
    ("temml/dist/temml.min.js", "temml.min.js"),
    ("temml/dist/Temml-Local.css", "Temml-Local.css"),
    ("temml/dist/Temml.woff2", "Temml.woff2"),
    ("temml/LICENSE", "temml.LICENSE.txt"),
];

/// Likewise, whole folders.
const VENDOR_FOLDERS: &[(&str, &str)] = &[("pdfjs-dist/cmaps", "cmaps")];

/// How much time to spend on the module.
#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    /// Quick to build.
    Unoptimised,
    /// Quick to run.
    Optimised,
    /// Quick to download as well.
    Shrunk,
}

/// Builds the site and returns its folder.
pub fn build(finish: Finish) -> Result<PathBuf> {
    let site = match finish {
        Finish::Unoptimised | Finish::Optimised => tools::target().join("site"),
        Finish::Shrunk => tools::root().join("dist"),
    };
    tools::install_npm_packages()?;
    let built = compile(finish, &[])?;
    tools::clear(&site)?;
    let app = site.join(release::APP);
    for (package, name) in MODULES {
        // Cargo names a program after its package, and a library with underscores.
        let program = built.join(format!("{package}.wasm"));
        let library = built.join(format!("{}.wasm", package.replace('-', "_")));
        let mut module = if program.exists() { program } else { library };
        if finish == Finish::Shrunk && *package == PAGE {
            module = split(&module, &app)?;
        }
        bind(&module, name, &app, finish)?;
    }
    if finish == Finish::Shrunk {
        let mut modules = files(&app)?;
        modules.retain(|file| file.extension().is_some_and(|extension| extension == "wasm"));
        thread::scope(|scope| {
            let jobs: Vec<_> = modules.iter().map(|each| scope.spawn(|| shrink(each))).collect();
            jobs.into_iter().try_for_each(|job| job.join().unwrap_or_else(|why| resume_unwind(why)))
        })?;
        add_licences(&site)?;
    }
    copy_page(&tools::root().join("www"), &app)?;
    copy_vendor(&app.join("vendor"))?;
    release::seal(&site)?;
    Ok(site)
}

/// Packs a built site, with `index.html` at the top, and returns the tarball.
pub fn pack(site: &Path) -> Result<PathBuf> {
    let name = concat!("footnote-site-", env!("CARGO_PKG_VERSION"), ".tar.gz");
    let tarball = tools::packages()?.join(name);
    let mut tar = Command::new("tar");
    // Else macOS adds a hidden file beside each.
    tar.env("COPYFILE_DISABLE", "1").arg("-czf").arg(&tarball).arg("-C").arg(site);
    for entry in fs::read_dir(site)? {
        tar.arg(entry?.file_name());
    }
    tools::run(&mut tar)?;
    Ok(tarball)
}

/// Compiles the modules and any `others`, and returns the folder that holds them.
pub fn compile(finish: Finish, others: &[&str]) -> Result<PathBuf> {
    let (options, folder) = match finish {
        Finish::Unoptimised => (String::new(), "debug"),
        Finish::Optimised => ("--profile dist".to_owned(), "dist"),
        Finish::Shrunk => (format!("--profile dist --features {PAGE}/split"), "dist"),
    };
    tools::install_wasm_target()?;
    let mut cargo = tools::cargo(&format!("build --target {WASM} {options}"));
    let packages = MODULES.iter().map(|(package, _)| package).chain(others);
    tools::run(cargo.args(packages.flat_map(|package| ["--package", package])))?;
    Ok(tools::target().join(WASM).join(folder))
}

/// Moves what the first screen does not need to a module in `folder`, and returns what is left.
fn split(module: &Path, folder: &Path) -> Result<PathBuf> {
    let first = module.with_extension("first.wasm");
    tools::run(tools::cargo("run --package xtask-split --").args([module, &first, folder]))?;
    Ok(first)
}

/// Writes `NAME.js` and `NAME_bg.wasm` into `folder`.
pub fn bind(module: &Path, name: &str, folder: &Path, finish: Finish) -> Result<()> {
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        // The second half of a split module imports from the first by these names.
        .demangle(finish != Finish::Shrunk)
        .keep_lld_exports(finish == Finish::Shrunk)
        .remove_name_section(finish == Finish::Shrunk)
        .remove_producers_section(true)
        .generate(folder)
}

pub fn shrink(module: &Path) -> Result<()> {
    let mut wasm_opt = tools::node("node_modules/binaryen/bin/wasm-opt -Oz");
    tools::run(wasm_opt.arg(module).arg("-o").arg(module))
}

fn add_licences(site: &Path) -> Result<()> {
    let crates: Vec<_> = MODULES.iter().map(|(package, _)| *package).collect();
    let vendored: Vec<_> = VENDOR.iter().chain(VENDOR_FOLDERS).map(|(path, _)| *path).collect();
    fs::write(site.join("THIRD-PARTY-NOTICES.txt"), notices::text(&crates, &vendored)?)?;
    fs::copy(tools::root().join("LICENSE"), site.join("LICENSE.txt"))?;
    Ok(())
}

fn copy_page(www: &Path, site: &Path) -> Result<()> {
    for file in files(www)? {
        let name = file.strip_prefix(www)?;
        if !name.to_string_lossy().ends_with(".d.ts") {
            fs::copy(&file, site.join(name))?;
        }
    }
    let mut sheets = files(&www.join("css"))?;
    // Later rules win, so the general comes first and the rules for print last.
    sheets.sort_by_key(|sheet| match sheet.file_stem().and_then(|stem| stem.to_str()) {
        Some("tokens") => 0,
        Some("base") => 1,
        Some("print") => 3,
        _ => 2,
    });
    let sheets = sheets.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    Ok(fs::write(site.join("footnote.css"), sheets.join("\n"))?)
}

fn copy_vendor(vendor: &Path) -> Result<()> {
    fs::create_dir_all(vendor)?;
    let packages = tools::root().join("node_modules");
    for (folder, name) in VENDOR_FOLDERS {
        let folder = packages.join(folder);
        fs::create_dir_all(vendor.join(name))?;
        for file in files(&folder)? {
            fs::copy(&file, vendor.join(name).join(file.strip_prefix(&folder)?))?;
        }
    }
    for (file, name) in VENDOR {
        let file = packages.join(file);
        fs::copy(&file, vendor.join(name)).with_context(|| file.display().to_string())?;
    }
    Ok(())
}

/// The files directly in `folder`, by name.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| folder.display().to_string())?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|path| path.is_file());
    files.sort();
    Ok(files)
}
