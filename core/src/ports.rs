//! All that the agent asks of a platform.
//!
//! Nothing here is `Send`: a run lives on one thread. Dropping a future or a body cancels it.

use std::rc::Rc;

use crate::mcp::{Links, Server};
pub use crate::platform::*;
use crate::service::{Limiters, Network};
use crate::settings::McpSettings;
use crate::{InvalidTool, Tool, tool};

/// The platform, as the agent sees it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Ports {
    /// The network.
    pub http: Rc<dyn Http>,
    /// Time.
    pub clock: Rc<dyn Clock>,
    /// The person's documents, if they have any.
    pub library: Option<Rc<dyn Library>>,
    /// The person's tables, if they have any.
    #[doc(hidden)]
    pub database: Option<Rc<dyn Database>>,
    pub(crate) calculator: Option<Rc<dyn Calculator>>,
    pub(crate) tools: Vec<Rc<dyn Tool>>,
    /// Shared by clones, so that a service's limits hold across agents.
    limiters: Rc<Limiters>,
    /// Likewise, so that a session with an MCP server outlasts an agent.
    links: Rc<Links>,
}

impl Ports {
    /// A platform with no documents and no tools.
    pub fn new(http: Rc<dyn Http>, clock: Rc<dyn Clock>) -> Self {
        Self {
            http,
            clock,
            library: None,
            database: None,
            calculator: None,
            tools: Vec::new(),
            limiters: Rc::default(),
            links: Rc::default(),
        }
    }

    /// Adds the person's documents.
    #[must_use]
    pub fn with_library(self, library: Rc<dyn Library>) -> Self {
        Self { library: Some(library), ..self }
    }

    /// Adds a tool.
    pub fn with_tool(mut self, tool: Rc<dyn Tool>) -> Result<Self, InvalidTool> {
        tool::check(&*tool, self.tools.iter().map(|tool| tool.name()))?;
        self.tools.push(tool);
        Ok(self)
    }

    /// Lets the model calculate.
    #[doc(hidden)]
    #[must_use]
    pub fn with_calculator(self, calculator: Rc<dyn Calculator>) -> Self {
        Self { calculator: Some(calculator), ..self }
    }

    /// Adds the person's tables.
    #[doc(hidden)]
    #[must_use]
    pub fn with_database(self, database: Rc<dyn Database>) -> Self {
        Self { database: Some(database), ..self }
    }

    /// A client of one MCP server. Nothing is sent yet.
    #[doc(hidden)]
    pub fn mcp_server(&self, settings: &McpSettings) -> Server {
        Server::new(settings, self.network(), &self.links)
    }

    pub(crate) fn network(&self) -> Network {
        Network {
            http: self.http.clone(),
            clock: self.clock.clone(),
            limiters: self.limiters.clone(),
        }
    }
}
