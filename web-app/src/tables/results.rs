//! What a tool gave back, with the query or other input that it came from.

use std::ops::Range;

use footnote_core::internal::evidence::cell_number;
use footnote_core::internal::report::Quotation;
use footnote_core::{Document, Rows};
use leptos::prelude::*;

use super::reading::counted;
use crate::browser;
use crate::i18n::{pick, t};
use crate::widgets::{Icon, icon};

/// For the evidence pane: any input, over the quoted `words` or else the rows that they stand for.
pub fn quotation(quotation: &Quotation, words: AnyView) -> AnyView {
    let document = &quotation.source.document;
    let cited = document.rows_at(quotation.citation.span);
    let rows = document.rows().filter(|rows| !cited.is_empty() && cited.start < rows.values.len());
    (input(document), rows.map_or(words, |rows| table(rows, cited))).into_any()
}

/// For the list of sources: the input and any rows, folded, and a button that saves the rows.
pub fn computation(document: &Document) -> Option<AnyView> {
    let Some(rows) = document.rows() else { return input(document) };
    let (count, document) = (rows.values.len(), document.clone());
    let label = move || {
        pick(
            format!("Show the result: {}", counted(count as u64, "row")),
            format!("查看结果：{count} 行"),
        )
    };
    let open = RwSignal::new(false);
    let (query, save) = (input(&document), download(rows));
    let whole = move || document.rows().filter(|_| open.get()).map(|rows| grid(rows, 0..0));
    let view = view! {
        <div class="computation">
            {query}
            <div class="actions">
                <button class="button small" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                    {label}
                </button>
                {save}
            </div>
            {whole}
        </div>
    };
    Some(view.into_any())
}

fn input(document: &Document) -> Option<AnyView> {
    let input =
        Some(document.computation.as_ref()?.input.clone()).filter(|input| !input.is_empty())?;
    Some(view! { <pre class="query">{input}</pre> }.into_any())
}

fn table(rows: &Rows, cited: Range<usize>) -> AnyView {
    view! { <div class="computation">{grid(rows, cited)} <div class="actions">{download(rows)}</div></div> }.into_any()
}

fn grid(rows: &Rows, cited: Range<usize>) -> AnyView {
    let is_numeric = |column: usize| {
        let mut cells = rows.values.iter().filter_map(|row| row.get(column)?.as_deref());
        cells.all(|cell| cell_number(cell).is_some())
    };
    let numeric: Vec<bool> = (0..rows.columns.len()).map(is_numeric).collect();
    let header = rows.columns.iter().zip(&numeric).map(|(name, &is_numeric)| {
        view! { <th scope="col" class:number=is_numeric>{name.clone()}</th> }
    });
    let row = |(at, cells): (usize, &Vec<Option<String>>)| {
        let cells = cells.iter().zip(&numeric).map(|(cell, &is_numeric)| {
            let text = cell.clone().unwrap_or_else(|| "NULL".to_owned());
            let text = if cited.contains(&at) {
                view! { <mark>{text}</mark> }.into_any()
            } else {
                text.into_any()
            };
            view! { <td class:number=is_numeric class:null=cell.is_none()>{text}</td> }
        });
        view! { <tr>{cells.collect_view()}</tr> }
    };
    let count = rows.values.len();
    let remark = match (rows.is_cut, count) {
        (true, _) => Some(pick(
            format!("Cut off after {count} rows. The query gives more."),
            format!("已在 {count} 行处截断，查询结果还有更多。"),
        )),
        (false, 0) => Some(pick("The query gives no rows.", "查询没有返回任何行。").to_owned()),
        _ => None,
    };
    view! {
        <div class="rows" tabindex="0" role="group" aria-label=t("Result of the query", "查询结果")>
            <table>
                <thead><tr>{header.collect_view()}</tr></thead>
                <tbody>{rows.values.iter().enumerate().map(row).collect_view()}</tbody>
            </table>
        </div>
        {remark.map(|remark| view! { <p class="hint">{remark}</p> })}
    }
    .into_any()
}

fn download(rows: &Rows) -> AnyView {
    let rows = rows.clone();
    let save = move |_| {
        let part =
            if rows.is_cut { format!("-first-{}-rows", rows.values.len()) } else { String::new() };
        browser::download(&format!("result{part}.csv"), "text/csv", rows.csv().as_bytes());
    };
    view! { <button class="button small" on:click=save>{icon(Icon::Download)} {t("Download CSV", "下载 CSV")}</button> }.into_any()
}
