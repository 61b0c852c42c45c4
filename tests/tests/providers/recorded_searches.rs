//! Real search services' recorded replies, played by the mock.

use footnote_core::internal::search::{Found, Web};
use footnote_core::internal::service::Json;
use footnote_core::settings::SearchService::{self, *};
use footnote_core::{Coverage, Document, FailureKind};
use footnote_tests::shared;
use serde_json::{Value, json};

use crate::bench::Bench;

fn recording(file: &str) -> Option<Value> {
    Some(serde_json::from_slice(&std::fs::read(shared("wire")?.join(file)).unwrap()).unwrap())
}

fn play(service: SearchService, status: u16, body: Value) -> (Bench, Web, Found) {
    let bench = Bench::new();
    bench.script(json!({"to": service, "status": status, "body": body}));
    let web = bench.web(&[service]);
    let found = bench.search(&web, "anything");
    (bench, web, found)
}

#[test]
fn every_recorded_search_gives_its_results() {
    let recordings = [
        (Tavily, "tavily/search.json", "results"),
        (Tavily, "tavily/search-include-domains.json", "results"),
        (Firecrawl, "firecrawl/search.json", "data/web"),
        (Searxng, "searxng/search.json", "results"),
        (Wikipedia, "wikipedia/search.json", "query/search"),
        (OpenAlex, "openalex/works-title-search.json", "results"),
        (OpenAlex, "openalex/works-title-search-2.json", "results"),
        (EuropePmc, "europe-pmc/search-lite.json", "resultList/result"),
        (EuropePmc, "europe-pmc/search-empty.json", "resultList/result"),
        (Crossref, "crossref/search.json", "message/items"),
        (Crossref, "crossref/search-cursor.json", "message/items"),
        (SemanticScholar, "semantic-scholar/search-match.json", "data"),
        (SemanticScholar, "semantic-scholar/search-titles-only.json", "data"),
        (SemanticScholar, "semantic-scholar/search-empty.json", "data"),
    ];
    for (service, file, results) in recordings {
        let Some(reply) = recording(file) else { return };
        let expected = reply.list(results).len().min(5);
        let (_, _, found) = play(service, 200, reply);
        assert_eq!((found.failures, found.documents.len()), (vec![], expected), "{file}");
        for Document { title, text, url, .. } in found.documents {
            assert!(!title.is_empty() && !text.is_empty() && url.is_some(), "{file}: {title}");
            assert!(!text.contains("</p>") && !text.contains("</span>"), "{file}: {text}");
        }
    }
}

#[test]
fn a_recorded_paper_keeps_its_particulars_and_its_abstract() {
    let Some(reply) = recording("openalex/works-title-search.json") else { return };
    let paper = play(OpenAlex, 200, reply).2.documents.remove(0);
    assert_eq!(paper.authors[0], "Michael Skarlinski");
    assert_eq!(paper.date.unwrap(), "2015-12-21");
    assert_eq!(paper.venue.unwrap(), "Journal of Applied Physics");
    assert_eq!(paper.doi.unwrap(), "10.1063/1.4938384");
    assert_eq!(paper.coverage, Coverage::Abstract);
    assert!(paper.text.starts_with("Metal-oxide layers are likely"), "{}", paper.text);
}

#[test]
fn recorded_full_records_parse_and_a_recorded_refusal_is_reported() {
    let Some(batch) = recording("semantic-scholar/batch-full-fields.json") else { return };
    let papers = batch.list("").iter().filter(|paper| !paper.is_null()).count();
    let documents = play(SemanticScholar, 200, json!({"data": batch})).2.documents;
    assert_eq!(documents.len(), papers);
    assert!(documents.iter().all(|paper| !paper.authors.is_empty() && paper.date.is_some()));

    let refusal = recording("semantic-scholar/error-400-bad-field.json").unwrap();
    let failure = play(SemanticScholar, 400, refusal).2.failures.remove(0);
    assert_eq!(failure.kind, FailureKind::Rejected);
    assert!(failure.detail.contains("unsupported fields"));
}

#[test]
fn recorded_pages_are_read_as_text() {
    let Some(search) = recording("wikipedia/search.json") else { return };
    let (bench, web, found) = play(Wikipedia, 200, search);
    bench.script(json!({"to": "wikipedia", "body": recording("wikipedia/extract-html.json")}));
    let article = bench.simulation.run(web.read(&found.documents[0])).unwrap();
    assert!(
        article.text.starts_with("North America is a continent") && !article.text.contains('<')
    );
    assert_eq!(article.url.unwrap(), "https://en.wikipedia.org/wiki/North_America");

    bench.script(json!({"to": "firecrawl", "body": recording("firecrawl/scrape.json")}));
    let page = bench.simulation.run(bench.web(&[Firecrawl]).read(&found.documents[0])).unwrap();
    assert!(page.text.starts_with("We just raised"));
}
