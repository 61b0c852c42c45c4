//! What a model of one or two billion parameters does with its prompts.

use footnote_core::Effort;
use footnote_tests::lab::{Act, Lab, Role};
use serde_json::json;

use crate::*;

#[test]
fn reading_is_offered_only_once_there_is_something_to_read() {
    let lab = Lab::new(|_| None);
    lab.run(ask(&format!("/docs {PENNYFOLD}"))).unwrap();

    let offers: Vec<_> = lab.calls_as(Role::Researcher).iter().map(|c| c.offers("read")).collect();
    assert_eq!(offers[..2], [false, true]);
}

#[test]
fn a_last_turn_can_name_only_the_passages_that_were_shown() {
    let lab = Lab::new(|call| {
        let query = json!({"query": format!("{PENNYFOLD} {}", call.nth), "limit": 1});
        call.offers("search_documents").then(|| Act::call("search_documents", query))
    });
    let mut question = ask(&format!("/docs {PENNYFOLD}"));
    question.effort = Effort::Brief;
    lab.run(question).unwrap();

    let last = lab.calls_as(Role::Researcher).pop().unwrap();
    let fields = &last.request.tools[0].parameters["properties"];
    for finding in [&fields["key_finding"], &fields["findings"]["items"]] {
        assert_eq!(
            finding["properties"]["passages"]["items"]["enum"],
            json!([last.passages()[0].0])
        );
    }
}

#[test]
fn a_passage_that_is_quoted_in_place_of_its_id_is_found() {
    let quoted = ["A subscription costs €39 a month, with repairs included."];
    let lab = Lab::new(move |call| {
        (call.role == Role::Researcher && call.nth == 1)
            .then(|| Act::report("It is cheap.", &quoted))
    });
    lab.run(ask(&format!("/docs {PENNYFOLD}"))).unwrap();

    let writer = &lab.calls_as(Role::Writer)[0];
    assert!(writer.block("findings").starts_with("It is cheap. [s"));
    assert!(writer.text().contains("€39"));
}

#[test]
fn a_title_loses_the_quotation_marks_around_it_and_no_others() {
    for (given, shown) in [(r#""Bikes""#, "Bikes"), (r#""Buy" or "lease""#, r#""Buy" or "lease""#)]
    {
        let outline = json!({"title": given, "sections": [{"heading": "All", "findings": ["f1"]}]});
        let lab = three_task_lab(move |call| {
            (call.role == Role::Outliner).then(|| Act::call("write_outline", outline.clone()))
        });

        assert_eq!(lab.run(ask(COMPARE)).unwrap().report().unwrap().title, shown);
    }
}

#[test]
fn a_writer_hears_of_chinese_only_for_a_question_in_chinese() {
    for (question, is_chinese) in [(COMPARE, false), ("比较三家公司的市场策略", true)] {
        let lab = Lab::new(|_| None);
        lab.run(ask(question)).unwrap();

        assert_eq!(lab.calls_as(Role::Writer)[0].text().contains("Chinese"), is_chinese);
    }
}

#[test]
fn a_brief_that_is_a_line_copied_from_the_prompt_is_left_out() {
    let lab = Lab::new(|call| {
        let copied = call.request.system.lines().find(|line| line.starts_with("File: "))?;
        Some(Act::call("start_research", json!({"brief": copied})))
    });
    lab.run(ask(COMPARE)).unwrap();

    let goal = lab.calls_as(Role::Supervisor)[0].block("goal");
    assert!(goal.contains(COMPARE) && !goal.contains("Brief"), "{goal}");
}

#[test]
fn an_id_that_only_another_task_saw_grounds_nothing() {
    let lab = three_task_lab(|call| {
        let has_searched = works_on(call, TARNLOW) && !call.outputs().is_empty();
        let unseen =
            (1..).map(|number| format!("s1p{number}")).find(|id| !call.text().contains(id))?;
        has_searched.then(|| Act::report("The moon is cheese.", &[&unseen]))
    });
    lab.run(ask(COMPARE)).unwrap();

    assert!(!lab.calls_as(Role::Outliner)[0].block("findings").contains("cheese"));
}
