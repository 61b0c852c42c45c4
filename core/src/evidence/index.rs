//! Ranking passages with BM25.
//!
//! An index only grows. A search names the documents that it wants, and takes its statistics from
//! those alone, so a document that is left out or removed has no say in the ranking.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;

use super::passages::passages;
use super::terms::{each_term_of, each_word, is_unspaced};
use super::{Document, Passage, Span};

/// How soon repeats of a term stop counting. The textbook value.
const K1: f32 = 1.2;
/// How much length counts against a text. The textbook value.
const B: f32 = 0.75;
/// A word in the title counts as this many in the text.
const TITLE_WEIGHT: f32 = 2.0;
/// The part of a passage's score that comes from its whole document.
const DOCUMENT_SHARE: f32 = 0.5;
/// A reference list repeats a paper's key words but states nothing.
const REFERENCES_WEIGHT: f32 = 0.3;

/// The terms of some documents, which are numbered from 0 as they are added. It keeps no text.
#[derive(Debug, Default)]
pub struct Index {
    /// Each term's place in `postings`.
    terms: ByHash<usize>,
    /// The same for each word of letters that has been met, since stemming is most of the work.
    /// A stop word has none.
    words: ByHash<Option<usize>>,
    /// For each term, the slots that hold it, in order.
    postings: Vec<Vec<Posting>>,
    /// Each document's title, then its passages.
    slots: Vec<Slot>,
    documents: Vec<Extent>,
}

#[derive(Debug, Clone, Copy)]
struct Posting {
    slot: u32,
    count: u32,
}

#[derive(Debug, Clone, Copy)]
struct Slot {
    document: usize,
    span: Span,
    /// In terms.
    length: f32,
    weight: f32,
}

#[derive(Debug)]
struct Extent {
    title: usize,
    passages: Range<usize>,
    /// The terms in all its passages.
    length: f32,
}

/// A passage that matches a query.
#[derive(Debug, Clone, Copy)]
pub struct Match {
    /// Its document's number.
    pub document: usize,
    /// Where it is in the document's text.
    pub span: Span,
    /// Which of the indexes that were searched together holds it.
    pub(super) index: usize,
    score: f32,
}

impl Index {
    /// Adds a document, and gives its number; `None` if it has no passage.
    pub fn add(&mut self, document: &Document) -> Option<usize> {
        let passages = passages(document);
        (!passages.is_empty()).then(|| self.add_passages(document, &passages))
    }

    /// The passages of the `wanted` documents that best match `query`, best first.
    pub fn find(&self, query: &str, limit: usize, wanted: impl Fn(usize) -> bool) -> Vec<Match> {
        search(&[self], query, limit, wanted)
    }

    /// An index to which nothing more will be added.
    pub(super) fn of(document: &Document, passages: &[Passage]) -> Self {
        let mut index = Self::default();
        index.add_passages(document, passages);
        index.postings.iter_mut().for_each(Vec::shrink_to_fit);
        Self { words: ByHash::default(), ..index }
    }

    fn add_passages(&mut self, document: &Document, passages: &[Passage]) -> usize {
        let (number, title) = (self.documents.len(), self.slots.len());
        let length = self.post(&document.title);
        self.slots.push(Slot { document: number, span: Span::default(), length, weight: 0.0 });
        let mut total = 0.0;
        for &Passage { span, ref heading } in passages {
            let heading = if *heading == document.title { "" } else { heading };
            let length = self.post(heading) + self.post(span.of(&document.text));
            let weight = if lists_references(heading) { REFERENCES_WEIGHT } else { 1.0 };
            self.slots.push(Slot { document: number, span, length, weight });
            total += length;
        }
        self.documents.push(Extent { title, passages: title + 1..self.slots.len(), length: total });
        number
    }

    /// Adds `text` to the next slot, and returns how many terms it has.
    fn post(&mut self, text: &str) -> f32 {
        let mut length = 0_u32;
        each_word(text, |word| {
            let key = hash(word.as_bytes());
            if let Some(&known) = self.words.get(&key) {
                if let Some(term) = known {
                    self.count(term);
                    length += 1;
                }
                return;
            }
            let mut last = None;
            each_hash(word, |term| {
                let term = self.place(term);
                self.count(term);
                (last, length) = (Some(term), length + 1);
            });
            if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
                self.words.insert(key, last);
            }
            // A word of one character matches no pair, so single characters are indexed as well.
            for c in word.chars().filter(|&c| is_unspaced(c)) {
                let term = self.place(hash(c.encode_utf8(&mut [0; 4]).as_bytes()));
                self.count(term);
            }
        });
        length as f32
    }

    fn place(&mut self, term: u64) -> usize {
        *self.terms.entry(term).or_insert_with(|| {
            self.postings.push(Vec::new());
            self.postings.len() - 1
        })
    }

    fn count(&mut self, term: usize) {
        let slot = self.slots.len() as u32;
        let Some(postings) = self.postings.get_mut(term) else { return };
        match postings.last_mut() {
            Some(last) if last.slot == slot => last.count += 1,
            _ => postings.push(Posting { slot, count: 1 }),
        }
    }

    /// Where `term` occurs in each of the `wanted` documents that has it.
    fn occurrences(&self, term: u64, wanted: &impl Fn(usize) -> bool) -> Vec<Occurrences<'_>> {
        let postings = self.terms.get(&term).and_then(|&place| self.postings.get(place));
        let mut rest = postings.map_or(&[][..], Vec::as_slice);
        let mut found = Vec::with_capacity(rest.len().min(self.documents.len()));
        while let [first, ..] = rest
            && let Some(&Slot { document, .. }) = self.slots.get(first.slot as usize)
            && let Some(extent) = self.documents.get(document)
        {
            let own = rest.iter().take_while(|each| (each.slot as usize) < extent.passages.end);
            let (own, others) = rest.split_at(own.count());
            rest = others;
            let (in_title, body) = match own {
                [title, body @ ..] if title.slot as usize == extent.title => (title.count, body),
                body => (0, body),
            };
            if wanted(document) {
                let in_title = TITLE_WEIGHT * in_title as f32;
                found.push(Occurrences { document, length: extent.length, in_title, body });
            }
        }
        found
    }
}

/// One term in one document.
struct Occurrences<'a> {
    document: usize,
    /// The document's.
    length: f32,
    /// Its weighted count in the title.
    in_title: f32,
    body: &'a [Posting],
}

/// The best passages of several indexes, ranked as if they were one. Where only a document's title
/// matches, its first passage stands for it.
pub(super) fn search(
    indexes: &[&Index],
    query: &str,
    limit: usize,
    wanted: impl Fn(usize) -> bool,
) -> Vec<Match> {
    let mut terms = Vec::new();
    each_word(query, |word| each_hash(word, |term| terms.push(term)));
    terms.sort_unstable();
    terms.dedup();

    let (mut documents, mut passages, mut length) = (0.0, 0.0, 0.0_f64);
    for (number, extent) in indexes.iter().flat_map(|index| index.documents.iter().enumerate()) {
        if wanted(number) {
            documents += 1.0;
            passages += extent.passages.len() as f32;
            length += f64::from(extent.length);
        }
    }
    let length = length.max(1.0) as f32;
    let means = Means { passage: length / passages, document: length / documents };

    let mut tallies: Vec<_> = indexes.iter().map(|index| Tally::new(index)).collect();
    for term in terms {
        let found: Vec<_> = indexes.iter().map(|index| index.occurrences(term, &wanted)).collect();
        let holders: usize = found.iter().flatten().map(|each| each.body.len().max(1)).sum();
        let rarity = ((passages + 1.0) / (holders as f32 + 0.5)).ln().max(0.01);
        for (tally, found) in tallies.iter_mut().zip(found) {
            found.iter().for_each(|occurrences| tally.add(occurrences, rarity, means));
        }
    }

    let mut matches = Vec::new();
    tallies.iter().enumerate().for_each(|(at, tally)| tally.list(at, &mut matches));
    let place = |each: &Match| (each.index, each.document, each.span.start);
    let order = |a: &Match, b: &Match| b.score.total_cmp(&a.score).then(place(a).cmp(&place(b)));
    if limit < matches.len() {
        matches.select_nth_unstable_by(limit, order);
        matches.truncate(limit);
    }
    matches.sort_unstable_by(order);
    matches
}

/// The mean lengths of what is searched.
#[derive(Clone, Copy)]
struct Means {
    passage: f32,
    document: f32,
}

/// The scores so far in one index.
struct Tally<'a> {
    index: &'a Index,
    /// By document: what every passage gets from the title and from the document as a whole.
    shared: Vec<f32>,
    /// By slot: what a passage adds to that. Above zero if it holds a term.
    gains: Vec<f32>,
}

impl<'a> Tally<'a> {
    fn new(index: &'a Index) -> Self {
        let (shared, gains) = (vec![0.0; index.documents.len()], vec![0.0; index.slots.len()]);
        Self { index, shared, gains }
    }

    fn add(&mut self, found: &Occurrences<'_>, rarity: f32, means: Means) {
        let &Occurrences { document, length, in_title, body } = found;
        let (own, from_title) = (rarity * (1.0 - DOCUMENT_SHARE), saturate(in_title, 1.0));
        let mut total = in_title;
        for &Posting { slot, count } in body {
            total += count as f32;
            if let Some(gain) = self.gains.get_mut(slot as usize)
                && let Some(slot) = self.index.slots.get(slot as usize)
            {
                let score = saturate(in_title + count as f32, slot.length / means.passage);
                *gain += (own * (score - from_title)).max(f32::MIN_POSITIVE);
            }
        }
        if let Some(shared) = self.shared.get_mut(document) {
            *shared += rarity * DOCUMENT_SHARE * saturate(total, length / means.document);
            *shared += own * from_title;
        }
    }

    fn list(&self, index: usize, matches: &mut Vec<Match>) {
        let documents = self.shared.iter().zip(&self.index.documents);
        for (shared, Extent { passages, .. }) in documents.filter(|(shared, _)| **shared > 0.0) {
            let slots = self.index.slots.get(passages.clone()).unwrap_or_default();
            let gains = self.gains.get(passages.clone()).unwrap_or_default();
            let scored = |slot: &Slot, gain: f32| {
                let score = (shared + gain) * slot.weight;
                Match { index, document: slot.document, span: slot.span, score }
            };
            let before = matches.len();
            for (slot, &gain) in slots.iter().zip(gains).filter(|(_, gain)| **gain > 0.0) {
                matches.push(scored(slot, gain));
            }
            if matches.len() == before {
                matches.extend(slots.first().map(|slot| scored(slot, 0.0)));
            }
        }
    }
}

fn saturate(count: f32, relative_length: f32) -> f32 {
    count / (count + K1 * (1.0 - B + B * relative_length))
}

/// Visits the terms of a word. One that mixes letters and digits also gives its parts, so that
/// "GPT4" finds "GPT-4".
fn each_hash(word: &str, mut visit: impl FnMut(u64)) {
    each_term_of(word, |term| {
        let term = term.as_bytes();
        visit(hash(term));
        let parts = term.chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
        if term.is_ascii() {
            parts.filter(|part| part.len() < term.len()).map(hash).for_each(&mut visit);
        }
    });
}

/// FNV-1a. With 64 bits, two terms or texts of one library all but never collide.
pub(super) fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}

/// A map whose keys are hashes already.
type ByHash<T> = HashMap<u64, T, BuildHasherDefault<Folded>>;

#[derive(Default)]
struct Folded(u64);

impl Hasher for Folded {
    fn write(&mut self, bytes: &[u8]) {
        self.write_u64(hash(bytes));
    }

    /// A table goes by the low bits, which FNV mixes least.
    fn write_u64(&mut self, key: u64) {
        self.0 = key ^ (key >> 32);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Whether `heading` is that of a reference list.
#[rustfmt::skip]
pub fn lists_references(heading: &str) -> bool {
    let name = heading.trim_matches(|c: char| !c.is_alphabetic());
    name.len() < 32 && matches!(
        &*name.to_lowercase(),
        "references" | "references and notes" | "references cited" | "reference list"
            | "bibliography" | "works cited" | "literature cited" | "literaturverzeichnis"
            | "références" | "bibliographie" | "referencias" | "参考文献" | "参考资料"
    )
}
