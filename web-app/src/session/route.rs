//! The part of the address after `#`, which a plain file server never sees.

use leptos::prelude::window;

#[derive(Clone, PartialEq, Eq)]
pub enum Route {
    /// A new conversation.
    Blank,
    Conversation(String),
    /// Another backend's stream, at this address.
    Watch(String),
}

impl Route {
    pub fn current() -> Self {
        let hash = window().location().hash().unwrap_or_default();
        if let Some(id) = hash.strip_prefix("#/c/") {
            return Self::Conversation(id.to_owned());
        }
        let Some(query) = hash.strip_prefix("#/watch") else { return Self::Blank };
        // All the rest is the address, so that one with its own `&` need not be escaped.
        let url = query.split_once("url=").map_or("", |(_, url)| url);
        let is_escaped = !url.contains("://");
        let unescaped = is_escaped.then(|| js_sys::decode_uri_component(url).ok());
        Self::Watch(unescaped.flatten().map_or_else(|| url.to_owned(), String::from))
    }

    pub fn href(&self) -> String {
        match self {
            Self::Blank => "#/".to_owned(),
            Self::Conversation(id) => format!("#/c/{id}"),
            Self::Watch(url) => {
                format!("#/watch?url={}", String::from(js_sys::encode_uri_component(url)))
            }
        }
    }

    pub(super) fn visit(&self) {
        if *self != Self::current() {
            window().location().set_hash(&self.href()).ok();
        }
    }
}
