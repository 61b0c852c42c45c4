//! Real services' recorded streams, errors and model lists.

use std::fs;
use std::path::{Path, PathBuf};

use footnote_core::internal::model::{Finish, Reply, ReplyDecoder, list_models};
use footnote_core::internal::service::{Json, classify};
use footnote_core::settings::{ModelSettings, Protocol};
use footnote_core::{Failure, FailureKind};
use footnote_tests::shared;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::bench::{Bench, PROTOCOLS, continued, seeded, tool_request};

/// Each protocol's recordings whose names fit, with their bytes. Empty without the shared data.
fn recordings(fits: impl Fn(&str) -> bool) -> Vec<(Protocol, PathBuf, Vec<u8>)> {
    let Some(wire) = shared("wire") else { return Vec::new() };
    let mut found = Vec::new();
    for protocol in PROTOCOLS {
        for entry in fs::read_dir(wire.join(json!(protocol).text(""))).unwrap() {
            let path = entry.unwrap().path();
            if fits(name(&path)) {
                found.push((protocol, path.clone(), fs::read(path).unwrap()));
            }
        }
    }
    assert!(!found.is_empty());
    found.sort_by(|a, b| a.1.cmp(&b.1));
    found
}

fn streams() -> Vec<(Protocol, PathBuf, Vec<u8>)> {
    recordings(|name| name.ends_with(".sse"))
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn decoder(protocol: Protocol) -> ReplyDecoder {
    let mut model = ModelSettings::default();
    model.protocol = protocol;
    ReplyDecoder::new(&model, 1)
}

/// The reply, and the text that was streamed.
fn decode(protocol: Protocol, pieces: &[&[u8]]) -> Result<(Reply, String), Failure> {
    let (mut decoder, mut streamed) = (decoder(protocol), String::new());
    for piece in pieces {
        streamed.push_str(decoder.push(piece)?);
    }
    Ok((decoder.finish()?, streamed))
}

#[test]
fn every_recorded_stream_decodes_to_its_expected_values() {
    for (protocol, path, bytes) in streams() {
        let expected = fs::read(path.with_extension("expected.json")).unwrap();
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        let decoded = decode(protocol, &[&bytes]);
        if let Some(message) = expected.first_text(&["error/message"]) {
            assert!(decoded.unwrap_err().detail.contains(message), "{path:?}");
            continue;
        }
        let (reply, streamed) = decoded.unwrap_or_else(|failure| panic!("{path:?}: {failure}"));

        let tagged =
            expected.text("text").strip_prefix("<think>").and_then(|t| t.split_once("</think>"));
        let (reasoning, text) = tagged
            .map_or((expected.text("reasoning"), expected.text("text")), |(thought, text)| {
                (thought.trim(), text.trim_start())
            });
        assert_eq!(
            (&*reply.reasoning, &*reply.text, &*streamed),
            (reasoning, text, text),
            "{path:?}"
        );

        let calls =
            reply.calls.iter().map(|call| match serde_json::from_str::<Value>(&call.arguments) {
                Ok(arguments) => json!({"name": call.name, "arguments": arguments}),
                Err(_) if call.arguments.is_empty() => json!({"name": call.name, "arguments": {}}),
                Err(_) => {
                    json!({"name": call.name, "arguments": null, "raw_arguments": call.arguments})
                }
            });
        assert_eq!(calls.collect::<Value>(), expected["tool_calls"], "{path:?}");

        let is_cut = ["length", "max_tokens", "MAX_TOKENS", "incomplete"]
            .contains(&expected.text("finish"))
            || expected.list("tool_calls").iter().any(|call| call.get("raw_arguments").is_some());
        assert_eq!(reply.finish == Finish::OutputLimit, is_cut, "{path:?}");
        let usage = reply.usage.map(|usage| json!({"input": usage.input, "output": usage.output}));
        assert_eq!(json!(usage), expected["usage"], "{path:?}");
    }
}

#[test]
fn a_recorded_stream_decodes_the_same_wherever_it_is_split() {
    for (protocol, path, bytes) in streams() {
        let whole = decode(protocol, &[&bytes]);
        assert_eq!(decode(protocol, &bytes.chunks(1).collect::<Vec<_>>()), whole, "{path:?}");
        proptest!(seeded(4), |(cuts in vec(any::<Index>(), 1..60))| {
            let mut cuts: Vec<_> = cuts.iter().map(|cut| cut.index(bytes.len())).collect();
            cuts.extend([0, bytes.len()]);
            cuts.sort_unstable();
            let pieces: Vec<_> = cuts.windows(2).map(|ends| &bytes[ends[0]..ends[1]]).collect();
            prop_assert_eq!(&decode(protocol, &pieces), &whole, "{:?}", path);
        });
    }
}

#[test]
fn a_recorded_stream_that_stops_early_is_never_a_shorter_reply() {
    for (protocol, path, bytes) in streams() {
        let Ok((whole, _)) = decode(protocol, &[&bytes]) else { continue };
        proptest!(seeded(12), |(end: Index)| {
            if let Ok((reply, _)) = decode(protocol, &[&bytes[..end.index(bytes.len())]]) {
                prop_assert_eq!((&reply.text, &reply.calls), (&whole.text, &whole.calls), "{:?}", path);
            }
        });
    }
}

#[test]
fn a_damaged_recording_never_panics_or_gives_a_call_without_an_id() {
    for (protocol, _, bytes) in streams() {
        proptest!(seeded(6), |(edits in vec((any::<Index>(), any::<u8>()), 1..4))| {
            let mut bytes = bytes.clone();
            for (at, byte) in edits {
                *at.get_mut(&mut bytes) = byte;
            }
            if let Ok((reply, _)) = decode(protocol, &[&bytes]) {
                prop_assert!(reply.calls.iter().all(|call| !call.id.is_empty()));
            }
        });
    }
}

#[test]
fn arbitrary_bytes_are_never_a_reply() {
    let starts = prop_oneof![Just(""), Just("data: "), Just("data: {\"choices\":"), Just("{")];
    proptest!(seeded(200), |(start in starts, bytes in vec(any::<u8>(), 0..300))| {
        for protocol in PROTOCOLS {
            prop_assert!(decode(protocol, &[start.as_bytes(), &bytes]).is_err());
        }
    });
}

#[test]
fn every_recorded_signature_goes_back_in_the_next_request() {
    let fields = ["\"signature\"", "\"thoughtSignature\"", "\"encrypted_content\""];
    for (protocol, path, bytes) in streams() {
        let stream = String::from_utf8(bytes).unwrap();
        // Responses encrypts afresh in its last event; the finished item's copy is the one sent.
        let events = stream.lines().rev().filter(|line| !line.contains("response.completed"));
        let mut signatures = events.flat_map(|event| {
            fields.iter().filter_map(|field| event.rsplit_once(field)?.1.split('"').nth(1))
        });
        let Some(signature) = signatures.next() else { continue };
        let bench = Bench::new();
        bench.script(json!({"body": stream, "times": 2}));
        let model = bench.model(protocol, "mock");
        let reply = bench.attempt(&model, &tool_request(false)).unwrap();
        if reply.finish == Finish::Complete && signature.len() > 16 {
            bench.attempt(&model, &continued(tool_request(false), reply)).unwrap();
            assert!(bench.last_request().body.to_string().contains(signature), "{path:?}");
        }
    }
}

#[test]
fn recorded_searches_by_a_provider_give_addresses_and_no_calls() {
    for (protocol, path, bytes) in recordings(|name| {
        name.ends_with(".sse") && (name.contains("search") || name.contains("citations"))
    }) {
        let mut decoder = decoder(protocol);
        decoder.push(&bytes).unwrap();
        assert!(!decoder.links().is_empty(), "{path:?}");
        assert!(decoder.links().iter().all(|link| link.url.starts_with("http")), "{path:?}");
        assert_eq!(decoder.finish().unwrap().calls, []);
    }
}

#[test]
fn every_recorded_error_has_the_right_class() {
    use FailureKind::*;
    let classes = [
        ("context-overflow", ContextOverflow),
        ("bad-key", BadKey),
        ("error-429", RateLimited),
        ("openai-model", UnknownModel),
        ("tool-use-failed", BadModelOutput),
        ("tool-choice", Rejected),
        ("orphan-reasoning", Rejected),
        ("groq-error-mid-stream", BadModelOutput),
        ("openrouter-error-mid-stream", Rejected),
        ("quota-error-mid-stream", Quota),
    ];
    for (protocol, path, bytes) in recordings(|n| n.contains("error") && !n.contains("expected")) {
        let failure = match name(&path).split('-').nth(1).unwrap().parse() {
            Ok(status) => classify(status, std::str::from_utf8(&bytes).unwrap()),
            Err(_) => decode(protocol, &[&bytes]).unwrap_err(),
        };
        let (_, class) = classes.iter().find(|(words, _)| name(&path).contains(words)).unwrap();
        assert_eq!(failure.kind, *class, "{path:?}");
        if name(&path).contains("per-minute") {
            assert_eq!(failure.retry_after_ms, Some(48_000));
        }
    }
}

#[test]
fn recorded_model_lists_give_chat_models_with_their_windows_and_prices() {
    let mut all = Vec::new();
    for (protocol, path, bytes) in recordings(|name| name.starts_with("models")) {
        let bench = Bench::new();
        let mut page: Value = serde_json::from_slice(&bytes).unwrap();
        page.set("nextPageToken", "");
        bench.script(json!({"body": page}));
        let (settings, ports) = (bench.mock.settings(protocol).model, bench.simulation.ports());
        let models = bench.simulation.run(list_models(&settings, &ports)).unwrap();
        assert!(!models.is_empty(), "{path:?}");
        all.extend(models);
    }
    if all.is_empty() {
        return;
    }
    let find = |name: &str| all.iter().find(|model| model.name.ends_with(name));
    let window = |name| find(name).unwrap().context_window;
    assert_eq!(window("claude-opus-4-7"), Some(1_000_000));
    assert_eq!(window("gemini-2.5-flash"), Some(1_048_576));
    assert_eq!(window("Q4_K_M.gguf"), Some(4_096));
    assert_eq!(window("gpt-5.4"), None);
    let priced = find("openai/gpt-oss-20b").unwrap();
    assert_eq!((priced.input_price, priced.output_price), (Some(0.075), Some(0.3)));
    for not_for_chat in ["whisper-1", "text-embedding-3-small", "veo-3.1-generate-preview"] {
        assert_eq!(find(not_for_chat), None);
    }
}
