//! Reading a draft: markers, sentences, rows and transitions.

use footnote_core::Verdict::{Inference, Located, Unchecked, Unsupported};
use footnote_core::internal::report::cite::marked;
use footnote_core::{Doubt, Verdict};

use crate::support::*;

#[test]
fn a_marker_is_read_in_any_reasonable_spelling_and_on_either_side_of_the_stop() {
    let spellings = [
        "[s1p1]",
        "[S1P1]",
        "(s1p1)",
        "【s1p1】",
        "［s1p1］",
        "（s1p1）",
        "[^s1p1]",
        "[[s1p1]]",
        "[s1 p1]",
        "[s1:p1]",
        "[s1-p1]",
        "[s1, p1]",
        "[s1, p. 1]",
        "[s1]",
        "[source: s1p1]",
        "[来源s1p1]",
        "\\[s1p1\\]",
        "<sup>[s1p1]</sup>",
        "`[s1p1]`",
        "**[s1p1]**",
        "([s1p1])",
        "[s1p1](#s1p1)",
        "[s1p1][s1p1]",
    ];
    for marker in spellings {
        let claim = "The company employs 1,200 people";
        for draft in [
            format!("{claim} {marker}."),
            format!("{claim}.{marker}"),
            format!("{claim}. {marker}"),
        ] {
            let section = checked(&draft);
            assert_eq!(section.markdown, format!("{claim}."), "{draft}");
            assert_eq!(
                (verdicts(&section), cited(&section)),
                (vec![Located], vec!["s1p1".into()]),
                "{draft}"
            );
        }
    }
}

#[test]
fn markers_side_by_side_are_separate_citations() {
    for markers in
        ["[s1p1][s2p1]", "[s1p1] [s2p1]", "[s1p1], [s2p1]", "[s1p1, s2p1]", "(s1p1; s2p1)"]
    {
        let section =
            checked(&format!("Alder employs 1,200 people and Birch employs 400 {markers}."));
        assert_eq!(verdicts(&section), [Located], "{markers}");
        assert_eq!(cited(&section), ["s1p1", "s2p1"], "{markers}");
        assert_eq!(section.markdown, "Alder employs 1,200 people and Birch employs 400.");
    }
    let range =
        checked("Alder makes garden equipment and sells to professional gardeners [s1p1-2].");
    assert_eq!(cited(&range), ["s1p1", "s1p2"]);
}

#[test]
fn a_marker_after_the_stop_belongs_to_the_sentence_before() {
    let section = checked(
        "Birch employs 400 people.[s2p1]Alder employs 1,200 people. [s1p1] 雪松机械在苏州生产割草机。[s3p1]公司通过经销商向欧洲出口产品[s3p1]。",
    );
    assert_eq!(cited(&section), ["s2p1", "s1p1", "s3p1", "s3p1"]);
    assert_eq!(verdicts(&section), [Located; 4]);
    assert_eq!(claim_texts(&section)[1], "Alder employs 1,200 people.");
}

#[test]
fn brackets_that_are_not_markers_stay() {
    let draft = "Files sit in storage (S3), `x[1]` lies in [0, 1], and [S3](/docs) is [sic] a link.\n\n```\nlet a = b[s1p1];\n```";
    assert_eq!(checked(draft).markdown, draft);
}

#[test]
fn claims_leave_out_bullets_bars_headings_and_code() {
    let section = checked(
        "### Staff in 2024\n\n\
         - Birch employs 400 people [s2p1].\n  1. **Alder** employs 1,200 people [s1p1]\n\n\
         > Birch imports cheap hand tools [s2p1].\n> Alder makes garden equipment [s1p1].\n\n\
         | Company | Staff | Source |\n|---|---|---|\n| Alder | 1,200 | [s1p1] |\n| Birch | 400 | report [s2p1] |\n\n\
         ```\nlet staff = 9000;\n```",
    );
    assert_eq!(
        claim_texts(&section),
        [
            "Birch employs 400 people.",
            "**Alder** employs 1,200 people",
            "Birch imports cheap hand tools.",
            "Alder makes garden equipment.",
            "Alder | 1,200 |",
            "Birch | 400 | report",
        ]
    );
    assert_eq!(verdicts(&section), [Located; 6]);
    assert_eq!(cited(&section), ["s2p1", "s1p1", "s2p1", "s1p1", "s1p1", "s2p1"]);
}

#[test]
fn a_sentence_never_ends_inside_emphasis_or_a_link() {
    let section = checked("*Birch imports tools. Birch employs 400 people.* [s2p1]");
    assert_eq!(claim_texts(&section), ["*Birch imports tools. Birch employs 400 people.*"]);
}

#[test]
fn transitions_are_not_flagged_but_short_facts_are() {
    for transition in [
        "This section compares Alder and Birch.",
        "The main differences are these:",
        "However, the picture is mixed.",
        "What does this mean for buyers?",
        "**Pricing and channels.**",
        "The sources do not give Birch's margins.",
        "下表比较了三家公司。",
        "三家的差别见下表。",
    ] {
        assert_eq!(verdicts(&checked(transition)), [], "{transition}");
    }
    for fact in [
        "Smoking causes cancer.",
        "This report finds zebras vote.",
        "Zebras publish no source code.",
        "This section shows that 90% of zebras vote.",
        "**Zebras invented the telephone in Paris while on holiday last winter.**",
        "**Zebras are losing money.**",
        "We turned zebras into voters.",
        "斑马模型的上下文窗口最大。",
        "斑马靠成本节约取胜。",
    ] {
        assert_eq!(verdicts(&checked(fact)), [Unsupported], "{fact}");
    }
}

#[test]
fn a_missing_marker_gets_its_passage_and_sentence() {
    let section = checked("Alder sells directly to professional gardeners.");
    assert_eq!((verdicts(&section), cited(&section)), (vec![Located], vec!["s1p2".into()]));
    assert_eq!(
        highlights(&section, &companies()),
        ["Alder sells directly to professional gardeners through its own stores."]
    );
}

#[test]
fn a_second_fact_gets_the_marker_that_it_lacks() {
    let section = checked(
        "Birch imports cheap hand tools, while Alder's founder said \"we never compete on price\" [s2p1].",
    );
    assert_eq!(verdicts(&section), [Located]);
    assert!(cited(&section).starts_with(&["s2p1".into(), "s1p2".into()]));
}

#[test]
fn another_language_is_unchecked_without_a_judge_but_its_numbers_are_checked() {
    for draft in [
        "Cedar's revenue reached 1.2 billion yuan, up 8% [s3p1].",
        "奥尔德公司雇用了1200名员工[s1p1]。",
        "La société vend des outils dans ses magasins [s1p2].",
    ] {
        let section = checked(draft);
        assert_eq!(verdicts(&section), [Unchecked], "{draft}");
        assert_eq!(section.claims[0].doubt, Some(Doubt::OtherLanguage));
    }
    let changed = checked("Cedar's revenue reached 2.1 billion yuan [s3p1].");
    assert_eq!(changed.claims[0].doubt, Some(Doubt::MissingNumber("2.1 billion".into())));
}

#[test]
fn an_inference_keeps_its_premises_and_may_do_sums() {
    for claim in [
        "Together they employ 1,600 people",
        "Alder employs 800 more people than Birch",
        "Alder employs 3 times as many people",
        "Birch's revenue grew 3 percentage points faster",
        "Their combined revenue is $1.5 billion",
        "Birch looks the riskier business",
    ] {
        let section = checked(&format!("{claim} [inference][s1p1][s2p1]."));
        assert_eq!(verdicts(&section), [Inference], "{claim}");
        assert_eq!(cited(&section), ["s1p1", "s2p1"]);
    }
    let bare = checked("Birch employs 400 people [s2p1]. So it is small. [推断]");
    assert_eq!((verdicts(&bare), cited(&bare)), (vec![Located, Inference], vec!["s2p1".into(); 2]));
}

#[test]
fn the_inference_label_does_not_let_facts_in() {
    let doubt = |draft: &str| -> (Verdict, Option<Doubt>) {
        let claim = checked(draft).claims.remove(0);
        (claim.verdict, claim.doubt)
    };
    let missing = |number: &str| (Unsupported, Some(Doubt::MissingNumber(number.into())));
    assert_eq!(
        doubt("Together they employ 1,700 people [inference][s1p1][s2p1]."),
        missing("1,700")
    );
    assert_eq!(doubt("So Alder was founded in 1987 [inference][s1p1]."), missing("1987"));
    assert_eq!(doubt("So Alder was bought by Globex [inference][s1p1].").0, Unsupported);
    assert_eq!(doubt("Alder will fail [inference]."), (Unsupported, Some(Doubt::NoPassage)));
}

#[test]
fn marked_text_keeps_what_passed_and_reads_back_the_same() {
    let section = checked(
        "Birch employs 400 people [s2p1]. Birch employs 900 robots [s2p1].\n\n\
         - Alder employs 7,000 people [s1p1].\n- So Alder is larger [inference][s1p1].\n\n\
         | Company | Staff |\n|---|---|\n| Birch | 900 [s2p1] |\n| Alder | 1,200 [s1p1] |",
    );
    let text = marked(&section);
    assert_eq!(
        text,
        "Birch employs 400 people. [s2p1] \n\n- So Alder is larger. [inference][s1p1]\n\n\
         | Company | Staff |\n|---|---|\n| Alder | 1,200 [s1p1] |"
    );
    assert_eq!(verdicts(&checked(&text)), [Located, Inference, Located]);
}
