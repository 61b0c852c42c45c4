//! What holds for any text.

use footnote_core::internal::evidence::{Evidence, sentences};
use footnote_core::internal::report::cite::{Judge, Review, marked};
use footnote_core::{Section, Span, Verdict};
use footnote_tests::judge::agree;
use footnote_tests::shared;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::support::*;

const WORDS: &[&str] = &[
    "kelp",
    "forests",
    "Hull",
    "12%",
    "1,200",
    "海带",
    "森林储存",
    "𠮷野家",
    "👩‍👩‍👧",
    "🇨🇳",
    "cafe\u{301}",
    "Z\u{36B}\u{343}algo",
    "İstanbul",
    "ﬁnal",
    "ＧＰＵ",
    "हिन्दी",
    "مرحبا",
];

const SYNTAX: &[&str] = &[
    " ",
    " ",
    ". ",
    "。",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    "# ",
    "- ",
    "1. ",
    "> ",
    "|",
    "\n|---|---|\n",
    "```",
    "`",
    "*",
    "**",
    "\\",
    "[",
    "]",
    "(",
    ")",
    "](",
    "<b>",
    "\"",
    "“",
    "”",
    "'",
    "…",
    "[s1p1]",
    "[s1]",
    "[s1p2-4294967295]",
    "[s99999999999p1]",
    "[inference]",
    "[7]",
    "https://example.org/s1",
    "万",
    "亿",
    "十",
    "点",
    "分之",
    "million",
    "about ",
    "0",
    ".",
    ",",
    "-",
    "99999999999999999999",
    "not ",
    "\u{A0}",
];

fn prose() -> impl Strategy<Value = String> {
    let sentence =
        (prop::collection::vec(select(WORDS), 1..30), select(&[". ", "。", "！", ".\n\n"][..]))
            .prop_map(|(words, stop)| format!("Note {}{stop}", words.join(" ")));
    prop::collection::vec(sentence, 1..20).prop_map(|sentences| sentences.concat())
}

fn noise() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        2 => select(WORDS).prop_map(String::from),
        5 => select(SYNTAX).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..80).prop_map(|pieces| pieces.concat())
}

/// Claims are in order and apart, and each highlight is some whole characters of its passage.
fn assert_sound(section: &Section, evidence: &Evidence) {
    let mut end = 0;
    for claim in &section.claims {
        assert!(end <= claim.span.start && !claim.span.of(&section.markdown).is_empty());
        end = claim.span.end;
        assert!(claim.verdict.is_doubtful() || !claim.citations.is_empty());
        for citation in &claim.citations {
            let Span { start, end } = citation.span;
            let is_within = evidence.passage(citation.passage).is_some_and(|(source, passage)| {
                (passage.span.start <= start && start < end && end <= passage.span.end)
                    && source.document.text.get(start..end).is_some()
            });
            assert!(is_within, "{citation:?}");
        }
    }
}

/// Copies each sentence of `s1` into a draft, and gives those that are not found just as they were.
fn misplaced_copies(evidence: &Evidence) -> Vec<String> {
    let mut misplaced = Vec::new();
    for id in evidence.sources().iter().take(1).flat_map(|source| source.passage_ids()) {
        let passage = evidence.text(id).unwrap_or_default();
        for sentence in sentences(passage).into_iter().map(|span| span.of(passage)) {
            let draft = format!("{} [{id}]", sentence.replace('\n', " "));
            let section = Review::new("", &draft, evidence).finish(Judge::Absent);
            let is_prose =
                sentence.starts_with(char::is_alphabetic) && sentence.ends_with(['.', '。', '！']);
            if is_prose
                && (verdicts(&section) != [Verdict::Located]
                    || highlights(&section, evidence) != [sentence])
            {
                misplaced.push(format!(
                    "{sentence} => {:?} {:?}",
                    section.claims,
                    highlights(&section, evidence)
                ));
            }
        }
    }
    misplaced
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_copied_sentence_is_highlighted_exactly_as_it_is_stored(text in prose()) {
        prop_assert_eq!(misplaced_copies(&evidence_of(&[&text])), [""; 0]);
    }

    #[test]
    fn any_draft_on_any_source_gives_sound_spans(source in noise(), drafts in prop::collection::vec(noise(), 8)) {
        let evidence = evidence_of(&[&source]);
        for draft in drafts.iter().chain([&source]) {
            let (section, _) = judged_within(&evidence, draft, 3000, agree);
            assert_sound(&section, &evidence);
            assert_sound(&Review::new("", &marked(&section), &evidence).finish(Judge::Absent), &evidence);
        }
    }
}

#[test]
fn every_sentence_of_real_articles_is_located_when_copied() {
    let Some(root) = shared("data/open-source-guides") else { return };
    let folders = std::fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path());
    let files =
        folders.filter(|path| path.is_dir()).flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let articles: Vec<String> =
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(!articles.is_empty());
    let misplaced = articles.iter().flat_map(|article| misplaced_copies(&evidence_of(&[article])));
    assert_eq!(misplaced.collect::<Vec<_>>().join("\n\n"), "");
}

#[test]
fn real_reports_are_cut_into_claims_that_leave_their_structure_whole() {
    let Some(folder) = shared("data/deep-research-bench/reports") else { return };
    for file in std::fs::read_dir(folder).unwrap() {
        let section = checked(&std::fs::read_to_string(file.unwrap().path()).unwrap());
        assert_sound(&section, &companies());
        assert!(section.claims.len() > 10);
        for (claim, text) in section.claims.iter().zip(claim_texts(&section)) {
            let before = Span { start: 0, end: claim.span.start }.of(&section.markdown);
            let has_block_mark = ["- ", "# ", "|"].iter().any(|mark| text.starts_with(mark));
            let cuts_block = has_block_mark && before.trim_end_matches(' ').ends_with('\n');
            assert!(!cuts_block && !text.contains("\n\n"), "{text}");
        }
    }
}
