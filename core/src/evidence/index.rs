//! Ranking passages with BM25.
//!
//! Each document has an index of its own, which never changes. So adding or removing a document
//! costs nothing for the others, and any choice of documents can be searched together.

use super::terms::{each_term, is_unspaced};
use super::{Document, Passage};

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

/// Stands for the title where a passage's position is expected. It sorts after every passage.
const TITLE: u32 = u32::MAX;

/// The terms of one document.
#[derive(Debug)]
pub(super) struct Index {
    /// Sorted by term, then by passage.
    postings: Vec<Posting>,
    passages: Vec<PassageStats>,
    /// The terms in all its passages.
    length: f32,
}

#[derive(Debug, Clone, Copy)]
struct Posting {
    term: u64,
    passage: u32,
    count: u32,
}

#[derive(Debug, Clone, Copy)]
struct PassageStats {
    length: f32,
    weight: f32,
}

/// A passage that matches a query, by its position and that of its document.
#[derive(Debug, Clone, Copy)]
pub(super) struct Match {
    pub document: usize,
    pub passage: usize,
    score: f32,
}

impl Index {
    pub fn new(document: &Document, passages: &[Passage]) -> Self {
        let mut postings = Vec::new();
        post(&mut postings, TITLE, &[&document.title]);
        let stats = (0..TITLE).zip(passages).map(|(position, passage)| {
            let heading = if passage.heading == document.title { "" } else { &passage.heading };
            PassageStats {
                length: post(&mut postings, position, &[heading, passage.span.of(&document.text)]),
                weight: if lists_references(heading) { REFERENCES_WEIGHT } else { 1.0 },
            }
        });
        let passages: Vec<_> = stats.collect();
        postings.sort_unstable_by_key(|posting| (posting.term, posting.passage));
        postings.shrink_to_fit();
        Self { postings, length: passages.iter().map(|passage| passage.length).sum(), passages }
    }

    /// Where `term` occurs in the passages, and its weighted count in the title.
    fn find(&self, term: u64) -> (&[Posting], f32) {
        let start = self.postings.partition_point(|posting| posting.term < term);
        let rest = self.postings.get(start..).unwrap_or_default();
        let found = rest.chunk_by(|a, b| a.term == b.term).next().unwrap_or_default();
        match found {
            [first, ..] if first.term != term => (&[], 0.0),
            [body @ .., last] if last.passage == TITLE => (body, TITLE_WEIGHT * last.count as f32),
            body => (body, 0.0),
        }
    }
}

/// The passages of `indexes` that best match `query`, best first. Where only a document's title
/// matches, its first passage stands for it.
pub(super) fn search(indexes: &[&Index], query: &str, limit: usize) -> Vec<Match> {
    let collection = Collection::new(indexes, query);
    let mut matches: Vec<Match> =
        indexes.iter().enumerate().flat_map(|(at, index)| collection.score(at, index)).collect();
    matches.sort_by(|a, b| b.score.total_cmp(&a.score));
    matches.truncate(limit);
    matches
}

/// What the documents that are searched together say of a query.
struct Collection {
    /// Each term of the query, with its rarity.
    terms: Vec<(u64, f32)>,
    mean_passage: f32,
    mean_document: f32,
}

impl Collection {
    fn new(indexes: &[&Index], query: &str) -> Self {
        let mut hashes = Vec::new();
        push_hashes(&mut hashes, query);
        hashes.sort_unstable();
        hashes.dedup();
        let passages = indexes.iter().map(|index| index.passages.len()).sum::<usize>() as f32;
        let length = indexes.iter().map(|index| index.length).sum::<f32>().max(1.0);
        let rarity = |term| {
            let holders = indexes.iter().map(|index| match index.find(term) {
                (body, in_title) if in_title > 0.0 => body.len().max(1),
                (body, _) => body.len(),
            });
            ((passages + 1.0) / (holders.sum::<usize>() as f32 + 0.5)).ln().max(0.01)
        };
        Self {
            terms: hashes.into_iter().map(|term| (term, rarity(term))).collect(),
            mean_passage: length / passages,
            mean_document: length / indexes.len() as f32,
        }
    }

    fn score(&self, document: usize, index: &Index) -> Vec<Match> {
        // What every passage gets from the title and from the document as a whole.
        let mut shared = 0.0;
        let mut gains: Vec<(u32, f32)> = Vec::new();
        for &(term, rarity) in &self.terms {
            let (body, in_title) = index.find(term);
            let total = in_title + body.iter().map(|posting| posting.count as f32).sum::<f32>();
            let own = rarity * (1.0 - DOCUMENT_SHARE);
            let from_title = saturate(in_title, 1.0);
            shared += rarity * DOCUMENT_SHARE * saturate(total, index.length / self.mean_document);
            shared += own * from_title;
            gains.extend(body.iter().filter_map(|posting| {
                let length = index.passages.get(posting.passage as usize)?.length;
                let gain = saturate(in_title + posting.count as f32, length / self.mean_passage);
                Some((posting.passage, own * (gain - from_title).max(0.0)))
            }));
        }
        if gains.is_empty() && shared > 0.0 {
            gains.push((0, 0.0));
        }
        gains.sort_by_key(|&(passage, _)| passage);
        let matches = gains.chunk_by(|a, b| a.0 == b.0).filter_map(|gains| {
            let passage = gains.first()?.0 as usize;
            let score = shared + gains.iter().map(|(_, gain)| gain).sum::<f32>();
            Some(Match { document, passage, score: score * index.passages.get(passage)?.weight })
        });
        matches.collect()
    }
}

fn saturate(count: f32, relative_length: f32) -> f32 {
    count / (count + K1 * (1.0 - B + B * relative_length))
}

/// Adds the postings of one passage, and returns how many terms it has.
fn post(postings: &mut Vec<Posting>, passage: u32, texts: &[&str]) -> f32 {
    let mut hashes = Vec::new();
    texts.iter().for_each(|text| push_hashes(&mut hashes, text));
    let length = hashes.len() as f32;
    // A word of one character matches no pair, so single characters are indexed as well.
    let singles = texts.iter().flat_map(|text| text.chars()).filter(|&c| is_unspaced(c));
    hashes.extend(singles.map(|c| hash(c.encode_utf8(&mut [0; 4]).as_bytes())));
    hashes.sort_unstable();
    postings.extend(hashes.chunk_by(|a, b| a == b).filter_map(|same| {
        Some(Posting { term: *same.first()?, passage, count: same.len().try_into().ok()? })
    }));
    length
}

/// Adds the terms of `text`. One that mixes letters and digits also adds its parts, so that "GPT4"
/// finds "GPT-4".
fn push_hashes(hashes: &mut Vec<u64>, text: &str) {
    each_term(text, |term| {
        let term = term.as_bytes();
        hashes.push(hash(term));
        let parts = term.chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
        if term.is_ascii() {
            hashes.extend(parts.filter(|part| part.len() < term.len()).map(hash));
        }
    });
}

/// FNV-1a. With 64 bits, two terms of one library all but never collide.
fn hash(term: &[u8]) -> u64 {
    term.iter().fold(0xCBF2_9CE4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    })
}

/// Whether `heading` is that of a reference list.
#[rustfmt::skip]
pub(super) fn lists_references(heading: &str) -> bool {
    let name = heading.trim_matches(|c: char| !c.is_alphabetic());
    name.len() < 32 && matches!(
        &*name.to_lowercase(),
        "references" | "references and notes" | "references cited" | "reference list"
            | "bibliography" | "works cited" | "literature cited" | "literaturverzeichnis"
            | "références" | "bibliographie" | "referencias" | "参考文献" | "参考资料"
    )
}
