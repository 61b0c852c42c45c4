//! The task tree.

use std::time::Duration;

use footnote_core::Command;
use footnote_core::event::{RunStatus, Waiting, Way};
use footnote_core::internal::view::{Part, Progress, Task, View};
use leptos::prelude::*;

use super::call::Calls;
use super::words::{
    duration, progress_icon, progress_name, progress_word, specialist_name, status_word,
};
use crate::browser;
use crate::i18n::{language, pick, t};
use crate::session::{Session, Turn};
use crate::widgets::{Icon, icon};

#[component]
pub fn TaskTree(turn: Turn) -> impl IntoView {
    let has_tasks = Memo::new(move |_| {
        turn.live.read(Part::Children(None), |view| !view.work.children(None).is_empty())
    });
    let now = ticking_clock(turn);
    move || {
        has_tasks.get().then(|| {
            view! {
                <section
                    class="task-tree"
                    data-testid="task-tree"
                    class:under-review=move || turn.waiting() == Some(Waiting::Approval)
                >
                    {tasks(turn, None, now)}
                </section>
            }
        })
    }
}

/// The time, renewed each second while the turn runs.
fn ticking_clock(turn: Turn) -> RwSignal<u64> {
    let now = RwSignal::new(browser::now_ms());
    Effect::new(move || {
        if turn.status() == RunStatus::Running {
            let timer = set_interval_with_handle(
                move || now.set(browser::now_ms()),
                Duration::from_secs(1),
            );
            let timer = timer.ok();
            on_cleanup(move || timer.into_iter().for_each(|timer| timer.clear()));
        }
    });
    now
}

fn tasks(turn: Turn, parent: Option<usize>, now: RwSignal<u64>) -> AnyView {
    let places =
        move || turn.live.read(Part::Children(parent), |view| view.work.children(parent).to_vec());
    view! {
        <ul class="tasks">
            <For each=places key=|place| *place let:place>
                <TaskNode turn parent place now />
            </For>
        </ul>
    }
    .into_any()
}

#[component]
fn TaskNode(turn: Turn, parent: Option<usize>, place: usize, now: RwSignal<u64>) -> impl IntoView {
    let live = turn.live;
    let task = Memo::new(move |_| {
        live.read(Part::Task(place), |view| view.work.tasks.get(place).cloned().unwrap_or_default())
    });
    let progress = move || task.read().progress;
    let is_paused = move || progress() == Progress::Running && turn.status() == RunStatus::Paused;
    let word = move || {
        if is_paused() { status_word(RunStatus::Paused) } else { progress_word(progress()) }
    };
    let open = RwSignal::new(false);

    let names = move || {
        let task = task.get();
        let specialist = specialist_name(&task.specialist);
        let description =
            Some(task.description).filter(|text| !text.is_empty()).or(task.id).unwrap_or_default();
        if turn.way() == Some(Way::Specialist) && !specialist.is_empty() {
            (specialist, description)
        } else {
            (description, specialist)
        }
    };
    let elapsed = move || match (task.read().duration_ms, task.read().started_ms) {
        (Some(ms), _) => Some(duration(ms)),
        (None, Some(started)) if progress() == Progress::Running && !is_paused() => {
            let seconds = now.get().saturating_sub(started) / 1000;
            (seconds > 0).then(|| duration(seconds * 1000).replace(".0", ""))
        }
        _ => None,
    };
    let reason = move || {
        let reason = || live.peek(|view| failure_reason(view, &task.read(), place));
        (progress() == Progress::Failed).then(|| view! { <p class="reason">{reason()}</p> })
    };
    let details = move || {
        let is_idle = move || {
            live.read(Part::Calls(Some(place)), |view| view.work.calls_of(Some(place)).is_empty())
        };
        open.get().then(|| {
            view! {
                <div class="task-details">
                    <Calls live task=Some(place) />
                    {move || is_idle().then(|| view! { <p class="hint">{t("No tool calls", "没有工具调用")}</p> })}
                </div>
            }
        })
    };
    view! {
        <li class="task" data-testid="task" data-status=move || progress_name(progress())>
            <div class="task-row">
                <button class="row" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                    <span class="mark">{move || progress_icon(progress())}</span>
                    <span class="name">
                        <span>{move || names().0}</span>
                        " "
                        <span class="aside">{move || names().1}</span>
                    </span>
                    <span class="facts">
                        <span class="word">{word}</span>
                        " "
                        <span class="time">{elapsed}</span>
                    </span>
                    <span class="chevron">{icon(Icon::Chevron)}</span>
                </button>
                <TaskAction turn parent place task />
            </div>
            {reason}
            {details}
            {tasks(turn, Some(place), now)}
        </li>
    }
}

/// The plain contract gives a failed task no reason, so its last failed call stands in.
fn failure_reason(view: &View, task: &Task, place: usize) -> String {
    if let Some(failure) = &task.failure {
        return failure.describe(language());
    }
    let calls =
        view.work.calls_of(Some(place)).iter().filter_map(|&call| view.work.calls.get(call));
    let failed = calls.rev().find(|call| call.progress == Progress::Failed);
    failed.map_or_else(
        || pick("No reason was given.", "未给出原因。").to_owned(),
        |call| call.summary(),
    )
}

/// Skip for a task that is still to be done, Retry for one that came to nothing.
#[component]
fn TaskAction(turn: Turn, parent: Option<usize>, place: usize, task: Memo<Task>) -> impl IntoView {
    let session = Session::get();
    // A retry is a new task, beside this one or at the top level.
    let is_retried = move || {
        let repeats = |view: &View| view.work.is_repeated(place);
        [parent, None].into_iter().any(|list| turn.live.read(Part::Children(list), repeats))
    };
    move || {
        turn.run()?;
        let Task { id, progress, .. } = task.get();
        let is_open = !turn.status().is_final() && turn.waiting().is_none();
        let (command, shape, words) = match progress {
            Progress::Failed | Progress::Cancelled if !is_retried() => {
                (Command::Retry(id?), Icon::Retry, t("Retry", "重试"))
            }
            Progress::Pending | Progress::Running if is_open => {
                (Command::Skip(id?), Icon::Skip, t("Skip", "跳过"))
            }
            _ => return None,
        };
        Some(view! {
            <button class="button quiet small" on:click=move |_| session.send(turn, command.clone())>
                {icon(shape)}
                {words}
            </button>
        })
    }
}
