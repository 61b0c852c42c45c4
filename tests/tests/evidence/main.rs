//! Sources, search and the citation agent.
#![cfg(test)]

mod agent;
mod drafts;
mod faults;
mod figures;
mod files;
mod judging;
mod numbers;
mod pdf;
mod properties;
mod search;
mod support;
mod text;
mod tokens;
