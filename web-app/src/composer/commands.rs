//! The menu that "/" opens.

use footnote_core::internal::agent::COMMANDS;
use leptos::prelude::*;

use crate::i18n::{pick, t};
use crate::session::Session;

pub const LIST_ID: &str = "commands";

#[derive(Clone, Copy)]
pub struct CommandMenu {
    session: Session,
    /// The commands that begin with what is typed.
    matches: Memo<Vec<&'static str>>,
    chosen: RwSignal<usize>,
    dismissed: RwSignal<bool>,
}

impl CommandMenu {
    pub fn new(session: Session) -> Self {
        let dismissed = RwSignal::new(false);
        let matches = Memo::new(move |_| {
            let typed = session.draft().get();
            let applies =
                typed.starts_with('/') && !dismissed.get() && session.active_turn().is_none();
            COMMANDS.into_iter().filter(|command| applies && command.starts_with(&typed)).collect()
        });
        Self { session, matches, chosen: RwSignal::new(0), dismissed }
    }

    pub fn reset(self) {
        self.chosen.set(0);
        self.dismissed.set(false);
    }

    /// Acts on a key, and says whether it was the menu's.
    pub fn take_key(self, key: &str) -> bool {
        let Some(command) = self.chosen_command() else { return false };
        let count = self.matches.read().len();
        match key {
            "ArrowDown" => self.chosen.update(|chosen| *chosen = (*chosen + 1) % count),
            "ArrowUp" => self.chosen.update(|chosen| *chosen = (*chosen + count - 1) % count),
            "Enter" | "Tab" => self.complete(command),
            "Escape" => self.dismissed.set(true),
            _ => return false,
        }
        true
    }

    /// The id of the highlighted option.
    pub fn active_id(self) -> Option<String> {
        self.chosen_command().map(option_id)
    }

    pub fn view(self) -> impl IntoView {
        let option = move |command: &'static str| {
            view! {
                <li
                    id=option_id(command)
                    role="option"
                    aria-selected=move || (self.chosen_command() == Some(command)).to_string()
                    // The focus stays in the question box.
                    on:mousedown=|event| event.prevent_default()
                    on:click=move |_| self.complete(command)
                >
                    <code>{command}</code>
                    <span>{move || describe(command)}</span>
                </li>
            }
        };
        view! {
            <ul
                id=LIST_ID
                class="commands"
                role="listbox"
                aria-label=t("Commands", "命令")
                hidden=move || self.matches.read().is_empty()
            >
                {move || self.matches.get().into_iter().map(option).collect_view()}
            </ul>
        }
    }

    fn chosen_command(self) -> Option<&'static str> {
        let matches = self.matches.read();
        matches.get(self.chosen.get()).or(matches.first()).copied()
    }

    fn complete(self, command: &str) {
        self.session.draft().set(format!("{command} "));
    }
}

fn option_id(command: &str) -> String {
    command.replace('/', "command-")
}

fn describe(command: &str) -> &'static str {
    match command {
        "/quick" => pick("Answer at once, with no sources", "直接回答，不查资料"),
        "/search" => pick("Have one agent search the web", "由一个代理搜索网络"),
        "/docs" => pick("Have one agent search your library", "由一个代理检索资料库"),
        "/sql" => pick("Have one agent query your tables", "由一个代理查询你的表格"),
        "/tools" => {
            pick("Have one agent calculate or use your tools", "由一个代理进行计算或使用你的工具")
        }
        "/research" => pick("Plan, research and write a report", "制定计划、展开研究并撰写报告"),
        _ => "",
    }
}
