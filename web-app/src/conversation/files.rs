//! The files that a run made.

use footnote_core::internal::view::{GeneratedFile, Part};
use leptos::prelude::*;

use crate::browser;
use crate::live::Live;
use crate::widgets::{Icon, icon};

#[component]
pub fn Files(live: Live) -> impl IntoView {
    let button = |GeneratedFile { name, text }| {
        let label = name.clone();
        let picture = name.ends_with(".svg").then(|| picture(&name, &text));
        // No type that a browser would run as a page: the content is untrusted.
        let save = move |_| browser::download(&name, "application/octet-stream", text.as_bytes());
        view! { {picture} <button class="button" on:click=save>{icon(Icon::Download)} {label}</button> }
    };
    move || {
        let files = live.read(Part::Files, |view| view.answer.files.clone());
        (!files.is_empty()).then(
            || view! { <div class="files">{files.into_iter().map(button).collect_view()}</div> },
        )
    }
}

/// As an image, in which a browser runs no script and fetches nothing.
fn picture(name: &str, svg: &str) -> AnyView {
    let address = format!("data:image/svg+xml,{}", js_sys::encode_uri_component(svg));
    let title = name.trim_end_matches(".svg").replace('-', " ");
    view! { <div class="chart"><img src=address alt=title /></div> }.into_any()
}
