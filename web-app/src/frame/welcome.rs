//! The empty page.

use footnote_core::event::Way;
use leptos::prelude::*;

use crate::conversation::way_label;
use crate::i18n::{pick, t};
use crate::session::Session;

const COMPARISON: (&str, &str) =
    ("Compare the market strategies of the three companies", "比较三家公司的市场策略");

/// `is_lost` is set where the address names a conversation that the page no longer holds.
#[component]
pub fn Welcome(is_lost: bool, settings_open: RwSignal<bool>) -> impl IntoView {
    let session = Session::get();
    let (english, chinese) = COMPARISON;
    view! {
        <section class="welcome">
            <p class="notice warn" hidden=!is_lost>
                {t(
                    "That conversation is not in this browser. It was deleted, or it is stored somewhere else.",
                    "此浏览器中没有该对话。它可能已被删除，或保存在别处。",
                )}
            </p>
            <h1>{t("Research you can check", "经得起核对的研究")} <sup aria-hidden="true">"1"</sup></h1>
            <p class="lede">
                <sup aria-hidden="true">"1"</sup>
                {t(
                    "Footnote researches the web and your own documents, and writes a report in which every sentence opens the passage that it rests on.",
                    "Footnote 研究网络和你自己的文档，写出的报告中每一句话都能打开它所依据的原文。",
                )}
            </p>
            <ul class="examples">
                <Example way=Way::Research english chinese />
                <Example way=Way::Research english=chinese chinese=english />
                <Example
                    way=Way::Specialist
                    english="/docs How does each company set its prices?"
                    chinese="/docs 各家公司如何定价？"
                />
                <Example
                    way=Way::Specialist
                    english="/sql Which artist has the most albums?"
                    chinese="/sql 哪个艺术家专辑最多？"
                />
                <Example way=Way::Quick english="What can you do?" chinese="你能做什么？" />
            </ul>
            <p class="hint" hidden=move || !session.is_demo.get()>
                {t(
                    "The demo needs no key: it picks sentences from the library by rule. ",
                    "演示无需密钥：它按规则从资料库中摘取句子。",
                )}
                <button class="link" on:click=move |_| settings_open.set(true)>
                    {t("Use your own model", "使用你自己的模型")}
                </button>
            </p>
        </section>
    }
}

#[component]
fn Example(way: Way, english: &'static str, chinese: &'static str) -> impl IntoView {
    let session = Session::get();
    let ask = move |_| {
        // These questions are about the samples, so choosing one is asking for them.
        if way != Way::Quick {
            session.library.use_samples(true);
        }
        session.ask(pick(english, chinese).to_owned());
    };
    view! {
        <li>
            <button on:click=ask>
                <span class="question">{t(english, chinese)}</span>
                {way_label(way)}
            </button>
        </li>
    }
}
