//! The fixture adds to format 1 what calls of custom and MCP tools store. Never make it anew.

use footnote_core::event::{RunStatus, Waiting};

use crate::*;

#[test]
fn an_allowed_call_keeps_its_result_and_an_open_request_still_waits() {
    let store = Rc::default();
    let imported = import(&store, include_str!("../../fixtures/format-1-calls.jsonl"));
    assert_eq!(imported.damaged, 0);
    let visit = Visit::with(Lab::new(|_| None), &store, &imported.conversations[0]);

    assert_eq!(visit.run(0).status(), RunStatus::Done);
    let source = visit.run(0).report().unwrap().sources[0].clone();
    assert_eq!(source.document.computation.as_ref().unwrap().input, r#"{"port":"Brest"}"#);
    let Some(Waiting::Permission(asked)) = visit.run(1).waiting() else { panic!("it must wait") };
    assert_eq!((&*asked.tool, asked.arguments["port"].as_str()), ("tides", Some("Cork")));
}
