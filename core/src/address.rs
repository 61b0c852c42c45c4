//! Telling addresses apart.

use std::net::{Ipv4Addr, Ipv6Addr};

use url::{Host, Url, form_urlencoded};

const PRIVATE_SUFFIXES: [&str; 6] =
    [".localhost", ".local", ".internal", ".lan", ".home.arpa", ".localdomain"];
const TRACKING: &[&str] = &["gclid", "fbclid", "msclkid", "srsltid", "mc_cid", "mc_eid"];

/// Whether `url` is http(s), and neither loopback, private nor link-local.
///
/// This goes by the address as written: a page cannot see what a name resolves to.
pub fn is_public(url: &str) -> bool {
    parse_http(url).is_some_and(|url| match url.host() {
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            name.contains('.') && !PRIVATE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
        }
        Some(Host::Ipv4(ip)) => is_public_v4(ip),
        Some(Host::Ipv6(ip)) => is_public_v6(ip),
        None => false,
    })
}

fn is_public_v4(ip: Ipv4Addr) -> bool {
    // "This network", carrier-grade NAT, and multicast with the reserved block above it.
    let reserved = matches!(ip.octets(), [0, ..] | [100, 64..=127, ..] | [224..=255, ..]);
    !(reserved || ip.is_loopback() || ip.is_private() || ip.is_link_local())
}

fn is_public_v6(ip: Ipv6Addr) -> bool {
    let is_global_unicast = matches!(ip.segments(), [0x2000..=0x3fff, ..]);
    ip.to_ipv4_mapped().map_or(is_global_unicast, is_public_v4)
}

pub(crate) fn parse_http(url: &str) -> Option<Url> {
    Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// What the spellings of one page's address share: no scheme, `www.`, last slash, fragment or
/// tracking. `None` unless it is http(s).
pub(crate) fn page_key(address: &str) -> Option<String> {
    let url = parse_http(address)?;
    let mut key = url.host_str()?.trim_start_matches("www.").to_owned();
    key.extend(url.port().map(|port| format!(":{port}")));
    key.push_str(url.path().trim_end_matches('/'));
    let is_tracking = |name: &str| name.starts_with("utm_") || TRACKING.contains(&name);
    for (name, value) in url.query_pairs().filter(|(name, _)| !is_tracking(name)) {
        key.extend(["&", &name, "=", &value]);
    }
    Some(key)
}

/// The host with its port, as a name for a server. Empty for a bad address.
pub(crate) fn host_name(url: &str) -> String {
    let Some(url) = parse_http(url) else { return String::new() };
    let host = url.host_str().unwrap_or_default();
    url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

/// `url` with a query string, leaving out empty values.
pub(crate) fn with_query(url: &str, pairs: &[(&str, &str)]) -> String {
    let pairs = pairs.iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    if query.is_empty() { url.to_owned() } else { format!("{url}?{query}") }
}

/// The address with which `text` begins, without its sentence's punctuation. It ends at a bracket
/// that it did not open, or at the first character that `may_hold` refuses.
pub(crate) fn leading_address(text: &str, may_hold: impl Fn(char) -> bool) -> &str {
    let mut depth = 0_usize;
    let end = text.find(|c: char| match c {
        '(' => {
            depth += 1;
            false
        }
        ')' => depth.checked_sub(1).map(|outer| depth = outer).is_none(),
        '<' | '>' | '"' | ']' => true,
        _ => !may_hold(c),
    });
    let address = end.and_then(|end| text.get(..end)).unwrap_or(text);
    address.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '\''])
}

/// The DOI that a [`page_key`] names, if it is the resolver's.
pub(crate) fn doi_in(key: &str) -> Option<&str> {
    key.trim_start_matches("dx.").strip_prefix("doi.org/")
}
