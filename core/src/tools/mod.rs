//! What agents can call.
//!
//! Whole pages go to the run's `raw_notes`; a tool's output shows only the passages that matter.

mod addresses;
mod chart;
mod computed;
pub mod excerpt;
mod external;
mod files;
mod findings;
mod grounding;
mod notes;
mod pages;
mod read;
mod search;
mod shelves;
mod skim;
mod sql;

use schemars::JsonSchema;
use serde::Deserialize;

pub use external::External;
pub use findings::Findings;
pub use notes::search_notes_for_supervisor;
pub use pages::PageCache;
pub use shelves::Shelves;

use crate::builtin::Builtin;
use crate::model::{ToolCall, ToolSpec, parse_arguments};
use crate::prompt::one_line;
use crate::run::{Log, ToolResult};
use crate::settings::SearchService;

#[derive(Deserialize, JsonSchema)]
struct Think {
    #[serde(alias = "thought")]
    reflection: String,
}

impl Builtin {
    pub fn spec(self) -> ToolSpec {
        let name = self.name();
        match self {
            Self::SearchWeb => ToolSpec::of::<search::WebQuery>(
                name,
                "Search the web. Shows each page's best passages.",
            ),
            Self::SearchPapers => ToolSpec::of::<search::WebQuery>(
                name,
                "Search scholarly papers by keywords. Shows abstracts.",
            ),
            Self::SearchDocuments => {
                ToolSpec::of::<search::LibraryQuery>(name, "Search the person's files by keywords.")
            }
            Self::SearchNotes => ToolSpec::of::<notes::NotesQuery>(
                name,
                "Search the findings and passages gathered so far.",
            ),
            Self::Read => ToolSpec::of::<read::Read>(
                name,
                "Read more of a source, by query, by section, or from a passage on.",
            ),
            Self::ListTables => ToolSpec::of::<sql::ListTables>(
                name,
                "List the tables, with their lengths and files.",
            ),
            Self::Schema => ToolSpec::of::<sql::Schema>(
                name,
                "Show the columns, keys and first rows of some tables.",
            ),
            Self::Query => ToolSpec::of::<sql::Query>(
                name,
                "Run a query. Its result is a source, which you can cite.",
            ),
            Self::Chart => ToolSpec::of::<chart::DrawChart>(
                name,
                "Draw a query's result as a chart, shown with the answer.",
            ),
            Self::WriteFile => {
                ToolSpec::of::<files::WriteFile>(name, "Offer a file with the answer.")
            }
            Self::Calculate => ToolSpec::of::<computed::Calculate>(
                name,
                "Do arithmetic on numbers from your sources or the question, with no network. Cite the result and its inputs.",
            ),
            Self::Think => {
                ToolSpec::of::<Think>(name, "Reflect: what is known, what is missing, what next.")
            }
            Self::Finish => ToolSpec::of::<findings::Compressed>(
                name,
                "Hand in your findings and end the task.",
            ),
        }
    }

    /// Whether the tool can run with these arguments. The error is for the model.
    pub fn check(self, arguments: &str) -> Result<(), String> {
        match self {
            Self::SearchWeb | Self::SearchPapers => {
                parse_arguments::<search::WebQuery>(arguments).map(drop)
            }
            Self::SearchDocuments => parse_arguments::<search::LibraryQuery>(arguments).map(drop),
            Self::SearchNotes => parse_arguments::<notes::NotesQuery>(arguments).map(drop),
            Self::Read => parse_arguments::<read::Read>(arguments).map(drop),
            Self::ListTables => parse_arguments::<sql::ListTables>(arguments).map(drop),
            Self::Schema => parse_arguments::<sql::Schema>(arguments).map(drop),
            Self::Query => parse_arguments::<sql::Query>(arguments).map(drop),
            Self::Chart => parse_arguments::<chart::DrawChart>(arguments).map(drop),
            Self::WriteFile => parse_arguments::<files::WriteFile>(arguments).map(drop),
            Self::Calculate => parse_arguments::<computed::Calculate>(arguments).map(drop),
            Self::Think => parse_arguments::<Think>(arguments).map(drop),
            Self::Finish => parse_arguments::<findings::Compressed>(arguments).map(drop),
        }
    }
}

/// The text of a call of `think_tool`. Any other call is an error, worded for the model.
pub fn reflection(call: &ToolCall) -> Result<String, String> {
    match Builtin::named(&call.name) {
        Some(Builtin::Think) => {
            parse_arguments(&call.arguments).map(|Think { reflection }| reflection)
        }
        _ => Err(format!("There is no tool \"{}\".", one_line(&call.name, 16))),
    }
}

/// What one tool call works with.
pub struct Workbench<'a> {
    pub log: &'a Log,
    pub shelves: &'a Shelves,
    pub pages: &'a PageCache,
    /// The services that this call may use. With none, it makes no request.
    pub services: Vec<SearchService>,
    /// The most that its output may hold.
    pub tokens: usize,
}

impl Workbench<'_> {
    pub async fn run(&self, tool: Builtin, arguments: &str) -> ToolResult {
        self.dispatch(tool, arguments).await.unwrap_or_else(ToolResult::mistake)
    }

    async fn dispatch(&self, tool: Builtin, arguments: &str) -> Result<ToolResult, String> {
        Ok(match tool {
            Builtin::SearchWeb | Builtin::SearchPapers => {
                search::web(self, tool, parse_arguments(arguments)?).await
            }
            Builtin::SearchDocuments => search::library(self, parse_arguments(arguments)?).await,
            Builtin::SearchNotes => {
                let query = parse_arguments(arguments)?;
                self.log.read(|state| notes::search(state, &query, self.tokens))
            }
            Builtin::Read => read::read(self, parse_arguments(arguments)?).await?,
            Builtin::ListTables => sql::list_tables(self, &parse_arguments(arguments)?),
            Builtin::Schema => sql::schema(self, parse_arguments(arguments)?).await?,
            Builtin::Query => sql::query(self, parse_arguments(arguments)?).await,
            Builtin::Chart => chart::draw(self, &parse_arguments(arguments)?)?,
            Builtin::WriteFile => files::write(self, parse_arguments(arguments)?)?,
            Builtin::Calculate => computed::calculate(self, parse_arguments(arguments)?).await,
            Builtin::Think | Builtin::Finish => ToolResult::text("Noted."),
        })
    }
}
