//! Terms, sentences and passages.

use footnote_core::internal::evidence::{sentences, terms};

use crate::support::evidence_of;

fn split(text: &str) -> Vec<&str> {
    sentences(text).into_iter().map(|span| span.of(text)).collect()
}

#[test]
fn terms_are_stemmed_folded_and_paired() {
    assert_eq!(terms("The companies' strategies"), terms("company strategy"));
    assert_eq!(terms("ＧＰＵ １２ Café ﬁnal 1,200"), terms("gpu 12 cafe\u{301} final 1200"));
    assert_eq!(terms("市场策略 of 茶"), ["市场", "场策", "策略", "茶"]);
    assert_eq!(terms("Москва, [Αθήνα](https://example.org/x) 3.5"), ["москва", "αθήνα", "3.5"]);
}

#[test]
fn abbreviations_and_decimals_do_not_end_a_sentence() {
    let expected = [
        "Dr. J. Smith of Acme Inc. paid $3.50 in the U.S. on Jan. 5, e.g. for tea.",
        "See Fig. 2 and Lee et al. (2020).[3]",
        "He moved to the U.S.",
        "The rest said \"no.\"",
        "iPhones sold well!",
    ];
    assert_eq!(split(&expected.join(" ")), expected);
}

#[test]
fn chinese_sentences_end_after_their_closing_marks() {
    let expected = ["他说：“收入增长了3.5%。”", "真的吗？！", "是的；而且更多。"];
    assert_eq!(split(&expected.concat()), expected);
}

#[test]
fn markdown_structure_ends_sentences_and_a_wrapped_line_does_not() {
    let text = "---\ntitle: T\n---\n# Title\n\nThis sentence is long enough to have been wrapped in\nLondon by an editor.\n\n\
                - one item\n2. two. Three\n\n| a. B | c |\n|---|---|\n| d | e |\n\nHome\nAbout us";
    let wrapped = "This sentence is long enough to have been wrapped in\nLondon by an editor.";
    assert_eq!(
        split(text),
        [wrapped, "one item", "two.", "Three", "| a. B | c |", "| d | e |", "Home", "About us"]
    );
}

#[test]
fn passages_know_their_heading_and_never_cross_one() {
    let evidence = evidence_of(&[
        "Intro.\n\n# A\n\n## **B**\nFirst.\n\nSecond.\n\nC\n---\nThird.\n\n## Headline",
    ]);
    let source = &evidence.sources()[0];
    let found: Vec<_> = source
        .passages
        .iter()
        .map(|p| (p.heading.as_str(), p.span.of(&source.document.text)))
        .collect();
    assert_eq!(
        found,
        [("", "Intro."), ("B", "First.\n\nSecond."), ("C", "Third."), ("Headline", "## Headline")]
    );
    assert_eq!(source.passage_at(source.passages[1].span.start).unwrap().to_string(), "s1p2");
}

#[test]
fn text_with_no_breaks_is_cut_into_bounded_passages_and_none_is_lost() {
    for unit in ["word ", "x", "字", "👩‍👩‍👧", "e\u{301}", "\u{301}", "A. ", "“"] {
        let text = unit.repeat(20_000);
        let evidence = evidence_of(&[&text]);
        let pieces: Vec<_> =
            evidence.sources()[0].passages.iter().map(|p| p.span.of(&text)).collect();
        assert!(pieces.iter().all(|piece| (1..=1200).contains(&piece.len())), "{unit}");
        assert!(pieces.iter().all(|piece| piece.starts_with(unit.trim())), "{unit}");
        assert_eq!(pieces.concat().replace(' ', ""), text.replace(' ', ""), "{unit}");
    }
}
