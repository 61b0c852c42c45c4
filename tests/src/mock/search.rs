//! The search and reading services. Every page is also a paper, with the DOI `10.5555/ID`.

use footnote_core::internal::service::Json;
use serde_json::{Map, Value, json};

use super::KEY;
use super::http::{Received, Response};
use super::pages::{Page, Pages};

const DEFAULT_LIMIT: usize = 5;

pub(super) fn needs_key(service: &str) -> bool {
    matches!(service, "tavily" | "firecrawl" | "jina")
}

pub(super) fn answer(request: &Received, pages: &Pages) -> Response {
    if needs_key(&request.service) && request.bearer() != KEY {
        let error = format!("Unauthorized: missing or invalid API key {}", request.bearer());
        return Response::json(401, &json!({"detail": {"error": error}}));
    }
    let pmcid = request.path().strip_suffix("/fullTextXML").and_then(|path| path.split_once("PMC"));
    if let Some(page) = pmcid.and_then(|(_, wanted)| pages.find(|id, _| id.to_string() == wanted)) {
        let text = page.text.replace('<', "&lt;").replace("\n\n", "</p><p>");
        let article = format!("<article><body><p>{text}</p></body></article>");
        return Response::new(200, "application/xml", vec![article]);
    }
    match read(request, pages).or_else(|| search(request, pages)) {
        Some(body) => Response::json(200, &body),
        None => Response::json(404, &json!({"error": "Not found"})),
    }
}

fn search(request: &Received, pages: &Pages) -> Option<Value> {
    let field = |names: &[&str]| {
        let given = |name: &&str| match request.body.at(name) {
            Value::Null => Some(request.parameter(name)).filter(|value| !value.is_empty()),
            value => Some(value.to_string()),
        };
        names.iter().find_map(given)
    };
    let query = field(&["query", "q", "srsearch", "search"])?;
    let limit = field(&["max_results", "limit", "srlimit", "per_page", "pageSize", "rows"]);
    let limit = limit.and_then(|limit| limit.parse().ok()).unwrap_or(DEFAULT_LIMIT);
    let found = pages.search(&query, limit);
    let list = |shape: &dyn Fn(usize, &Page) -> Value| -> Value {
        found.iter().map(|&(id, page)| shape(id, page)).collect()
    };
    let doi = |id| format!("10.5555/{id}");
    Some(match request.path() {
        "/tavily/search" => json!({"results": list(&|_, page| page.as_tavily())}),
        "/firecrawl/v2/search" => json!({"success": true, "data": {"web": list(&|_, page| json!({
            "url": page.url, "title": page.title, "description": page.snippet(), "markdown": page.text,
        }))}}),
        "/jina/" => json!({"data": list(&|_, page| json!({
            "url": page.url, "title": page.title, "description": page.snippet(), "content": page.text,
        }))}),
        "/searxng/search" => json!({"results": list(&|_, page| json!({
            "url": page.url, "title": page.title, "content": page.snippet(),
        }))}),
        "/wikipedia/w/api.php" => json!({"query": {"search": list(&|id, page| json!({
            "pageid": id, "title": page.title, "snippet": page.snippet(),
        }))}}),
        "/openalex/works" => json!({"results": list(&|id, page| json!({
            "doi": format!("https://doi.org/{}", doi(id)), "title": page.title,
            "publication_year": 2025, "abstract_inverted_index": invert(&page.snippet()),
            "open_access": {"oa_url": page.url},
        }))}),
        "/europepmc/search" => json!({"resultList": {"result": list(&|id, page| json!({
            "source": "PMC", "id": format!("PMC{id}"), "pmcid": format!("PMC{id}"), "doi": doi(id),
            "title": page.title, "abstractText": page.snippet(), "isOpenAccess": "Y",
        }))}}),
        "/crossref/works" => json!({"message": {"items": list(&|id, page| json!({
            "DOI": doi(id), "title": [page.title], "container-title": ["Mock Letters"],
            "author": [{"given": "A.", "family": "Mock"}],
        }))}}),
        "/semanticscholar/graph/v1/paper/search" => json!({
            "total": found.len(),
            "data": list(&|id, page| json!({
                "title": page.title, "abstract": page.snippet(), "externalIds": {"DOI": doi(id)},
            })),
        }),
        _ => return None,
    })
}

fn read(request: &Received, pages: &Pages) -> Option<Value> {
    let at = |url: &str| pages.find(|_, page| page.url == url);
    Some(match request.path() {
        "/tavily/extract" => match at(request.body.text("urls/0")) {
            Some(page) => json!({"results": [{"url": page.url, "raw_content": page.text}]}),
            None => json!({"results": [], "failed_results": [{"error": "Failed to fetch url"}]}),
        },
        "/firecrawl/v2/scrape" => {
            json!({"success": true, "data": match at(request.body.text("url")) {
                Some(page) => json!({"markdown": page.text, "metadata": {"title": page.title}}),
                None => json!({"markdown": "Not found", "metadata": {"statusCode": 404}}),
            }})
        }
        "/wikipedia/w/api.php" if request.parameter("prop") == "extracts" => {
            let (wanted, title) = (request.parameter("pageids"), request.parameter("titles"));
            let page = match pages.find(|id, page| id.to_string() == wanted || page.title == title)
            {
                Some(page) => json!({"title": page.title, "extract": page.text}),
                None => json!({"missing": ""}),
            };
            json!({"query": {"pages": {wanted: page}}})
        }
        _ => json!({"data": match at(request.url.strip_prefix("/reader/")?) {
            Some(page) => json!({"title": page.title, "url": page.url, "content": page.text}),
            None => json!({"content": "Not found", "warning": "Target URL returned error 404"}),
        }}),
    })
}

fn invert(text: &str) -> Map<String, Value> {
    let mut index = Map::new();
    for (position, word) in text.split_whitespace().enumerate() {
        if let Value::Array(positions) = index.entry(word).or_insert(json!([])) {
            positions.push(position.into());
        }
    }
    index
}
