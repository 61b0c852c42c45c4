//! The names of Footnote's own tools, which no other tool may take.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    SearchWeb,
    SearchPapers,
    SearchDocuments,
    SearchNotes,
    Read,
    ListTables,
    Schema,
    Query,
    Chart,
    WriteFile,
    Calculate,
    Think,
    /// Hands in a sub-agent's findings.
    Finish,
}

impl Builtin {
    const ALL: [Self; 13] = [
        Self::SearchWeb,
        Self::SearchPapers,
        Self::SearchDocuments,
        Self::SearchNotes,
        Self::Read,
        Self::ListTables,
        Self::Schema,
        Self::Query,
        Self::Chart,
        Self::WriteFile,
        Self::Calculate,
        Self::Think,
        Self::Finish,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.name() == name)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::SearchWeb => "web_search",
            Self::SearchPapers => "paper_search",
            Self::SearchDocuments => "search_documents",
            Self::SearchNotes => "search_notes",
            Self::Read => "read",
            Self::ListTables => "sql_db_list_tables",
            Self::Schema => "sql_db_schema",
            Self::Query => "sql_db_query",
            Self::Chart => "draw_chart",
            Self::WriteFile => "write_file",
            Self::Calculate => "calculate",
            Self::Think => "think_tool",
            Self::Finish => "compressed_research",
        }
    }

    /// Whether it brings in evidence.
    pub fn fetches(self) -> bool {
        self.runs() && !matches!(self, Self::Chart | Self::WriteFile)
    }

    /// Whether it does work whose outcome the model must see.
    pub fn runs(self) -> bool {
        !matches!(self, Self::Think | Self::Finish)
    }
}
