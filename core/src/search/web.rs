//! Searching several services at once, and reading what they find.

use std::cell::RefCell;
use std::collections::HashMap;

use futures::future::join_all;
use serde_json::Value;

use super::catalog::Endpoint;
use super::hit::{FullText, Hit, Page, set_text, unreadable};
use super::merge::{identity, merge};
use super::{crossref, europe_pmc, firecrawl, jina, markup, openalex, provider};
use super::{searxng, semantic_scholar, tavily, wikipedia};
use crate::address::{host_name, is_public, parse_http};
use crate::failure::Hint;
use crate::model::Remote;
use crate::ports::{HttpRequest, Ports};
use crate::service::{Client, Policy, retrying};
use crate::settings::{Key, SearchService, Settings};
use crate::{Coverage, Document, Failure};

/// The most that every service accepts.
const MAX_QUERY_CHARS: usize = 400;
const MAX_RESULTS: usize = 20;

/// What to search for, and where.
#[derive(Debug, Clone, Default)]
pub struct Query {
    /// The words.
    pub text: String,
    /// Their language, as an ISO 639-1 code.
    pub language: String,
    /// The services to ask. Those that are not set up are left out.
    pub services: Vec<SearchService>,
    /// If any, the only domains to keep, with their subdomains.
    pub include_domains: Vec<String>,
    /// Domains to drop, with their subdomains.
    pub exclude_domains: Vec<String>,
    /// The most documents to give.
    pub limit: usize,
}

/// The outcome of a search. One service's failure does not spoil the others' results.
#[derive(Debug, Default)]
pub struct Found {
    /// Best first, without duplicates. A provider's search gives addresses with no text.
    pub documents: Vec<Document>,
    /// One for each service that did not answer.
    pub failures: Vec<Failure>,
}

/// The search services and the reader that the person has set up.
pub struct Web {
    ports: Ports,
    endpoints: Vec<(SearchService, Endpoint)>,
    provider: Option<Remote>,
    reader: Option<Endpoint>,
    /// What searches have said about where a document's whole text is, by its identity.
    full_texts: RefCell<HashMap<String, FullText>>,
}

impl Web {
    /// Makes no request.
    pub fn new(settings: &Settings, ports: &Ports) -> Self {
        let mut endpoints: Vec<(SearchService, Endpoint)> = Vec::new();
        let mut provider = None;
        for search in &settings.search {
            if search.service == SearchService::Provider {
                let mut models = settings.worker_model.iter().chain([&settings.model]);
                provider = models.find(|model| model.can_search()).map(|m| Remote::new(m, ports));
            } else if !search.address().is_empty()
                && endpoints.iter().all(|(known, _)| *known != search.service)
            {
                endpoints.push((search.service, Endpoint::search(search, ports)));
            }
        }
        let reader = settings.reader.as_ref().map(|reader| Endpoint::reader(reader, ports));
        Self { ports: ports.clone(), endpoints, provider, reader, full_texts: RefCell::default() }
    }

    /// The services that are set up and usable.
    pub fn services(&self) -> Vec<SearchService> {
        let provider = self.provider.as_ref().map(|_| SearchService::Provider);
        self.endpoints.iter().map(|&(service, _)| service).chain(provider).collect()
    }

    /// Asks the services side by side.
    pub async fn search(&self, query: &Query) -> Found {
        let text: String = query.text.trim().chars().take(MAX_QUERY_CHARS).collect();
        if text.is_empty() || query.limit == 0 {
            return Found::default();
        }
        let query = Query { text, limit: query.limit.min(MAX_RESULTS), ..query.clone() };
        let asked = self.services().into_iter().filter(|service| query.services.contains(service));
        let (mut lists, mut failures) = (Vec::new(), Vec::new());
        for answer in join_all(asked.map(|service| self.ask(service, &query))).await {
            match answer {
                Ok(hits) => lists.push(hits),
                Err(failure) => failures.push(failure),
            }
        }
        let documents = join_all(merge(lists, &query).into_iter().map(|hit| self.keep(hit))).await;
        Found { documents, failures }
    }

    /// The whole text of a hit, or of a document that has only an address.
    ///
    /// It comes from the first that can give it: the service that holds it, a search service's
    /// extract call, the reader. The error is that of the last one tried.
    pub async fn read(&self, document: &Document) -> Result<Document, Failure> {
        if document.coverage == Coverage::Full && !document.text.is_empty() {
            return Ok(document.clone());
        }
        let own_url = document.url.as_deref().unwrap_or_default();
        let full_text = self.full_texts.borrow().get(&identity(document)).cloned();
        let url = match &full_text {
            Some(FullText::OpenCopy { url }) if is_public(url) => url,
            _ => own_url,
        };
        let page = match self.read_at_home(url, full_text.as_ref()).await {
            Some(Ok(page)) => page,
            at_home if is_public(url) => self.extract(url, at_home.and_then(Result::err)).await?,
            // A hit has a title. So no search result can steer the browser to a private address.
            _ if document.title.is_empty() => self.read_private(url).await?,
            _ => return Err(unreadable("its address is not public")),
        };
        Ok(filled(document, page))
    }

    /// Makes one small search, to try the service's address and key.
    pub async fn test_search(&self, service: SearchService) -> Result<(), Failure> {
        let query = Query { text: "water".to_owned(), limit: 1, ..Query::default() };
        self.ask(service, &query).await.map(drop)
    }

    /// Reads one small page, to try the reader's address and key.
    pub async fn test_reader(&self) -> Result<(), Failure> {
        self.ask_reader("https://example.com/").await.unwrap_or_else(|| Err(no_reader())).map(drop)
    }

    async fn ask(&self, service: SearchService, query: &Query) -> Result<Vec<Hit>, Failure> {
        if let (SearchService::Provider, Some(model)) = (service, &self.provider) {
            let request = provider::search(query);
            let links = retrying(&*self.ports.clock, || model.search(&request)).await?;
            return Ok(provider::hits(&links));
        }
        type Search = fn(&Endpoint, &Query) -> HttpRequest;
        type Hits<'a> = &'a dyn Fn(&Value) -> Result<Vec<Hit>, Failure>;
        let not_set_up = || {
            let failure = Failure::new(crate::FailureKind::Rejected, "it is not set up");
            failure.at(super::info(service).name)
        };
        let articles = |reply: &Value| wikipedia::hits(reply, query);
        let (search, hits): (Search, Hits) = match service {
            SearchService::Tavily => (tavily::search, &tavily::hits),
            SearchService::Firecrawl => (firecrawl::search, &firecrawl::hits),
            SearchService::Jina => (jina::search, &jina::hits),
            SearchService::Searxng => (searxng::search, &searxng::hits),
            SearchService::Wikipedia => (wikipedia::search, &articles),
            SearchService::OpenAlex => (openalex::search, &openalex::hits),
            SearchService::EuropePmc => (europe_pmc::search, &europe_pmc::hits),
            SearchService::Crossref => (crossref::search, &crossref::hits),
            SearchService::SemanticScholar => (semantic_scholar::search, &semantic_scholar::hits),
            SearchService::Provider => return Err(not_set_up()),
        };
        let endpoint = self.endpoint(service).ok_or_else(not_set_up)?;
        let found = fetch(endpoint, search(endpoint, query), hits).await;
        if service == SearchService::Searxng { found.map_err(searxng::explain) } else { found }
    }

    /// Remembers the way to a hit's whole text. An open paper's is free, so it is fetched now.
    async fn keep(&self, hit: Hit) -> Document {
        let Some(full_text) = hit.full_text else { return hit.document };
        self.full_texts.borrow_mut().insert(identity(&hit.document), full_text.clone());
        if matches!(full_text, FullText::EuropePmc { .. })
            && let Some(Ok(page)) = self.read_at_home("", Some(&full_text)).await
        {
            return filled(&hit.document, page);
        }
        hit.document
    }

    /// Reads from the service that holds the text itself, if there is one.
    async fn read_at_home(
        &self,
        url: &str,
        full_text: Option<&FullText>,
    ) -> Option<Result<Page, Failure>> {
        if let Some(FullText::EuropePmc { pmcid }) = full_text {
            let endpoint = self.endpoint(SearchService::EuropePmc)?;
            let jats = endpoint.client.fetch(europe_pmc::extract(endpoint, pmcid)).await;
            let read = |jats: String| europe_pmc::page(&jats).map_err(|f| endpoint.client.blame(f));
            return Some(jats.and_then(read));
        }
        let endpoint = self.endpoint(SearchService::Wikipedia)?;
        let request = match full_text {
            Some(FullText::Wikipedia { language, page_id }) => {
                wikipedia::extract_by_id(endpoint, language, *page_id)
            }
            _ => wikipedia::extract_by_url(endpoint, url)?,
        };
        Some(fetch(endpoint, request, &wikipedia::page).await)
    }

    async fn extract(&self, url: &str, mut failure: Option<Failure>) -> Result<Page, Failure> {
        for (service, endpoint) in &self.endpoints {
            let page = match service {
                SearchService::Tavily => {
                    fetch(endpoint, tavily::extract(endpoint, url), &tavily::page).await
                }
                SearchService::Firecrawl => {
                    fetch(endpoint, firecrawl::extract(endpoint, url), &firecrawl::page).await
                }
                _ => continue,
            };
            match page {
                Ok(page) => return Ok(page),
                Err(latest) => failure = Some(latest),
            }
        }
        self.ask_reader(url).await.unwrap_or_else(|| Err(failure.unwrap_or_else(no_reader)))
    }

    async fn ask_reader(&self, url: &str) -> Option<Result<Page, Failure>> {
        let reader = self.reader.as_ref()?;
        let reply = reader.client.fetch(jina::extract(reader, url)).await;
        Some(reply.and_then(|reply| jina::page(&reply).map_err(|f| reader.client.blame(f))))
    }

    /// An outside service could not reach a private address, and should not learn of it.
    async fn read_private(&self, url: &str) -> Result<Page, Failure> {
        parse_http(url).ok_or_else(|| unreadable("its address is not http(s)"))?;
        if self.reader.as_ref().is_some_and(|reader| !is_public(reader.base()))
            && let Some(Ok(page)) = self.ask_reader(url).await
        {
            return Ok(page);
        }
        let policy = Policy { at_once: 2, rate: None, unreachable: Some(Hint::LocalNetwork) };
        let site = Client::new(&host_name(url), url, &Key::default(), policy, self.ports.network());
        let page = match site.fetch(HttpRequest::get(url.to_owned())).await? {
            body if body.starts_with("%PDF") || body.contains('\0') => {
                Err(unreadable("it is not text"))
            }
            html if html.trim_start().starts_with('<') => {
                Page::new("", &markup::to_text(&html), "")
            }
            text => Page::new("", &text, ""),
        };
        page.map_err(|failure| site.blame(failure))
    }

    fn endpoint(&self, service: SearchService) -> Option<&Endpoint> {
        self.endpoints.iter().find(|(known, _)| *known == service).map(|(_, endpoint)| endpoint)
    }
}

async fn fetch<T>(
    endpoint: &Endpoint,
    request: HttpRequest,
    read: &dyn Fn(&Value) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let reply = endpoint.client.fetch_json(request).await?;
    read(&reply).map_err(|failure| endpoint.client.blame(failure))
}

fn filled(document: &Document, page: Page) -> Document {
    let mut document = document.clone();
    set_text(&mut document, &page.text, Coverage::Full);
    let url = document.url.clone().unwrap_or_default();
    let is_redirect = provider::is_redirect(&url);
    if is_redirect && is_public(&page.url) {
        document.url = Some(page.url);
    }
    if document.title.is_empty() || document.title == url || is_redirect {
        document.title = if page.title.is_empty() { url } else { page.title };
    }
    document
}

fn no_reader() -> Failure {
    unreadable("no reader is switched on in Settings")
}
