//! Model and search services on loopback, over real HTTP with CORS.
//!
//! The model speaks all four protocols and refuses what the real services refuse. Unscripted, it
//! thinks as the demo model does and agrees with every citation. A [`Rule`] changes that.
//!
//! | Control request | Does |
//! |---|---|
//! | `POST /mock/script` | adds a [`Rule`] |
//! | `POST /mock/pages` | replaces the [`Page`]s that searches find |
//! | `POST /mock/release/NAME` | lets held replies go |
//! | `GET /mock/requests` | lists what was [`Received`] |
//! | `GET /mock/tally` | gives the figures of the [`Workload`] that is being played |
//! | `GET /mock/settings` | gives settings with every service pointed here |

mod http;
mod model;
mod pages;
mod protocol;
mod relay;
mod rule;
mod search;
mod server;

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use footnote_core::internal::model::{Reply, Request};
use footnote_core::settings::{Protocol, SearchService, Settings};
use serde_json::Value;

pub use http::Received;
pub use pages::{Page, read_folder};
pub use rule::Rule;
use server::Server;

/// The only key that the mock accepts.
pub const KEY: &str = "sk-7Qm2xV9pLr4TzB8w";

/// Marks a reply that will never end, so that a simulation need not wait for it.
pub(crate) const STALL_HEADER: &str = "x-mock-stall";

/// A benchmark's model and search engine, for the server to [play](Mock::play).
pub trait Workload: Send + Sync {
    /// The pages for a query, and how many milliseconds it takes to find them.
    fn search(&self, query: &str) -> (Vec<Page>, u64);

    /// The reply to a request that came at `at_ms`, and how many milliseconds it takes.
    fn reply(&self, request: &Request, at_ms: u64) -> (Reply, u64);

    /// What the run has cost so far.
    fn figures(&self) -> Value;
}

/// A running server, which stops when dropped.
pub struct Mock {
    address: SocketAddr,
    server: Arc<Server>,
}

impl Mock {
    /// Starts on a free port.
    pub fn start() -> Result<Self> {
        Self::start_on(0)
    }

    /// Starts on `port`.
    pub fn start_on(port: u16) -> Result<Self> {
        let listener = TcpListener::bind(("127.0.0.1", port))?;
        let address = listener.local_addr()?;
        let server = Arc::new(Server::new(format!("http://{address}")));
        let serving = Arc::clone(&server);
        std::thread::spawn(move || serving.serve(&listener));
        Ok(Self { address, server })
    }

    /// The origin, such as `http://127.0.0.1:4000`.
    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// Settings for this model, with Tavily and the reader, all pointed here.
    pub fn settings(&self, protocol: Protocol) -> Settings {
        self.settings_with(protocol, &[SearchService::Tavily])
    }

    /// Settings with exactly these search services.
    pub fn settings_with(&self, protocol: Protocol, services: &[SearchService]) -> Settings {
        let mut settings = self.server.settings(protocol);
        settings.search.retain(|search| services.contains(&search.service));
        settings
    }

    /// Adds a [`Rule`], written as the control API takes it.
    pub fn script(&self, rule: Value) -> Result<()> {
        self.server.state().rules.push(serde_json::from_value(rule)?);
        Ok(())
    }

    /// Replaces the pages that searches find.
    pub fn set_pages(&self, pages: Vec<Page>) {
        self.server.set_pages(pages);
    }

    /// Lets the replies go that rules hold under `name`, now and later.
    pub fn release(&self, name: &str) {
        self.server.release(name);
    }

    /// The requests to services so far, in order.
    pub fn requests(&self) -> Vec<Received> {
        self.server.state().received.clone()
    }

    /// Has the model and Tavily answer as `workload` says, with its delays.
    pub fn play(&self, workload: impl Workload + 'static) {
        self.server.state().workload = Some(Arc::new(workload));
    }

    /// Has unscripted model requests answered through files in `folder`.
    pub fn relay(&self, folder: &Path) -> Result<()> {
        self.server.state().relay = Some(Arc::new(relay::Relay::new(folder)?));
        Ok(())
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.server.stop();
        // Wakes the listener, so that it sees that it has stopped.
        TcpStream::connect(self.address).ok();
    }
}
