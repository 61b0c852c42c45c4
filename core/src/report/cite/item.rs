//! One claim under review: what the judge made of it, and its repair.

use serde::{Deserialize, Serialize};

use super::ask::{Decision, Ruling, Task};
use super::check::{Finding, check};
use super::draft::{self, Statement};
use super::markers::{self, Mark};
use super::quotations;
use crate::evidence::{Evidence, sentences};
use crate::model::truncate_to_tokens;
use crate::{Citation, Doubt, Span, Verdict};

/// How often a claim is put to a judge that skips or garbles it.
const MAX_ASKED: u8 = 2;
const MAX_REASON_TOKENS: usize = 100;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Item {
    pub span: Span,
    written: Version,
    repair: Repair,
    /// Whether the judge found that it states no fact.
    pub excused: bool,
}

/// One wording of a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Version {
    pub statement: Statement,
    pub finding: Finding,
    /// How often the judge was asked about it.
    asked: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Repair {
    NotTried,
    NotGiven,
    /// It takes the written version's place only once the judge has accepted it.
    Given(Version),
}

impl Item {
    pub fn new(span: Span, statement: Statement, finding: Finding) -> Self {
        let written = Version { statement, finding, asked: 0 };
        Self { span, written, repair: Repair::NotTried, excused: false }
    }

    pub fn latest(&self) -> &Version {
        match &self.repair {
            Repair::Given(repaired) => repaired,
            _ => &self.written,
        }
    }

    fn latest_mut(&mut self) -> &mut Version {
        match &mut self.repair {
            Repair::Given(repaired) => repaired,
            _ => &mut self.written,
        }
    }

    /// The version that the reader gets.
    pub fn standing(&self) -> &Version {
        let Finding { verdict, open, .. } = self.latest().finding;
        if open || verdict.is_doubtful() { &self.written } else { self.latest() }
    }

    pub fn awaits(&self, task: Task) -> bool {
        let Version { finding, asked, .. } = self.latest();
        let has_failed = matches!(finding.verdict, Verdict::Unsupported | Verdict::Contradicted);
        match task {
            _ if self.excused => false,
            Task::Judge => finding.open && *asked < MAX_ASKED,
            Task::Repair => has_failed && self.repair == Repair::NotTried,
        }
    }

    pub fn note_asked(&mut self, task: Task) {
        match task {
            Task::Judge => self.latest_mut().asked = self.latest().asked.saturating_add(1),
            Task::Repair => self.repair = Repair::NotGiven,
        }
    }

    pub fn rule(&mut self, ruling: &Ruling, evidence: &Evidence) {
        let is_written = self.repair == Repair::NotTried;
        let Version { statement, finding, .. } = self.latest_mut();
        let reason = ruling.reason.as_deref().map(str::trim).filter(|reason| !reason.is_empty());
        let reason =
            reason.map(|reason| Doubt::Judged(truncate_to_tokens(reason, MAX_REASON_TOKENS)));
        let is_inference = statement.marks.contains(&Mark::Inference);
        let is_bare = statement.marks.is_empty() && !statement.text.contains(char::is_numeric);
        (finding.verdict, finding.doubt) = match ruling.verdict {
            Decision::NotAClaim if is_bare && is_written => return self.excused = true,
            // The writer cited it or gave a figure, so it needs a verdict.
            Decision::NotAClaim => return,
            // Nothing is supported, or contradicted, by no passage.
            _ if finding.citations.is_empty() => (finding.verdict, finding.doubt.take()),
            Decision::Supported if !is_inference => (Verdict::Supported, None),
            Decision::Supported | Decision::Inference => (Verdict::Inference, None),
            Decision::Unsupported => (Verdict::Unsupported, reason.or(Some(Doubt::NoPassage))),
            Decision::Contradicted => (Verdict::Contradicted, reason),
        };
        finding.open = false;
        // A passage that the checks added for its words alone must not share in the verdict.
        let is_named =
            |citation: &Citation| ruling.passages.contains(&citation.passage.to_string());
        if finding.citations.iter().any(is_named) {
            finding.citations.retain(is_named);
        }
        if let Some(quote) = &ruling.quote {
            finding.citations.iter_mut().for_each(|citation| point_at(citation, quote, evidence));
        }
    }

    pub fn rewrite(&mut self, text: &str, evidence: &Evidence) {
        let written = &self.written;
        let Some(statement) = in_place_of(&written.statement, text) else { return };
        let finding = check(&statement, &[], evidence);
        // The same words on the same passages would only be a second throw of the dice.
        let is_same = statement.text == written.statement.text
            && matches!(written.finding.doubt, None | Some(Doubt::Judged(_) | Doubt::NoPassage))
            && finding
                .citations
                .iter()
                .all(|new| written.finding.citations.iter().any(|old| old.passage == new.passage));
        if finding.open && !finding.citations.is_empty() && !is_same {
            self.repair = Repair::Given(Version { statement, finding, asked: 0 });
        }
    }
}

/// Reads a repaired claim, if it can stand where `written` does without breaking the Markdown.
fn in_place_of(written: &Statement, repaired: &str) -> Option<Statement> {
    let (text, marks) = markers::strip(&repaired.split_whitespace().collect::<Vec<_>>().join(" "));
    let bars = |text: &str| text.matches('|').count();
    let mut text = text.trim().to_owned();
    if written.columns.is_some() {
        let cells = text.trim_matches(['|', ' ']);
        // Empty cells at the end held the markers.
        let empty = bars(&written.text).checked_sub(bars(cells))?;
        let was_empty = bars(&written.text) - bars(written.text.trim_end_matches(['|', ' ']));
        text = (empty <= was_empty).then(|| format!("{cells}{}", " |".repeat(empty)))?;
    } else {
        let (_, placed) = draft::read(&text);
        text = Span { start: placed.first()?.span.start, end: placed.last()?.span.end }
            .of(&text)
            .into();
    }
    let marks = marks.into_iter().map(|(_, mark)| mark).collect();
    Some(Statement { text, columns: written.columns.clone(), marks })
}

/// Moves a highlight to the sentence that the judge quoted, unless it covers that sentence closely
/// already. Across languages, words alone cannot find it.
fn point_at(citation: &mut Citation, quote: &str, evidence: &Evidence) {
    let Some((source, passage)) = evidence.passage(citation.passage) else { return };
    let text = &source.document.text;
    let spans = sentences(passage.span.of(text)).into_iter().map(|s| s.shifted(passage.span.start));
    let mut quoted =
        spans.filter(|span| quotations::occurs(quote, &quotations::key(span.of(text))));
    let (Some(quoted), None) = (quoted.next(), quoted.next()) else { return };
    let is_covered = citation.span.start <= quoted.start && quoted.end <= citation.span.end;
    if !quotations::key(quote).is_empty() && (!is_covered || citation.span == passage.span) {
        citation.span = quoted;
    }
}
