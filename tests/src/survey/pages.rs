//! The workload's pages, each with a fact planted in it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Result, ensure};

use super::TOPICS;
use crate::mock::Page;

const PAGES_A_SEARCH: usize = 5;
const PAGE_CHARS: usize = 10_000;

pub(super) struct Planted {
    pub query: &'static str,
    pub page: Page,
    pub fact: String,
    /// How many of the query's four words the fact has.
    pub shared_words: usize,
}

pub(super) fn plant(folder: &Path, seed: u64) -> Result<Vec<Planted>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    ensure!(!paths.is_empty(), "{} is empty", folder.display());
    let queries = TOPICS.iter().flat_map(|(_, queries)| queries);
    let slots = queries.flat_map(|&query| [query; PAGES_A_SEARCH]).zip(paths.iter().cycle());
    let planted = slots.enumerate().map(|(number, (query, path))| {
        let mut words: Vec<_> = query.split(' ').collect();
        words.sort_by_key(|word| roll((seed, number, word)));
        // Every other fact has one or two of the four words; the rest have three or four.
        let shared_words = 1 + number % 2 * 2 + roll((seed, number, "count")) % 2;
        words.truncate(shared_words);
        let fact = format!(
            "In {} a panel of {} teams put {} at {} percent, which was more than it had expected.",
            1980 + number,
            200 + roll((seed, number, "teams")) % 700,
            words.join(" and "),
            11 + roll((seed, number, "share")) % 80,
        );
        let text: String = fs::read_to_string(path)?.chars().take(PAGE_CHARS).collect();
        let title = path.file_stem().unwrap_or_default().to_string_lossy().replace('-', " ");
        let text = insert(text, &fact, roll((seed, number, "depth")));
        let page = Page { url: format!("https://pages.example/{number}"), title, text };
        Ok(Planted { query, page, fact, shared_words })
    });
    planted.collect()
}

/// Puts `fact` after one of the text's sentences, inside that sentence's paragraph.
fn insert(mut text: String, fact: &str, chance: usize) -> String {
    let stops = text.match_indices('.').map(|(at, _)| at + 1);
    let is_end = |&at: &usize| text.get(at..).is_some_and(|rest| rest.starts_with([' ', '\n']));
    let ends: Vec<_> = stops.filter(is_end).collect();
    let at = ends.get(chance % ends.len().max(1)).copied().unwrap_or(text.len());
    text.insert_str(at, &format!(" {fact}"));
    text
}

fn roll(what: impl Hash) -> usize {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    (hasher.finish() >> 33) as usize
}
