//! The planted faults again, through a whole run with a scripted writer.

use footnote_core::Verdict::{Contradicted, Supported, Unchecked, Unsupported};
use footnote_core::{Document, Doubt, Question, SourceKind};
use footnote_tests::judge::answer;
use footnote_tests::lab::{Act, Call, Lab, Role, Transcript};

use crate::support::{ALDER, cited, verdicts};

const DRAFT: &str = "The company employs 1,200 people [s1p1]. \
    Alder makes garden equipment in Leeds [s7p7]. \
    Alder makes garden equipment (https://example.org/made-up) [s1p1]. \
    Revenue grew 21% in 2024 [s1p1]. \
    Its founder said \"we always compete on price\" [s1p2]. \
    Alder sells directly to professional gardeners [s1p1]. \
    Alder does not sell to professional gardeners [s1p2].";

fn lab(verdict: fn(&str) -> Option<&'static str>) -> Lab {
    let script = move |call: &Call| match call.role {
        Role::Writer => Some(Act::say(DRAFT)),
        Role::Judge => answer(&call.request, verdict, |_| None).map(Act::from),
        _ => None,
    };
    Lab::new(script).with_documents([Document::new(SourceKind::File, "Alder Tools", ALDER)])
}

#[test]
fn each_planted_fault_is_caught_in_a_specialists_answer_and_in_a_report() {
    for command in ["/docs", "/research"] {
        let lab =
            lab(|claim| Some(if claim.contains(" not ") { "contradicted" } else { "supported" }));
        let run = lab.run(Question::new(format!("{command} Alder revenue and strategy"))).unwrap();
        let report = run.report().unwrap();
        let section = report.sections.iter().find(|section| !section.claims.is_empty()).unwrap();

        assert_eq!(
            verdicts(section),
            [
                Supported,
                Unsupported,
                Unsupported,
                Unsupported,
                Unsupported,
                Supported,
                Contradicted
            ]
        );
        assert_eq!(
            section.claims[1..5].iter().filter_map(|claim| claim.doubt.clone()).collect::<Vec<_>>(),
            [
                Doubt::UnknownMarker("s7p7".into()),
                Doubt::UnknownAddress("https://example.org/made-up".into()),
                Doubt::MissingNumber("21%".into()),
                Doubt::MissingQuotation("we always compete on price".into()),
            ]
        );
        assert_eq!(cited(section)[5], "s1p2", "the wrong marker is moved");
        assert_eq!(report.sources.len(), 1, "nothing invented is a source");
        assert!(!Transcript::of(&run).answer().contains("[s1p"));
    }
}

#[test]
fn nothing_is_supported_when_the_judge_says_nothing() {
    let run = lab(|_| None).run(Question::new("/docs Alder revenue and strategy")).unwrap();
    assert_eq!(
        verdicts(&run.report().unwrap().sections[0]),
        [Unchecked, Unsupported, Unsupported, Unsupported, Unsupported, Unchecked, Unsupported]
    );
}
