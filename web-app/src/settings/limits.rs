//! Setting what one run may spend.

use footnote_core::settings::{Limits, Settings};
use leptos::prelude::*;

use super::fields::{NumberField, Words};
use crate::i18n::t;

const NO_LIMIT: Words = ("No limit", "不限");

/// One limit, as a field of the form.
pub struct Limit {
    /// Its name in the settings file.
    pub name: &'static str,
    pub label: Words,
    empty: Words,
    least: u32,
    get: fn(&Limits) -> Option<f64>,
    set: fn(&mut Limits, Option<f64>),
}

pub const LIMITS: &[Limit] = &[
    Limit {
        name: "maxModelCalls",
        label: ("Model calls", "模型调用次数"),
        empty: NO_LIMIT,
        least: 1,
        get: |limits| limits.max_model_calls.map(f64::from),
        set: |limits, calls| limits.max_model_calls = calls.map(|calls| calls as u32),
    },
    Limit {
        name: "maxTokens",
        label: ("Tokens", "token 总数"),
        empty: NO_LIMIT,
        least: 1,
        get: |limits| limits.max_tokens.map(|tokens| tokens as f64),
        set: |limits, tokens| limits.max_tokens = tokens.map(|tokens| tokens as u64),
    },
    Limit {
        name: "maxCost",
        label: ("Cost (US$)", "费用（美元）"),
        empty: NO_LIMIT,
        least: 0,
        get: |limits| limits.max_cost,
        set: |limits, cost| limits.max_cost = cost,
    },
    Limit {
        name: "maxMinutes",
        label: ("Minutes", "分钟数"),
        empty: NO_LIMIT,
        least: 0,
        get: |limits| limits.max_minutes,
        set: |limits, minutes| limits.max_minutes = minutes,
    },
    Limit {
        name: "maxParallelTasks",
        label: ("Tasks at once", "并行任务数"),
        empty: ("Default", "默认"),
        least: 1,
        get: |limits| Some(limits.max_parallel_tasks.into()),
        set: |limits, tasks| {
            let usual = Limits::default().max_parallel_tasks;
            limits.max_parallel_tasks = tasks.map_or(usual, |tasks| tasks as u32);
        },
    },
    Limit {
        name: "maxPromptTokens",
        label: ("Planning prompt (tokens)", "规划提示词（token）"),
        empty: ("By the window", "按窗口大小"),
        least: 1_000,
        get: |limits| limits.max_prompt_tokens.map(f64::from),
        set: |limits, tokens| limits.max_prompt_tokens = tokens.map(|tokens| tokens as u32),
    },
];

#[component]
pub fn LimitFields(draft: RwSignal<Settings>) -> impl IntoView {
    let field = move |limit: &'static Limit| {
        view! {
            <NumberField
                label=limit.label
                empty=limit.empty
                least=limit.least
                value=Memo::new(move |_| (limit.get)(&draft.read().limits))
                set=move |value| (limit.set)(&mut draft.write().limits, value)
            />
        }
    };
    let cost_is_unknown = move || {
        let draft = draft.read();
        let mut models = draft.worker_model.iter().chain([&draft.model]);
        draft.limits.max_cost.is_some()
            && models.any(|model| model.input_price.is_none() || model.output_price.is_none())
    };
    view! {
        <section>
            <h3>{t("Limits for one question", "每个问题的上限")}</h3>
            <div class="triple">{LIMITS.iter().map(field).collect_view()}</div>
            <p class="notice warn" hidden=move || !cost_is_unknown()>
                {t(
                    "The limit on cost holds only once the model’s prices are set, under “Window and prices”.",
                    "须先在“窗口与价格”中填写模型价格，费用上限才会生效。",
                )}
            </p>
        </section>
    }
}
