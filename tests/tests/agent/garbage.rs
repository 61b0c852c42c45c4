//! Arbitrary and oversized input to what reads a model's words.

use footnote_core::internal::model::parse_arguments;
use footnote_core::internal::view::Reader;
use footnote_tests::lab::{Act, Lab, Role};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::*;

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() }
}

/// Text that is close enough to JSON to get past the first check.
fn almost_json() -> impl Strategy<Value = String> {
    let pieces = vec![
        "{", "}", "[", "]", "\"", "'", ":", ",", "\\", "\\u", "d83d", "//", "/*", "```", "\n", "a",
        "1e999", "-", "null", "“", "界", "🙂",
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..24)
        .prop_map(|pieces| format!("{{{}}}", pieces.concat()))
}

fn odd_value() -> impl Strategy<Value = Value> {
    let words = vec![
        "",
        " ",
        "s1",
        "s1p1",
        "s0p0",
        "s99999999999p1",
        "f0",
        "f1",
        "a",
        "[",
        "http://",
        "4294967295",
        "-1",
        "</source>",
        "界",
    ];
    let leaf = prop_oneof![
        prop::sample::select(words).prop_map(Value::from),
        ".{0,12}".prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        Just(Value::Null)
    ];
    leaf.prop_recursive(2, 8, 3, |inner| prop::collection::vec(inner, 0..3).prop_map(Value::from))
}

proptest! {
    #![proptest_config(config(3_000))]

    #[test]
    fn arguments_are_read_or_refused(text in prop_oneof![almost_json(), any::<String>()]) {
        if let Err(problem) = parse_arguments::<Value>(&text) {
            prop_assert!(problem.contains("arguments"));
        }
    }

    #[test]
    fn arbitrary_bytes_give_no_event(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        prop_assert!(Reader::default().push(&bytes).unwrap().is_empty());
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_run_ends_whatever_values_its_tools_are_given(a in odd_value(), b in odd_value(), c in odd_value()) {
        let lab = Lab::new(move |call| match (call.role, call.nth) {
            (Role::Supervisor, 1) => {
                let todo = json!({"id": a, "description": b, "priority": c, "depends_on": a, "replaces": c, "kind": b});
                Some(Act::call("write_todos", json!({"todos": [todo]})).and("ConductResearch", json!({"task_ids": c})).and("search_notes", json!({"query": a})))
            }
            (Role::Researcher, 1) => Some(Act::call("read", json!({"source": a, "offset": b, "section": c})).and("search_documents", json!({"query": b, "limit": c}))),
            (Role::Researcher, 3) => Some(Act::call("compressed_research", json!({"key_finding": {"text": "Leases", "passages": a}, "findings": [b], "open_questions": c}))),
            (Role::Outliner, 0) => Some(Act::call("write_outline", json!({"title": a, "sections": [{"heading": b, "findings": c}], "omit": a, "unanswered": b}))),
            _ => None,
        });

        let run = lab.run(ask(&format!("/research {ALDERWICK}"))).unwrap();
        prop_assert!(run.status().is_final());
    }
}

#[test]
fn sloppy_arguments_are_mended_with_their_words_intact() {
    for (text, value) in [
        ("Sure:\n```json\n{\"a\": [1, 2,],}\n```", json!({"a": [1, 2]})),
        ("{'a': 'it\\'s', b: True, c: None}", json!({"a": "it's", "b": true, "c": null})),
        ("{'a': 'it's theirs'}", json!({"a": "it's theirs"})),
        ("{\"a\": \"x\" // why\n \"b\": /* so */ 2}", json!({"a": "x", "b": 2})),
        ("{“a”：“界”，“b”：1}", json!({"a": "界", "b": 1})),
        ("{\"a\": \"one\ntwo \\d\"}", json!({"a": "one\ntwo \\d"})),
        (
            r#"{"a": "He said "no", and left.", "b": [s1p2]}"#,
            json!({"a": "He said \"no\", and left.", "b": ["s1p2"]}),
        ),
        (r"{'a': '\“'}", json!({"a": "\\“"})),
    ] {
        assert_eq!(parse_arguments::<Value>(text), Ok(value), "{text}");
    }
}

#[test]
fn deeply_nested_or_endless_arguments_are_refused_with_a_reason() {
    let deep = format!("{{\"a\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    let huge = format!("{{'a': '{}", "x".repeat(1_000_000));

    for text in [deep, huge] {
        assert!(parse_arguments::<Value>(&text).unwrap_err().contains("JSON object"));
    }
}

#[test]
fn an_event_that_never_ends_is_refused_at_its_limit() {
    let failure = Reader::default().push(&vec![b'x'; 17 << 20]).unwrap_err();

    assert!(failure.to_string().contains("16 MB"));
}
