//! Why an action of the person's had no effect.

use footnote_core::Failure;

use crate::i18n::{language, pick};

#[derive(Clone)]
pub enum Refusal {
    Question(Failure),
    /// The run is not in a state to take that command.
    Command,
    /// Another tab holds the conversation, and is using it.
    Elsewhere,
    /// A real model worked on the run, and only the demo is set up now.
    NeedsModel,
    /// The conversation's log could not be read, so nothing may be added to it.
    Unreadable,
}

impl Refusal {
    pub fn describe(&self) -> String {
        let words = match self {
            Self::Question(failure) => return failure.describe(language()),
            Self::Command => pick(
                "The run cannot take that just now. Wait for it to go on, or stop it.",
                "当前的运行暂时无法接受此操作。请等待，或先停止。",
            ),
            Self::Elsewhere => pick(
                "Another tab is working on this conversation. Use that tab, or close it.",
                "另一个标签页正在处理此对话。请在那个标签页中操作，或将其关闭。",
            ),
            Self::NeedsModel => pick(
                "A real model began this run, so the demo will not go on with it. Choose a model in Settings first.",
                "此运行由真实模型开始，演示不会接着完成它。请先在设置中选择模型。",
            ),
            Self::Unreadable => pick(
                "This conversation could not be read. Reload the page, or start a new one.",
                "无法读取此对话。请刷新页面，或开始新对话。",
            ),
        };
        words.to_owned()
    }
}
