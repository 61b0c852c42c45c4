use footnote_core::event::RunStatus;
use footnote_core::internal::storage::Trouble;
use footnote_core::{Command, Document, FailureKind, SourceKind};
use footnote_tests::lab::{Act, Role};

use crate::*;

#[test]
fn a_conversation_comes_back_with_its_reports_questions_and_authors() {
    let store = Rc::default();
    let mut first = Visit::new(&store);
    let report = first.ask(COMPARE);
    let follow_up = first.begin(Question::new(FOLLOW_UP), Author::Demo);
    first.lab.drive(&follow_up);
    first.flush();

    let second = Visit::new(&store);
    let turns = second.thread.turns();
    let marks = turns.iter().map(|t| (&*t.typed, t.is_by(Author::Model), t.is_by(Author::Demo)));
    assert_eq!(marks.collect::<Vec<_>>(), [(COMPARE, true, false), (FOLLOW_UP, false, true)]);
    assert_eq!(second.run(0).report(), report.report());
    assert_eq!(second.run(1).report(), follow_up.report());
    assert_eq!((second.thread.damaged(), second.archive.is_saved()), (vec![], true));
    assert!(second.heading.matches("PRICES market") && !second.heading.matches("prices rivers"));
}

#[test]
fn a_follow_up_stores_no_inherited_source_again() {
    let store = filled_store();
    let sources = Visit::new(&store).run(1).report().unwrap().sources.len();
    let copies: usize =
        store.log().iter().map(|(_, json)| json.matches("\"document\":").count()).sum();
    assert!(sources >= 3);
    assert_eq!(sources, copies);
}

#[test]
fn no_call_starts_before_the_reply_that_led_to_it_is_stored() {
    let store = Rc::<MemoryStore>::default();
    let seen = store.clone();
    let lab = Lab::new(move |call| {
        let stored = |word: &str| seen.log().iter().any(|(_, json)| json.contains(word));
        let needed = match call.role {
            Role::Router => "\"asked\"",
            Role::Supervisor => "\"routed\"",
            Role::Researcher => "\"tasks_started\"",
            Role::Outliner => "\"tasks_ended\"",
            Role::Writer => "\"outlined\"",
            Role::Judge => "\"checking\"",
        };
        assert!(stored(needed), "{:?} came before {needed}", call.role);
        None
    });
    assert_eq!(Visit::with(lab, &store, ID).ask(COMPARE).status(), RunStatus::Done);
}

#[test]
fn a_crash_after_any_write_leaves_a_paused_run_that_repeats_no_stored_call() {
    let store = Rc::<MemoryStore>::default();
    let whole = Visit::new(&store).ask(COMPARE);
    let succeeded = |run: &Run| -> Vec<u32> {
        let events = Transcript::of(run);
        let calls = events.all("model_call_end").into_iter();
        let calls = calls.filter(|call| call["status"] == "success");
        calls.map(|call| call["id"].as_u64().unwrap() as u32).collect()
    };
    let history = store.history.take();
    assert!(history.len() > 10);
    for left in history {
        let visit = Visit::new(&MemoryStore::holding(left));
        let run = visit.run(0);
        assert!(matches!(run.status(), RunStatus::Paused | RunStatus::Done));
        let paid_for: Vec<_> =
            succeeded(&run).into_iter().map(|id| whole.exchange(id).unwrap().sent).collect();
        visit.lab.send(&run, Command::Resume);
        assert_eq!(answer(&run), answer(&whole));
        let mut made_now = succeeded(&run).into_iter().filter_map(|id| run.exchange(id));
        assert!(made_now.all(|exchange| !paid_for.contains(&exchange.sent)));
    }
}

#[test]
fn a_follower_sees_each_addition_and_writes_nothing() {
    let store = Rc::default();
    let (mut writer, follower) = (Visit::new(&store), Visit::new(&store));
    let run = writer.begin(Question::new(COMPARE), Author::Model);
    writer.flush();
    block_on(follower.thread.catch_up(&writer.heading)).unwrap();
    assert_eq!(follower.run(0).status(), RunStatus::Running);

    writer.lab.drive(&run);
    writer.ask(FOLLOW_UP);
    block_on(follower.thread.catch_up(&writer.heading)).unwrap();
    assert_eq!(follower.run(1).report(), writer.run(1).report());
    assert_eq!(answer(&follower.run(0)), answer(&run));
    assert!(follower.archive.is_saved());
}

#[test]
fn going_offline_pauses_even_the_first_call() {
    let lab = Lab::new(|call| {
        (call.role == Role::Router && call.nth == 0).then(|| Act::fail(FailureKind::Offline))
    });
    let run = lab.run(Question::new(COMPARE)).unwrap();
    assert_eq!(run.status(), RunStatus::Paused);
    lab.send(&run, Command::Resume);
    assert_eq!(run.status(), RunStatus::Done);
}

#[test]
fn a_key_that_has_gone_before_the_first_plan_costs_no_brief() {
    let lab = Lab::new(|call| {
        (call.role == Role::Supervisor && call.nth == 0).then(|| Act::fail(FailureKind::BadKey))
    });
    let run = lab.run(Question::new(COMPARE)).unwrap();
    assert_eq!(run.status(), RunStatus::Paused);
    lab.send(&run, Command::Resume);
    assert_eq!((run.status(), lab.calls_as(Role::Router).len()), (RunStatus::Done, 1));
}

#[test]
fn a_full_store_keeps_work_in_memory_and_takes_it_once_there_is_room() {
    let store = Rc::<MemoryStore>::default();
    let mut visit = Visit::new(&store);
    visit.put_document("d001", &Document::new(SourceKind::File, "Old", "Old words."));
    visit.flush();
    store.is_full.set(true);
    let run = visit.ask(COMPARE);
    assert_eq!((run.status(), visit.archive.trouble()), (RunStatus::Done, Some(Trouble::Full)));
    assert!(store.log().is_empty() && visit.export().contains("\"finished\""));

    visit.archive.delete_document("d001");
    visit.flush();
    assert!(!store.snapshot().keys().any(|key| key.contains("d001")));
    store.is_full.set(false);
    visit.archive.retry();
    visit.flush();
    assert_eq!(visit.archive.trouble(), None);
    assert_eq!(answer(&Visit::new(&store).run(0)), answer(&run));
}

#[test]
fn with_storage_forbidden_a_run_ends_and_can_be_exported() {
    let store = Rc::<MemoryStore>::default();
    store.is_forbidden.set(true);
    let mut visit = Visit::new(&store);
    let run = visit.ask(COMPARE);
    assert_eq!(visit.archive.trouble(), Some(Trouble::Unavailable));

    let elsewhere = Rc::default();
    import(&elsewhere, &visit.export());
    assert_eq!(answer(&Visit::with(Lab::new(|_| None), &elsewhere, "i001").run(0)), answer(&run));
}

#[test]
fn a_store_of_a_newer_format_is_neither_read_nor_written() {
    let store = filled_store();
    store.set("format", "2");
    let before = store.snapshot();
    let mut visit = Visit::new(&store);
    assert!(visit.thread.turns().is_empty());
    visit.ask(COMPARE);
    visit.archive.delete_conversation(ID);
    visit.flush();
    assert_eq!(visit.archive.trouble(), Some(Trouble::Newer));
    assert_eq!(store.snapshot(), before);
}

#[test]
fn deleting_a_conversation_leaves_nothing_of_it() {
    let store = filled_store();
    let visit = Visit::new(&store);
    visit.archive.delete_conversation(ID);
    assert_eq!(block_on(visit.archive.headings()), Ok(vec![]));
    visit.flush();
    assert_eq!(store.snapshot().into_keys().collect::<Vec<_>>(), ["format"]);
}

#[test]
fn a_document_too_large_for_the_store_does_not_keep_a_run_out_of_it() {
    let store = Rc::<MemoryStore>::default();
    store.largest.set(Some(200_000));
    let mut visit = Visit::new(&store);
    let huge = Document::new(SourceKind::File, "Huge", "Many words. ".repeat(20_000));
    visit.put_document("d001", &huge);
    let run = visit.ask(COMPARE);
    visit.archive.retry();
    visit.flush();

    assert_eq!(visit.archive.trouble(), Some(Trouble::Full));
    assert_eq!(answer(&Visit::new(&store).run(0)), answer(&run));
}
