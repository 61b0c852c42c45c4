//! What can go wrong, sorted by who can do something about it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Language;

/// Why something did not work. It never holds a key.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// The class of the cause.
    pub kind: FailureKind,
    /// The service at fault, as the person knows it. Empty where there is none.
    #[serde(default)]
    pub service: String,
    /// The service's own words, or other particulars. May be empty.
    #[serde(default)]
    pub detail: String,
    /// How long the service asked us to wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// A cure that is particular to the service.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) hint: Option<Hint>,
}

/// Cures that a [`FailureKind`] alone does not point to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hint {
    AddressPath,
    HiddenRefusal,
    LocalNetwork,
    LmStudioCors,
    OllamaOrigins,
    SearxngCors,
    SearxngJson,
}

/// The classes of [`Failure`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FailureKind {
    /// The key is missing, wrong or not allowed.
    BadKey,
    /// The account's quota or credit is spent.
    Quota,
    /// The service has no model of that name.
    UnknownModel,
    /// No reply came: a wrong address, a server that is down, or CORS.
    Unreachable,
    /// The device has no network.
    Offline,
    /// The service asks for fewer requests.
    RateLimited,
    /// The service failed on its side.
    Overloaded,
    /// The reply stalled or broke off.
    Interrupted,
    /// The reply was not in the service's format.
    Malformed,
    /// The request does not fit the model's window.
    ContextOverflow,
    /// The service refused the request for another reason.
    Rejected,
    /// The model kept giving replies that could not be used.
    BadModelOutput,
    /// One of the person's limits was reached.
    LimitReached,
    /// Research found nothing to write from.
    NoEvidence,
    /// Further research added nothing.
    NothingNew,
    /// The question needs a source, and none that it may use is set up.
    NoSources,
    /// The question needs the person's documents, and there are none.
    NoDocuments,
    /// The question needs the person's tables, and there are none.
    NoTables,
    /// The database refused a query, or ended it.
    QueryFailed,
    /// The person's documents could not be searched.
    Library,
    /// The model kept running into its output limit.
    OutputLimit,
    /// The request was aborted.
    Cancelled,
    /// The question is empty.
    EmptyQuestion,
    /// The question starts with a command that does not exist.
    UnknownCommand,
    /// A custom or MCP tool reported an error.
    ToolFailed,
    /// The person refused a tool's call.
    NotAllowed,
}

impl Failure {
    /// A failure that no particular service caused.
    pub fn new(kind: FailureKind, detail: impl Into<String>) -> Self {
        Self {
            kind,
            service: String::new(),
            detail: detail.into(),
            retry_after_ms: None,
            hint: None,
        }
    }

    /// Names the service at fault.
    #[must_use]
    pub fn at(self, service: impl Into<String>) -> Self {
        Self { service: service.into(), ..self }
    }

    pub(crate) fn with_hint(self, hint: Option<Hint>) -> Self {
        Self { hint, ..self }
    }

    /// Marks a failure that the next attempt is likely to avoid.
    pub(crate) fn retry_at_once(self) -> Self {
        Self { retry_after_ms: Some(0), ..self }
    }

    /// Whether this came from a reply with one of these HTTP statuses.
    pub(crate) fn has_status(&self, statuses: &[u16]) -> bool {
        statuses.iter().any(|status| self.detail.starts_with(&format!("HTTP {status}")))
    }

    /// Whether the same request may well succeed a little later.
    pub(crate) fn is_transient(&self) -> bool {
        use FailureKind::*;
        matches!(self.kind, Unreachable | RateLimited | Overloaded | Interrupted | Malformed)
            || self.retry_after_ms.is_some()
    }

    /// Whether every further request to this service will fail until the person acts.
    pub(crate) fn needs_person(&self) -> bool {
        use FailureKind::*;
        matches!(self.kind, BadKey | Quota | UnknownModel | Unreachable | Offline)
    }

    /// The cause and the cure, for a person.
    pub fn describe(&self, language: Language) -> String {
        let (english, chinese) = self.kind.messages();
        let service = match self.service.as_str() {
            "" => language.pick("The service", "该服务"),
            service => service,
        };
        let mut message = language.pick(english, chinese).replace("{service}", service);
        for (english, chinese) in self.hint.iter().flat_map(|hint| hint.messages()) {
            message.extend(language.pick([" ", english], ["", chinese]));
        }
        match self.detail.as_str() {
            "" => message,
            detail => {
                language.pick(format!("{message} ({detail})"), format!("{message}（{detail}）"))
            }
        }
    }
}

impl FailureKind {
    fn messages(self) -> (&'static str, &'static str) {
        match self {
            Self::BadKey => (
                "{service} did not accept the API key. Enter or check the key in Settings.",
                "{service} 不接受此 API 密钥。请在设置中填写或检查密钥。",
            ),
            Self::Quota => (
                "{service} says that your quota or credit is spent. Top it up, or use another key.",
                "{service} 提示配额或余额已用完。请充值，或改用其他密钥。",
            ),
            Self::UnknownModel => (
                "{service} does not know this model. Check the model name in Settings.",
                "{service} 没有此模型。请在设置中检查模型名称。",
            ),
            Self::Unreachable => (
                "{service} could not be reached. Check its address, that it is running, and that its CORS setting allows this page.",
                "无法连接 {service}。请检查地址是否正确、服务是否在运行，以及其 CORS 设置是否允许本页面访问。",
            ),
            Self::Offline => (
                "{service} could not be reached because this device is offline.",
                "设备已离线，无法连接 {service}。",
            ),
            Self::RateLimited => (
                "{service} is limiting requests. Wait a minute and try again.",
                "{service} 正在限流。请稍候再试。",
            ),
            Self::Overloaded => (
                "{service} failed on its side. Try again later.",
                "{service} 服务端出错。请稍后再试。",
            ),
            Self::Interrupted => {
                ("{service} broke off its reply. Try again.", "{service} 的回复中断了。请重试。")
            }
            Self::Malformed => (
                "{service} sent a reply that could not be read. Check its address and protocol in Settings.",
                "无法解析 {service} 的回复。请在设置中检查地址和协议。",
            ),
            Self::ContextOverflow => (
                "The request does not fit the model's context window. Shorten the question, or use a model with a larger window.",
                "请求超出了模型的上下文窗口。请缩短问题，或改用窗口更大的模型。",
            ),
            Self::Rejected => ("{service} refused the request.", "{service} 拒绝了该请求。"),
            Self::BadModelOutput => (
                "The model gave no usable reply. Try again, or use a stronger model.",
                "模型没有给出可用的回复。请重试，或改用更强的模型。",
            ),
            Self::LimitReached => (
                "A limit was reached. You can raise it in Settings.",
                "已达到上限。可在设置中调高。",
            ),
            Self::NoEvidence => (
                "No evidence was found, so no report was written. Try other words, add documents, or switch on more sources.",
                "没有找到证据，因此未撰写报告。请换一种问法、添加文档或启用更多来源。",
            ),
            Self::NothingNew => (
                "Further research found nothing new, so the section is unchanged.",
                "进一步研究没有新的发现，该章节保持不变。",
            ),
            Self::NoSources => (
                "There is nowhere to search. Switch on a search service in Settings and under Sources.",
                "没有可检索的来源。请在设置和“来源”中启用搜索服务。",
            ),
            Self::NoDocuments => (
                "There are no documents to search. Add some to the library, tick them there, and switch it on under Sources.",
                "没有可检索的文档。请先添加并勾选文档，再在“来源”中启用资料库。",
            ),
            Self::NoTables => (
                "There are no tables to query. Add a CSV, XLSX or SQLite file to the library, and switch your documents on under Sources.",
                "没有可查询的表。请先添加 CSV、XLSX 或 SQLite 文件，并在“来源”中启用文档。",
            ),
            Self::QueryFailed => ("The query failed.", "查询失败。"),
            Self::Library => ("The library could not be searched.", "无法检索资料库。"),
            Self::OutputLimit => (
                "The model kept running into its output limit, so the text is incomplete.",
                "模型多次达到输出上限，文本不完整。",
            ),
            Self::Cancelled => ("The request was cancelled.", "请求已取消。"),
            Self::EmptyQuestion => ("Type a question first.", "请先输入问题。"),
            Self::UnknownCommand => (
                "There is no such command. Type / to see them all.",
                "没有此命令。输入 / 可查看全部命令。",
            ),
            Self::ToolFailed => ("{service} reported an error.", "{service} 报告了错误。"),
            Self::NotAllowed => {
                ("The call to {service} was not allowed.", "对 {service} 的调用未获允许。")
            }
        }
    }
}

impl Hint {
    fn messages(self) -> &'static [(&'static str, &'static str)] {
        const LOCAL_NETWORK: (&str, &str) = (
            "If the browser asks to let this page reach your local network, allow it.",
            "如果浏览器询问是否允许本页面访问本地网络，请选择允许。",
        );
        match self {
            Self::AddressPath => &[(
                "Check the protocol, and that the address ends with its version, such as /v1.",
                "请检查协议，并确认地址以版本号结尾，例如 /v1。",
            )],
            Self::HiddenRefusal => &[(
                "Some services hide a refusal from the browser, so check the key too.",
                "有些服务的拒绝信息浏览器无法读取，因此也请检查密钥。",
            )],
            Self::LocalNetwork => &[LOCAL_NETWORK],
            Self::LmStudioCors => &[
                ("Start it with: lms server start --cors.", "请用 lms server start --cors 启动。"),
                LOCAL_NETWORK,
            ],
            Self::OllamaOrigins => &[
                (
                    "Set OLLAMA_ORIGINS to this page's origin and restart Ollama.",
                    "请将 OLLAMA_ORIGINS 设为本页面的源，然后重启 Ollama。",
                ),
                LOCAL_NETWORK,
            ],
            Self::SearxngCors => &[
                (
                    "In its settings.yml, add Access-Control-Allow-Origin under server.default_http_headers.",
                    "请在其 settings.yml 的 server.default_http_headers 下添加 Access-Control-Allow-Origin。",
                ),
                LOCAL_NETWORK,
            ],
            Self::SearxngJson => &[(
                "In its settings.yml, add json to search.formats.",
                "请在其 settings.yml 的 search.formats 中加入 json。",
            )],
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Language::English))
    }
}

impl std::error::Error for Failure {}
