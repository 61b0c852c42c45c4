//! The thinking bubble: planning, replanning and routing.

use footnote_core::event::{RunStatus, ThinkingKind, Way};
use footnote_core::internal::view::Part;
use leptos::prelude::*;

use super::words::count;
use crate::i18n::{pick, t};
use crate::live::Live;
use crate::session::Turn;
use crate::widgets::{Icon, icon};

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Hidden,
    /// It may yet be a quick answer, which has no bubble.
    Undecided,
    Bubble,
}

#[component]
pub fn Thinking(turn: Turn) -> impl IntoView {
    let live = turn.live;
    let entries = Memo::new(move |_| live.read(Part::Thoughts, |view| view.thoughts.len()));
    let tasks =
        Memo::new(move |_| live.read(Part::Children(None), |view| view.work.children(None).len()));
    let is_running = move || turn.status() == RunStatus::Running;
    let look = Memo::new(move |_| match turn.way() {
        Some(Way::Quick) => Look::Hidden,
        _ if entries.get() > 0 => Look::Bubble,
        Some(Way::Research) if is_running() || tasks.get() > 0 => Look::Bubble,
        None if is_running() => Look::Undecided,
        _ => Look::Hidden,
    });
    let headline = move || match tasks.get() {
        0 if is_running() => analysing().into_any(),
        0 => pick("Thinking", "思考").into_any(),
        tasks => count(tasks as u64, "task", "个任务").into_any(),
    };
    let open = RwSignal::new(true);
    move || {
        match look.get() {
        Look::Hidden => ().into_any(),
        Look::Undecided => view! { <p class="undecided">{analysing()}</p> }.into_any(),
        Look::Bubble => view! {
            <section class="thinking" data-testid="thinking">
                <button aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                    {icon(Icon::Asterisk)}
                    <span class="headline">{headline}</span>
                    <span class="chevron">{icon(Icon::Chevron)}</span>
                </button>
                <div role="log" tabindex="0" aria-label=t("Thinking", "思考") hidden=move || !open.get()>
                    <ol>
                        <For each=move || 0..entries.get() key=|place| *place let:place>
                            <Entry live place />
                        </For>
                    </ol>
                </div>
            </section>
        }
        .into_any(),
    }
    }
}

fn analysing() -> impl IntoView {
    view! { <span class="pulse">{t("Analysing the task…", "正在分析任务…")}</span> }
}

#[component]
fn Entry(live: Live, place: usize) -> impl IntoView {
    let thought =
        Memo::new(move |_| live.read(Part::Thoughts, |view| view.thoughts.get(place).cloned()));
    move || {
        let thought = thought.get()?;
        let label = match thought.kind {
            Some(ThinkingKind::Planning) => t("Plan", "规划"),
            Some(ThinkingKind::Replanning) if thought.plan.is_empty() => t("Reflection", "反思"),
            Some(ThinkingKind::Replanning) => t("Replan", "重新规划"),
            _ => t("Note", "说明"),
        };
        // The first plan is the task tree itself, just below.
        let shows_plan = thought.kind == Some(ThinkingKind::Replanning) && !thought.plan.is_empty();
        let plan = thought.plan.into_iter().map(|task| view! { <li>{task}</li> });
        Some(view! {
            <li>
                <p><b>{label}</b> " " {thought.content}</p>
                {shows_plan.then(|| view! { <ol class="plan">{plan.collect_view()}</ol> })}
            </li>
        })
    }
}
