//! Searching: every service, merging, domains and rate limits.

use footnote_core::internal::search::{Query, SERVICES, Web, identity, is_public};
use footnote_core::internal::service::Json;
use footnote_core::settings::SearchService::*;
use footnote_core::settings::{Protocol, SearchSettings, Settings};
use footnote_core::{Coverage, Document, FailureKind};
use futures::future::join_all;
use proptest::prelude::*;
use serde_json::json;

use crate::bench::{Bench, PROTOCOLS, TIDES, TIDES_END, query, seeded};

#[test]
fn every_service_finds_a_page_and_says_how_much_of_it_was_seen() {
    for info in SERVICES {
        let bench = Bench::new();
        let web = bench.web(&[info.service]);
        let found = bench.search(&web, "tides");
        let coverage = match info.service {
            Tavily | Firecrawl | Jina | EuropePmc => Coverage::Full,
            OpenAlex | SemanticScholar => Coverage::Abstract,
            _ => Coverage::Snippet,
        };
        let seen: Vec<_> = found.documents.iter().map(|d| (&*d.title, d.coverage)).collect();
        assert_eq!((seen, found.failures), (vec![("Tides", coverage)], vec![]), "{}", info.name);
        assert_eq!(found.documents[0].text.ends_with(TIDES_END), coverage == Coverage::Full);
        assert_eq!(bench.simulation.run(web.test_search(info.service)), Ok(()));
    }
}

#[test]
fn a_providers_search_gives_addresses_and_none_of_the_models_words() {
    for protocol in PROTOCOLS {
        let bench = Bench::new();
        let settings = bench.mock.settings_with(protocol, &[Provider]);
        let web = Web::new(&settings, &bench.simulation.ports());
        let hit = bench.search(&web, "tides").documents.remove(0);
        assert_eq!((hit.url.as_deref(), &*hit.text), (Some(TIDES), ""), "{protocol:?}");
        assert!(bench.simulation.run(web.read(&hit)).unwrap().text.ends_with(TIDES_END));
    }
}

#[test]
fn services_that_cannot_work_are_not_offered() {
    let mut settings = Settings::default();
    settings.search = [Provider, Searxng, Wikipedia].map(SearchSettings::new).into();
    assert_eq!(Web::new(&settings, &Bench::new().simulation.ports()).services(), [Wikipedia]);
}

#[test]
fn one_paper_from_several_services_is_one_document_with_the_best_of_each() {
    let bench = Bench::new();
    let web = bench.web(&[Crossref, OpenAlex, EuropePmc, SemanticScholar]);
    let [paper] = bench.search(&web, "tides").documents.try_into().unwrap();
    assert_eq!((paper.coverage, paper.authors), (Coverage::Full, vec!["A. Mock".to_owned()]));
    assert_eq!((paper.date.unwrap(), paper.venue.unwrap()), ("2025".into(), "Mock Letters".into()));
}

#[test]
fn a_page_is_the_same_page_under_any_spelling_of_its_address() {
    let id = |url: &str, doi: Option<&str>| {
        let mut document = Document::default();
        (document.url, document.doi) = (Some(url.to_owned()), doi.map(str::to_owned));
        identity(&document)
    };
    assert_eq!(id("http://WWW.a.example/b/?utm_source=x#c", None), id("https://a.example/b", None));
    assert_ne!(id("https://a.example/b?id=1", None), id("https://a.example/b?id=2", None));
    assert_eq!(id("https://dx.doi.org/10.1/AB", None), id("https://a.example", Some("10.1/ab")));
}

#[test]
fn domains_are_enforced_even_where_the_service_ignores_them() {
    let bench = Bench::new();
    let web = bench.web(&[Tavily, Searxng]);
    let titles = |include: &[&str], exclude: &[&str]| {
        let [include_domains, exclude_domains] =
            [include, exclude].map(|typed| typed.iter().map(|&d| d.to_owned()).collect());
        let query = Query { include_domains, exclude_domains, ..query(&web, "moon") };
        let found = bench.simulation.run(web.search(&query));
        found.documents.into_iter().map(|document| document.title).collect::<Vec<_>>()
    };
    assert_eq!(titles(&["https://Sky.example/x"], &[]), ["Moon"]);
    assert_eq!(titles(&[" "], &["*.sky.example"]), ["Tides"]);
    assert!(titles(&["ky.example"], &[]).is_empty());
}

#[test]
fn only_the_chosen_services_are_asked_and_wikipedia_in_the_questions_language() {
    let bench = Bench::new();
    let web = bench.web(&[Tavily, Wikipedia]);
    for (language, edition) in [("zh-Hans", "zh"), ("evil.example/", "en")] {
        let (language, services) = (language.to_owned(), vec![Wikipedia, Crossref]);
        let found =
            bench.simulation.run(web.search(&Query { language, services, ..query(&web, "tides") }));
        assert_eq!(
            found.documents[0].url,
            Some(format!("https://{edition}.wikipedia.org/wiki/Tides"))
        );
    }
    assert_eq!(bench.asked(), ["wikipedia", "wikipedia"]);
    assert_eq!(bench.last_request().parameter("origin"), "*");
}

#[test]
fn a_search_that_is_limited_waits_and_goes_on() {
    let bench = Bench::new();
    bench.script(json!({"to": "tavily", "status": 429, "headers": {"retry-after": "3"}}));
    let found = bench.search(&bench.web(&[Tavily]), "tides");
    assert_eq!((found.documents.len(), found.failures), (1, vec![]));
    assert!(bench.now_ms() >= 3_000);
}

#[test]
fn a_service_that_keeps_refusing_is_reported_and_rested_while_the_others_go_on() {
    let bench = Bench::new();
    bench.script(json!({"to": "semanticscholar", "status": 429, "times": 0}));
    let web = bench.web(&[OpenAlex, SemanticScholar]);
    for _ in 0..3 {
        let found = bench.search(&web, "tides");
        assert_eq!((found.documents.len(), &*found.failures[0].service), (1, "Semantic Scholar"));
    }
    assert_eq!(bench.asked().iter().filter(|name| *name == "semanticscholar").count(), 4);
}

#[test]
fn searches_side_by_side_keep_to_a_services_rate() {
    let bench = Bench::new();
    let web = bench.web(&[Crossref]);
    let query = query(&web, "tides");
    let all = bench.simulation.run(join_all((0..11).map(|_| web.search(&query))));
    assert!(all.iter().all(|found| found.documents.len() == 1));
    assert_eq!(bench.now_ms(), 2_000);
}

#[test]
fn a_reply_in_the_wrong_shape_is_a_failure_and_not_an_empty_search() {
    for info in SERVICES.iter().filter(|info| info.service != Provider) {
        for body in [json!("<html>"), json!({"error": {"info": "No."}}), json!([1]), json!({})] {
            let bench = Bench::new();
            bench.script(json!({"to": info.service, "body": body, "times": 0}));
            let found = bench.search(&bench.web(&[info.service]), "tides");
            assert_eq!(found.failures[0].service, info.name);
        }
    }
}

#[test]
fn searxng_names_the_setting_to_change() {
    let cases = [
        (json!({"fault": "reset", "times": 0}), FailureKind::Unreachable, "default_http_headers"),
        (json!({"status": 403}), FailureKind::Rejected, "search.formats"),
    ];
    for (mut rule, kind, setting) in cases {
        let bench = Bench::new();
        rule.set("to", "searxng");
        bench.script(rule);
        let failure = bench.search(&bench.web(&[Searxng]), "tides").failures.remove(0);
        assert!(failure.kind == kind && failure.to_string().contains(setting), "{failure}");
    }
}

#[test]
fn a_key_goes_only_to_its_own_service() {
    let bench = Bench::new();
    let settings = bench.mock.settings_with(Protocol::OpenaiChat, &[Tavily, Wikipedia, OpenAlex]);
    bench.search(&Web::new(&settings, &bench.simulation.ports()), "tides");
    for request in bench.mock.requests() {
        let has_key = format!("{request:?}").contains(footnote_tests::mock::KEY);
        assert_eq!(has_key, request.service == "tavily");
    }
}

#[test]
fn a_result_whose_address_is_not_http_is_dropped() {
    let bench = Bench::new();
    let results = ["javascript:alert(1)", "", TIDES].map(|url| json!({"url": url, "content": "x"}));
    bench.script(json!({"to": "tavily", "body": {"results": results}}));
    assert_eq!(bench.search(&bench.web(&[Tavily]), "tides").documents.len(), 1);
}

#[test]
fn markup_in_an_abstract_becomes_text_and_never_panics() {
    let bench = Bench::new();
    let web = bench.web(&[Crossref]);
    let text = |markup: &str| {
        let item = json!({"title": ["T"], "abstract": markup});
        bench.script(json!({"to": "crossref", "body": {"message": {"items": [item]}}}));
        bench.search(&web, "tides").documents.remove(0).text
    };
    assert_eq!(
        text("<jats:title>Aim</jats:title><jats:p>p < 0.05 &amp; n>10<sup>6</sup>&#x3b1;</jats:p>"),
        "## Aim\n\np < 0.05 & n>10^6α"
    );
    assert_eq!(text("If a<b and c>d, R&D"), "If a<b and c>d, R&D");
    proptest!(seeded(60), |(markup in "(<|>|/|&|#|;|x|9|p|sup|script|é|中| )*")| {
        prop_assert!(!text(&markup).is_empty());
    });
}

#[test]
fn private_addresses_are_known_in_every_spelling() {
    // These are only parsed.
    let private = [
        "localhost",
        "LOCALHOST.",
        "a.localhost",
        "127.1",
        "2130706433",
        "0x7f.0.0.1",
        "0.0.0.0",
        "10.0.0.1",
        "172.16.0.1",
        "192.168.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "[::1]",
        "[fe80::1]",
        "[fd00::1]",
        "[::ffff:10.0.0.1]",
        "nas",
        "nas.local",
        "example.org@127.0.0.1",
    ];
    for host in private {
        assert!(!is_public(&format!("http://{host}/")), "{host}");
    }
    assert!(is_public("https://example.org/a") && !is_public("file:///a") && !is_public("a.org"));
}
