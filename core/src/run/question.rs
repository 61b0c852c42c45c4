//! What the person asks, and how they want it researched.

use serde::{Deserialize, Serialize};

use crate::settings::SearchService;

/// A question with its options.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Question {
    /// The person's words. `/quick`, `/search`, `/docs`, `/sql`, `/tools` or `/research` in front
    /// forces a way.
    pub text: String,
    /// How much work it deserves.
    pub effort: Effort,
    /// Whether planned research waits for the person to approve its first plan.
    pub approve_plan: bool,
    /// Where evidence may come from.
    pub sources: SourceChoice,
}

impl Question {
    /// A question of standard effort that may use every source.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// How much work a question deserves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effort {
    /// Room for three rounds of delegation, and a short report.
    Brief,
    /// Room for six rounds.
    #[default]
    Standard,
    /// Room for twelve rounds, and a long report.
    Thorough,
}

/// Where evidence may come from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
// A misspelt field must not leave a source switched on.
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SourceChoice {
    /// Whether the person's documents and tables may be used.
    pub documents: bool,
    /// Which of the services in the settings may be used; `None` for all. With an empty list no
    /// search, read or MCP request is made at all.
    pub services: Option<Vec<SearchService>>,
    /// If there are any, web pages come only from these domains.
    pub include_domains: Vec<String>,
    /// No web page comes from these domains.
    pub exclude_domains: Vec<String>,
}

impl Default for SourceChoice {
    fn default() -> Self {
        Self {
            documents: true,
            services: None,
            include_domains: Vec::new(),
            exclude_domains: Vec::new(),
        }
    }
}

/// The ceilings that an effort sets. The model decides how much of the room to use.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Room {
    /// Rounds of delegation in the question's own plan.
    pub rounds: u32,
    pub depth: usize,
    /// Tasks in one plan.
    pub tasks: usize,
    /// Turns in which a sub-agent may use its tools.
    pub tool_turns: u32,
    /// Passages that a search shows whole, of each long page that it finds.
    pub passages_a_page: usize,
    pub sections: usize,
    pub section_words: usize,
}

impl Effort {
    pub(crate) fn room(self) -> Room {
        match self {
            Self::Brief => Room {
                rounds: 3,
                depth: 1,
                tasks: 8,
                tool_turns: 3,
                passages_a_page: 1,
                sections: 3,
                section_words: 300,
            },
            Self::Standard => Room {
                rounds: 6,
                depth: 5,
                tasks: 24,
                tool_turns: 6,
                passages_a_page: 1,
                sections: 7,
                section_words: 600,
            },
            Self::Thorough => Room {
                rounds: 12,
                depth: 5,
                tasks: 60,
                tool_turns: 10,
                passages_a_page: 3,
                sections: 12,
                section_words: 1100,
            },
        }
    }
}
