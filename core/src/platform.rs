//! The traits that a platform implements, and the values that cross them.

use std::rc::Rc;

use futures::future::LocalBoxFuture;
use futures::stream::LocalBoxStream;
use serde::{Deserialize, Serialize};

use crate::{Document, Failure, Rows, Span};

/// Sends HTTP requests.
pub trait Http {
    /// Resolves once the status and headers are in, whatever the status.
    ///
    /// It must send no cookies and follow no redirect, since a request may hold a key.
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, HttpError>>;
}

/// A `POST` if it has a body, else a `GET`. It is not `Debug`, so that no key reaches a log.
#[derive(Clone)]
#[non_exhaustive]
pub struct HttpRequest {
    /// An absolute address.
    pub url: String,
    /// Names, in lower case, and values.
    pub headers: Vec<(String, String)>,
    /// What to post.
    pub body: Option<String>,
}

/// A reply whose body may still be arriving.
#[non_exhaustive]
pub struct HttpResponse {
    /// The status code.
    pub status: u16,
    /// The headers that the platform may read, with names in lower case.
    pub headers: Vec<(String, String)>,
    /// The body, in pieces of any size.
    pub body: HttpBody,
}

/// The pieces of a reply's body.
pub type HttpBody = LocalBoxStream<'static, Result<Vec<u8>, HttpError>>;

impl HttpResponse {
    /// A reply from its parts.
    pub fn new(status: u16, headers: Vec<(String, String)>, body: HttpBody) -> Self {
        Self { status, headers, body }
    }
}

/// Why a request or its body did not get through.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum HttpError {
    /// The platform knows that it has no network.
    Offline,
    /// Anything else. A browser does not tell a refused connection from a CORS failure.
    Failed,
}

/// Tells the time and waits.
pub trait Clock {
    /// Milliseconds since the Unix epoch.
    fn now_ms(&self) -> u64;

    /// Resolves after `ms` milliseconds.
    fn sleep(&self, ms: u64) -> LocalBoxFuture<'static, ()>;
}

/// The person's own documents.
pub trait Library {
    /// The title of every document that a question may use.
    fn titles(&self) -> Vec<String>;

    /// The passages that best match `query`, best first.
    fn search<'a>(
        &'a self,
        query: &'a str,
        limit: usize,
    ) -> LocalBoxFuture<'a, Result<Vec<Hit>, Failure>>;
}

/// A passage that a [`Library`] found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Hit {
    /// The whole document, so that the passage can be read and shown in its context.
    pub document: Rc<Document>,
    /// Where the passage is in the document's text.
    pub span: Span,
}

impl Hit {
    /// A hit from its parts.
    pub fn new(document: Rc<Document>, span: Span) -> Self {
        Self { document, span }
    }
}

/// Runs JavaScript that a model wrote, with no way out and within limits of time and memory.
#[doc(hidden)]
pub trait Calculator {
    /// What `code` logs and comes to, or else what went wrong, for the model.
    fn run<'a>(&'a self, code: &'a str) -> LocalBoxFuture<'a, Result<String, String>>;
}

/// The person's own tables, in SQLite.
#[doc(hidden)]
pub trait Database {
    /// Every table and view that a question may use.
    fn tables(&self) -> Vec<Table>;

    /// The first `max_rows` rows of one statement.
    ///
    /// A model wrote `sql`, so the engine must refuse whatever does more than read, and must end
    /// a query that runs too long. A [`QueryFailed`](crate::FailureKind::QueryFailed) holds the
    /// engine's own words, from which the model mends its query.
    fn query<'a>(
        &'a self,
        sql: &'a str,
        max_rows: usize,
    ) -> LocalBoxFuture<'a, Result<Rows, Failure>>;
}

/// A table or view of a [`Database`].
#[doc(hidden)]
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Table {
    /// Its name in queries, without quotes.
    pub name: String,
    /// Its `CREATE` statement, with any comments that a model should read.
    pub definition: String,
    /// The file that it came from.
    pub file_name: String,
    /// How many rows it has, if that is known.
    pub rows: Option<u64>,
}

impl Table {
    /// A table of unknown length.
    pub fn new(name: &str, definition: &str, file_name: &str) -> Self {
        let [name, definition, file_name] = [name, definition, file_name].map(str::to_owned);
        Self { name, definition, file_name, rows: None }
    }
}
