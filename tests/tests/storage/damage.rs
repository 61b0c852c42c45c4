use footnote_core::Command;
use footnote_core::event::RunStatus;
use footnote_core::internal::report::export;
use footnote_core::internal::view::View;
use futures::{FutureExt, StreamExt};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::*;

/// Does all that the page and the person could do with a conversation. It must come to an end.
fn exercise(mut visit: Visit) {
    visit.lab.settings.limits.max_model_calls = Some(60);
    for turn in visit.thread.turns() {
        visit.lab.send(&turn.run, Command::Resume);
        let (mut view, mut events) = (View::default(), turn.run.events_after(0));
        while let Some(Some(envelope)) = events.next().now_or_never() {
            view.apply(&envelope.event, 0);
        }
        export::plain(&view.answer.report());
        turn.run.send(Command::Stop);
        assert!(turn.run.status().is_final());
    }
    assert!(visit.ask(FOLLOW_UP).status().is_final());
}

/// A conversation of one turn, with a record for each of `updates` after the question.
fn open_with(updates: impl IntoIterator<Item = Value>) -> Visit {
    let store = Rc::<MemoryStore>::default();
    let asked = json!({"asked": {"question": {"text": "Why?"}, "forced": null, "earlier": []}});
    for (number, update) in (1..).zip(std::iter::once(asked).chain(updates)) {
        let entry = json!({"turn": 0, "updates": [[1, update]]});
        store.set(&format!("log/{ID}/{number:010}"), &entry.to_string());
    }
    Visit::new(&store)
}

fn planned(id: u32, scope: Option<u32>, description: &str) -> Value {
    json!({"planned": [{
        "id": id, "scope": scope, "name": "a", "description": description, "composite": true,
        "specialist": "documents", "priority": 2, "depends_on": [], "retries": null,
        "status": "pending", "round": 0, "started_ms": null,
    }]})
}

#[test]
fn any_one_damaged_record_is_named_and_the_rest_still_opens() {
    let whole = filled_store();
    let expected = Visit::new(&whole).run(0).report().unwrap().sections.len();
    for (number, (key, _)) in (1..).zip(whole.log()) {
        let store = MemoryStore::holding(whole.snapshot());
        store.set(&key, "{\"turn\":0,\"upd");
        let visit = Visit::new(&store);
        assert_eq!(visit.thread.damaged(), [number]);
        let typed: Vec<_> = visit.thread.turns().into_iter().map(|turn| turn.typed).collect();
        assert_eq!(typed, [COMPARE, FOLLOW_UP]);
        // Only the outline's own record holds what the sections hang on.
        if !whole.snapshot()[&key].contains("\"outlined\"") {
            assert!(visit.run(0).report().unwrap().sections.len() + 1 >= expected, "{key}");
        }
        exercise(visit);
    }
}

#[test]
fn a_missing_record_is_named() {
    let store = filled_store();
    store.entries.borrow_mut().remove(&format!("log/{ID}/0000000005"));
    assert_eq!(Visit::new(&store).thread.damaged(), [5]);
}

#[test]
fn a_damaged_heading_or_document_costs_only_itself() {
    let store = filled_store();
    store.set(&format!("conversation/{ID}"), "?");
    store.set("card/d001", "?");
    let visit = Visit::new(&store);
    assert_eq!(block_on(visit.archive.headings()), Ok(vec![(ID.to_owned(), Heading::default())]));
    assert_eq!(block_on(visit.archive.cards()), Ok(vec![("d001".to_owned(), Default::default())]));
    assert_eq!(visit.run(1).status(), RunStatus::Done);
}

#[test]
fn tasks_cannot_form_a_cycle_or_an_endless_chain() {
    let cycle = [
        planned(1, Some(1), ""),
        planned(2, None, ""),
        planned(3, Some(2), ""),
        planned(2, Some(3), ""),
    ];
    let visit = open_with(cycle);
    assert_eq!(visit.thread.damaged(), [2, 5]);
    exercise(visit);

    let chain = (1..5_000).map(|id| planned(id, (id > 1).then(|| id - 1), ""));
    let visit = open_with(chain);
    assert_eq!(Transcript::of(&visit.run(0)).todos().len(), 16);
}

#[test]
fn spans_that_do_not_fit_are_refused() {
    let source = |start: u32, end: u32| {
        let passages = [json!({"span": {"start": start, "end": end}})];
        json!({"raw_notes": {"append": [{"id": 1, "document": {"text": "中文"}, "passages": passages}]}})
    };
    let visit = open_with([source(0, 7), source(1, 3), source(3, 0), source(0, 6)]);
    assert_eq!(visit.thread.damaged(), [2, 3, 4]);
}

#[test]
fn a_small_log_cannot_announce_a_large_list_without_end() {
    let large = planned(1, None, &"x".repeat(1 << 20));
    let again = std::iter::repeat_n(json!({"planned": []}), 2_000);
    let visit = open_with(std::iter::once(large).chain(again));
    assert!(visit.thread.damaged().len() > 1_500);
}

/// The address of every number, list and flag in `value`.
fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(n, item)| pointers(item, format!("{at}/{n}"), found));
        }
        Value::Object(fields) => {
            return fields
                .iter()
                .for_each(|(name, field)| pointers(field, format!("{at}/{name}"), found));
        }
        Value::String(_) => return,
        _ => {}
    }
    found.push(at);
}

fn tamper(line: &mut Value, place: prop::sample::Index, number: u64) {
    let mut found = Vec::new();
    pointers(line, String::new(), &mut found);
    let Some(value) =
        found.get(place.index(found.len().max(1))).and_then(|at| line.pointer_mut(at))
    else {
        return;
    };
    match value {
        Value::Array(items) if number.is_multiple_of(2) => items.extend(items.clone()),
        Value::Array(items) => items.reverse(),
        Value::Bool(flag) => *flag = !*flag,
        _ => *value = number.into(),
    }
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn a_tampered_export_opens_and_can_be_worked_on_to_an_end(
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), any::<prop::sample::Index>(), prop_oneof![0..6u64, Just(u32::MAX.into()), Just(u64::MAX)]),
            1..80,
        ),
        end in any::<prop::sample::Index>(),
    ) {
        let (header, rest) = format::FORMAT_1.split_once('\n').unwrap();
        let mut lines: Vec<Value> = rest.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        lines.truncate(end.index(lines.len()) + 1);
        for (line, place, number) in edits {
            tamper(line.get_mut(&mut lines), place, number);
        }
        let store = Rc::default();
        let file = lines.iter().fold(header.to_owned(), |file, line| format!("{file}\n{line}"));
        for id in import(&store, &file).conversations {
            let visit = Visit::with(Lab::new(|_| None), &store, &id);
            prop_assert!(visit.thread.turns().iter().all(|turn| turn.run.status() != RunStatus::Running));
            exercise(visit);
        }
    }

    #[test]
    fn any_bytes_after_a_header_are_imported_without_a_panic(bytes in any::<Vec<u8>>()) {
        let file = [b"{\"footnote\":\"export\",\"format\":1}\n{\"turn\":0,\"typed\":\"\"}\n", &*bytes].concat();
        let visit = Visit::new(&Rc::default());
        prop_assert!(block_on(visit.archive.import(&file, || "i001".to_owned())).unwrap().damaged > 0);
    }
}
