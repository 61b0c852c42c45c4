//! How well the citation agent tells supported claims from others, and finds their sentence.
//!
//! Each row becomes a one-source run and a draft that cites that source as a whole.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use footnote_core::internal::evidence::Evidence;
use footnote_core::internal::model::{Model, Reply, Request, connect};
use footnote_core::internal::report::cite::{Judge, Review};
use footnote_core::internal::service::retry_delay_ms;
use footnote_core::ports::Ports;
use footnote_core::settings::Protocol;
use footnote_core::{Document, Language, Source, SourceKind, Span, Verdict};
use futures::executor::block_on;
use serde::Deserialize;

use super::{figure, mean, read_rows};
use crate::native;

/// The window of a model whose settings give none.
const ASSUMED_WINDOW: u32 = 8192;

#[derive(Deserialize)]
struct Row {
    claim: String,
    supported: bool,
    label: Option<String>,
    source_sentences: Option<Vec<String>>,
    source_text: Option<String>,
    /// Alternative sets of positions in `source_sentences`.
    evidence: Option<Vec<Vec<usize>>>,
}

struct Outcome {
    label: String,
    supported: bool,
    accepted: bool,
    /// Whether the key sentence is a labelled one, for a row that has such labels.
    found: Option<bool>,
}

/// The outcome of [`measure`].
pub struct Measured(Vec<Outcome>);

/// A real model in the judge's place.
pub struct ModelJudge {
    model: Rc<dyn Model>,
    ports: Ports,
    window: u32,
}

/// Checks each row of `file`. With no judge `located` counts as positive; with one, `supported`
/// and `inference` do.
pub fn measure(file: &Path, judge: Option<&ModelJudge>) -> Result<Measured> {
    let rows = read_rows::<Row>(file)?.into_iter().zip(1..);
    let outcomes = rows.map(|(row, at)| check(row, judge).with_context(|| format!("row {at}")));
    outcomes.collect::<Result<_>>().map(Measured)
}

fn check(row: Row, judge: Option<&ModelJudge>) -> Result<Outcome> {
    let parts = row.source_sentences.or(row.source_text.map(|text| vec![text]));
    let (text, spans) = join(&parts.context("it has neither source_sentences nor source_text")?);
    let mut evidence = Evidence::default();
    let id = evidence.next_id();
    evidence.push(Rc::new(Source::new(id, Rc::new(Document::new(SourceKind::Web, "", text)))));

    let mut review = Review::new("", &format!("{} [{id}]", row.claim.trim()), &evidence);
    let key = review.key_sentences().next().map(|citation| citation.span);
    let section = match judge {
        Some(judge) => {
            judge.judge(&mut review, &evidence)?;
            review.finish(Judge::Present)
        }
        None => review.finish(Judge::Absent),
    };
    let passes =
        |verdict| matches!(verdict, Verdict::Located | Verdict::Supported | Verdict::Inference);

    let label = row.label.unwrap_or_else(|| row.supported.to_string());
    let labelled = row.evidence.unwrap_or_default().concat();
    let found = (!labelled.is_empty() && label != "not_supported").then(|| {
        key.and_then(|key| position(&spans, key)).is_some_and(|at| labelled.contains(&at))
    });
    let accepted = !section.claims.is_empty() && section.claims.iter().all(|c| passes(c.verdict));
    Ok(Outcome { label, supported: row.supported, accepted, found })
}

/// One text with a paragraph for each part, and where the parts are in it.
fn join(parts: &[String]) -> (String, Vec<Span>) {
    let mut text = String::new();
    let spans = parts.iter().map(|part| {
        let span = Span { start: text.len(), end: text.len() + part.len() };
        text.extend([part, "\n\n"]);
        span
    });
    let spans = spans.collect();
    (text, spans)
}

fn position(spans: &[Span], key: Span) -> Option<usize> {
    spans.iter().position(|span| (span.start..span.end).contains(&key.start))
}

impl ModelJudge {
    /// The model that checks citations under the settings in this file.
    pub fn from_file(path: &Path) -> Result<Self> {
        let name = path.display();
        let settings = native::read_settings(path)?;
        let model = settings.worker_model.unwrap_or(settings.model);
        ensure!(
            model.protocol != Protocol::Demo,
            "{name} names no model, and the demo cannot judge"
        );
        let ports = native::live_ports();
        let window = model.known_window().unwrap_or(ASSUMED_WINDOW);
        Ok(Self { model: connect(&model, &ports), ports, window })
    }

    /// Stops short of the repair, after which the claim would no longer be the labelled one.
    fn judge(&self, review: &mut Review, evidence: &Evidence) -> Result<()> {
        let output = (self.window / 4).min(4096);
        while let Some(request) = review
            .next_request(evidence, (self.window - output) as usize, output)
            .filter(|request| request.tools.iter().all(|tool| tool.name == "judge_claims"))
        {
            review.apply(&block_on(self.complete(&request))?, evidence);
        }
        Ok(())
    }

    async fn complete(&self, request: &Request) -> Result<Reply> {
        let mut attempt = 0;
        loop {
            attempt += 1;
            let failure = match self.model.complete(request, &|_| ()).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let delay = retry_delay_ms(&failure, attempt, self.ports.clock.now_ms());
            self.ports
                .clock
                .sleep(delay.ok_or_else(|| anyhow!(failure.describe(Language::English)))?)
                .await;
        }
    }
}

impl Measured {
    /// The mean of the shares of supported rows accepted and of other rows rejected.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        let correct = |supported: bool| {
            let rows = self.0.iter().filter(|outcome| outcome.supported == supported);
            mean(rows.map(|outcome| f64::from(outcome.accepted == supported)))
        };
        mean([correct(true), correct(false)].into_iter().flatten())
    }

    /// The share of rows with labelled sentences whose key sentence is one of them.
    pub fn top1(&self) -> Option<f64> {
        mean(self.0.iter().filter_map(|outcome| outcome.found).map(f64::from))
    }
}

impl fmt::Display for Measured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut labels: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        for outcome in &self.0 {
            let (rows, accepted) = labels.entry(&outcome.label).or_default();
            *rows += 1;
            *accepted += usize::from(outcome.accepted);
        }
        for (label, (rows, accepted)) in labels {
            writeln!(f, "{label}: {accepted} of {rows} accepted")?;
        }
        let (accuracy, top1) = (figure(self.balanced_accuracy()), figure(self.top1()));
        write!(f, "{{\"balanced_accuracy\": {accuracy}, \"top1\": {top1}}}")
    }
}
