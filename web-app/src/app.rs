//! The page's frame.

use leptos::prelude::*;

#[component]
pub fn App() -> impl IntoView {
    view! { <div class="app"></div> }
}
