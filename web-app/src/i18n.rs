//! The page's two languages.
//!
//! Both wordings of a text stand side by side where it is used, so a missing one does not compile.

use footnote_core::Language;
use leptos::prelude::*;

use crate::browser;

const PREFERENCE: &str = "language";

thread_local! {
    // Not a context: event handlers and spawned tasks, which have no owner, also need words.
    static LANGUAGE: ArcRwSignal<Language> = ArcRwSignal::new(preferred());
}

/// The page's language. Like the functions below, it subscribes the caller to a change.
pub fn language() -> Language {
    LANGUAGE.with(|language| language.get())
}

/// A fixed text, for use as a child or an attribute.
pub fn t(english: &'static str, chinese: &'static str) -> impl Fn() -> &'static str + Copy + Send {
    move || pick(english, chinese)
}

/// The wording for the page's language.
pub fn pick<T>(english: T, chinese: T) -> T {
    if language() == Language::Chinese { chinese } else { english }
}

/// Changes to the other language, and remembers the choice.
pub fn switch() {
    let (other, tag) = pick((Language::Chinese, "zh"), (Language::English, "en"));
    browser::remember(PREFERENCE, tag);
    LANGUAGE.with(|language| language.set(other));
}

fn preferred() -> Language {
    let tag = browser::recall(PREFERENCE).or_else(|| window().navigator().language());
    if tag.is_some_and(|tag| tag.starts_with("zh")) { Language::Chinese } else { Language::English }
}
