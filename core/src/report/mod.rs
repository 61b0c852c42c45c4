//! The report: its checked sections, the citation agent and the exports.

mod checked;
pub mod cite;
pub mod export;
mod numbering;
mod quotation;
pub mod wording;

pub use checked::{Citation, Claim, Doubt, Report, Section, Verdict};
pub use numbering::Numbering;
pub use quotation::Quotation;
