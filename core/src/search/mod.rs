//! Finding pages and papers, and reading them. Each service's file does no I/O.

mod catalog;
mod crossref;
mod europe_pmc;
mod firecrawl;
mod hit;
mod jina;
mod markup;
mod merge;
mod openalex;
mod provider;
mod searxng;
mod semantic_scholar;
mod tavily;
mod web;
mod wikipedia;

pub use catalog::{KeyUse, SERVICES, ServiceInfo, Shelf, info, shelf};
pub use merge::identity;
pub(crate) use merge::passes_domains;
pub use web::{Found, Query, Web};
