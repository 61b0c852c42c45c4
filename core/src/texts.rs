//! The simplest [`Library`]: text files, in memory.

use std::fmt;

use futures::future::LocalBoxFuture;

use crate::Failure;
use crate::evidence::{FileProblem, document_from_text};
use crate::library::MemoryLibrary;
use crate::platform::{Hit, Library};

/// Plain-text and Markdown files, searched by words. Files can be added while it is in use.
#[derive(Debug, Default)]
pub struct TextLibrary(MemoryLibrary);

/// Why a text was not added: it is empty or binary, it is there already, or the library is full.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextError(FileProblem);

impl TextLibrary {
    /// Indexes a file's text. Its title is its first heading, or else `name`.
    pub fn add(&self, name: &str, text: &str) -> Result<(), TextError> {
        let document = document_from_text(name, text).map_err(TextError)?;
        self.0.add(document).map_err(TextError)
    }
}

impl Library for TextLibrary {
    fn titles(&self) -> Vec<String> {
        self.0.titles()
    }

    fn search<'a>(
        &'a self,
        query: &'a str,
        limit: usize,
    ) -> LocalBoxFuture<'a, Result<Vec<Hit>, Failure>> {
        Library::search(&self.0, query, limit)
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for TextError {}
