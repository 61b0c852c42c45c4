//! The line above a report that counts its verdicts and steps through the doubtful sentences.

use footnote_core::Verdict;
use footnote_core::internal::report::wording;
use footnote_core::internal::view::Part;
use leptos::html::Div;
use leptos::prelude::*;

use crate::evidence::{self, Step};
use crate::i18n::{language, pick};
use crate::live::Live;
use crate::widgets::{Icon, icon};

#[component]
pub fn VerdictLine(live: Live, report: NodeRef<Div>) -> impl IntoView {
    let tally =
        Memo::new(move |_| live.read(Part::Checked, |view| wording::tally(&view.answer.report())));
    let doubtful = Memo::new(move |_| {
        tally
            .read()
            .iter()
            .filter(|(verdict, _)| verdict.is_doubtful())
            .map(|(_, n)| n)
            .sum::<usize>()
    });
    let count = |(verdict, count): (Verdict, usize)| {
        view! {
            <li class="verdict" data-kind=wording::name(verdict) title=wording::meaning(verdict, language())>
                {wording::count(verdict, count, language())}
            </li>
        }
    };
    let review = move || match doubtful.get() {
        1 => pick("Review 1 doubt".into(), "查看 1 处存疑".into()),
        n => pick(format!("Review {n} doubts"), format!("逐条查看 {n} 处存疑")),
    };
    let step = move |_| {
        if let Some(report) = report.get_untracked() {
            evidence::step(&report, Step::Next);
        }
    };
    view! {
        <ul class="verdicts" aria-label=|| pick("Sentences by verdict", "各核查结果的句数")>
            {move || tally.get().into_iter().map(count).collect_view()}
        </ul>
        <Show when=move || doubtful.get() != 0>
            <button type="button" class="button small review" on:click=step>
                {icon(Icon::Alert)} {review}
            </button>
        </Show>
    }
}
