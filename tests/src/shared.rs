//! Data sets and recorded traffic, which are other people's work and so not in the repository.

use std::path::PathBuf;

/// The path of a file under the folder that `FOOTNOTE_SHARED` names.
///
/// Without that variable this reports the test as skipped and gives `None`. With it, the caller
/// reads the file, so that a missing one fails the test.
pub fn shared(path: &str) -> Option<PathBuf> {
    let root = std::env::var_os("FOOTNOTE_SHARED");
    if root.is_none() {
        // Not `eprintln!`, whose output the test runner hides for a test that passes.
        let notice = format!("skipped: set FOOTNOTE_SHARED to test on {path}\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).ok();
    }
    root.map(|root| PathBuf::from(root).join(path))
}
