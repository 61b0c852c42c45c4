use footnote_core::event::RunStatus;
use footnote_core::internal::model::{estimate_tokens, truncate_to_tokens};
use footnote_core::{Command, Document, FailureKind, Run, SourceKind, Verdict};
use footnote_tests::lab::{Act, Call, Lab, Role, Transcript};
use serde_json::json;

use crate::*;

fn headings(run: &Run) -> Vec<String> {
    run.report().unwrap().sections.iter().map(|section| section.heading.clone()).collect()
}

fn section_id(run: &Run, heading: &str) -> u32 {
    let events = Transcript::of(run);
    let sections = events.all("outline").pop().unwrap()["sections"].as_array().unwrap();
    sections.iter().find(|section| section["text"] == heading).unwrap()["id"].as_u64().unwrap()
        as u32
}

fn writes(call: &Call, heading: &str) -> bool {
    call.role == Role::Writer && call.block("now").contains(&format!("section: {heading}"))
}

#[test]
fn sections_are_written_side_by_side_from_their_own_passages_and_the_summary_from_them() {
    let lab = three_task_lab(|call| writes(call, ALDERWICK).then(|| Act::usual(call).after(9_000)));
    let run = lab.run(ask(COMPARE)).unwrap();

    assert_eq!(headings(&run), ["Summary", ALDERWICK, PENNYFOLD, TARNLOW]);
    let writers = lab.calls_as(Role::Writer);
    assert_eq!(writers[0].at_ms, writers[2].at_ms);
    assert!(writers[0].passages().iter().any(|(_, text)| text.contains("€14 million")));
    assert!(
        writers[0].block("outline").contains(TARNLOW)
            && !writers[0].block("findings").contains("46%")
    );
    assert!(
        writers[3].at_ms > writers[0].at_ms + 9_000
            && writers[3].block("section").contains("€14 million")
    );
    let claims = run
        .report()
        .unwrap()
        .sections
        .iter()
        .flat_map(|section| section.claims.clone())
        .collect::<Vec<_>>();
    assert!(claims.iter().all(|claim| claim.verdict == Verdict::Supported));
}

#[test]
fn the_report_goes_out_as_text_once_and_only_when_it_is_checked() {
    let events = Transcript::of(&three_task_lab(|_| None).run(ask(COMPARE)).unwrap());
    let names: Vec<_> = events.iter().map(|(name, _)| name).collect();

    assert!(names.contains(&"draft") && !names.contains(&"text_reset"));
    assert!(
        names.iter().position(|&name| name == "text_delta")
            > names.iter().rposition(|&name| name == "section")
    );
}

#[test]
fn a_finding_goes_to_one_section_and_none_is_lost_by_being_overlooked() {
    let outline = json!({
        "title": "Three firms",
        "sections": [
            {"heading": "Leases", "findings": ["f1"]},
            {"heading": "Twice", "findings": ["f1", "f999"]},
            {"heading": "Subscriptions and customers", "findings": [2]},
        ],
        "unanswered": ["Market share is <b>unknown</b>."],
    });
    let lab = three_task_lab(move |call| {
        (call.role == Role::Outliner).then(|| Act::call("write_outline", outline.clone()))
    });
    let run = lab.run(ask(COMPARE)).unwrap();

    assert_eq!(
        headings(&run),
        ["Summary", "Leases", "Subscriptions and customers", "What could not be found"]
    );
    let offered = lab.calls_as(Role::Outliner)[0]
        .block("findings")
        .lines()
        .filter(|line| line.starts_with('f'))
        .count();
    let given: usize =
        lab.calls_as(Role::Writer).iter().map(|call| call.block("findings").lines().count()).sum();
    assert_eq!((given, run.status()), (offered, RunStatus::Done));
}

#[test]
fn a_model_that_cannot_outline_or_write_still_leaves_the_findings_marked_incomplete() {
    let lab = three_task_lab(|call| match call.role {
        Role::Outliner => Some(Act::say("I would rather not.")),
        Role::Writer => Some(Act::fail(FailureKind::Rejected)),
        _ => None,
    });
    let run = lab.run(ask(COMPARE)).unwrap();
    let report = run.report().unwrap();

    assert_eq!(run.status(), RunStatus::Partial);
    assert!(report.sections[0].incomplete && report.sections[0].markdown.contains("€14 million"));
    assert!(report.sections.last().unwrap().markdown.contains("Lab refused the request"));
}

#[test]
fn a_section_whose_stream_breaks_is_written_again_and_one_that_never_ends_is_marked() {
    let lab = three_task_lab(|call| match call.role {
        Role::Writer if call.nth == 0 => {
            Some(Act::say("Half a sent").then_fail(FailureKind::Interrupted))
        }
        _ => writes(call, TARNLOW)
            .then(|| Act::say("Two customers bring in 46% of revenue [s3p5].\nAnd th").cut_off()),
    });
    let run = lab.run(ask(COMPARE)).unwrap();
    let events = Transcript::of(&run);

    assert!(!events.answer().contains("Half a sent") && !events.answer().contains("And th"));
    assert!(events.answer().contains(&format!("Not written in full: {TARNLOW}")));
    assert_eq!(run.status(), RunStatus::Partial);
}

#[test]
fn a_check_that_cannot_run_leaves_claims_unchecked_and_the_run_partial() {
    let lab = three_task_lab(|call| {
        (call.role == Role::Judge).then(|| Act::fail(FailureKind::Overloaded))
    });
    let run = lab.run(ask(COMPARE)).unwrap();

    assert_eq!(run.status(), RunStatus::Partial);
    assert!(
        run.report().unwrap().sections[1]
            .claims
            .iter()
            .all(|claim| claim.verdict == Verdict::Unchecked)
    );
}

/// Writes as many words as it is asked for, from its passages, within its output limit.
fn obedient_writer(call: &Call) -> Option<Act> {
    let words: usize = call.block("now").split("About ").nth(1)?.split(' ').next()?.parse().ok()?;
    let sentences = call.passages().into_iter().flat_map(|(id, text)| {
        text.split_inclusive(". ")
            .map(|sentence| format!("{} [{id}]\n", sentence.trim()))
            .collect::<Vec<_>>()
    });
    let mut text = String::new();
    for sentence in sentences {
        if text.split_whitespace().count() < words {
            text += &sentence;
        }
    }
    let limit = call.request.max_output_tokens as usize;
    let act = Act::say(truncate_to_tokens(&text, limit));
    (!text.is_empty()).then(|| if estimate_tokens(&text) > limit { act.cut_off() } else { act })
}

#[test]
fn a_thorough_report_passes_8000_words_with_a_4096_token_model_and_thin_evidence_stays_short() {
    let words_with = |passages: usize| {
        let towns = [
            "Arden", "Brill", "Corve", "Dunly", "Esker", "Farne", "Gault", "Hythe", "Ilmer",
            "Jevon",
        ];
        let files = towns.map(|town| {
            let sentence = |n| format!("The council of {town} built {n} new houses beside the river during that long season. ");
            let paragraph = |n: usize| (0..8).map(|m| sentence(10 * n + m)).collect::<String>() + "\n\n";
            Document::new(SourceKind::File, town, (1..=passages).map(paragraph).collect::<String>())
        });
        let todos: Vec<_> =
            towns.iter().map(|town| json!({"id": town, "description": town})).collect();
        let lab = Lab::new(move |call| match call.role {
            Role::Supervisor if call.nth == 0 => Some(Act::plan(todos.clone().into(), &towns)),
            Role::Researcher if call.outputs().is_empty() => {
                Some(Act::call("search_documents", json!({"query": call.task(), "limit": 12})))
            }
            Role::Researcher => {
                let findings: Vec<_> = call
                    .passages()
                    .iter()
                    .map(|(id, text)| json!({"text": text.split(". ").next(), "passages": [id]}))
                    .collect();
                Some(Act::call(
                    "compressed_research",
                    json!({"key_finding": findings[0], "findings": findings[1..]}),
                ))
            }
            Role::Writer => obedient_writer(call),
            _ => None,
        });
        let mut lab = lab.with_documents(files);
        lab.settings.model.max_output_tokens = Some(4_096);
        let run = lab.run(thorough("/research Housing in ten towns")).unwrap();
        assert_eq!(run.status(), RunStatus::Done);
        run.report()
            .unwrap()
            .sections
            .iter()
            .map(|section| section.markdown.split_whitespace().count())
            .sum::<usize>()
    };

    assert!(words_with(12) > 8_000, "{}", words_with(12));
    assert!(words_with(1) < 1_500, "{}", words_with(1));
}

#[test]
fn one_section_can_be_rewritten_or_researched_further_keeping_the_rest() {
    let lab = three_task_lab(|_| None);
    let run = lab.run(ask(COMPARE)).unwrap();
    let (before, section) = (run.report().unwrap().sections, section_id(&run, TARNLOW));

    assert!(lab.send(&run, Command::Rewrite { section, instruction: "As a list".into() }));
    assert!(lab.calls_as(Role::Writer).pop().unwrap().block("now").contains("As a list"));
    assert!(run.report().unwrap().sections[3].markdown.starts_with("- "));

    assert!(
        lab.send(&run, Command::Deepen { section, instruction: "Routing software price".into() })
    );
    let after = run.report().unwrap().sections;
    assert!(after[3].markdown.contains("46%") && after[3].markdown.contains("routing software"));
    assert_eq!((&after[..3], run.status()), (&before[..3], RunStatus::Done));
}

#[test]
fn a_rewrite_that_fails_keeps_the_old_text_and_says_so() {
    let lab = three_task_lab(|call| {
        call.text().contains("Shorter").then(|| Act::fail(FailureKind::Rejected))
    });
    let run = lab.run(ask(COMPARE)).unwrap();
    let before = run.report().unwrap().sections;
    lab.send(
        &run,
        Command::Rewrite { section: section_id(&run, TARNLOW), instruction: "Shorter".into() },
    );

    assert_eq!(run.report().unwrap().sections, before);
    assert_eq!(Transcript::of(&run).field("error", "message"), ["Lab refused the request."]);
}

#[test]
fn the_supervisors_warnings_and_the_gaps_reach_the_outline_and_the_summary() {
    let lab = three_task_lab(|call| match call.role {
        Role::Supervisor => {
            Some(Act::call("ResearchComplete", json!({"summary": "All from one publisher."})))
        }
        _ => works_on(call, PENNYFOLD).then(|| Act::fail(FailureKind::Rejected)),
    });
    lab.run(ask(COMPARE)).unwrap();

    assert!(lab.calls_as(Role::Outliner)[0].text().contains("one publisher"));
    let limits = lab.calls_as(Role::Writer).pop().unwrap().block("limits");
    assert!(limits.contains("one publisher") && limits.contains(PENNYFOLD));
}

#[test]
fn a_checked_section_outlives_a_failed_attempt_to_add_a_retried_tasks_findings() {
    let mut tries = 0;
    let lab = three_task_lab(move |call| {
        tries += usize::from(works_on(call, PENNYFOLD) && call.outputs().is_empty());
        let fails = match call.role {
            Role::Researcher => works_on(call, PENNYFOLD) && tries == 1,
            Role::Outliner | Role::Writer => tries == 2,
            _ => false,
        };
        fails.then(|| Act::fail(FailureKind::Rejected))
    });
    let run = lab.run(ask(COMPARE)).unwrap();
    let before = run.report().unwrap().sections;
    lab.send(&run, Command::Retry("t2".into()));
    let after = run.report().unwrap().sections;

    for (before, after) in before.iter().zip(&after).take(3) {
        assert_eq!((&after.markdown, &after.claims), (&before.markdown, &before.claims));
    }
    assert!(after[0].incomplete && run.status() == RunStatus::Partial);
}

#[test]
fn a_section_wrapped_in_a_code_fence_is_still_checked() {
    for fence in ["```", "```markdown"] {
        let lab = Lab::new(move |call| {
            (call.role == Role::Writer).then(|| {
                Act::say(format!("{fence}\nA subscription costs €93 a month [s1p1].\n```\n"))
            })
        });
        let report = lab.run(ask(&format!("/docs {PENNYFOLD}"))).unwrap().report().unwrap();

        assert_eq!(report.sections[0].claims[0].verdict, Verdict::Unsupported);
    }
}

#[test]
fn a_composite_task_that_ends_with_no_research_is_named_as_a_gap() {
    let mut todos = three_tasks();
    todos[1]["kind"] = json!("composite");
    let lab = Lab::new(move |call| match call.role {
        Role::Supervisor if call.nth == 0 => Some(Act::plan(todos.clone(), &["a", "b", "c"])),
        Role::Supervisor if call.task() == PENNYFOLD => {
            Some(Act::call("ResearchComplete", json!({"summary": "I know this already."})))
        }
        _ => None,
    });
    let answer = Transcript::of(&lab.run(ask(COMPARE)).unwrap()).answer();

    assert!(answer.contains(&format!("Nothing found: {PENNYFOLD}")), "{answer}");
}
