//! What research costs, in figures that repeat exactly.

use footnote_tests::lab::{Act, Lab, Role};
use footnote_tests::shared;
use footnote_tests::survey::Survey;
use serde_json::json;

use crate::ask;

#[test]
fn the_3x3x5_workload_is_cheap_and_keeps_its_evidence() {
    let Some(articles) = shared("data/open-source-guides/en") else { return };
    let tallies: Vec<_> =
        (0..3).map(|seed| Survey::new(&articles, seed).unwrap().simulate().unwrap()).collect();

    for tally in &tallies {
        assert!(tally.calls <= 34 && tally.chain <= 13 && tally.characters <= 370_000, "{tally:?}");
    }
    let kept: usize = tallies.iter().map(|tally| tally.facts_kept).sum();
    let planted: usize = tallies.iter().map(|tally| tally.facts).sum();
    assert!(planted == 3 * 45 && kept * 10 >= planted * 9, "{kept} of {planted}");
}

const KELP: &str = "https://example.org/kelp";

/// What a sub-agent is shown of a long page by a search for otters, and then by reading `s1p9`.
fn shown_of_a_long_page() -> (String, String) {
    let filler = "The tide comes in over the rocks and goes out again by evening. ".repeat(7);
    let mut paragraphs = vec![filler.clone(); 10];
    paragraphs[2] = format!("Otters hold hands, and otters sleep afloat. {filler}");
    paragraphs[8] =
        format!("{filler} What do otters eat? Urchins from the [kelp]({KELP}). Gulls wait.");
    let lab = Lab::new(|call| match (call.role, call.nth) {
        (Role::Researcher, 0) => Some(Act::call("web_search", json!({"query": "otters sleep"}))),
        (Role::Researcher, 1) => Some(Act::call("read", json!({"source": "s1p9"}))),
        _ => None,
    });
    let lab = lab.with_web(&[("https://example.org/shore", &paragraphs.join("\n\n"))]);
    lab.run(ask("/search otters")).unwrap();
    let turns = lab.calls_as(Role::Researcher);
    (turns[1].text(), turns[2].text())
}

#[test]
fn a_search_shows_the_best_passage_and_matching_sentences_and_reading_shows_the_rest() {
    let (searched, read) = shown_of_a_long_page();

    assert!(searched.contains("otters sleep afloat. The tide comes in"));
    assert!(searched.contains("[s1p9]\n… What do otters eat? Urchins from the kelp. …\n"));
    assert!(!searched.contains(KELP) && !searched.contains("Gulls wait."));
    assert!(read.contains(KELP) && read.contains("Gulls wait."));
}
