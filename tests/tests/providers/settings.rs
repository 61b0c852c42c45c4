//! The settings file, and what importing one does to keys.

use footnote_core::Language;
use footnote_core::internal::model::{PRESETS, Preset};
use footnote_core::settings::SearchService::*;
use footnote_core::settings::Settings;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::bench::seeded;

fn parse(file: Value) -> Settings {
    Settings::from_json(file.to_string().as_bytes()).unwrap()
}

fn file(base_url: &str, key: &str) -> Value {
    json!({
        "model": {"protocol": "openai-chat", "baseUrl": base_url, "apiKey": key, "name": "m"},
        "search": [{"service": "tavily", "baseUrl": base_url, "apiKey": key.to_uppercase()}],
        "reader": {"service": "jina", "baseUrl": base_url},
    })
}

fn keys(settings: &Settings) -> [&str; 3] {
    let reader = settings.reader.as_ref().unwrap();
    [&settings.model.api_key, &settings.search[0].api_key, &reader.api_key].map(|key| key.reveal())
}

#[test]
fn omitted_fields_keep_their_defaults_and_a_list_of_services_is_exact() {
    let services = |s: &Settings| s.search.iter().map(|s| s.service).collect::<Vec<_>>();
    let defaults = Settings::from_json("\u{FEFF}{}".as_bytes()).unwrap();
    assert_eq!(services(&defaults), [Wikipedia, OpenAlex, EuropePmc, Crossref, SemanticScholar]);
    assert!(defaults.reader.is_some());

    let set = parse(json!({"search": [{"service": "europepmc"}], "reader": null, "later": 1}));
    assert_eq!((services(&set), set.reader, set.limits), (vec![EuropePmc], None, defaults.limits));
}

#[test]
fn a_bad_file_is_refused_with_the_field_and_never_the_value() {
    let model =
        |fields: &str| format!(r#"{{"model":{{"protocol":"gemini","name":"m",{fields}}}}}"#);
    let cases = [
        (String::new(), "not valid UTF-8 JSON"),
        ("{\n\"model\": SECRET".into(), "line 2"),
        ("[".repeat(5_000), "not valid UTF-8 JSON"),
        (" ".repeat(2 << 20), "too large"),
        ("[]".into(), "holds no settings"),
        (r#"{"name":"a package"}"#.into(), "holds no settings"),
        (r#"{"model":"SECRET"}"#.into(), "model must be an object"),
        (
            r#"{"model":{"protocol":"SECRET"}}"#.into(),
            "model.protocol must be one of demo, openai-chat",
        ),
        (r#"{"model":{"baseUrl":"https://a.example"}}"#.into(), "model.protocol is missing"),
        (r#"{"model":{"protocol":"gemini"}}"#.into(), "model.name is missing"),
        (model(r#""baseUrl":"localhost:11434""#), "model.baseUrl must start with http"),
        (model(r#""baseUrl":"https://me:SECRET@a.example""#), "no password"),
        (model(r#""baseUrl":"https://a.example?key=SECRET""#), "no password or query"),
        (model(r#""inputPrice":-1"#), "model.inputPrice must not be negative"),
        (model(r#""contextWindow":8"#), "model.contextWindow must be at least 1,000"),
        (r#"{"search":[{"service":"bing"}]}"#.into(), "search[0].service must be one of tavily"),
        (r#"{"search":[{"service":"searxng"}]}"#.into(), "search[0].baseUrl is missing"),
        (r#"{"search":[{"service":"jina"},{"service":"jina"}]}"#.into(), "listed twice"),
        (
            r#"{"limits":{"maxModelCalls":-5}}"#.into(),
            "limits.maxModelCalls must be a whole number",
        ),
        (r#"{"limits":{"maxCost":-0.5}}"#.into(), "limits.maxCost must be above zero"),
        (r#"{"limits":{"maxParallelTasks":0}}"#.into(), "must be above zero"),
    ];
    for (file, words) in cases {
        let error = Settings::from_json(file.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert!(!format!("{error:?}").contains("SECRET"));
        let chinese = error.describe(Language::Chinese);
        assert!(chinese.contains(error.field()) && chinese.ends_with('。'));
    }
}

#[test]
fn a_damaged_file_is_refused_or_sound() {
    let whole = file("https://a.example/v1", "key").to_string().into_bytes();
    proptest!(seeded(500), |(at in 0..whole.len(), byte: u8)| {
        let mut damaged = whole.clone();
        damaged[at] = byte;
        if let Ok(settings) = Settings::from_json(&damaged) {
            prop_assert!(Settings::from_json(settings.to_json_without_keys().as_bytes()).is_ok());
        }
    });
}

#[test]
fn a_stored_key_stays_with_its_address_and_never_follows_a_change() {
    let stored = parse(file("https://a.example/v1", "old")).keys();
    let imported = |url, key| parse(file(url, key)).with_keys(&stored);
    assert_eq!(keys(&imported("https://A.example/v1/", "")), ["old", "OLD", ""]);
    assert_eq!(keys(&imported("https://a.example/v1", "new")), ["new", "NEW", ""]);
    for url in ["https://b.example/v1", "http://a.example/v1", "https://a.example/v2", ""] {
        assert_eq!(keys(&imported(url, "")), ["", "", ""], "{url}");
    }
}

#[test]
fn a_key_for_a_usual_address_does_not_follow_a_change_of_protocol() {
    let model =
        |protocol, key| parse(json!({"model": {"protocol": protocol, "name": "m", "apiKey": key}}));
    assert!(!model("gemini", "").with_keys(&model("anthropic", "old").keys()).has_keys());
}

#[test]
fn a_worker_shares_the_main_models_key_only_at_its_address() {
    let worker = |worker: Value| {
        let mut file = file("https://a.example/v1", "main");
        file["workerModel"] = worker;
        let worker = parse(file).worker_model.unwrap();
        format!("{} {}", worker.address(), worker.api_key.reveal())
    };
    assert_eq!(worker(json!({"name": "small"})), "https://a.example/v1 main");
    let elsewhere =
        json!({"name": "small", "protocol": "openai-chat", "baseURL": "https://b.example"});
    assert_eq!(worker(elsewhere), "https://b.example ");
}

#[test]
fn the_changes_of_an_import_show_each_address_and_no_key() {
    let now = parse(file("https://a.example", "SECRET"));
    let mut next = file("https://a.example", "");
    next["model"]["baseUrl"] = "https://b.example".into();
    let changes = now.changes_to(&parse(next).with_keys(&now.keys()));
    let rows: Vec<_> = changes.iter().map(|c| [&*c.field, &*c.before, &*c.after]).collect();
    assert_eq!(
        rows,
        [["model.baseUrl", "https://a.example", "https://b.example"], ["model.apiKey", "••••", ""]]
    );
}

#[test]
fn an_export_holds_all_but_the_keys() {
    let mut file = file("https://a.example", "SECRET");
    file["workerModel"] = json!({"name": "small", "apiKey": "SECRET2"});
    file["reader"]["apiKey"] = "SECRET3".into();
    let settings = parse(file);
    let exported = settings.to_json_without_keys();
    assert!(!exported.contains("SECRET") && !format!("{settings:?}").contains("SECRET"));
    assert_eq!(
        Settings::from_json(exported.as_bytes()).unwrap().with_keys(&settings.keys()),
        settings
    );
}

#[test]
fn every_preset_is_known_again_by_its_address() {
    for preset in PRESETS {
        assert_eq!(Preset::at(preset.settings().address()), Some(preset));
    }
    assert_eq!(Preset::at("https://api.openai.com.evil.example:11434/v1"), None);
}
