//! Making a built site one version, whose files can never be mixed with another's.
//!
//! All that the page loads lies in a folder that is named after the site's content, so an address
//! means the same bytes for ever, whatever a host or a cache does. Only `index.html` names it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sha2::{Digest, Sha256};

/// The folder's name before it is sealed, as `index.html` has it.
pub const APP: &str = "app";
const INDEX: &str = "index.html";
const WORKER: &str = "service-worker.js";
/// The files whose addresses must outlast a version.
const STABLE: [&str; 5] = [INDEX, WORKER, "manifest.webmanifest", "icon-192.png", "icon-512.png"];
/// The line of the service worker that is to hold the list of files.
const NO_RELEASE: &str = r#"const RELEASE = { folder: "", files: {} };"#;

/// Names the site's folder [`APP`], and tells the page and the service worker of it.
pub fn seal(site: &Path) -> Result<()> {
    let digests = digests(&site.join(APP), "")?;
    let version = digest(json!(digests).to_string().as_bytes());
    let folder = format!("{APP}-{version:.12}");
    fs::rename(site.join(APP), site.join(&folder))?;
    for name in STABLE {
        fs::rename(site.join(&folder).join(name), site.join(name)).context(name)?;
    }

    let files = digests.into_iter().filter(|(name, _)| name != WORKER).map(|(name, digest)| {
        // Hosts rewrite pages and recompress pictures, so these have no digest.
        let is_stable = STABLE.contains(&name.as_str());
        if is_stable { (name, None) } else { (format!("{folder}/{name}"), Some(digest)) }
    });
    let release = json!({ "folder": folder, "files": files.collect::<BTreeMap<_, _>>() });
    fill_in(&site.join(WORKER), NO_RELEASE, &format!("const RELEASE = {release};"))?;
    fill_in(&site.join(INDEX), &format!("\"{APP}/"), &format!("\"{folder}/"))
}

/// The digest of every file under `folder`, by its path after `prefix`.
fn digests(folder: &Path, prefix: &str) -> Result<BTreeMap<String, String>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            found.extend(digests(&entry.path(), &format!("{name}/"))?);
        } else {
            found.insert(name, digest(&fs::read(entry.path())?));
        }
    }
    Ok(found)
}

fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

fn fill_in(file: &Path, blank: &str, value: &str) -> Result<()> {
    let text = fs::read_to_string(file)?;
    ensure!(text.contains(blank), "{} has no `{blank}`", file.display());
    Ok(fs::write(file, text.replace(blank, value))?)
}
