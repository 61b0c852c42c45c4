//! Line icons, drawn on a grid of 24.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Alert,
    Asterisk,
    Bolt,
    Check,
    Chevron,
    Circle,
    Close,
    Contrast,
    Copy,
    Cross,
    Down,
    Download,
    Edit,
    File,
    Link,
    Menu,
    Pause,
    Play,
    Plus,
    Retry,
    Search,
    Send,
    Settings,
    Skip,
    Stop,
    Trace,
    Trash,
    Tree,
}

/// A decoration: what it means must also be said in words.
pub fn icon(icon: Icon) -> impl IntoView {
    let path = match icon {
        Icon::Alert => "M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1",
        Icon::Asterisk => "M12 4v16M5 8l14 8M19 8 5 16",
        Icon::Bolt => "M13 3 5 14h6l-1 7 9-11h-7z",
        Icon::Check => "m5 12.5 4.5 4.5L19 7",
        Icon::Chevron => "m9 6 6 6-6 6",
        Icon::Circle => "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14",
        Icon::Close => "M6 6l12 12M18 6 6 18",
        Icon::Contrast => "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5",
        Icon::Copy => "M9 9h11v11H9zM5 15H4V4h11v1",
        Icon::Cross => "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9 9l6 6M15 9l-6 6",
        Icon::Down => "M12 5v14M6 13l6 6 6-6",
        Icon::Download => "M12 4v11M7 10l5 5 5-5M5 20h14",
        Icon::Edit => "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
        Icon::File => "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h4",
        Icon::Link => "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
        Icon::Menu => "M4 7h16M4 12h16M4 17h16",
        Icon::Pause => "M9 6v12M15 6v12",
        Icon::Play => "M8 5v14l11-7z",
        Icon::Plus => "M12 5v14M5 12h14",
        Icon::Retry => "M4 5v5h5M4.5 10A8 8 0 1 1 5 16",
        Icon::Search => "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14M16 16l5 5",
        Icon::Send => "M12 19V5M6 11l6-6 6 6",
        Icon::Settings => "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
        Icon::Skip => "M6 6v12l9-6zM18 6v12",
        Icon::Stop => "M6.5 6.5h11v11h-11z",
        Icon::Trace => "M4 6h8M8 12h10M13 18h7",
        Icon::Trash => "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
        Icon::Tree => "M4 5h12M7 5v14h13M7 12h13",
    };
    view! {
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
            <path d=path />
        </svg>
    }
}
