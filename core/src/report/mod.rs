//! The report: its checked sections, the citation agent and the exports.

mod checked;

pub use checked::{Citation, Claim, Doubt, Report, Section, Verdict};
