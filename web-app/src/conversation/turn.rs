//! One question with its answer.

use footnote_core::FailureKind;
use footnote_core::event::{RunStatus, Waiting, Way};
use footnote_core::internal::view::{Part, Problem};
use leptos::prelude::*;

use super::call::Calls;
use super::files::Files;
use super::permission::PermissionRequest;
use super::plan_editor::PlanEditor;
use super::task::TaskTree;
use super::thinking::Thinking;
use super::trace::TraceButton;
use super::words::{count, status_name, status_word, way_label};
use crate::i18n::{language, t};
use crate::result::Answer;
use crate::session::{Session, Turn};

#[component]
pub fn TurnView(turn: Turn, settings_open: RwSignal<bool>) -> impl IntoView {
    let session = Session::get();
    let live = turn.live;
    let waiting = Memo::new(move |_| turn.waiting());
    let request = move || match waiting.get()? {
        Waiting::Answer(question) => {
            Some(view! { <p class="clarify" role="status">{question}</p> }.into_any())
        }
        Waiting::Permission(permission) => {
            turn.run().map(|_| view! { <PermissionRequest turn permission /> }.into_any())
        }
        _ => turn.run().map(|_| view! { <PlanEditor turn /> }.into_any()),
    };
    let revise = turn.run().map(|_| Callback::new(move |command| session.send(turn, command)));
    view! {
        <article class="turn" data-testid="turn" data-state=move || status_name(turn.status())>
            <h1 class="question">{turn.question.get_value()}</h1>
            <TurnBar turn />
            <Thinking turn />
            <TaskTree turn />
            <Calls live task=None />
            {request}
            <div class="turn-result" data-testid="result">
                <Answer live revise />
                <Files live />
            </div>
            <Trouble turn settings_open />
        </article>
    }
}

/// The way, the state and the meter: what a glance should tell.
#[component]
fn TurnBar(turn: Turn) -> impl IntoView {
    let way = Memo::new(move |_| turn.way());
    let is_unsourced = move || {
        way.get() == Some(Way::Quick)
            && turn.live.read(Part::Calls(None), |view| view.work.calls.is_empty())
    };
    let is_writing = Memo::new(move |_| {
        turn.live.read(Part::Outline, |view| !view.answer.outline.is_empty())
            || turn.live.read(Part::Text, |view| !view.answer.text.text.is_empty())
    });
    let meter = move || {
        let spend = turn.live.read(Part::Spend, |view| view.trace.spend);
        (spend.model_calls > 0).then(|| {
            let calls = count(spend.model_calls.into(), "call", "次调用");
            let tokens =
                count(spend.input_tokens.saturating_add(spend.output_tokens), "token", "词元");
            let cost = spend.cost.map(|dollars| format!(" · {}", money(dollars)));
            format!("{calls} · {tokens}{}", cost.unwrap_or_default())
        })
    };
    view! {
        <div class="turn-bar" class:writing=is_writing>
            {move || way.get().map(way_label)}
            {move || is_unsourced().then(|| view! { <span class="badge">{t("No sources", "未引用来源")}</span> })}
            {move || turn.is_demo.get().then(|| view! { <span class="badge demo">{t("Demo", "演示")}</span> })}
            <span class="state" role="status">{move || status_word(turn.status())}</span>
            <span class="meter" data-testid="meter">{meter}</span>
            <TraceButton turn />
        </div>
    }
}

/// Dollars, with enough places that a small cost does not read as none.
fn money(dollars: f64) -> String {
    let ten_thousandths = (dollars * 10_000.0).ceil() as u64;
    match ten_thousandths {
        0..1000 => format!("$0.{ten_thousandths:04}"),
        _ => format!("${}.{:02}", ten_thousandths / 10_000, ten_thousandths / 100 % 100),
    }
}

/// Whatever keeps the answer from being whole. It comes last, where the eye is.
#[component]
fn Trouble(turn: Turn, settings_open: RwSignal<bool>) -> impl IntoView {
    let problem = Memo::new(move |_| turn.live.read(Part::Status, |view| view.error.clone()));
    let error = move || {
        let problem = problem.get()?;
        let is_ours = turn.run().is_some()
            && matches!(&problem, Problem::Known(failure) if may_lie_in_settings(failure.kind));
        Some(view! {
            <div class="notice danger trouble" role="alert" data-testid="error">
                <p>{move || problem.describe(language())}</p>
                <button class="button small" hidden=!is_ours on:click=move |_| settings_open.set(true)>
                    {t("Open Settings", "打开设置")}
                </button>
            </div>
        })
    };
    let remark = move || {
        let words = match turn.status() {
            _ if turn.is_cut_off.get() => {
                t("The server is out of reach. Still trying…", "暂时连不上服务器，仍在重试…")
            }
            RunStatus::Paused if turn.awaits_network.get() => {
                t("It will go on by itself when the network is back.", "网络恢复后将自动继续。")
            }
            RunStatus::Cancelled => {
                t("Stopped. What is shown may be unfinished.", "已停止。显示的内容可能不完整。")
            }
            RunStatus::Partial => t(
                "Some of the work was not done, so this answer has gaps.",
                "部分工作未完成，因此回答有缺漏。",
            ),
            _ => return None,
        };
        Some(view! { <p class="notice warn">{words}</p> })
    };
    (error, remark)
}

fn may_lie_in_settings(kind: FailureKind) -> bool {
    use FailureKind::*;
    !matches!(
        kind,
        Offline | NoDocuments | NoTables | QueryFailed | Library | NothingNew | NotAllowed
    )
}
