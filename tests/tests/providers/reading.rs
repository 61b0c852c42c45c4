//! Getting a page's whole text.

use footnote_core::internal::search::Web;
use footnote_core::settings::Protocol;
use footnote_core::settings::SearchService::*;
use footnote_core::{Coverage, Document};
use serde_json::json;

use crate::bench::{Bench, TIDES, TIDES_END};

fn address(url: &str) -> Document {
    let mut document = Document::default();
    document.url = Some(url.to_owned());
    document
}

#[test]
fn text_comes_from_the_extract_call_and_failing_that_from_the_reader() {
    for service in [Tavily, Firecrawl] {
        let bench = Bench::new();
        let web = bench.web(&[service]);
        let read = || bench.simulation.run(web.read(&address(TIDES))).unwrap();
        assert!(read().text.ends_with(TIDES_END));
        assert!(!bench.asked().contains(&"reader".to_owned()));

        bench.script(json!({"to": service, "status": 402}));
        let page = read();
        assert_eq!((&*page.title, page.coverage), ("Tides", Coverage::Full));
        assert_eq!(bench.last_request().service, "reader");
    }
}

#[test]
fn an_error_page_or_a_captcha_is_not_taken_for_the_page() {
    let bench = Bench::new();
    let web = bench.web(&[Tavily, Firecrawl]);
    let read = || bench.simulation.run(web.read(&address("https://gone.example/")));
    assert!(read().unwrap_err().detail.contains("404"));

    let reply = |warning| format!("Title: T\nWarning: {warning}\n\nMarkdown Content:\nWords.");
    bench.script(json!({"to": "reader", "body": reply("This page maybe requiring CAPTCHA")}));
    assert!(read().is_err());
    bench.script(json!({"to": "reader", "body": reply("This is a cached snapshot")}));
    assert_eq!(read().unwrap().text, "Words.");
}

#[test]
fn with_the_reader_off_no_address_is_sent_anywhere() {
    let bench = Bench::new();
    let mut settings = bench.mock.settings_with(Protocol::OpenaiChat, &[Searxng]);
    settings.reader = None;
    let web = Web::new(&settings, &bench.simulation.ports());
    let hit = bench.search(&web, "tides").documents.remove(0);
    assert!(bench.simulation.run(web.read(&hit)).unwrap_err().detail.contains("no reader"));
    assert_eq!(bench.asked(), ["searxng"]);
}

#[test]
fn wikipedia_is_read_from_wikipedia_with_its_headings() {
    let bench = Bench::new();
    let page = json!({"title": "潮汐", "extract": "Intro.\nMore.\n\n\n== Cause ==\nThe Moon."});
    bench.script(json!({"to": "wikipedia", "body": {"query": {"pages": {"1": page}}}}));
    let url = address("https://zh.wikipedia.org/wiki/%E6%BD%AE%E6%B1%90");
    let article = bench.simulation.run(bench.web(&[Tavily, Wikipedia]).read(&url)).unwrap();
    assert_eq!(article.text, "Intro.\n\nMore.\n\n## Cause\n\nThe Moon.");
    assert_eq!(bench.last_request().parameter("titles"), "潮汐");
}

#[test]
fn a_paper_is_read_from_its_open_copy_and_keeps_its_doi() {
    let bench = Bench::new();
    let web = bench.web(&[OpenAlex]);
    let hit = bench.search(&web, "tides").documents.remove(0);
    let paper = bench.simulation.run(web.read(&hit)).unwrap();
    assert!(paper.text.ends_with(TIDES_END));
    assert_eq!(paper.url.unwrap(), "https://doi.org/10.5555/1");
}

#[test]
fn an_open_paper_loses_its_references_and_keeps_its_abstract_if_it_cannot_be_had() {
    let bench = Bench::new();
    let web = bench.web(&[EuropePmc]);
    let jats = "<article><front><abstract><p>Short.</p></abstract></front><body><sec>\
        <title>Results</title><p>It <italic>rose</italic>.</p></sec></body>\
        <back><ref-list><ref>Smith 2001</ref></ref-list></back></article>";
    bench.script(json!({"to": "europepmc", "contains": "fullTextXML", "body": jats}));
    assert_eq!(bench.search(&web, "tides").documents[0].text, "Short.\n\n## Results\n\nIt rose.");

    bench.script(json!({"to": "europepmc", "contains": "fullTextXML", "status": 404}));
    assert_eq!(bench.search(&web, "tides").documents[0].coverage, Coverage::Abstract);
}

#[test]
fn a_private_address_is_opened_when_given_bare_and_never_for_a_search_result() {
    let bench = Bench::new();
    let url = format!("{}/intranet", bench.mock.url());
    let web = bench.web(&[Tavily]);
    bench.script(json!({"to": "tavily", "body": {"results": [{"url": url}]}}));
    let hit = bench.search(&web, "tides").documents.remove(0);
    assert!(bench.simulation.run(web.read(&hit)).is_err());
    assert_eq!(bench.asked(), ["tavily"]);

    bench.script(json!({"to": "intranet", "body": "<p>Ours.</p><script>x()</script>"}));
    assert_eq!(bench.simulation.run(web.read(&address(&url))).unwrap().text, "Ours.");
    assert_eq!(bench.asked(), ["tavily", "reader", "intranet"]);
}

#[test]
fn a_huge_page_is_cut_and_no_longer_counts_as_whole() {
    let bench = Bench::new();
    bench.script(json!({"to": "reader", "body": {"data": {"content": "潮".repeat(400_000)}}}));
    let page = bench.simulation.run(bench.web(&[]).read(&address(TIDES))).unwrap();
    assert!(page.text.len() <= 500_000 && page.coverage == Coverage::Snippet);
}
