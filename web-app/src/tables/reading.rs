//! How a file's tables were read, in its row of the library.

use footnote_core::internal::evidence::Card;
use leptos::prelude::*;

use super::{Listed, Note, listed};
use crate::i18n::{pick, t};
use crate::widgets::Dialog;

/// The size of a card's tables and any doubts, with a button that opens the whole account.
pub fn reading(card: &Card) -> Option<AnyView> {
    let tables = listed(card.tables.as_ref()?);
    let (count, rows) =
        (tables.len(), tables.iter().filter_map(|table| table.rows).fold(0, u64::saturating_add));
    let size = move || {
        pick(
            format!("{}, {}", counted(count as u64, "table"), counted(rows, "row")),
            format!("{count} 张表，{rows} 行"),
        )
    };
    let mut doubts = tables.iter().flat_map(|table| &table.notes).filter(|note| note.is_doubt);
    let first_doubt = doubts.next().cloned().map(note);
    let others = doubts.count();
    let label = move || match others {
        0 => pick("How it was read", "读取方式").to_owned(),
        _ => pick(
            format!("How it was read, with {others} more in doubt"),
            format!("读取方式（另有 {others} 处存疑）"),
        ),
    };
    let open = RwSignal::new(false);
    let was_opened = Memo::new(move |was| was == Some(&true) || open.get());
    let file_name = card.name.clone();
    let account = move || {
        let (tables, file_name) = was_opened.get().then(|| (tables.clone(), file_name.clone()))?;
        Some(view! {
            <Dialog open title=t("How it was read", "读取方式") class="table-account">
                <p class="hint">{file_name}</p>
                {tables.into_iter().map(section).collect_view()}
            </Dialog>
        })
    };
    let view = view! {
        <div class="note table-reading">
            {size} " · " <button class="link" on:click=move |_| open.set(true)>{label}</button>
            {first_doubt}
            {account}
        </div>
    };
    Some(view.into_any())
}

fn section(Listed { name, definition, rows, notes }: Listed) -> impl IntoView {
    let rows = move || {
        rows.map(|rows| pick(format!(" · {}", counted(rows, "row")), format!(" · {rows} 行")))
    };
    view! {
        <section>
            <h3>{name} {rows}</h3>
            {notes.into_iter().map(note).collect_view()}
            <pre class="query">{definition}</pre>
        </section>
    }
}

fn note(Note { words, is_doubt }: Note) -> impl IntoView {
    view! { <p class:doubt=is_doubt>{move || pick(&words.english, &words.chinese).clone()}</p> }
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
