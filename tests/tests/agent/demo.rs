use footnote_core::event::RunStatus;
use footnote_core::internal::evidence::read_text_file;
use footnote_core::settings::Protocol;
use footnote_core::{Run, Verdict};
use footnote_tests::lab::{Lab, Transcript};
use footnote_tests::shared;

use crate::{COMPARE, ask};

fn demo() -> Lab {
    let mut lab = Lab::new(|_| None)
        .with_web(&[("https://example.org/a", "Otters hold hands while they sleep.")]);
    lab.settings.model.protocol = Protocol::Demo;
    lab
}

fn assert_every_claim_is_located(run: &Run) {
    let report = run.report().unwrap();
    let claims: Vec<_> = report
        .sections
        .iter()
        .flat_map(|section| section.claims.iter().map(move |claim| (section, claim)))
        .collect();
    assert!(claims.len() >= 3, "{claims:?}");
    for (section, claim) in claims {
        assert_eq!(
            claim.verdict,
            Verdict::Located,
            "{}: {:?}",
            claim.span.of(&section.markdown),
            claim.doubt
        );
    }
}

#[test]
fn the_suggested_comparisons_give_a_plan_a_replan_and_a_cited_report_with_no_request() {
    let english = (COMPARE, ["Alderwick", "Pennyfold", "Tarnlow"]);
    for (question, names) in [english, ("比较三家公司的市场策略", ["青岚", "小满", "驮川"])]
    {
        let lab = demo();
        let run = lab.run(ask(question)).unwrap();
        let events = Transcript::of(&run);

        assert_eq!(run.status(), RunStatus::Done);
        assert_eq!(events.all("todos_updated")[0]["todos"].as_array().unwrap().len(), 3);
        assert!(events.field("thinking", "type").contains(&"replanning"));
        assert!(names.iter().all(|name| events.answer().contains(name)));
        assert_every_claim_is_located(&run);
        assert!(lab.web.requests.borrow().is_empty());
        assert!(
            (5_000..15_000).contains(&lab.now_ms()),
            "its pauses add up to {} ms",
            lab.now_ms()
        );
    }
}

#[test]
fn a_question_that_the_library_does_not_touch_gets_no_report() {
    let run = demo().run(ask("Why did the Roman Empire fall?")).unwrap();
    let events = Transcript::of(&run);

    assert_eq!(run.status(), RunStatus::Failed);
    assert!(events.field("error", "message")[0].starts_with("No evidence was found"));
    assert_eq!(events.answer(), "");
}

#[test]
fn a_greeting_gets_a_quick_answer_that_says_what_the_demo_is() {
    let events = Transcript::of(&demo().run(ask("Hello!")).unwrap());

    assert!(events.answer().contains("demo"));
    assert!(events.all("task_spawned").is_empty());
}

#[test]
fn the_demo_searches_the_web_only_when_told_to() {
    let run = demo().run(ask("/search do otters hold hands")).unwrap();

    assert!(Transcript::of(&run).answer().contains("Otters hold hands while they sleep"));
}

#[test]
fn the_demo_answers_from_real_articles() {
    let cases = [
        ("en", "How do I enforce a code of conduct?", "enforce"),
        ("en", "Which open source license is appropriate for my project?", "MIT"),
        ("en", "How can maintainers avoid burnout?", "burnout"),
        ("zh", "如何为开源项目选择许可证？", "许可"),
    ];
    for (language, question, expected) in cases {
        let Some(folder) = shared(&format!("data/open-source-guides/{language}")) else { return };
        let mut paths: Vec<_> =
            std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let files = paths.iter().map(|path| {
            read_text_file(
                &path.file_name().unwrap().to_string_lossy(),
                &std::fs::read(path).unwrap(),
            )
            .unwrap()
        });
        let run = demo().with_documents(files).run(ask(question)).unwrap();

        assert!(
            run.report()
                .unwrap()
                .sections
                .iter()
                .any(|section| section.markdown.contains(expected)),
            "{question}"
        );
        assert_every_claim_is_located(&run);
    }
}
