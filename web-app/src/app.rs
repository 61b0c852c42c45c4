//! The page as a whole: conversations at the left, the open one in the middle, evidence at the right.

use futures::FutureExt;
use leptos::ev;
use leptos::prelude::*;

use crate::composer::Composer;
use crate::frame::{Sidebar, Stage, StorageNotices, Topbar};
use crate::i18n::pick;
use crate::session::Session;
use crate::{evidence, frame, library, rest, session, settings};

/// The panels that are drawn once the rest is here.
struct Later {
    storage_panel: fn(RwSignal<bool>) -> AnyView,
    evidence_pane: fn() -> AnyView,
}

static LATER: Later = Later {
    storage_panel: |open| view! { <frame::StoragePanel open /> }.into_any(),
    evidence_pane: || view! { <evidence::EvidencePane /> }.into_any(),
};

static TABLES: rest::Tables =
    &[&LATER, &frame::LATER, &library::LATER, &session::LATER, &settings::LATER];

#[component]
pub fn App() -> impl IntoView {
    let session = Session::provide(settings::provide());
    evidence::provide();
    rest::provide(|| fetch_rest().map(Result::ok).boxed_local());
    let settings_open = RwSignal::new(false);
    let storage_open = RwSignal::new(false);
    // Only on narrow screens, where the sidebar is a drawer.
    let sidebar_open = RwSignal::new(false);

    Effect::new(move || {
        session.route.track();
        evidence::close();
        sidebar_open.set(false);
        session.refusal.set(None);
    });
    Effect::new(move || {
        let title = session.open.get().map(|open| format!("{} · ", open.title()));
        document().set_title(&format!("{}Footnote", title.unwrap_or_default()));
        if let Some(root) = document().document_element() {
            root.set_attribute("lang", pick("en", "zh-Hans")).ok();
        }
    });
    window_event_listener(ev::beforeunload, move |event| {
        if session.would_lose_work() {
            event.prevent_default();
        }
    });
    let is_dropping = accept_dropped_files(session, sidebar_open);

    view! {
        <div class="app" class:dropping=is_dropping data-loaded=rest::is_here>
            <Sidebar open=sidebar_open storage_open />
            <main class="stage">
                <Topbar sidebar_open settings_open />
                <rest::Delay />
                <StorageNotices />
                <Stage settings_open />
                <Composer />
            </main>
            <settings::SettingsPanel open=settings_open />
            {rest::view(move |later: &Later| (later.storage_panel)(storage_open))}
            {rest::view(|later: &Later| (later.evidence_pane)())}
        </div>
    }
}

/// Makes the whole window a drop zone for the library. The signal is set while files hover.
fn accept_dropped_files(session: Session, sidebar_open: RwSignal<bool>) -> RwSignal<bool> {
    let is_dropping = RwSignal::new(false);
    window_event_listener(ev::dragover, move |event| {
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            is_dropping.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |_| is_dropping.set(false));
    window_event_listener(ev::drop, move |event| {
        is_dropping.set(false);
        if let Some(data) =
            event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0))
        {
            // Else the browser would leave the page to show the file.
            event.prevent_default();
            session.library.add_dropped(&data);
            sidebar_open.set(true);
        }
    });
    is_dropping
}

#[cfg(feature = "split")]
#[wasm_split_helpers::wasm_split(rest, fallible)]
fn fetch_rest() -> Result<rest::Tables, wasm_split_helpers::SplitLoaderError> {
    Ok(TABLES)
}

#[cfg(not(feature = "split"))]
async fn fetch_rest() -> Result<rest::Tables, std::convert::Infallible> {
    Ok(TABLES)
}
