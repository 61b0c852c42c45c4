//! Taking one section through its checks, the judge and one repair.

use serde::{Deserialize, Serialize};

use super::ask::{Rewrite, Ruling, Shown, Task};
use super::check::check;
use super::draft::{self, Placed};
use super::item::{Item, Version};
use super::markers::Mark;
use super::transitions::is_transition;
use crate::evidence::Evidence;
use crate::model::{Reply, Request, truncate_to_tokens};
use crate::{Citation, Claim, Doubt, PassageId, Section, Span, Verdict};

/// How many passages of its neighbours stand in for a sentence's own.
const MAX_NEARBY: usize = 4;
/// How many passages the repairer is offered besides the cited ones.
const OFFERED_PASSAGES: usize = 2;
/// The most claims in one request, however large the window: long lists get careless answers.
const MAX_BATCH: usize = 80;
const MAX_CONTEXT_TOKENS: usize = 50;

/// The check of one section. It does no I/O: the caller sends each request and applies the reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Review {
    heading: String,
    /// The draft without its markers.
    markdown: String,
    items: Vec<Item>,
    /// The open request and the items that it showed. A reply counts for no others.
    asked: Option<(Task, Vec<usize>)>,
}

/// Whether a model was meant to judge the claims.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Judge {
    /// There is none, so `located` stands.
    Absent,
    /// There is one, so what it did not judge is `unchecked`.
    Present,
}

impl Review {
    /// Makes the checks that need no model. `draft` is Markdown with markers such as `[s3p12]`.
    pub fn new(heading: &str, draft: &str, evidence: &Evidence) -> Self {
        let (markdown, placed) = draft::read(draft);
        let items = first_checks(&placed, evidence).collect();
        Self { heading: heading.to_owned(), markdown, items, asked: None }
    }

    /// As [`new`](Self::new), but awaits `pause` after each claim: a long section's checks would
    /// otherwise freeze a page.
    pub async fn paced(
        heading: &str,
        draft: &str,
        evidence: &Evidence,
        mut pause: impl AsyncFnMut(),
    ) -> Self {
        let (markdown, placed) = draft::read(draft);
        let mut items = Vec::new();
        for item in first_checks(&placed, evidence) {
            items.push(item);
            pause().await;
        }
        Self { heading: heading.to_owned(), markdown, items, asked: None }
    }

    /// What to ask a model next: to judge, then to repair, then to judge the repairs. `None` when
    /// nothing is left. A claim that cannot fit in `max_prompt_tokens` is never judged.
    pub fn next_request(
        &mut self,
        evidence: &Evidence,
        max_prompt_tokens: usize,
        max_output_tokens: u32,
    ) -> Option<Request> {
        loop {
            let (task, mut waiting) = self.waiting()?;
            waiting.truncate(MAX_BATCH);
            let shown: Vec<_> =
                waiting.iter().filter_map(|&at| self.show(task, at, evidence)).collect();
            let request =
                task.request(&self.heading, &shown, evidence, max_prompt_tokens, max_output_tokens);
            if let Some((request, count)) = request {
                waiting.truncate(count);
                self.asked = Some((task, waiting));
                return Some(request);
            }
            self.items.get_mut(*waiting.first()?)?.note_asked(task);
        }
    }

    /// Takes in the reply to the last request. Any reply brings the review closer to its end.
    pub fn apply(&mut self, reply: &Reply, evidence: &Evidence) {
        let Some((task, shown)) = self.asked.take() else { return };
        let (rulings, rewrites): (Vec<Ruling>, Vec<Rewrite>) = match task {
            Task::Judge => (task.entries(reply), Vec::new()),
            Task::Repair => (Vec::new(), task.entries(reply)),
        };
        for at in shown {
            let Some(item) = self.items.get_mut(at) else { continue };
            item.note_asked(task);
            let mut own = rulings.iter().filter(|ruling| ruling.claim == at + 1);
            // Two different verdicts on one claim are no verdict.
            if let Some(ruling) = own.next().filter(|first| own.all(|r| r.verdict == first.verdict))
            {
                item.rule(ruling, evidence);
            }
            if let Some(rewrite) = rewrites.iter().find(|rewrite| rewrite.claim == at + 1) {
                item.rewrite(&rewrite.text, evidence);
            }
        }
    }

    /// The draft that it checks, without markers.
    pub fn draft(&self) -> &str {
        &self.markdown
    }

    /// The section as it stands, with the repairs that passed.
    pub fn finish(&self, judge: Judge) -> Section {
        let mut section = Section { heading: self.heading.clone(), ..Section::default() };
        let mut copied = 0;
        for item in self.items.iter().filter(|item| !item.excused) {
            let Version { statement, finding, .. } = item.standing();
            section
                .markdown
                .push_str(Span { start: copied, end: item.span.start }.of(&self.markdown));
            copied = item.span.end;
            let span = Span { start: 0, end: statement.text.len() }.shifted(section.markdown.len());
            section.markdown.push_str(&statement.text);
            let (verdict, doubt) = if judge == Judge::Present
                && finding.open
                && finding.verdict != Verdict::Unsupported
            {
                (Verdict::Unchecked, Some(Doubt::NotJudged))
            } else {
                (finding.verdict, finding.doubt.clone())
            };
            section.claims.push(Claim {
                span,
                verdict,
                doubt,
                citations: finding.citations.clone(),
            });
        }
        section.markdown.push_str(self.markdown.get(copied..).unwrap_or_default());
        section
    }

    /// For each claim that has one, the sentence of its passages that holds most of it.
    pub fn key_sentences(&self) -> impl Iterator<Item = Citation> {
        self.items.iter().filter_map(|item| item.standing().finding.key)
    }

    /// The next task, and the items that wait for it.
    fn waiting(&self) -> Option<(Task, Vec<usize>)> {
        [Task::Judge, Task::Repair].into_iter().find_map(|task| {
            let waiting = self.items.iter().enumerate().filter(|(_, item)| item.awaits(task));
            let waiting: Vec<usize> = waiting.map(|(at, _)| at).collect();
            (!waiting.is_empty()).then_some((task, waiting))
        })
    }

    fn show(&self, task: Task, at: usize, evidence: &Evidence) -> Option<Shown<'_>> {
        let item = self.items.get(at)?;
        let Version { statement, finding, .. } = item.latest();
        let mut passages = finding.citations.clone();
        if task == Task::Repair {
            let offered = evidence.search(&statement.text, OFFERED_PASSAGES).into_iter();
            let offered = offered.filter(|&id| finding.citations.iter().all(|c| c.passage != id));
            passages.extend(offered.filter_map(|passage| {
                Some(Citation { passage, span: evidence.passage(passage)?.1.span })
            }));
        }
        // In a batch the claim before is usually there anyway, so context is sent only where it is not.
        let previous = at.checked_sub(1).and_then(|before| self.items.get(before));
        let previous = previous.filter(|item| !item.awaits(task) && statement.columns.is_none());
        Some(Shown {
            claim: at + 1,
            follows: previous.map(|item| {
                truncate_to_tokens(&item.standing().statement.text, MAX_CONTEXT_TOKENS)
            }),
            columns: statement.columns.as_deref(),
            text: &statement.text,
            inference: statement.marks.contains(&Mark::Inference),
            problem: finding.doubt.as_ref().filter(|_| task == Task::Repair).map(problem),
            passages,
        })
    }
}

fn first_checks(placed: &[Placed], evidence: &Evidence) -> impl Iterator<Item = Item> {
    let claims = placed.iter().enumerate().filter(|(_, own)| !is_transition(&own.statement));
    claims.map(|(at, Placed { statement, span, .. })| {
        let finding = check(statement, &nearby(placed, at, evidence), evidence);
        Item::new(*span, statement.clone(), finding)
    })
}

/// The passages that stand in for those of the statement at `at`. For a fact they are those of the
/// next or else the last marked sentence of its paragraph; for an inference, those before it.
fn nearby(placed: &[Placed], at: usize, evidence: &Evidence) -> Vec<PassageId> {
    /// How many statements away a marker still counts.
    const REACH: usize = 8;
    let Some((before, [own, after @ ..])) = placed.split_at_checked(at) else { return Vec::new() };
    let cited = |other: &Placed| -> Vec<PassageId> {
        let ids = other.statement.marks.iter().filter_map(|mark| match *mark {
            Mark::Passage(id) => evidence.passage(id).map(|_| id),
            _ => None,
        });
        ids.collect()
    };
    let before = before.iter().rev().take(REACH);
    let found: Vec<PassageId> = if own.statement.marks.contains(&Mark::Inference) {
        before.flat_map(cited).collect()
    } else {
        let paragraph = after.iter().take(REACH).chain(before).filter(|p| p.block == own.block);
        paragraph.map(cited).find(|ids| !ids.is_empty()).unwrap_or_default()
    };
    let mut nearby = Vec::new();
    for id in found {
        if nearby.len() < MAX_NEARBY && !nearby.contains(&id) {
            nearby.push(id);
        }
    }
    nearby
}

/// A doubt, worded for the repairer.
fn problem(doubt: &Doubt) -> String {
    match doubt {
        Doubt::UnknownMarker(marker) => format!("[{marker}] names no passage."),
        Doubt::UnknownAddress(address) => format!("{address} is not the address of a source."),
        Doubt::MissingNumber(number) => format!("The number {number} is not in its passages."),
        Doubt::MissingQuotation(words) => {
            format!("The quotation “{words}” is not in its passages.")
        }
        Doubt::Judged(reason) => reason.clone(),
        Doubt::NoPassage | Doubt::OtherLanguage | Doubt::NotJudged => {
            "No passage says this.".into()
        }
    }
}
