//! Footnote's page. Components draw a run's view and send it commands; the agent is in the core.

mod app;
mod browser;
mod calculator;
mod composer;
mod conversation;
mod evidence;
mod frame;
mod i18n;
mod library;
mod live;
mod rest;
mod result;
mod session;
mod settings;
mod storage;
mod tables;
mod widgets;

fn main() {
    browser::report_panics();
    leptos::mount::mount_to_body(app::App);
}
