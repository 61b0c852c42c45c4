//! Comparing a claim with passages by its words, numbers and quotations.

use super::draft::Statement;
use super::numbers::{self, Number};
use super::script::Script;
use super::{addresses, polarity, quotations};
use crate::evidence::{Evidence, sentences, terms};
use crate::{Citation, Doubt, PassageId, Span};

/// The share of a claim's terms that its sentences must hold. These and the next constant were
/// chosen on labelled claims; see docs/measurements.md.
const ENOUGH: f32 = 0.5;
const ENOUGH_CHINESE: f32 = 0.55;
/// What that share is lowered by when a name is missing.
const MISSING_NAME: f32 = 0.2;
/// The most sentences that a claim is compared with at once, unless it cites more passages.
const MAX_SENTENCES: usize = 3;

/// A claim, ready to be compared.
pub(super) struct Wording {
    /// Its words, as a reader sees them.
    pub text: String,
    pub script: Script,
    /// Sorted and distinct.
    terms: Vec<String>,
    /// The terms that it writes with a capital.
    names: Vec<String>,
    numbers: Vec<Number>,
}

/// How well some passages fit a claim.
#[derive(Default)]
pub(super) struct Fit {
    /// One for each passage, in the order given.
    pub citations: Vec<Citation>,
    /// The sentences that hold the claim, the weightiest first.
    pub sentences: Vec<Citation>,
    /// The share of the claim's words, numbers aside, that those sentences hold.
    pub share: f32,
    /// Whether they hold enough of it, in the same sense.
    pub matches: bool,
    pub lacks_name: bool,
    /// Whether a passage is in another language than the claim.
    pub foreign: bool,
    /// A number or quotation that is not in the passages.
    pub missing: Option<Doubt>,
}

/// A sentence of a passage.
struct Sentence {
    citation: Citation,
    text: String,
    /// Which of the claim's terms it holds.
    holds: Vec<bool>,
    numbers: Vec<Number>,
}

impl Fit {
    pub fn passes(&self) -> bool {
        self.matches && self.missing.is_none()
    }
}

impl Wording {
    pub fn new(statement: &Statement) -> Self {
        let (text, _) = addresses::split(&statement.text);
        let script = Script::of(&text);
        let mut own = terms(&text);
        own.sort_unstable();
        own.dedup();
        let names = if script == Script::English { names(&text) } else { Vec::new() };
        let numbers = numbers::read(&text, statement.columns.is_some());
        Self { text, script, terms: own, names, numbers }
    }

    /// Those of `passages` that hold the claim's sentences, the weightiest first.
    pub fn choose(&self, passages: &[PassageId], evidence: &Evidence) -> Vec<PassageId> {
        let sentences = self.sentences(passages, evidence);
        let mut chosen = Vec::new();
        for sentence in self.supporting(&sentences, MAX_SENTENCES) {
            if !chosen.contains(&sentence.citation.passage) {
                chosen.push(sentence.citation.passage);
            }
        }
        chosen
    }

    /// Compares the claim with `passages` taken together. Its numbers may be `derived` from theirs.
    pub fn fit(&self, passages: &[PassageId], derived: bool, evidence: &Evidence) -> Fit {
        let sentences = self.sentences(passages, evidence);
        let supporting = self.supporting(&sentences, MAX_SENTENCES.max(passages.len()));
        let labels = labels(passages, evidence);
        let texts = passages.iter().filter_map(|&id| evidence.text(id));
        let scripts: Vec<Script> = texts.map(Script::of).collect();

        // A passage need not repeat the subject that its title or heading gives.
        let labelled = terms(&labels);
        let is_held = |at: usize, sentence: &Sentence| sentence.holds.get(at) == Some(&true);
        let held = |wanted: fn(&str) -> bool| {
            let own = self.terms.iter().enumerate().filter(|(_, term)| wanted(term));
            let found = own.clone().filter(|&(at, term)| {
                supporting.iter().any(|sentence| is_held(at, sentence))
                    || (!supporting.is_empty() && labelled.contains(term))
            });
            found.count() as f32 / own.count().max(1) as f32
        };
        let lacks_name = self.terms.iter().enumerate().any(|(at, term)| {
            self.names.contains(term)
                && !labelled.contains(term)
                && !sentences.iter().any(|sentence| is_held(at, sentence))
        });
        let reversed =
            supporting.first().is_some_and(|s| polarity::is_reversed(&self.text, &s.text));
        let score = held(|_| true) - if lacks_name { MISSING_NAME } else { 0.0 };
        let enough = if self.script == Script::Chinese { ENOUGH_CHINESE } else { ENOUGH };
        let is_copy = supporting.first().is_some_and(|sentence| self.is_copy_of(sentence));

        let citation = |&id: &PassageId| self.highlight(id, &supporting, &sentences, evidence);
        Fit {
            citations: passages.iter().filter_map(citation).collect(),
            sentences: supporting.iter().map(|sentence| sentence.citation).collect(),
            share: if is_copy { 1.0 } else { held(|term| !term.starts_with(char::is_numeric)) },
            matches: is_copy || (!reversed && score >= enough - f32::EPSILON),
            lacks_name,
            foreign: scripts.iter().any(|&script| script != self.script),
            missing: self
                .missing_number(&sentences, &labels, derived)
                .or_else(|| self.missing_quotation(&sentences, &labels, &scripts)),
        }
    }

    fn sentences(&self, passages: &[PassageId], evidence: &Evidence) -> Vec<Sentence> {
        let mut found = Vec::new();
        for &id in passages {
            let Some((source, passage)) = evidence.passage(id) else { continue };
            let whole = passage.span.of(&source.document.text);
            let mut spans = sentences(whole);
            if spans.is_empty() {
                spans.push(Span { start: 0, end: whole.len() });
            }
            found.extend(spans.into_iter().map(|span| {
                let (text, _) = addresses::split(span.of(whole));
                let numbers = numbers::read(&text, text.starts_with('|'));
                let own = terms(&text);
                let holds = self.terms.iter().map(|term| own.contains(term)).collect();
                let citation = Citation { passage: id, span: span.shifted(passage.span.start) };
                Sentence { citation, text, holds, numbers }
            }));
        }
        found
    }

    /// Picks sentences one by one, each for what it adds. A term that few of them hold counts for
    /// more, and so does a number, however it is spelled.
    fn supporting<'a>(
        &self,
        sentences: impl IntoIterator<Item = &'a Sentence>,
        limit: usize,
    ) -> Vec<&'a Sentence> {
        let sentences: Vec<&Sentence> = sentences.into_iter().collect();
        if let Some(original) = sentences.iter().find(|sentence| self.is_copy_of(sentence)) {
            return vec![original];
        }
        let features = |sentence: &Sentence| -> Vec<bool> {
            let states = |ours: &Number| sentence.numbers.iter().any(|n| ours.is_stated_by(n));
            sentence.holds.iter().copied().chain(self.numbers.iter().map(states)).collect()
        };
        let table: Vec<Vec<bool>> = sentences.iter().map(|sentence| features(sentence)).collect();
        let rarity = |at: usize| {
            let holders = table.iter().filter(|row| row.get(at) == Some(&true)).count();
            (1.0 + table.len() as f32 / holders.max(1) as f32).ln().sqrt()
        };
        let mut worth: Vec<f32> = (0..self.terms.len() + self.numbers.len()).map(rarity).collect();
        let mut chosen = Vec::new();
        while chosen.len() < limit {
            let gain = |row: &[bool]| -> f32 {
                row.iter().zip(&worth).filter(|(held, _)| **held).map(|(_, worth)| worth).sum()
            };
            let gains =
                sentences.iter().zip(&table).map(|(&sentence, row)| (gain(row), sentence, row));
            let best = gains.rev().max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, sentence, row)) = best.filter(|&(gain, ..)| gain > 0.0) else { break };
            chosen.push(sentence);
            worth
                .iter_mut()
                .zip(row)
                .filter(|(_, held)| **held)
                .for_each(|(worth, _)| *worth = 0.0);
        }
        chosen
    }

    fn is_copy_of(&self, sentence: &Sentence) -> bool {
        !sentence.holds.contains(&false)
            && quotations::key(&sentence.text) == quotations::key(&self.text)
    }

    /// From the first to the last supporting sentence of one passage; all of it if none matches.
    fn highlight(
        &self,
        passage: PassageId,
        supporting: &[&Sentence],
        sentences: &[Sentence],
        evidence: &Evidence,
    ) -> Option<Citation> {
        let is_here = |sentence: &&Sentence| sentence.citation.passage == passage;
        let mut own: Vec<&Sentence> = supporting.iter().copied().filter(is_here).collect();
        if own.is_empty() {
            own = self.supporting(sentences.iter().filter(is_here), 1);
        }
        // A sentence that adds one stray word would only blur the highlight.
        let mut shown: Vec<&Sentence> = Vec::new();
        for sentence in own {
            let is_new = |at: usize| shown.iter().all(|s| s.holds.get(at) == Some(&false));
            let words = sentence.holds.iter().enumerate().filter(|&(at, &held)| held && is_new(at));
            let adds_number = self.numbers.iter().any(|ours| {
                let states = |s: &Sentence| s.numbers.iter().any(|n| ours.is_stated_by(n));
                states(sentence) && !shown.iter().any(|s| states(s))
            });
            if shown.is_empty() || adds_number || words.count() >= (self.terms.len() / 5).max(2) {
                shown.push(sentence);
            }
        }
        let spans = shown.iter().map(|sentence| sentence.citation.span);
        let span = spans.reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) });
        Some(Citation { passage, span: span.unwrap_or(evidence.passage(passage)?.1.span) })
    }

    fn missing_number(&self, sentences: &[Sentence], labels: &str, derived: bool) -> Option<Doubt> {
        let labelled = numbers::read(labels, false);
        let stated: Vec<&Number> =
            sentences.iter().flat_map(|sentence| &sentence.numbers).chain(&labelled).collect();
        // Only what the claim speaks of is an operand: its own figures, then its sentences'.
        let mut operands: Vec<&Number> = Vec::new();
        if derived {
            for passage in sentences.chunk_by(|a, b| a.citation.passage == b.citation.passage) {
                let nearest = self.supporting(passage, 2);
                let nearest = if nearest.is_empty() { passage.iter().collect() } else { nearest };
                operands.extend(nearest.into_iter().flat_map(|sentence| &sentence.numbers));
            }
        }
        let (own, others): (Vec<&Number>, Vec<&Number>) =
            self.numbers.iter().partition(|number| number.is_among(&stated));
        let mut missing = others.into_iter().filter(|number| {
            let follows = |operands: &[&Number]| derived && number.follows_from(operands);
            !follows(&own) && !follows(&operands)
        });
        missing.next().map(|number| Doubt::MissingNumber(number.text.clone()))
    }

    fn missing_quotation(
        &self,
        sentences: &[Sentence],
        labels: &str,
        scripts: &[Script],
    ) -> Option<Doubt> {
        let texts: Vec<&str> = sentences.iter().map(|s| s.text.as_str()).chain([labels]).collect();
        let key = quotations::key(&texts.join(" "));
        // A translated quotation is for the judge.
        let is_translated = |quotation: &str| {
            let script = Script::of(quotation);
            scripts.iter().any(|&theirs| theirs != self.script && theirs != script)
        };
        quotations::quotations(&self.text)
            .into_iter()
            .find(|quotation| !quotations::occurs(quotation, &key) && !is_translated(quotation))
            .map(|quotation| Doubt::MissingQuotation(quotation.to_owned()))
    }
}

/// What is known of passages besides their text: headings, titles, authors, dates and queries.
fn labels(passages: &[PassageId], evidence: &Evidence) -> String {
    let mut labels: Vec<&str> = Vec::new();
    for (source, passage) in passages.iter().filter_map(|&id| evidence.passage(id)) {
        let document = &source.document;
        labels.extend([passage.heading.as_str(), &document.title]);
        let particulars = document.authors.iter().chain(&document.venue).chain(&document.date);
        labels.extend(particulars.map(String::as_str));
        // The year that a query filters on is in none of its rows.
        labels.extend(document.computation.iter().map(|call| call.input.as_str()));
    }
    labels.join("\n; ")
}

/// The terms of words with a capital that is not just the sentence's first letter.
fn names(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words
        .enumerate()
        .filter(|(at, word)| word.chars().skip(usize::from(*at == 0)).any(char::is_uppercase))
        .flat_map(|(_, word)| terms(word))
        .collect()
}
