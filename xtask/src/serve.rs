//! A file server for this machine alone.

use std::fs::File;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, Server};

/// Settings are stored by origin, so the same port is worth trying first.
const PORT: u16 = 8642;

/// Tells the service worker to ask this server first, so that the latest build is always shown.
const PREVIEW: (&str, &str) = ("Footnote-Preview", "1");

pub fn serve(site: &Path) -> Result<()> {
    let server = Server::http(("127.0.0.1", PORT))
        .or_else(|_| Server::http(("127.0.0.1", 0)))
        .map_err(|error| anyhow!("could not listen on 127.0.0.1: {error}"))?;
    println!("Footnote is at http://{}/ (Ctrl+C stops it)", server.server_addr());

    for request in server.incoming_requests() {
        let file =
            locate(site, request.url()).and_then(|path| Some((File::open(&path).ok()?, path)));
        let response = match file {
            Some((file, path)) => {
                let mut response = Response::from_file(file);
                let headers =
                    [("Content-Type", media_type(&path)), ("Cache-Control", "no-cache"), PREVIEW];
                for header in
                    headers.iter().flat_map(|&(name, value)| Header::from_bytes(name, value))
                {
                    response.add_header(header);
                }
                response.boxed()
            }
            None => Response::from_string("Not found").with_status_code(404).boxed(),
        };
        // A browser may hang up at any moment.
        request.respond(response).ok();
    }
    Ok(())
}

/// The file that an address names, if it is inside the site.
fn locate(site: &Path, url: &str) -> Option<PathBuf> {
    let path = url.split('?').next()?.trim_start_matches('/');
    let path = Path::new(if path.is_empty() { "index.html" } else { path });
    let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    Some(site.join(path)).filter(|file| is_inside && file.is_file())
}

fn media_type(file: &Path) -> &'static str {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("png") => "image/png",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        Some("webmanifest") => "application/manifest+json",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_inside_the_site_are_served() {
        let site = crate::tools::root().join("www");
        assert_eq!(locate(&site, "/?from=somewhere"), Some(site.join("index.html")));
        assert_eq!(locate(&site, "/main.js"), Some(site.join("main.js")));
        assert_eq!(locate(&site, "/css"), None);
        assert_eq!(locate(&site, "/../Cargo.toml"), None);
    }
}
