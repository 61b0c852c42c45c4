//! Conversations over each protocol, with a server that refuses what the real ones refuse.

use footnote_core::FailureKind;
use footnote_core::internal::model::{
    Finish, Reply, ToolCall, Usage, list_models, test_connection,
};
use footnote_core::internal::service::Json;
use footnote_core::settings::Protocol;
use serde_json::{Value, json};

use crate::bench::{Bench, PROTOCOLS, continued, plain_request, tool_request};

fn two_calls() -> Value {
    let call = |query| json!({"name": "search", "arguments": {"query": query}});
    json!({"text": "Looking.", "calls": [call("moon"), call("潮汐 \"tides\"")]})
}

/// The reply to a Chat Completions stream of these deltas.
fn chat(deltas: &[Value]) -> Reply {
    let end = json!({"choices": [{"finish_reason": "stop"}]});
    let chunks = deltas.iter().map(|delta| json!({"choices": [{"delta": delta}]})).chain([end]);
    let bench = Bench::new();
    bench.script(json!({"body": chunks.map(|c| format!("data: {c}\n\n")).collect::<String>()}));
    bench.attempt(&bench.model(Protocol::OpenaiChat, "mock"), &tool_request(false)).unwrap()
}

#[test]
fn calls_are_made_and_answered_over_every_protocol() {
    for protocol in PROTOCOLS {
        let bench = Bench::new();
        let model = bench.model(protocol, "mock");
        bench.script(two_calls());
        let reply = bench.attempt(&model, &tool_request(true)).unwrap();
        let arguments: Vec<_> = reply.calls.iter().map(|call| call.arguments.as_str()).collect();
        assert_eq!(arguments, [r#"{"query":"moon"}"#, r#"{"query":"潮汐 \"tides\""}"#]);
        assert_ne!(reply.calls[0].id, reply.calls[1].id);

        let answer = "The Moon pulls the sea. 月球牵引海水。";
        bench.script(json!({"text": answer}));
        let (reply, pieces) = bench.complete(&model, &continued(tool_request(false), reply));
        assert_eq!((&*reply.text, &*pieces.concat()), (answer, answer), "{protocol:?}");
        assert!(reply.usage.is_some_and(|usage| usage.input > 0 && usage.output > 1));
        assert_eq!(bench.mock.requests().len(), 2, "{protocol:?}");
    }
}

#[test]
fn the_mock_refuses_a_missing_result_and_missing_reasoning() {
    for protocol in PROTOCOLS {
        let bench = Bench::new();
        let model = bench.model(protocol, "mock");
        bench.script(two_calls());
        let reply = bench.attempt(&model, &tool_request(true)).unwrap();
        let mut unanswered = continued(tool_request(false), reply.clone());
        unanswered.messages.pop();
        assert_eq!(bench.attempt(&model, &unanswered).unwrap_err().kind, FailureKind::Rejected);

        // Only Gemini has a way to say that a signature is missing on purpose.
        let unsigned = continued(tool_request(false), Reply { echo: None, ..reply });
        assert_eq!(bench.attempt(&model, &unsigned).is_ok(), protocol == Protocol::Gemini);
    }
}

#[test]
fn another_providers_history_is_sent_without_its_signatures_and_with_sound_arguments() {
    let bench = Bench::new();
    bench.script(two_calls());
    let first = bench.attempt(&bench.model(Protocol::Gemini, "mock"), &tool_request(true)).unwrap();
    let broken = ToolCall {
        id: "functions.search:0".into(),
        name: "search".into(),
        arguments: "{\"q".into(),
    };
    let second = Reply { calls: vec![broken], ..Reply::default() };
    let request = continued(continued(tool_request(false), first), second);
    for protocol in PROTOCOLS {
        bench.script(json!({"text": "Fine."}));
        bench.attempt(&bench.model(protocol, "mock"), &request).unwrap();
        let is_signed = bench.last_request().body.to_string().contains("c2lnbmVk");
        assert_eq!(is_signed, protocol == Protocol::Gemini);
    }
}

#[test]
fn a_reply_at_the_output_limit_says_so() {
    for protocol in PROTOCOLS {
        let bench = Bench::new();
        bench.script(json!({"text": "The Moon", "outputLimit": true}));
        let reply = bench.attempt(&bench.model(protocol, "mock"), &plain_request()).unwrap();
        assert_eq!(reply.finish, Finish::OutputLimit, "{protocol:?}");
    }
}

#[test]
fn anthropic_caches_the_instructions_and_a_growing_history_and_counts_cached_input() {
    let bench = Bench::new();
    let model = bench.model(Protocol::Anthropic, "mock");
    bench.script(two_calls());
    let reply = bench.attempt(&model, &tool_request(true)).unwrap();
    let usage = json!({"input_tokens": 5, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 95});
    let start = json!({"type": "message_start", "message": {"usage": usage}});
    let end = json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 7}});
    bench.script(json!({"body": format!("data: {start}\n\ndata: {end}\n\n")}));
    let reply = bench.attempt(&model, &continued(tool_request(false), reply)).unwrap();

    assert_eq!(reply.usage, Some(Usage { input: 1_000, cached: 900, output: 7 }));
    let body = bench.last_request().body;
    assert_eq!(body.text("system/0/cache_control/type"), "ephemeral");
    assert_eq!(body.text("messages/2/content/1/cache_control/type"), "ephemeral");
}

#[test]
fn think_tags_are_reasoning_only_where_they_open_the_reply() {
    let parts = |pieces: &[&str]| {
        let reply = chat(&pieces.iter().map(|text| json!({"content": text})).collect::<Vec<_>>());
        [reply.reasoning, reply.text]
    };
    assert_eq!(parts(&["\n<th", "ink>想一想</thi", "nk>\n", "\nYes."]), ["想一想", "Yes."]);
    assert_eq!(parts(&["Hmm.\n</think>\n\nYes."]), ["Hmm.", "Yes."]);
    assert_eq!(parts(&["<think>Never done"]), ["Never done", ""]);
    assert_eq!(parts(&["Write <think>x</think> first."]), ["", "Write <think>x</think> first."]);
    assert_eq!(parts(&["<th"]), ["", "<th"]);
}

#[test]
fn calls_are_told_apart_however_a_server_numbers_them() {
    let arguments = |fragments: &[(u8, &str, &str, &str)]| {
        let delta = |(index, id, name, arguments): &(u8, &str, &str, &str)| {
            let function = json!({"name": name, "arguments": arguments});
            json!({"tool_calls": [{"index": index, "id": id, "function": function}]})
        };
        let reply = chat(&fragments.iter().map(delta).collect::<Vec<_>>());
        reply.calls.into_iter().map(|call| call.arguments).collect::<Vec<_>>()
    };
    let (a, b) = (r#"{"a":1}"#, r#"{"b":2}"#);
    assert_eq!(arguments(&[(0, "x", "f", a), (0, "y", "f", b)]), [a, b]);
    assert_eq!(arguments(&[(0, "", "f", a), (0, "", "f", b)]), [a, b]);
    assert_eq!(arguments(&[(0, "x", "f", r#"{"a":1"#), (1, "", "", "}")]), [a]);
    assert_eq!(arguments(&[(0, "x", "f", r#"{"a""#), (0, "x", "f", ":1}")]), [a]);
    assert_eq!(arguments(&[(0, "x", "f", ""), (1, "y", "f", b), (0, "", "", a)]), [a, b]);
}

#[test]
fn a_server_that_does_not_stream_is_understood() {
    let bench = Bench::new();
    let choice = json!({"message": {"content": "Whole."}, "finish_reason": "stop"});
    bench.script(json!({"body": {"choices": [choice]}}));
    let (_, pieces) = bench.complete(&bench.model(Protocol::OpenaiChat, "mock"), &plain_request());
    assert_eq!(pieces, ["Whole."]);
}

#[test]
fn every_protocol_lists_its_models_and_tests_a_name() {
    for protocol in PROTOCOLS {
        let bench = Bench::new();
        let (mut model, ports) = (bench.mock.settings(protocol).model, bench.simulation.ports());
        let listed = bench.simulation.run(list_models(&model, &ports)).unwrap();
        assert_eq!((&*listed[0].name, listed[0].context_window), ("mock", Some(64_000)));
        assert_eq!(bench.simulation.run(test_connection(&model, &ports)), Ok(()));

        model.name = "mokc".to_owned();
        let failure = bench.simulation.run(test_connection(&model, &ports)).unwrap_err();
        assert_eq!(failure.kind, FailureKind::UnknownModel);

        model.name.clear();
        let failure = bench.simulation.run(test_connection(&model, &ports)).unwrap_err();
        assert_eq!(failure.detail, "the model name is empty");
    }
}

#[test]
fn a_list_of_models_is_read_to_its_last_page() {
    let bench = Bench::new();
    bench
        .script(json!({"body": {"data": [{"id": "first"}], "has_more": true, "last_id": "first"}}));
    let (model, ports) = (bench.mock.settings(Protocol::Anthropic).model, bench.simulation.ports());
    let listed = bench.simulation.run(list_models(&model, &ports)).unwrap();
    assert_eq!((listed.len(), bench.last_request().parameter("after_id")), (4, "first".into()));
}
