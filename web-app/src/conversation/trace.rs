//! The timeline of a run's model and tool calls.

use footnote_core::event::Purpose;
use footnote_core::internal::view::{ModelCall, Part, Progress, Step};
use leptos::prelude::*;

use super::call::{CallDetails, TextBlock, read_call};
use super::words::{count, duration, progress_icon, progress_name, progress_word};
use crate::browser;
use crate::i18n::{language, pick, t};
use crate::live::Live;
use crate::session::Turn;
use crate::widgets::{Dialog, Icon, icon};

#[component]
pub fn TraceButton(turn: Turn) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button class="button quiet small" aria-haspopup="dialog" on:click=move |_| open.set(true)>
            {icon(Icon::Trace)}
            {t("Trace", "追踪")}
        </button>
        <Dialog open title=t("Trace", "追踪") class="trace">
            {move || open.get().then(|| view! { <Timeline turn /> })}
        </Dialog>
    }
}

/// What a row shows of a call of either kind.
#[derive(Clone, Default, PartialEq)]
struct Facts {
    name: String,
    remark: String,
    progress: Progress,
    started_ms: u64,
    ended_ms: Option<u64>,
}

#[component]
fn Timeline(turn: Turn) -> impl IntoView {
    let live = turn.live;
    let steps = move || live.read(Part::Steps, |view| view.trace.steps.clone());
    // The bars are placed by the style sheet, so that a longer run redraws none of them.
    let origin =
        Memo::new(move |_| steps().first().map_or(0, |&step| facts(live, step).started_ms));
    let latest = RwSignal::new(0);
    let save = move |_| {
        browser::download("footnote-events.sse", "text/event-stream", live.to_sse().as_bytes())
    };
    view! {
        <div class="trace-bar">
            <span class="hint">{move || count(steps().len() as u64, "step", "个步骤")}</span>
            <button class="button small" on:click=save>
                {icon(Icon::Download)}
                {t("Download the events", "下载事件")}
            </button>
        </div>
        <ol class="steps" style=("--span", move || latest.get().max(1).to_string())>
            <For each=steps key=|step| *step let:step>
                <StepRow turn step origin latest />
            </For>
        </ol>
    }
}

/// `latest` is raised to this call's end, in milliseconds after `origin`.
#[component]
fn StepRow(turn: Turn, step: Step, origin: Memo<u64>, latest: RwSignal<u64>) -> impl IntoView {
    let live = turn.live;
    let facts = Memo::new(move |_| facts(live, step));
    let start = move || facts.read().started_ms.saturating_sub(origin.get());
    let length = move || facts.with(|facts| Some(facts.ended_ms?.saturating_sub(facts.started_ms)));
    Effect::new(move || {
        let end = start().saturating_add(length().unwrap_or(0));
        if end > latest.get_untracked() {
            latest.set(end);
        }
    });
    let open = RwSignal::new(false);
    let details = move || match step {
        _ if !open.get() => ().into_any(),
        Step::Tool(place) => view! { <CallDetails live place /> }.into_any(),
        Step::Model(id) => view! { <Exchange turn id /> }.into_any(),
    };
    view! {
        <li class="call" class:model=matches!(step, Step::Model(_)) data-status=move || progress_name(facts.read().progress)>
            <button class="row" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                <span class="mark" role="img" aria-label=move || progress_word(facts.read().progress)>
                    {move || progress_icon(facts.read().progress)}
                </span>
                <code>{move || facts.read().name.clone()}</code>
                <span class="summary">{move || facts.read().remark.clone()}</span>
                <span class="facts">{move || length().map(duration)}</span>
                <span
                    class="track"
                    style=("--start", move || start().to_string())
                    style=("--length", move || length().unwrap_or(0).to_string())
                ></span>
            </button>
            {details}
        </li>
    }
}

#[component]
fn Exchange(turn: Turn, id: u32) -> impl IntoView {
    move || {
        let failure =
            turn.live.read(Part::ModelCall(id), |view| view.trace.model_call(id)?.failure.clone());
        let blocks = match turn.run().and_then(|run| run.exchange(id)) {
            Some(exchange) => view! {
                <TextBlock label=t("Sent", "发送") text=exchange.sent folds=true />
                <TextBlock label=t("Received", "接收") text=exchange.received folds=true />
            }
            .into_any(),
            None => view! { <p class="hint">{t("This call's text is not held here.", "此处没有保存该调用的内容。")}</p> }
                .into_any(),
        };
        view! {
            <div class="call-details">
                {failure.map(|failure| view! { <p class="notice danger">{failure.describe(language())}</p> })}
                {blocks}
            </div>
        }
    }
}

fn facts(live: Live, step: Step) -> Facts {
    match step {
        Step::Model(id) => live
            .read(Part::ModelCall(id), |view| view.trace.model_call(id).map(model_facts))
            .unwrap_or_default(),
        Step::Tool(place) => read_call(live, place, |call| Facts {
            name: call.name.clone(),
            remark: call.summary(),
            progress: call.progress,
            started_ms: call.started_ms,
            ended_ms: call.ended_ms,
        }),
    }
}

fn model_facts(call: &ModelCall) -> Facts {
    let ModelCall { input_tokens: input, output_tokens: output, .. } = call;
    let purpose = match call.purpose {
        Purpose::Route => pick("Model: answer or route", "模型：回答或分派"),
        Purpose::Supervise => pick("Model: plan", "模型：规划"),
        Purpose::Research => pick("Model: research", "模型：研究"),
        Purpose::Outline => pick("Model: outline", "模型：拟定提纲"),
        Purpose::Write => pick("Model: write", "模型：撰写"),
        Purpose::Check => pick("Model: check citations", "模型：核对引用"),
        _ => pick("Model", "模型"),
    };
    let retries = call.attempt.saturating_sub(1);
    let remarks = [
        (retries > 0).then(|| pick(format!("retry {retries}"), format!("第 {retries} 次重试"))),
        call.ended_ms.map(|_| {
            pick(
                format!("{input} tokens in, {output} out"),
                format!("输入 {input} 词元，输出 {output} 词元"),
            )
        }),
    ];
    Facts {
        name: purpose.to_owned(),
        remark: remarks.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        progress: call.progress,
        started_ms: call.started_ms,
        ended_ms: call.ended_ms,
    }
}
