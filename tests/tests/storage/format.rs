//! The fixture was exported by the release that brought format 1. Never change it or make it anew.

use std::collections::BTreeSet;

use footnote_core::Command;
use footnote_core::event::RunStatus;
use serde_json::Value;

use crate::*;

pub const FORMAT_1: &str = include_str!("../../fixtures/format-1.jsonl");

const UPDATES: &str = "answered approved asked call_ended call_started clarified file_written \
    finished guided interrupted messages notes outlined paused phase_changed planned raw_notes reopened resumed \
    routed setback supervised tasks_ended tasks_queued tasks_started thought tool_called \
    tool_returned waiting warned window_shrunk worked wrote";

#[test]
fn the_fixture_holds_every_update_of_format_1() {
    let lines = FORMAT_1.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let updates = lines.filter_map(|line| line["updates"].as_array().cloned()).flatten();
    let kind = |timed: Value| match &timed[1] {
        Value::Object(fields) => fields.keys().next().unwrap().clone(),
        name => name.as_str().unwrap().to_owned(),
    };
    let kinds: BTreeSet<_> = updates.map(kind).collect();
    assert_eq!(Vec::from_iter(kinds), UPDATES.split(' ').collect::<Vec<_>>());
}

#[test]
fn format_1_opens_whole_and_its_unfinished_run_goes_on() {
    let store = Rc::default();
    let imported = import(&store, FORMAT_1);
    assert_eq!((imported.documents, imported.damaged, imported.is_cut), (1, 0, false));
    let visit = Visit::with(Lab::new(|_| None), &store, &imported.conversations[0]);
    let statuses: Vec<_> = visit.thread.turns().iter().map(|turn| turn.run.status()).collect();
    assert_eq!(statuses, [RunStatus::Partial, RunStatus::Done, RunStatus::Paused]);
    assert!(visit.thread.turns()[1].is_by(Author::Demo) && visit.lab.calls().is_empty());

    let events = Transcript::of(&visit.run(1));
    assert_eq!(events.field("file", "text"), ["Eight artists."]);
    let result = &events.all("source")[1]["source"]["document"];
    assert_eq!(result["computation"]["rows"]["values"][0][0], "8");

    let report = visit.run(0).report().unwrap();
    let claim = report.sections.iter().flat_map(|section| &section.claims).next().unwrap();
    let citation = claim.citations[0];
    let source = report.sources.iter().find(|source| source.id == citation.passage.source);
    assert!(citation.span.of(&source.unwrap().document.text).contains("Alderwick"));

    assert!(Transcript::of(&visit.run(2)).field("draft", "text").concat().contains("Gross margin"));
    visit.lab.send(&visit.run(2), Command::Resume);
    // Its writer had failed, which must not be forgotten.
    assert_eq!(visit.run(2).status(), RunStatus::Partial);
    assert!(visit.lab.calls().is_empty(), "every reply that it needs is in the fixture");
}

#[test]
fn format_1_keeps_a_card_and_what_a_question_chose() {
    let store = Rc::default();
    let imported = import(&store, FORMAT_1);
    let visit = Visit::with(Lab::new(|_| None), &store, &imported.conversations[0]);
    let (_, card) = block_on(visit.archive.cards()).unwrap().remove(0);
    assert_eq!((card.unused, card.remarks.encoding.as_deref()), (true, Some("GBK")));
    let choice = visit.thread.turns()[2].choice().unwrap().clone();
    assert!(choice.samples && choice.except.len() == 1 && choice.takes(&card));
}
