//! The search services, as data.

use crate::address::is_public;
use crate::failure::Hint;
use crate::ports::Ports;
use crate::service::{Client, Policy, Rate};
use crate::settings::{Key, ReaderSettings, SearchService, SearchSettings};

/// What a service searches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    /// Web pages, Wikipedia's among them.
    Web,
    /// Scholarly works.
    Papers,
}

/// Whether a service takes a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyUse {
    /// It takes none.
    None,
    /// A key raises its limits.
    Optional,
    /// Its usual address refuses requests without one.
    Required,
}

/// The facts about a search service.
#[derive(Debug)]
pub struct ServiceInfo {
    /// Which service it is.
    pub service: SearchService,
    /// Its name.
    pub name: &'static str,
    /// Its usual address. Empty where there is none.
    pub base_url: &'static str,
    /// Whether it takes a key.
    pub key: KeyUse,
    shelf: Shelf,
    at_once: usize,
    per_second: Option<usize>,
}

const TAVILY: ServiceInfo = ServiceInfo {
    service: SearchService::Tavily,
    name: "Tavily",
    base_url: "https://api.tavily.com",
    key: KeyUse::Required,
    shelf: Shelf::Web,
    at_once: 8,
    per_second: None,
};

/// Every service, in the order in which they are offered.
pub const SERVICES: &[ServiceInfo] = &[
    TAVILY,
    ServiceInfo {
        service: SearchService::Firecrawl,
        name: "Firecrawl",
        base_url: "https://api.firecrawl.dev",
        at_once: 4,
        ..TAVILY
    },
    ServiceInfo {
        service: SearchService::Jina,
        name: "Jina Search",
        base_url: "https://s.jina.ai",
        at_once: 4,
        ..TAVILY
    },
    ServiceInfo {
        service: SearchService::Searxng,
        name: "SearXNG",
        base_url: "",
        key: KeyUse::None,
        at_once: 4,
        ..TAVILY
    },
    ServiceInfo {
        service: SearchService::Provider,
        name: "Provider search",
        base_url: "",
        key: KeyUse::None,
        ..TAVILY
    },
    ServiceInfo {
        service: SearchService::Wikipedia,
        name: "Wikipedia",
        base_url: "https://{language}.wikipedia.org",
        key: KeyUse::None,
        at_once: 1,
        ..TAVILY
    },
    ServiceInfo {
        service: SearchService::OpenAlex,
        name: "OpenAlex",
        base_url: "https://api.openalex.org",
        key: KeyUse::Optional,
        shelf: Shelf::Papers,
        at_once: 4,
        per_second: Some(10),
    },
    ServiceInfo {
        service: SearchService::EuropePmc,
        name: "Europe PMC",
        base_url: "https://www.ebi.ac.uk/europepmc/webservices/rest",
        key: KeyUse::None,
        shelf: Shelf::Papers,
        at_once: 4,
        per_second: Some(10),
    },
    ServiceInfo {
        service: SearchService::Crossref,
        name: "Crossref",
        base_url: "https://api.crossref.org",
        key: KeyUse::None,
        shelf: Shelf::Papers,
        at_once: 1,
        per_second: Some(5),
    },
    ServiceInfo {
        service: SearchService::SemanticScholar,
        name: "Semantic Scholar",
        base_url: "https://api.semanticscholar.org",
        key: KeyUse::Optional,
        shelf: Shelf::Papers,
        at_once: 1,
        per_second: Some(1),
    },
];

/// The facts about `service`.
pub fn info(service: SearchService) -> &'static ServiceInfo {
    SERVICES.iter().find(|info| info.service == service).unwrap_or(&TAVILY)
}

/// What `service` searches.
pub fn shelf(service: SearchService) -> Shelf {
    info(service).shelf
}

impl SearchSettings {
    /// The address in use, with no closing slash.
    pub fn address(&self) -> &str {
        address_or(&self.base_url, info(self.service).base_url)
    }
}

impl ReaderSettings {
    /// The address in use, with no closing slash.
    pub fn address(&self) -> &str {
        address_or(&self.base_url, "https://r.jina.ai")
    }
}

fn address_or<'a>(set: &'a str, usual: &'a str) -> &'a str {
    Some(set.trim().trim_end_matches('/')).filter(|set| !set.is_empty()).unwrap_or(usual)
}

/// A service that is set up.
pub(super) struct Endpoint {
    base: String,
    pub key: Key,
    pub client: Client,
}

impl Endpoint {
    pub fn search(settings: &SearchSettings, ports: &Ports) -> Self {
        let info = info(settings.service);
        let unreachable = match settings.service {
            SearchService::Searxng => Some(Hint::SearxngCors),
            _ if !is_public(settings.address()) => Some(Hint::LocalNetwork),
            _ => (info.key == KeyUse::Required).then_some(Hint::HiddenRefusal),
        };
        let rate = info.per_second.map(|requests| Rate { requests, per_ms: 1_000 });
        let policy = Policy { at_once: info.at_once, rate, unreachable };
        Self::new(info.name, settings.address(), &settings.api_key, policy, ports)
    }

    pub fn reader(settings: &ReaderSettings, ports: &Ports) -> Self {
        let requests = if settings.api_key.reveal().is_empty() { 20 } else { 500 };
        // A reader on the person's own network has no allowance to keep to.
        let is_hosted = is_public(settings.address());
        let rate = is_hosted.then_some(Rate { requests, per_ms: 60_000 });
        let unreachable = (!is_hosted).then_some(Hint::LocalNetwork);
        let policy = Policy { at_once: 6, rate, unreachable };
        Self::new("Jina Reader", settings.address(), &settings.api_key, policy, ports)
    }

    fn new(name: &str, base: &str, key: &Key, policy: Policy, ports: &Ports) -> Self {
        let client = Client::new(name, base, key, policy, ports.network());
        Self { base: base.to_owned(), key: key.clone(), client }
    }

    /// The address of `path`, with `prefix` before it unless the person's address ends with that.
    pub fn url(&self, prefix: &str, path: &str) -> String {
        format!("{}{prefix}{path}", self.base.strip_suffix(prefix).unwrap_or(&self.base))
    }

    pub fn base(&self) -> &str {
        &self.base
    }
}
