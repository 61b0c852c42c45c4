//! How states, times and names are put into words and icons.

use footnote_core::event::{RunStatus, Way};
use footnote_core::internal::view::Progress;
use leptos::prelude::*;

use crate::i18n::{pick, t};
use crate::widgets::{Icon, icon};

/// A run's state, as the page's `data-state` names it.
pub fn status_name(status: RunStatus) -> &'static str {
    status_wording(status).0
}

pub fn status_word(status: RunStatus) -> &'static str {
    let (_, english, chinese) = status_wording(status);
    pick(english, chinese)
}

fn status_wording(status: RunStatus) -> (&'static str, &'static str, &'static str) {
    match status {
        RunStatus::Paused => ("paused", "Paused", "已暂停"),
        RunStatus::Waiting => ("waiting", "Waiting for you", "等待你的回复"),
        RunStatus::Done => ("done", "Done", "已完成"),
        RunStatus::Partial => ("partial", "Ended with gaps", "已结束，但有缺漏"),
        RunStatus::Failed => ("failed", "Failed", "失败"),
        RunStatus::Cancelled => ("cancelled", "Stopped", "已停止"),
        _ => ("running", "Working", "进行中"),
    }
}

pub fn way_label(way: Way) -> impl IntoView {
    let (shape, words) = match way {
        Way::Quick => (Icon::Bolt, t("Quick answer", "快速回答")),
        Way::Specialist => (Icon::Search, t("Specialist", "专项代理")),
        _ => (Icon::Tree, t("Planned research", "规划式研究")),
    };
    view! { <span class="way">{icon(shape)} {words}</span> }
}

/// A task's or call's state, as the page's `data-status` names it.
pub fn progress_name(progress: Progress) -> &'static str {
    progress_wording(progress).0
}

pub fn progress_word(progress: Progress) -> &'static str {
    let (_, english, chinese) = progress_wording(progress);
    pick(english, chinese)
}

fn progress_wording(progress: Progress) -> (&'static str, &'static str, &'static str) {
    match progress {
        Progress::Pending => ("pending", "Pending", "等待中"),
        Progress::Running => ("running", "Running", "进行中"),
        Progress::Completed => ("completed", "Completed", "已完成"),
        Progress::Failed => ("failed", "Failed", "失败"),
        Progress::Cancelled => ("cancelled", "Cancelled", "已取消"),
        Progress::Skipped => ("skipped", "Skipped", "已跳过"),
    }
}

pub fn progress_icon(progress: Progress) -> AnyView {
    let shape = match progress {
        Progress::Running => return view! { <span class="spinner"></span> }.into_any(),
        Progress::Pending => Icon::Circle,
        Progress::Completed => Icon::Check,
        Progress::Failed => Icon::Cross,
        Progress::Cancelled => Icon::Stop,
        Progress::Skipped => Icon::Skip,
    };
    icon(shape).into_any()
}

pub fn duration(ms: u64) -> String {
    let (minutes, seconds, tenths) = (ms / 60_000, ms / 1000 % 60, ms / 100 % 10);
    match ms {
        0..1000 => pick(format!("{ms} ms"), format!("{ms} 毫秒")),
        1000..60_000 => pick(format!("{seconds}.{tenths} s"), format!("{seconds}.{tenths} 秒")),
        _ => pick(format!("{minutes} min {seconds} s"), format!("{minutes} 分 {seconds} 秒")),
    }
}

/// "1 task", "1,200 tasks"; `chinese` holds the measure word.
pub fn count(number: u64, english: &str, chinese: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    let number = grouped(number);
    pick(format!("{number} {english}{plural}"), format!("{number} {chinese}"))
}

fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// The name of a kind of sub-agent, however a backend spells it: `sql`, `sql-agent`, `SQL_Agent`.
pub fn specialist_name(kind: &str) -> String {
    let kind = kind.to_lowercase().replace(['-', '_'], " ");
    let kind = kind.trim_end_matches("agent").trim();
    let name = match kind {
        "" => return String::new(),
        "supervisor" => return pick("Sub-plan", "子计划").to_owned(),
        "web" => pick("Web Search", "网络搜索").to_owned(),
        "documents" => pick("Documents", "文档").to_owned(),
        "sql" => pick("SQL", "SQL ").to_owned(),
        "tools" => pick("Tools", "工具").to_owned(),
        other => other.split(' ').map(capitalised).collect::<Vec<_>>().join(" ") + pick("", " "),
    };
    name + pick(" Agent", "代理")
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
