//! Connecting MCP servers, and choosing which of their tools may be called without asking.

use footnote_core::settings::{Key, McpSettings};
use futures::FutureExt;
use leptos::prelude::*;

use super::fields::{ADDRESS, Check, Form, Probe, TextField, button};
use crate::browser;
use crate::i18n::{pick, t};

#[component]
pub fn Servers(form: Form) -> impl IntoView {
    let count = Memo::new(move |_| form.draft.read().mcp.len());
    let add = move || form.draft.write().mcp.push(McpSettings::default());
    view! {
        <section data-testid="mcp-servers">
            <h3>{t("MCP servers", "MCP 服务器")}</h3>
            <p class="hint">
                {t(
                    "The model can call their tools, and cite the results. A server receives the arguments that the model writes, which may reflect your question and documents. You are asked before each call.",
                    "模型可以调用这些服务器的工具并引用结果。服务器会收到模型撰写的参数，其中可能体现你的问题和文档内容。每次调用前都会征求你的同意。",
                )}
            </p>
            <For each=move || 0..count.get() key=|place| *place let:place>
                <Row form place />
            </For>
            <div class="actions">{button(("Add a server", "添加服务器"), add)}</div>
        </section>
    }
}

#[component]
fn Row(form: Form, place: usize) -> impl IntoView {
    let server = Memo::new(move |_| form.draft.read().mcp.get(place).cloned().unwrap_or_default());
    let edit = move |change: &dyn Fn(&mut McpSettings)| {
        form.draft.write().mcp.get_mut(place).map(change);
    };
    let set_address = move |address: String| {
        edit(&|server| {
            form.readdress(&mut server.base_url, &mut server.api_key, address.clone());
            // Like a key, trust was given to the old address.
            server.allow.clear();
        });
    };

    let subject =
        Memo::new(move |_| server.with(|s| format!("{} {}", s.base_url, s.api_key.reveal())));
    let probe = Probe::about(subject);
    // Names and descriptions.
    let listed = RwSignal::new(Vec::<(String, String)>::new());
    Effect::watch(move || subject.get(), move |_, _, _| listed.set(Vec::new()), false);
    let list = move || {
        let server = browser::ports().mcp_server(&server.get_untracked());
        let request = async move {
            let tools = server.list().await?;
            listed.try_set(tools.iter().map(|t| (t.name.clone(), t.description.clone())).collect());
            Ok(match tools.is_empty() {
                true => ("Connected, but it has no tools.", "连接成功，但没有可用的工具。"),
                false => ("Connected.", "连接成功。"),
            })
        };
        probe.start(request.boxed_local());
    };
    // What is allowed can be withdrawn even while the server is down.
    let tools = move || {
        let mut tools = listed.get();
        for name in server.get().allow {
            if tools.iter().all(|(known, _)| *known != name) {
                tools.push((name, String::new()));
            }
        }
        tools
    };
    let tool_view = move |(name, description): (String, String)| {
        let name = StoredValue::new(name);
        let label = move || {
            let name = name.get_value();
            pick(format!("Allow {name} without asking"), format!("无需询问即可调用 {name}"))
        };
        let set = move |on: bool| {
            edit(&|server| {
                server.allow.retain(|allowed| *allowed != name.get_value());
                server.allow.extend(on.then(|| name.get_value()));
            });
        };
        let is_allowed =
            move || name.try_get_value().is_some_and(|n| server.read().allow.contains(&n));
        view! {
            <li>
                <Check label value=Signal::derive(is_allowed) set />
                <p class="hint">{description}</p>
            </li>
        }
    };
    let remove = move || {
        let mut draft = form.draft.write();
        if place < draft.mcp.len() {
            draft.mcp.remove(place);
        }
    };
    view! {
        <fieldset class="server" aria-label=move || server_label(place)>
            <div class="triple">
                <TextField
                    label=SERVER_NAME
                    value=Signal::derive(move || server.get().name)
                    set=move |name: String| edit(&|server| server.name.clone_from(&name))
                />
                <TextField
                    label=ADDRESS
                    placeholder="http://localhost:3000/mcp".to_owned()
                    value=Signal::derive(move || server.get().base_url)
                    set=set_address
                />
                <TextField
                    label=("Token (optional)", "令牌（可选）")
                    secret=true
                    value=Signal::derive(move || server.read().api_key.reveal().to_owned())
                    set=move |key: String| edit(&|server| server.api_key = Key::new(key.clone()))
                />
            </div>
            <div class="actions">
                {button(("List its tools", "列出工具"), list)} {button(("Remove", "移除"), remove)}
            </div>
            {probe.view()}
            <ul class="sources">
                <For each=tools key=Clone::clone children=tool_view />
            </ul>
        </fieldset>
    }
}

pub const SERVER_NAME: super::fields::Words = ("Name", "名称");

pub fn server_label(place: usize) -> String {
    format!("{} {}", pick("MCP server", "MCP 服务器"), place + 1)
}
