//! Editing the first plan before it runs.

use footnote_core::internal::view::{Part, Progress, Task, View};
use footnote_core::{Command, PlannedTask};
use leptos::prelude::*;

use crate::i18n::t;
use crate::session::{Session, Turn};
use crate::widgets::{Icon, icon};

#[derive(Clone, PartialEq, Eq, Hash)]
struct Row {
    id: Option<String>,
    text: ArcRwSignal<String>,
}

#[component]
pub fn PlanEditor(turn: Turn) -> impl IntoView {
    let session = Session::get();
    let rows = RwSignal::new(Vec::new());
    // Guidance can bring a new plan while the editor is open.
    Effect::new(move || rows.set(turn.live.read(Part::Children(None), planned)));

    let edited = move || {
        let task = |row: Row| {
            let text = row.text.read().trim().to_owned();
            (!text.is_empty()).then(|| PlannedTask::new(row.id, text))
        };
        rows.get().into_iter().filter_map(task).collect::<Vec<_>>()
    };
    let row_view = move |row: Row| {
        let text = RwSignal::from(row.text.clone());
        view! {
            <li>
                <textarea
                    rows="1"
                    aria-label=t("Task", "任务")
                    prop:value=text
                    on:input=move |event| text.set(event_target_value(&event))
                ></textarea>
                <button
                    class="icon-button"
                    aria-label=t("Remove this task", "移除此任务")
                    on:click=move |_| rows.write().retain(|each| *each != row)
                >
                    {icon(Icon::Trash)}
                </button>
            </li>
        }
    };
    view! {
        <section class="plan-editor" data-testid="plan-editor">
            <h2>{t("Check the plan before it runs", "运行前请确认计划")}</h2>
            <ol>
                <For each=move || rows.get() key=Row::clone children=row_view />
            </ol>
            <footer>
                <button class="button" on:click=move |_| rows.write().push(Row { id: None, text: ArcRwSignal::default() })>
                    {icon(Icon::Plus)}
                    {t("Add a task", "添加任务")}
                </button>
                <button
                    class="button primary"
                    disabled=move || edited().is_empty()
                    on:click=move |_| session.send(turn, Command::Approve(edited()))
                >
                    {t("Approve and start", "确认并开始")}
                </button>
            </footer>
        </section>
    }
}

fn planned(view: &View) -> Vec<Row> {
    let row =
        |task: &Task| Row { id: task.id.clone(), text: ArcRwSignal::new(task.description.clone()) };
    let tasks = view.work.children(None).iter().filter_map(|&place| view.work.tasks.get(place));
    tasks.filter(|task| task.progress == Progress::Pending).map(row).collect()
}
