//! The places where evidence can be looked for, and which of them a question may use.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::External;
use crate::builtin::Builtin;
use crate::mcp::Server;
use crate::plan::Specialist;
use crate::ports::{Calculator, Database, Library, Ports, Table};
use crate::prompt::one_line;
use crate::run::RunState;
use crate::search::{Shelf, Web, shelf};
use crate::settings::{SearchService, Settings};

const DESCRIBED_TOOL_TOKENS: usize = 20;

pub struct Shelves {
    pub(super) web: Rc<Web>,
    pub(super) library: Option<Rc<dyn Library>>,
    pub(super) database: Option<Rc<dyn Database>>,
    pub(super) calculator: Option<Rc<dyn Calculator>>,
    custom: Vec<External>,
    servers: Vec<Rc<Server>>,
}

impl Shelves {
    pub fn new(settings: &Settings, ports: &Ports) -> Self {
        Self {
            web: Rc::new(Web::new(settings, ports)),
            library: ports.library.clone(),
            database: ports.database.clone(),
            calculator: ports.calculator.clone(),
            custom: ports.tools.iter().map(External::of_program).collect(),
            servers: settings.mcp.iter().map(|server| ports.mcp_server(server).into()).collect(),
        }
    }

    /// The MCP servers, unless the question is to reach no service.
    pub fn servers(&self, state: &RunState) -> Vec<Rc<Server>> {
        let is_private = state.question.sources.services.as_ref().is_some_and(Vec::is_empty);
        if is_private { Vec::new() } else { self.servers.clone() }
    }

    /// The program's tools, and the servers' as they were last listed. No two share a name.
    pub fn external(&self, state: &RunState) -> Vec<External> {
        let mut tools = self.custom.clone();
        for server in self.servers(state) {
            tools.extend(server.tools().iter().map(|tool| External::of_server(&server, tool)));
        }
        let mut names = BTreeSet::new();
        tools.retain(|tool| names.insert(tool.spec.name.clone()));
        tools
    }

    /// Whether there is a program's tool or a server, listed or not.
    pub fn is_extended(&self, state: &RunState) -> bool {
        !self.custom.is_empty() || !self.servers(state).is_empty()
    }

    pub fn titles(&self) -> Vec<String> {
        self.library.as_ref().map(|library| library.titles()).unwrap_or_default()
    }

    pub fn tables(&self) -> Vec<Table> {
        self.database.as_ref().map(|database| database.tables()).unwrap_or_default()
    }

    pub fn table_names(&self) -> Vec<String> {
        self.tables().into_iter().map(|table| table.name).collect()
    }

    /// The services that `tool` may ask: those that are set up and that the person chose.
    pub fn services(&self, tool: Builtin, state: &RunState) -> Vec<SearchService> {
        let chosen = state.question.sources.services.as_ref();
        let mut services = self.web.services();
        services.retain(|service| chosen.is_none_or(|chosen| chosen.contains(service)));
        services.retain(|&service| match tool {
            Builtin::SearchWeb => shelf(service) == Shelf::Web,
            Builtin::SearchPapers => shelf(service) == Shelf::Papers,
            other => other == Builtin::Read,
        });
        services
    }

    /// Whether `tool` has anything to search.
    pub fn offers(&self, tool: Builtin, state: &RunState) -> bool {
        match tool {
            Builtin::SearchWeb | Builtin::SearchPapers => !self.services(tool, state).is_empty(),
            Builtin::SearchDocuments => {
                state.question.sources.documents && !self.titles().is_empty()
            }
            Builtin::SearchNotes => state.inherited_sources > 0,
            Builtin::ListTables | Builtin::Schema | Builtin::Query => {
                state.question.sources.documents && !self.tables().is_empty()
            }
            Builtin::Calculate => self.calculator.is_some(),
            Builtin::Read
            | Builtin::Chart
            | Builtin::WriteFile
            | Builtin::Think
            | Builtin::Finish => true,
        }
    }

    pub fn serves(&self, specialist: Specialist, state: &RunState) -> bool {
        match specialist {
            Specialist::Web => {
                self.offers(Builtin::SearchWeb, state) || self.offers(Builtin::SearchPapers, state)
            }
            Specialist::Documents => self.offers(Builtin::SearchDocuments, state),
            Specialist::Notes => self.offers(Builtin::SearchNotes, state),
            Specialist::Sql => self.offers(Builtin::Query, state),
            Specialist::Tools => self.is_extended(state) || self.offers(Builtin::Calculate, state),
        }
    }

    /// What the tools specialist can call, those closest to the question first.
    pub fn describe_tools(&self, state: &RunState) -> String {
        let calculator = self.offers(Builtin::Calculate, state).then(|| "a calculator".to_owned());
        let servers = self.servers(state).into_iter().map(|server| server.service());
        let tools = External::closest(self.external(state), &state.question.text, usize::MAX);
        let tools = tools.into_iter().map(|External { spec, .. }| {
            format!("{} ({})", spec.name, one_line(&spec.description, DESCRIBED_TOOL_TOKENS))
        });
        calculator.into_iter().chain(servers).chain(tools).collect::<Vec<_>>().join("; ")
    }

    /// What the web specialist can reach, so that it is not given tasks beyond that.
    pub fn describe_web(&self, state: &RunState) -> String {
        let pages = match self.services(Builtin::SearchWeb, state).as_slice() {
            [] => None,
            [SearchService::Wikipedia] => Some("Wikipedia (not the rest of the web)"),
            _ => Some("the web"),
        };
        let papers = self.offers(Builtin::SearchPapers, state).then_some("scholarly papers");
        pages.into_iter().chain(papers).collect::<Vec<_>>().join(" and ")
    }
}
