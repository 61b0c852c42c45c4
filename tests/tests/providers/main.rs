//! Models, search services and settings.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "helpers of tests may panic too")]

mod bench;
mod failures;
mod fallbacks;
mod mcp;
mod protocols;
mod reading;
mod recorded_models;
mod recorded_searches;
mod relay;
mod research;
mod searching;
mod settings;
