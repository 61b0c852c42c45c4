//! Building the static site: the wasm module, its bindings, and the files of `www/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::tools::{self, WASM};

/// The packages that become wasm modules, and the names of their files in the site.
const MODULES: &[(&str, &str)] = &[("footnote-web", "footnote")];

/// The files of npm packages that the page loads on demand, and their names under `vendor/`.
const VENDOR: &[(&str, &str)] = &[
    // The legacy build serves browsers that are a year or two old. Not every host knows `.mjs`.
    ("pdfjs-dist/legacy/build/pdf.min.mjs", "pdf.min.js"),
    ("pdfjs-dist/legacy/build/pdf.worker.min.mjs", "pdf.worker.min.js"),
    ("pdfjs-dist/LICENSE", "pdf.LICENSE.txt"),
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
    let (profile, profile_folder) = match finish {
        Finish::Unoptimised => ("dev", "debug"),
        Finish::Optimised | Finish::Shrunk => ("dist", "dist"),
    };
    let site = match finish {
        Finish::Unoptimised | Finish::Optimised => tools::target().join("site"),
        Finish::Shrunk => tools::root().join("dist"),
    };

    tools::install_wasm_target()?;
    let mut cargo = tools::cargo(&format!("build --target {WASM} --profile {profile}"));
    tools::run(cargo.args(MODULES.iter().flat_map(|(package, _)| ["--package", package])))?;
    if site.exists() {
        fs::remove_dir_all(&site).with_context(|| format!("could not clear {}", site.display()))?;
    }
    let built = tools::target().join(WASM).join(profile_folder);
    for (package, name) in MODULES {
        // Cargo names a program after its package, and a library with underscores.
        let program = built.join(format!("{package}.wasm"));
        let library = built.join(format!("{}.wasm", package.replace('-', "_")));
        Bindgen::new()
            .input_path(if program.exists() { program } else { library })
            .out_name(name)
            .web(true)?
            .typescript(false)
            .omit_default_module_path(false)
            .remove_name_section(finish == Finish::Shrunk)
            .remove_producers_section(true)
            .generate(&site)?;
        if finish == Finish::Shrunk {
            shrink(&site.join(format!("{name}_bg.wasm")))?;
        }
    }
    copy_page(&tools::root().join("www"), &site)?;
    copy_vendor(&site.join("vendor"))?;
    Ok(site)
}

fn shrink(module: &Path) -> Result<()> {
    tools::install_npm_packages()?;
    let mut wasm_opt = tools::node("node_modules/binaryen/bin/wasm-opt -Oz");
    tools::run(wasm_opt.arg(module).arg("-o").arg(module))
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
    tools::install_npm_packages()?;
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
