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
        // No type that a browser would run as a page: the content is untrusted.
        let save = move |_| browser::download(&name, "application/octet-stream", text.as_bytes());
        view! { <button class="button" on:click=save>{icon(Icon::Download)} {label}</button> }
    };
    move || {
        let files = live.read(Part::Files, |view| view.answer.files.clone());
        (!files.is_empty()).then(
            || view! { <div class="files">{files.into_iter().map(button).collect_view()}</div> },
        )
    }
}
