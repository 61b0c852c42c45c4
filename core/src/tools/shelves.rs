//! The places where evidence can be looked for, and which of them a question may use.

use std::rc::Rc;

use super::Tool;
use crate::plan::Specialist;
use crate::ports::{Database, Library, Ports, Table};
use crate::run::RunState;
use crate::search::{Shelf, Web, shelf};
use crate::settings::SearchService;

pub struct Shelves {
    pub(super) web: Rc<Web>,
    pub(super) library: Option<Rc<dyn Library>>,
    pub(super) database: Option<Rc<dyn Database>>,
}

impl Shelves {
    pub fn new(web: Web, ports: &Ports) -> Self {
        Self { web: Rc::new(web), library: ports.library.clone(), database: ports.database.clone() }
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
    pub fn services(&self, tool: Tool, state: &RunState) -> Vec<SearchService> {
        let chosen = state.question.sources.services.as_ref();
        let mut services = self.web.services();
        services.retain(|service| chosen.is_none_or(|chosen| chosen.contains(service)));
        services.retain(|&service| match tool {
            Tool::SearchWeb => shelf(service) == Shelf::Web,
            Tool::SearchPapers => shelf(service) == Shelf::Papers,
            other => other == Tool::Read,
        });
        services
    }

    /// Whether `tool` has anything to search.
    pub fn offers(&self, tool: Tool, state: &RunState) -> bool {
        match tool {
            Tool::SearchWeb | Tool::SearchPapers => !self.services(tool, state).is_empty(),
            Tool::SearchDocuments => state.question.sources.documents && !self.titles().is_empty(),
            Tool::SearchNotes => state.inherited_sources > 0,
            Tool::ListTables | Tool::Schema | Tool::Query => {
                state.question.sources.documents && !self.tables().is_empty()
            }
            Tool::Read | Tool::Chart | Tool::WriteFile | Tool::Think | Tool::Finish => true,
        }
    }

    pub fn serves(&self, specialist: Specialist, state: &RunState) -> bool {
        match specialist {
            Specialist::Web => {
                self.offers(Tool::SearchWeb, state) || self.offers(Tool::SearchPapers, state)
            }
            Specialist::Documents => self.offers(Tool::SearchDocuments, state),
            Specialist::Notes => self.offers(Tool::SearchNotes, state),
            Specialist::Sql => self.offers(Tool::Query, state),
        }
    }

    /// What the web specialist can reach, so that it is not given tasks beyond that.
    pub fn describe_web(&self, state: &RunState) -> String {
        let pages = match self.services(Tool::SearchWeb, state).as_slice() {
            [] => None,
            [SearchService::Wikipedia] => Some("Wikipedia (not the rest of the web)"),
            _ => Some("the web"),
        };
        let papers = self.offers(Tool::SearchPapers, state).then_some("scholarly papers");
        pages.into_iter().chain(papers).collect::<Vec<_>>().join(" and ")
    }
}
