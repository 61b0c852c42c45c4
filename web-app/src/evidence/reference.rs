//! A source's name and particulars.

use footnote_core::Document;
use footnote_core::internal::report::wording;
use leptos::prelude::*;

use crate::i18n::language;
use crate::widgets::{Icon, icon};

/// The title, which leads to `link`, over the site or file, authors, date, `pages` and what was read.
pub fn reference(
    document: &Document,
    number: Option<usize>,
    pages: &[usize],
    link: Option<String>,
) -> AnyView {
    let title = wording::title(document).to_owned();
    let url = link.as_deref().and_then(|link| web_sys::Url::new(link).ok());
    let site = url.map(|url| url.host().trim_start_matches("www.").to_owned());
    let particulars: Vec<_> =
        site.into_iter().chain(wording::particulars(document, pages, language())).collect();
    let title = match link {
        Some(link) => view! {
            <a href=link target="_blank" rel="noopener noreferrer">{title} " " {icon(Icon::Link)}</a>
        }
        .into_any(),
        None => title.into_any(),
    };
    let coverage = wording::coverage(document, language());
    view! {
        <div class="reference">
            {number.map(|number| view! { <span class="reference-number">{number}</span> })}
            <div>
                <p class="reference-title">{title}</p>
                <p class="hint">
                    {particulars.join(" · ")} " "
                    {coverage.map(|notice| view! { <span class="coverage">{notice}</span> })}
                </p>
            </div>
        </div>
    }
    .into_any()
}
