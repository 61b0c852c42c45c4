//! Footnote's agent: it researches a question and writes a report in which every sentence leads
//! to the passage that it rests on.
//!
//! The crate reaches its platform only through [`ports`], so it runs the same in a browser and
//! in a native program, for which the crate `footnote-native` has the ports.
//!
//! Make an [`Agent`], [`ask`](Agent::ask) a [`Question`], [`drive`](Agent::drive) the [`Run`], and
//! read its [`answer`](Run::answer). A [`TextLibrary`] gives it documents, and a [`Tool`] anything
//! else. What these docs show stays stable; hidden items may change in any release.

pub mod event;
pub mod ports;
pub mod settings;

mod address;
mod agent;
mod builtin;
mod evidence;
mod failure;
mod json;
mod language;
mod lenient;
mod library;
mod markdown;
mod mcp;
mod model;
mod plan;
mod platform;
mod prompt;
mod prompts;
mod report;
mod run;
mod search;
mod service;
mod sse;
mod storage;
mod texts;
mod time;
mod tool;
mod tools;
mod xml;

pub use agent::{Agent, Command, Exchange, PlannedTask, Run};
pub use evidence::{
    Computation, Coverage, Document, Page, Passage, PassageId, Rows, Source, SourceId, SourceKind,
    Span,
};
pub use failure::{Failure, FailureKind};
pub use language::Language;
pub use report::{Citation, Claim, Doubt, Report, Section, Verdict};
pub use run::{Effort, Question, SourceChoice};
pub use texts::{TextError, TextLibrary};
pub use tool::{InvalidTool, Tool, ToolOutput};

/// What Footnote's own page, tests and evaluations need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub mod agent {
        pub use crate::agent::{COMMANDS, records, restore, with_models};
        pub use crate::run::Record;
    }

    pub mod evidence {
        pub use crate::evidence::*;
        pub use crate::library::MemoryLibrary;
    }

    pub mod markdown {
        pub use crate::markdown::*;
    }

    pub mod mcp {
        pub use crate::mcp::{Listed, Server};
    }

    pub mod model {
        pub use crate::model::*;
    }

    pub mod report {
        pub use crate::report::*;
    }

    pub mod search {
        pub use crate::address::is_public;
        pub use crate::search::*;
    }

    pub mod service {
        pub use crate::json::Json;
        pub use crate::service::*;
    }

    pub mod storage {
        pub use crate::storage::*;
    }

    pub mod view {
        pub use crate::event::history::History;
        pub use crate::event::reader::Reader;
        pub use crate::event::view::*;
    }
}
