//! `xtask-split MODULE FIRST FOLDER` splits MODULE in two: FIRST, which is for wasm-bindgen, and
//! `split_rest.wasm`, which goes into FOLDER with the script that fetches it.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Result, anyhow, bail, ensure};
use wasm_split_cli_support::{Options, transform};

const LOADER: &str = "./split.js";

/// Streaming needs the type `application/wasm`, which not every host sends.
const STREAMING: &str = "WebAssembly.instantiateStreaming(src, imports)";
const FROM_ANY_HOST: &str = "WebAssembly.instantiateStreaming(src.then(({ body, status }) => \
    new Response(body, { status, headers: { 'content-type': 'application/wasm' } })), imports)";

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, first, folder] = paths.as_slice() else {
        bail!("usage: xtask-split MODULE FIRST FOLDER");
    };
    let module = fs::read(module)?;
    let mut options = Options::new(&module);
    options.main_out_path = first;
    options.output_dir = folder;
    options.link_name = LOADER;
    options.main_module = "./footnote.js";
    transform(options).map_err(|error| anyhow!("{error:?}"))?;

    let loader = fs::read_to_string(folder.join(LOADER))?;
    ensure!(loader.contains(STREAMING), "the generated loader no longer has `{STREAMING}`");
    Ok(fs::write(folder.join(LOADER), loader.replace(STREAMING, FROM_ANY_HOST))?)
}
