//! Servers and models that lack something.

use footnote_core::internal::model::Finish;
use footnote_core::internal::service::Json;
use footnote_core::settings::Protocol;
use serde_json::json;

use crate::bench::{Bench, PROTOCOLS, continued, tool_request};

const WRITTEN_CALL: &str = r#"{"calls":[{"name":"search","arguments":{"query":"moon"}}]}"#;

#[test]
fn a_model_without_tools_is_held_to_a_schema_and_that_is_remembered() {
    for protocol in PROTOCOLS {
        let bench = Bench::new();
        let model = bench.model(protocol, "no-tools");
        bench.script(json!({"text": WRITTEN_CALL, "times": 0}));
        let (reply, pieces) = bench.complete(&model, &tool_request(true));
        assert_eq!((&*reply.calls[0].arguments, &*reply.text), (r#"{"query":"moon"}"#, ""));
        assert!(pieces.is_empty());

        bench.attempt(&model, &continued(tool_request(true), reply)).unwrap();
        let sent = bench.last_request().body.to_string();
        assert!(sent.contains("anyOf") && sent.contains("Result of search"), "{sent}");
        assert_eq!(bench.mock.requests().len(), 3);
    }
}

#[test]
fn a_server_without_schemas_gets_calls_as_text_however_they_are_wrapped() {
    let wrapped = [
        format!("Sure!\n```json\n{WRITTEN_CALL}\n```"),
        r#"<tool_call>{"name": "search", "arguments": {"query": "moon",}}</tool_call>"#.to_owned(),
    ];
    for (protocol, text) in PROTOCOLS.into_iter().zip(wrapped.iter().cycle()) {
        let bench = Bench::new();
        bench.script(json!({"text": text, "times": 0}));
        let (reply, _) = bench.complete(&bench.model(protocol, "no-schema"), &tool_request(true));
        assert_eq!(reply.calls[0].arguments, r#"{"query":"moon"}"#);
        assert!(!bench.last_request().body.to_string().contains("anyOf"));
    }
}

#[test]
fn an_answer_from_a_model_without_tools_streams_without_its_json() {
    let answer = "Line \"one\".\n第二行 😀 \\ and then a good deal more text.";
    let escaped = json!(answer).to_string().replace('😀', "\\ud83d\\ude00");
    for text in [format!("{{ \"calls\": [],\n \"answer\": {escaped} }}"), answer.to_owned()] {
        let bench = Bench::new();
        let frame = |c| format!("data: {}\n\n", json!({"choices": [{"delta": {"content": c}}]}));
        let end = "data: {\"choices\":[{\"finish_reason\":\"stop\"}]}\n\n";
        let body = text.chars().map(frame).collect::<String>() + end;
        bench.script(json!({"body": body, "skip": 1}));
        let model = bench.model(Protocol::OpenaiChat, "no-tools");
        let (reply, pieces) = bench.complete(&model, &tool_request(false));
        assert_eq!((&*reply.text, &*pieces.concat()), (answer, answer));
    }
}

#[test]
fn written_json_that_is_cut_off_is_neither_a_call_nor_a_whole_answer() {
    let cases = [
        (r#"{"calls":[{"name":"search","arguments":{"query":"mo"#, ""),
        (r#"{"calls":[],"answer":"The Mo"#, "The Mo"),
    ];
    for (written, text) in cases {
        let bench = Bench::new();
        bench.script(json!({"text": written, "outputLimit": true, "times": 0}));
        let model = bench.model(Protocol::OpenaiChat, "no-tools");
        let (reply, _) = bench.complete(&model, &tool_request(false));
        assert_eq!((&*reply.text, reply.calls.len(), reply.finish), (text, 0, Finish::OutputLimit));
    }
}

#[test]
fn a_server_that_drops_tools_unread_is_found_out() {
    let bench = Bench::new();
    let model = bench.model(Protocol::OpenaiChat, "mock");
    bench.script(json!({"text": "I have no tools.", "times": 0}));
    for _ in 0..4 {
        bench.attempt(&model, &tool_request(true)).unwrap();
    }
    let offered = bench.mock.requests().into_iter().map(|sent| sent.body.get("tools").is_some());
    assert_eq!(offered.collect::<Vec<_>>(), [true, true, true, false]);
}

#[test]
fn a_refused_field_is_changed_in_the_next_request() {
    let cases = [
        ("Thinking mode does not support this tool_choice", "tool_choice", json!(null)),
        ("Use 'max_completion_tokens' instead.", "max_completion_tokens", json!(8_000)),
        ("Extra inputs are not permitted: stream_options", "stream_options", json!(null)),
        (
            "Function tools with reasoning_effort are not supported",
            "reasoning_effort",
            json!("none"),
        ),
        ("Invalid max_tokens value, the valid range is [1, 4096]", "max_tokens", json!(4_096)),
    ];
    for (message, field, value) in cases {
        let bench = Bench::new();
        bench.script(json!({"status": 400, "body": {"error": {"message": message}}}));
        bench.script(json!({"calls": [{"name": "search", "arguments": {}}]}));
        bench.complete(&bench.model(Protocol::OpenaiChat, "mock"), &tool_request(true));
        let sent = bench.last_request().body;
        assert_eq!((sent.at(field), sent.list("tools").len()), (&value, 1), "{message}");
    }
}

#[test]
fn a_refusal_that_no_change_mends_is_not_retried_for_ever() {
    let bench = Bench::new();
    let model = bench.model(Protocol::OpenaiChat, "mock");
    bench.script(json!({"status": 400, "body": "bad tool_choice", "times": 0}));
    let retry = || bench.attempt(&model, &tool_request(true)).unwrap_err().retry_after_ms;
    assert_eq!([retry(), retry()], [Some(0), None]);
}
