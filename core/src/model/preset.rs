//! The providers that Footnote knows, as data.

use super::quirks::Quirk;
use crate::address::{host_name, is_public};
use crate::failure::Hint;
use crate::settings::{ModelSettings, Protocol};

/// What a person need not type for a known provider.
#[derive(Debug, PartialEq)]
pub struct Preset {
    /// The provider's name.
    pub name: &'static str,
    /// The protocol that serves it best.
    pub protocol: Protocol,
    /// Its address.
    pub base_url: &'static str,
    /// A model to start with. Empty where that depends on what the person has installed.
    pub model: &'static str,
    /// The window to assume for a model of which nothing more is known.
    pub window: u32,
    /// Where to get a key. Empty where none is needed.
    pub key_page: &'static str,
    /// Whether it has a web search of its own.
    pub searches: bool,
    pub(super) quirks: &'static [Quirk],
    pub(super) unreachable: Hint,
}

const HOSTED: Preset = Preset {
    name: "",
    protocol: Protocol::OpenaiChat,
    base_url: "",
    model: "",
    window: 128_000,
    key_page: "",
    searches: false,
    quirks: &[],
    unreachable: Hint::HiddenRefusal,
};

/// Local servers start with a small window, and Ollama cuts a longer prompt without a word.
const LOCAL: Preset = Preset { window: 4_096, unreachable: Hint::LocalNetwork, ..HOSTED };

/// Every preset, in the order in which they are offered.
pub const PRESETS: &[Preset] = &[
    Preset {
        name: "OpenAI",
        protocol: Protocol::OpenaiResponses,
        base_url: "https://api.openai.com/v1",
        model: "gpt-5.4",
        key_page: "https://platform.openai.com/api-keys",
        searches: true,
        quirks: &[Quirk::CompletionTokens],
        ..HOSTED
    },
    Preset {
        name: "Anthropic",
        protocol: Protocol::Anthropic,
        base_url: "https://api.anthropic.com/v1",
        model: "claude-sonnet-4-6",
        window: 200_000,
        key_page: "https://console.anthropic.com/settings/keys",
        searches: true,
        ..HOSTED
    },
    Preset {
        name: "Gemini",
        protocol: Protocol::Gemini,
        base_url: "https://generativelanguage.googleapis.com/v1beta",
        model: "gemini-flash-latest",
        key_page: "https://aistudio.google.com/apikey",
        searches: true,
        ..HOSTED
    },
    Preset {
        name: "OpenRouter",
        base_url: "https://openrouter.ai/api/v1",
        model: "anthropic/claude-sonnet-4.6",
        key_page: "https://openrouter.ai/settings/keys",
        searches: true,
        quirks: &[Quirk::CacheMarks],
        ..HOSTED
    },
    Preset {
        name: "DeepSeek",
        base_url: "https://api.deepseek.com",
        model: "deepseek-v4-flash",
        key_page: "https://platform.deepseek.com/api_keys",
        quirks: &[Quirk::NoForcedCall, Quirk::AlwaysReasoning],
        ..HOSTED
    },
    Preset {
        name: "Qwen",
        base_url: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        model: "qwen-plus",
        key_page: "https://modelstudio.console.alibabacloud.com",
        ..HOSTED
    },
    Preset {
        name: "Qwen (China)",
        base_url: "https://dashscope.aliyuncs.com/compatible-mode/v1",
        model: "qwen-plus",
        key_page: "https://bailian.console.aliyun.com",
        ..HOSTED
    },
    Preset {
        name: "Groq",
        base_url: "https://api.groq.com/openai/v1",
        model: "openai/gpt-oss-120b",
        key_page: "https://console.groq.com/keys",
        ..HOSTED
    },
    Preset {
        name: "Mistral",
        base_url: "https://api.mistral.ai/v1",
        model: "mistral-medium-latest",
        key_page: "https://console.mistral.ai/api-keys",
        quirks: &[Quirk::NoStreamOptions],
        ..HOSTED
    },
    Preset {
        name: "Ollama",
        base_url: "http://localhost:11434/v1",
        unreachable: Hint::OllamaOrigins,
        ..LOCAL
    },
    Preset {
        name: "LM Studio",
        base_url: "http://localhost:1234/v1",
        unreachable: Hint::LmStudioCors,
        ..LOCAL
    },
    Preset { name: "llama.cpp", base_url: "http://localhost:8080/v1", ..LOCAL },
];

impl Preset {
    /// The provider at an address: by its host, or by its port on a private network.
    pub fn at(url: &str) -> Option<&'static Self> {
        let host = host_name(url);
        PRESETS.iter().find(|preset| match host_name(preset.base_url).strip_prefix("localhost") {
            Some(port) => !is_public(url) && host.ends_with(port),
            None => host_name(preset.base_url) == host,
        })
    }

    /// Settings for this provider, with no key.
    pub fn settings(&self) -> ModelSettings {
        ModelSettings {
            protocol: self.protocol,
            base_url: self.base_url.to_owned(),
            name: self.model.to_owned(),
            ..ModelSettings::default()
        }
    }
}

#[doc(hidden)]
impl ModelSettings {
    /// The address in use, with no closing slash: the protocol's maker's where none is set.
    pub fn address(&self) -> &str {
        let maker = match self.protocol {
            Protocol::OpenaiChat => Protocol::OpenaiResponses,
            protocol => protocol,
        };
        let usual = PRESETS.iter().find(|preset| preset.protocol == maker);
        match self.base_url.trim().trim_end_matches('/') {
            "" => usual.map_or("", |preset| preset.base_url),
            address => address,
        }
    }

    /// The window as set, or else what is safe to assume at a known provider.
    pub fn known_window(&self) -> Option<u32> {
        self.context_window.or_else(|| Some(Preset::at(self.address())?.window))
    }

    /// Whether the provider may have a web search of its own. An unknown one may.
    pub fn can_search(&self) -> bool {
        match (self.protocol, Preset::at(self.address())) {
            (Protocol::Demo, _) => false,
            (protocol, Some(preset)) => preset.searches && preset.protocol == protocol,
            (_, None) => true,
        }
    }
}
