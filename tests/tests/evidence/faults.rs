//! Faults that a writer plants, and a judge that would wave anything through.

use footnote_core::Doubt;
use footnote_core::Verdict::{Contradicted, Located, Supported, Unsupported};
use footnote_tests::judge::{agree, answer};

use crate::support::*;

#[track_caller]
fn assert_refused(draft: &str, doubt: Doubt) {
    for section in [checked(draft), judged(draft, agree).0] {
        assert_eq!(verdicts(&section), [Unsupported], "{draft}");
        assert_eq!(section.claims.first().and_then(|claim| claim.doubt.as_ref()), Some(&doubt));
    }
}

#[test]
fn an_invented_id_is_refused_even_on_a_true_sentence() {
    for id in ["s9p1", "s2p7", "s2p0", "s9", "7"] {
        assert_refused(
            &format!("Birch employs 400 people [{id}]."),
            Doubt::UnknownMarker(id.into()),
        );
    }
    assert_refused("Birch employs 400 people [s2p1][s9p9].", Doubt::UnknownMarker("s9p9".into()));
    assert_refused("Birch is small [inference][s9p9].", Doubt::UnknownMarker("s9p9".into()));
}

#[test]
fn an_invented_address_is_refused_and_a_sources_own_counts_as_a_marker() {
    let address = "https://example.org/made-up";
    for link in [format!("({address})"), format!("[report]({address})"), format!("<{address}>")] {
        let draft = format!("Birch employs 400 people {link} [s2p1].");
        assert_refused(&draft, Doubt::UnknownAddress(address.into()));
    }
    let linked = checked("[Birch](https://www.example.org/s2/#staff) employs 400 people.");
    assert_eq!((verdicts(&linked), cited(&linked)), (vec![Located], vec!["s2p1".into()]));
}

#[test]
fn a_changed_number_is_refused_though_another_source_has_it() {
    assert_refused("Alder's revenue grew 15% in 2024 [s1p1].", Doubt::MissingNumber("15%".into()));
    assert_refused("Alder's revenue grew 15% in 2024.", Doubt::MissingNumber("15%".into()));
    assert_refused("2024年公司收入达到21亿元[s3p1]。", Doubt::MissingNumber("21亿".into()));
}

#[test]
fn a_changed_quotation_is_refused_and_a_fair_one_is_not() {
    let quoting = |words: &str| format!("Its founder said “{words}” at the annual meeting [s1p2].");
    for changed in
        ["we always compete on price", "we never compete on prices", "on price … we never"]
    {
        assert_refused(&quoting(changed), Doubt::MissingQuotation(changed.into()));
    }
    for fair in ["We never compete on price,", "we never … on price", "[they] never compete"] {
        assert_eq!(verdicts(&checked(&quoting(fair))), [Located], "{fair}");
    }
    assert_refused(
        "公司通过经销商“向美洲出口”产品[s3p1]。",
        Doubt::MissingQuotation("向美洲出口".into()),
    );
}

#[test]
fn a_marker_on_the_wrong_passage_is_moved_to_the_right_one() {
    for wrong in ["s1p1", "s2p1", "s3p1"] {
        let (section, _) =
            judged(&format!("Alder sells directly to professional gardeners [{wrong}]."), agree);
        assert_eq!((verdicts(&section), cited(&section)), (vec![Supported], vec!["s1p2".into()]));
    }
    assert_eq!(cited(&checked("Birch's revenue grew 15% in 2024 [s1p1].")), ["s2p1"]);
}

#[test]
fn a_marker_on_an_unrelated_passage_is_refused() {
    assert_refused("Penguins migrate across frozen oceans [s2p1].", Doubt::NoPassage);
}

#[test]
fn a_negated_claim_is_not_located_and_is_supported_only_on_a_judges_word() {
    for draft in [
        "Alder does not sell directly to professional gardeners [s1p2].",
        "Alder doesn't sell directly to professional gardeners [s1p2].",
        "Revenue fell 12% to $1.2 billion in 2024 [s1p1].",
        "公司没有通过经销商向欧洲出口产品[s3p1]。",
    ] {
        assert_eq!(verdicts(&checked(draft)), [Unsupported], "{draft}");
        assert_eq!(verdicts(&judged(draft, |_| None).0), [Unsupported], "{draft}");
        let (section, _) =
            judged(draft, |request| answer(request, |_| Some("contradicted"), |_| None));
        assert_eq!(verdicts(&section), [Contradicted], "{draft}");
    }
}
