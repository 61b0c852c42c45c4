//! The agent's ports on a native machine, over real sockets.

mod simulation;
mod sockets;

use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use footnote_core::ports::{Clock, Ports};
use footnote_core::settings::Settings;
use futures::future::LocalBoxFuture;

pub use simulation::Simulation;
use sockets::{Reach, Sockets};

/// Real time and the whole network. https needs this crate's `https` feature.
pub fn live_ports() -> Ports {
    Ports::new(Rc::new(Sockets::new(Reach::Anywhere)), Rc::new(WallClock))
}

/// Reads a settings file.
pub fn read_settings(path: &Path) -> Result<Settings> {
    let read = || anyhow::Ok(Settings::from_json(&std::fs::read(path)?)?);
    read().with_context(|| format!("reading {}", path.display()))
}

struct WallClock;

impl Clock for WallClock {
    fn now_ms(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
    }

    fn sleep(&self, ms: u64) -> LocalBoxFuture<'static, ()> {
        Box::pin(futures_timer::Delay::new(Duration::from_millis(ms)))
    }
}
