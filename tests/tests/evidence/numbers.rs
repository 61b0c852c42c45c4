//! Which spellings of a number stand for which.

use footnote_core::Doubt;
use footnote_core::internal::report::cite::{Judge, Review};

use crate::support::evidence_of;

/// Whether a claim may write `claimed` where its passage has `stated`.
fn agrees(claimed: &str, stated: &str) -> bool {
    let evidence = evidence_of(&[&format!("The harbour survey counted {stated} boats there.")]);
    let draft = format!("The harbour survey counted {claimed} boats there [s1p1].");
    let section = Review::new("", &draft, &evidence).finish(Judge::Absent);
    !matches!(section.claims[..], [ref claim] if matches!(claim.doubt, Some(Doubt::MissingNumber(_))))
}

#[test]
fn spellings_of_one_number_agree_both_ways() {
    let groups: [&[&str]; 9] = [
        &[
            "1,200",
            "1200",
            "１２００",
            "1\u{202F}200",
            "1.2k",
            "twelve hundred",
            "一千二百",
            "1.2 thousand",
        ],
        &[
            "12%",
            "12 percent",
            "12 per cent",
            "12％",
            "twelve percent",
            "百分之十二",
            "百分之12",
            "12.0%",
        ],
        &[
            "1.2 billion",
            "12亿",
            "十二亿",
            "1,200 million",
            "$1.2B",
            "1.2bn",
            "1200000000",
            "120,000万",
        ],
        &["35", "thirty-five", "三十五"],
        &["250", "two hundred and fifty", "二百五十"],
        &["3.5万", "35,000", "三万五千", "三点五万"],
        &["1.2万亿", "1.2 trillion"],
        &["0.5", "0·5", ".5", "0,5"],
        &["2024年", "2024", "FY2024", "二〇二四年"],
    ];
    for group in groups {
        for (claimed, stated) in group.iter().flat_map(|a| group.iter().map(move |b| (a, b))) {
            assert!(agrees(claimed, stated), "{claimed} for {stated}");
            assert!(!agrees(claimed, "77"), "{claimed} for 77");
        }
    }
}

#[test]
fn fair_rounding_ranges_and_dates_agree() {
    for (claimed, stated) in [
        ("1.2 billion", "1,234,000,000"),
        ("12%", "12.4%"),
        ("1,200", "1,187"),
        ("about 40", "42"),
        ("nearly 50%", "48.7%"),
        ("more than 1,000", "1,187"),
        ("约12亿", "1.23 billion"),
        ("1000多", "1,187"),
        ("10% to 15%", "10–15%"),
        ("10-15 million", "10 million to 15 million"),
        ("2019 and 2020", "2019–20"),
        ("2024年3月5日", "March 5, 2024"),
        ("50%", "half"),
        ("30%", "三成"),
        ("3rd", "third"),
        ("three kinds of", "red, green and blue"),
    ] {
        assert!(agrees(claimed, stated), "{claimed} for {stated}");
    }
}

#[test]
fn a_different_number_does_not_agree() {
    for (claimed, stated) in [
        ("40", "42"),
        ("2020", "2019"),
        ("around 2000", "1998"),
        ("13%", "12.4%"),
        ("12.4%", "12%"),
        ("12%", "12"),
        ("12", "12 million"),
        ("1.2 million", "1.2 billion"),
        ("1.2亿", "1.2 billion"),
        ("120", "1,200"),
        ("1,300", "1,200"),
        ("1,200", "1.2"),
        ("more than 1,200", "1,187"),
        ("about 100", "140"),
        ("five", "three"),
        ("five", "3"),
        ("10–16%", "10–15%"),
        ("H200", "H100"),
    ] {
        assert!(!agrees(claimed, stated), "{claimed} for {stated}");
    }
}

#[test]
fn a_tables_unit_may_be_in_its_header() {
    let evidence = evidence_of(&[
        "| Port | Cargo ($ million) |\n|---|---|\n| Hull | 120 |",
        "Goole handled cargo worth $45 million.",
    ]);
    let draft = "Hull handled cargo worth $120 million [s1p1].\n\n| Port | $M |\n|---|---|\n| Goole | 45 [s2p1] |";
    let section = Review::new("", draft, &evidence).finish(Judge::Absent);
    assert_eq!(section.claims.iter().map(|claim| &claim.doubt).collect::<Vec<_>>(), [&None, &None]);
}
