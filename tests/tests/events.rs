//! Reading another backend's events, and folding events into the view.

use std::rc::Rc;

use footnote_core::event::{Envelope, Event, RunStatus, Way};
use footnote_core::internal::evidence::MemoryLibrary;
use footnote_core::internal::model::demo::sample_documents;
use footnote_core::internal::view::{Part, Progress, Reader, View};
use footnote_core::settings::Settings;
use footnote_core::{Agent, Question};
use footnote_tests::native::Simulation;
use futures::{FutureExt, StreamExt};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

type Script = Vec<(&'static str, Value)>;

fn sse(script: &[(&str, Value)], numbered: bool) -> String {
    let frame = |(place, (name, data)): (usize, &(&str, Value))| {
        let id = if numbered { format!("id: {}\n", place + 1) } else { String::new() };
        format!("{id}event: {name}\ndata: {data}\n\n")
    };
    script.iter().enumerate().map(frame).collect()
}

fn read(text: &str) -> Vec<Envelope> {
    Reader::default().push(text.as_bytes()).unwrap_or_default()
}

/// Folds `script` into `view`, and gives the parts that changed.
fn play(view: &mut View, script: &[(&str, Value)]) -> Vec<Part> {
    read(&sse(script, true)).iter().flat_map(|envelope| view.apply(&envelope.event, 0)).collect()
}

fn folded(script: &[(&str, Value)]) -> View {
    let mut view = View::default();
    play(&mut view, script);
    view
}

/// The tasks in reading order, each indented by its depth.
fn tree(view: &View) -> Vec<(String, Progress)> {
    fn walk(view: &View, parent: Option<usize>, indent: &str) -> Vec<(String, Progress)> {
        let node = |&place: &usize| {
            let own = view.work.tasks.get(place);
            let own = own.map(|task| (format!("{indent}{}", task.description), task.progress));
            own.into_iter().chain(walk(view, Some(place), &format!("{indent} ")))
        };
        view.work.children(parent).iter().flat_map(node).collect()
    }
    walk(view, None, "")
}

fn todos(contents: &[&str]) -> (&'static str, Value) {
    let todo = |content| json!({ "content": content, "status": "pending" });
    ("todos_updated", json!({ "todos": contents.iter().map(todo).collect::<Vec<_>>() }))
}

fn spawned(id: &str, description: &str) -> (&'static str, Value) {
    ("task_spawned", json!({ "task_id": id, "subagent_type": "web", "description": description }))
}

fn completed(id: &str, status: &str) -> (&'static str, Value) {
    ("task_completed", json!({ "task_id": id, "duration_ms": 12.5, "status": status }))
}

fn call(id: &str, task: &str) -> (&'static str, Value) {
    ("tool_call_start", json!({ "id": id, "task_id": task, "name": "search", "args": {} }))
}

fn planned_run() -> Script {
    vec![
        ("thinking", json!({ "type": "planning", "content": "两步" })),
        todos(&["a", "b"]),
        spawned("1", "a"),
        call("c", "1"),
        ("tool_call_result", json!({ "id": "c", "status": "success", "output": "one\ntwo" })),
        completed("1", "success"),
        ("text_delta", json!({ "text": "好" })),
        ("text_delta", json!({ "text": "好" })),
        ("file", json!({ "name": "a.csv", "text": "1,2" })),
        ("done", json!({})),
    ]
}

#[test]
fn an_encoded_event_reads_back_the_same() {
    let events = read(&sse(&planned_run(), true));
    assert_eq!(events.len(), planned_run().len());
    assert_eq!(read(&events.iter().map(Envelope::to_sse).collect::<String>()), events);
    assert_eq!(events[6].to_sse(), "id: 7\nevent: text_delta\ndata: {\"text\":\"好\"}\n\n");
}

#[test]
fn every_event_of_a_whole_run_reads_back_the_same() {
    let library = MemoryLibrary::default();
    for document in sample_documents() {
        library.add(document).unwrap();
    }
    let simulation = Simulation::default();
    let ports = simulation.ports().with_library(Rc::new(library));
    let agent = Agent::new(&Settings::default(), ports);
    let run = agent.ask(Question::new("比较三家公司的市场策略"), None).unwrap();
    simulation.run(agent.drive(&run));

    let mut stream = run.events_after(0);
    let events: Vec<_> = std::iter::from_fn(|| stream.next().now_or_never().flatten()).collect();
    assert!(events.iter().any(|envelope| matches!(envelope.event, Event::Section { .. })));
    assert_eq!(read(&events.iter().map(Envelope::to_sse).collect::<String>()), events);
}

#[test]
fn a_stream_cut_at_any_byte_and_sent_again_repeats_nothing_with_or_without_ids() {
    for numbered in [true, false] {
        let stream = sse(&planned_run(), numbered);
        let before_done = stream.rfind("event: done").unwrap();
        for cut in 0..before_done {
            let mut reader = Reader::default();
            let mut events = reader.push(&stream.as_bytes()[..cut]).unwrap();
            events.extend(reader.disconnect());
            events.extend(reader.push(stream.as_bytes()).unwrap());
            assert_eq!(events, read(&stream), "cut at byte {cut}");
        }
    }
}

#[test]
fn a_cut_event_is_not_counted_as_seen() {
    let mut reader = Reader::default();
    reader.push(b"id: a\nevent: unknown\ndata: {}\n\nid: b\nevent: text_delta\ndata: {").unwrap();
    assert_eq!(reader.disconnect(), None);
    assert_eq!(reader.last_id(), Some("a"));
}

#[test]
fn loose_types_and_unknown_words_are_understood() {
    let view = folded(&[
        ("thinking", json!({ "type": "musing", "content": "hm", "plan": 3 })),
        ("todos_updated", json!({ "todos": [{ "content": "a", "status": "skipped" }] })),
        ("tool_call_start", json!({ "id": 7, "task_id": null, "name": "sum", "args": "1+1" })),
        ("tool_call_result", json!({ "id": 7, "status": "timeout", "output": { "rows": 0 } })),
    ]);
    assert_eq!(view.thoughts[0].content, "hm");
    assert_eq!(tree(&view), [("a".into(), Progress::Skipped)]);
    assert_eq!(view.work.calls.len(), 1);
    assert_eq!(view.work.calls[0].progress, Progress::Failed);
    assert_eq!(view.work.calls[0].summary(), r#"{ "rows": 0 }"#);
}

#[test]
fn twin_todos_are_joined_to_one_task_each() {
    let view = folded(&[
        todos(&["a", "a"]),
        spawned("1", "a"),
        spawned("2", "a"),
        completed("2", "error"),
    ]);
    assert_eq!(tree(&view), [("a".into(), Progress::Running), ("a".into(), Progress::Failed)]);
}

#[test]
fn a_replan_keeps_begun_tasks_in_place_and_drops_the_rest() {
    let view = folded(&[
        todos(&["a", "b", "c"]),
        spawned("1", "a"),
        completed("1", "success"),
        todos(&["new", "c"]),
    ]);
    let names: Vec<_> = tree(&view).into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["a", "new", "c"]);
}

#[test]
fn parallel_tasks_may_use_the_same_call_id() {
    let result = json!({ "id": "c", "task_id": "1", "status": "success", "output": "" });
    let view = folded(&[call("c", "1"), call("c", "2"), ("tool_call_result", result)]);
    let progress: Vec<_> = view.work.calls.iter().map(|call| call.progress).collect();
    assert_eq!(progress, [Progress::Completed, Progress::Running]);
}

#[test]
fn a_plain_backends_ending_is_never_better_than_its_events() {
    let done = ("done", json!({}));
    let status = |script: &[(&str, Value)]| folded(script).status;
    assert_eq!(status(&[completed("1", "success"), done.clone()]), RunStatus::Done);
    assert_eq!(status(&[completed("1", "error"), done.clone()]), RunStatus::Partial);
    assert_eq!(status(&[("error", json!("boom")), done]), RunStatus::Failed);
}

#[test]
fn the_way_of_a_plain_backend_is_inferred() {
    let thought = ("thinking", json!({ "type": "planning", "content": "" }));
    assert_eq!(folded(&[("text_delta", json!({ "text": "hi" }))]).way, Some(Way::Quick));
    assert_eq!(folded(&[spawned("1", "a")]).way, Some(Way::Specialist));
    assert_eq!(folded(&[todos(&["a"]), spawned("1", "a")]).way, Some(Way::Research));
    assert_eq!(folded(&[thought, todos(&[])]).way, Some(Way::Quick));
}

#[test]
fn an_event_names_only_the_parts_that_it_changed() {
    let mut view = folded(&[todos(&["a", "b"]), spawned("1", "a"), call("c", "1")]);
    assert_eq!(play(&mut view, &[todos(&["a", "b"])]), []);
    assert_eq!(play(&mut view, &[call("d", "1")]), [Part::Calls(Some(0)), Part::Steps]);
    let result = json!({ "id": "c", "task_id": "1", "status": "success", "output": "" });
    assert_eq!(play(&mut view, &[("tool_call_result", result)]), [Part::Call(0)]);
}

#[test]
fn a_chain_of_parents_without_end_is_shown_whole_at_a_bounded_depth() {
    let todo = |n: i32| json!({ "id": n, "parent": n - 1, "content": "x", "status": "pending" });
    let view =
        folded(&[("todos_updated", json!({ "todos": (0..500).map(todo).collect::<Vec<_>>() }))]);
    assert_eq!(tree(&view).len(), 500);
    assert!(tree(&view).iter().all(|(name, _)| name.len() <= 9));
}

fn any_event() -> impl Strategy<Value = (&'static str, Value)> {
    let todo = (prop::option::of("[1-4]"), prop::option::of("[1-4]"), "[abc]", "pending|in_progress|completed")
        .prop_map(|(id, parent, content, status)| {
            json!({ "id": id, "parent": parent, "content": content, "status": status })
        });
    prop_oneof![
        prop::collection::vec(todo, 0..5)
            .prop_map(|todos| ("todos_updated", json!({ "todos": todos }))),
        ("[1-4]", "[abc]").prop_map(|(id, description)| spawned(&id, &description)),
        ("[1-4]", "success|error").prop_map(|(id, status)| completed(&id, &status)),
        ("[xy]", "[1-4]").prop_map(|(id, task)| call(&id, &task)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn in_any_order_each_begun_task_is_shown_once_and_nothing_runs_after_done(
        mut script in prop::collection::vec(any_event(), 0..16),
    ) {
        script.push(("done", json!({})));
        let view = folded(&script);
        let begun = view.work.tasks.iter().filter(|task| task.progress != Progress::Pending);
        let shown = tree(&view).into_iter().filter(|(_, progress)| *progress != Progress::Pending);
        prop_assert_eq!(shown.count(), begun.count());
        prop_assert!(tree(&view).iter().all(|(_, progress)| *progress != Progress::Running));
        prop_assert!(view.work.calls.iter().all(|call| call.progress.has_ended()));
    }
}
