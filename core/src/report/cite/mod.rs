//! The citation agent: it gives each factual sentence its passages and a verdict.
//!
//! [`draft`] finds the sentences and their markers, [`check`] makes the checks that need no
//! model, and [`Review`] takes them through the judge and one repair.

mod addresses;
mod ask;
mod check;
mod draft;
mod item;
mod markers;
mod numbers;
mod polarity;
mod quotations;
mod review;
mod script;
mod transitions;
mod wording;

pub use review::{Judge, Review};

use crate::{Section, Span, Verdict};

/// A section's Markdown as a writer would have marked it, without the claims that failed. What is
/// written from it, such as a summary, cannot repeat them.
pub fn marked(section: &Section) -> String {
    let markdown = &section.markdown;
    let mut text = String::new();
    let mut copied = 0;
    for claim in &section.claims {
        text.push_str(Span { start: copied, end: claim.span.start }.of(markdown));
        copied = claim.span.end;
        if matches!(claim.verdict, Verdict::Unsupported | Verdict::Contradicted) {
            continue;
        }
        text.push_str(claim.span.of(markdown));
        text.push(' ');
        if claim.verdict == Verdict::Inference {
            text.push_str("[inference]");
        }
        text.extend(claim.citations.iter().map(|citation| format!("[{}]", citation.passage)));
    }
    text.push_str(markdown.get(copied..).unwrap_or_default());
    let lines: Vec<&str> = text.lines().filter(|line| !is_emptied(line)).collect();
    lines.join("\n").trim().to_owned()
}

/// Whether only a bullet or the bars of a row are left on `line`.
fn is_emptied(line: &str) -> bool {
    let line = line.trim();
    matches!(line.trim_start_matches(|c: char| c.is_ascii_digit()), "-" | "*" | "+" | "." | ")")
        || (line.starts_with('|') && line.trim_matches(['|', ' ']).is_empty())
}
