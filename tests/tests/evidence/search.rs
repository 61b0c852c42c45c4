//! Ranking passages in a run's evidence and in a library.

use footnote_core::internal::evidence::{Evidence, FileProblem, Index, MemoryLibrary};
use footnote_core::ports::Library;
use footnote_core::{Document, SourceId, SourceKind};

use crate::support::{companies, evidence_of};

fn found(evidence: &Evidence, query: &str) -> Vec<String> {
    evidence.search(query, 5).iter().map(ToString::to_string).collect()
}

#[test]
fn search_gives_only_matches_by_text_heading_or_title() {
    let evidence = companies();
    assert_eq!(found(&evidence, "who is importing for a supermarket?"), ["s2p1"]);
    assert_eq!(found(&evidence, "strategy"), ["s1p2"]);
    assert_eq!(found(&evidence, "割草机在哪里生产"), ["s3p1"]);
    assert_eq!(found(&evidence, "草"), ["s3p1"]);
    assert_eq!(found(&evidence, "the penguins"), [""; 0]);
    assert_eq!(found(&evidence_of(&["# Penguins\nThey swim."]), "penguin"), ["s1p1"]);
    assert_eq!(evidence.search_in(SourceId(2), "revenue", 5), ["s2p1".parse().unwrap()]);
}

#[test]
fn other_scripts_and_spellings_are_found() {
    let texts = [
        "Столица России — Москва.",
        "東京はとても大きい。",
        "서울은 한국의 수도이다.",
        "กรุงเทพเป็นเมืองหลวง",
        "GPT-4 is a model.",
    ];
    let evidence = evidence_of(&texts);
    for (query, number) in ["москва", "とても", "한국", "เมืองหลวง", "gpt4"].into_iter().zip(1..)
    {
        assert_eq!(found(&evidence, query), [format!("s{number}p1")], "{query}");
    }
}

#[test]
fn body_text_ranks_above_a_reference_list() {
    let paper = "## Results\nIn our plots kelp forests stored more carbon than the meadows nearby did.\n\n\
                 ## References\nLee. Kelp forests and carbon. Kim. Carbon in kelp forests.";
    assert_eq!(found(&evidence_of(&[paper]), "kelp forests carbon"), ["s1p1", "s1p2"]);
}

#[test]
fn a_library_spots_duplicates() {
    let library = MemoryLibrary::default();
    let document = |title: &str, text: &str| Document::new(SourceKind::File, title, text);
    library.add(document("Kelp", "Kelp grows fast.")).unwrap();
    library.add(document("Moss", "Moss grows slowly.")).unwrap();
    assert_eq!(
        library.add(document("Copy", "Kelp grows fast.\n")),
        Err(FileProblem::Duplicate("Kelp".into()))
    );
    assert_eq!(library.add(document("Blank", " \n")), Err(FileProblem::Empty));
    assert_eq!(library.find("kelp growing", 5)[0].document.title, "Kelp");
    assert_eq!(library.titles(), ["Kelp", "Moss"]);
}

#[test]
fn a_document_that_is_left_out_has_no_say_in_the_ranking() {
    let texts = ["Kelp kelp kelp.", "Kelp and kelp again.", "Kelp grows here.", "Moss grows here."];
    let ranked = |texts: &[&str], first: usize| {
        let mut index = Index::default();
        for text in texts {
            index.add(&Document::new(SourceKind::File, "", *text));
        }
        let found = index.find("kelp moss", 5, |number| number >= first);
        found.iter().map(|each| each.document - first).collect::<Vec<_>>()
    };
    // Among these two, moss is no rarer than kelp, so they tie and keep their order.
    assert_eq!(ranked(&texts, 2), [0, 1]);
    assert_eq!(ranked(&texts, 0)[0], 3);
}
