//! The agent's ports on a native machine, over real sockets.

mod simulation;
mod sockets;

use std::path::Path;

use anyhow::{Context, Result};
use footnote_core::settings::Settings;

/// Real time and the whole network. https needs this crate's `https` feature.
pub use footnote_native::ports as live_ports;
pub use simulation::Simulation;

/// Reads a settings file.
pub fn read_settings(path: &Path) -> Result<Settings> {
    let read = || anyhow::Ok(Settings::from_json(&std::fs::read(path)?)?);
    read().with_context(|| format!("reading {}", path.display()))
}
