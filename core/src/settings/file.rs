//! Reading and writing the settings file.

use std::fmt;

use serde_json::Value;

use super::{Key, ModelSettings, Protocol, SearchService, Settings};
use crate::Language;
use crate::address::parse_http;
use crate::json::Json;

/// The smallest window and prompt in which the instructions and tools fit.
const MIN_TOKENS: u32 = 1_000;

/// What is wrong with some settings. It never quotes a value, which might be a key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SettingsError {
    field: String,
    problem: Problem,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Problem {
    TooLarge,
    NotJson {
        line: usize,
        column: usize,
    },
    NotSettings,
    /// What serde expected instead.
    Expected(String),
    Missing,
    BadAddress,
    NotPositive,
    Negative,
    TooFewTokens,
    Repeated,
}

impl Settings {
    /// A larger file is not a settings file.
    #[doc(hidden)]
    pub const MAX_FILE_BYTES: usize = 1 << 20;

    /// Reads and checks a settings file. Unknown fields are ignored.
    pub fn from_json(file: &[u8]) -> Result<Self, SettingsError> {
        if file.len() > Self::MAX_FILE_BYTES {
            return Err(Problem::TooLarge.at(""));
        }
        let file = file.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(file);
        let mut json: Value = serde_json::from_slice(file).map_err(|error| {
            Problem::NotJson { line: error.line(), column: error.column() }.at("")
        })?;
        // Any other JSON object would pass as all defaults, and wipe what the person has set.
        let known = ["model", "workerModel", "search", "reader", "mcp", "limits"];
        let is_ours = |fields: &serde_json::Map<_, _>| {
            fields.is_empty() || known.iter().any(|name| fields.contains_key(*name))
        };
        if !json.as_object().is_some_and(is_ours) {
            return Err(Problem::NotSettings.at(""));
        }
        inherit_server(&mut json);
        let settings: Self = serde_path_to_error::deserialize(&json)
            .map_err(|error| problem_of(&error.inner().to_string()).at(error.path().to_string()))?;
        // With the default protocol, a server that was named would be passed over in silence.
        if json.at("model/protocol").is_null() && !settings.model.base_url.is_empty() {
            return Err(Problem::Missing.at("model.protocol"));
        }
        settings.check().map(|()| settings)
    }

    /// The settings file, with every key left empty.
    pub fn to_json_without_keys(&self) -> String {
        let mut settings = self.clone();
        settings.keys_mut().into_iter().for_each(|(_, key)| *key = Key::default());
        serde_json::to_string_pretty(&settings).unwrap_or_default()
    }

    /// Finds the first value that cannot work.
    pub fn check(&self) -> Result<(), SettingsError> {
        check_model(&self.model, "model")?;
        self.worker_model.iter().try_for_each(|model| check_model(model, "workerModel"))?;
        for (place, search) in self.search.iter().enumerate() {
            if self.search.iter().take(place).any(|earlier| earlier.service == search.service) {
                return Err(Problem::Repeated.at(format!("search[{place}].service")));
            }
            if search.service != SearchService::Provider {
                check_address(search.address(), &format!("search[{place}]"))?;
            }
        }
        self.reader.iter().try_for_each(|reader| check_address(reader.address(), "reader"))?;
        for (place, server) in self.mcp.iter().enumerate() {
            let (path, name) = (format!("mcp[{place}]"), server.name.trim());
            require(!name.is_empty(), Problem::Missing, &path, "name")?;
            let is_new = self.mcp.iter().take(place).all(|earlier| earlier.name.trim() != name);
            require(is_new, Problem::Repeated, &path, "name")?;
            check_address(server.address(), &path)?;
        }

        let limits = &self.limits;
        let amounts = [
            ("maxModelCalls", limits.max_model_calls.map(f64::from)),
            ("maxTokens", limits.max_tokens.map(|tokens| tokens as f64)),
            ("maxCost", limits.max_cost),
            ("maxMinutes", limits.max_minutes),
            ("maxParallelTasks", Some(limits.max_parallel_tasks.into())),
        ];
        for (name, amount) in amounts {
            let is_good = amount.is_none_or(|amount| amount.is_finite() && amount > 0.0);
            require(is_good, Problem::NotPositive, "limits", name)?;
        }
        let fits = limits.max_prompt_tokens.is_none_or(|tokens| tokens >= MIN_TOKENS);
        require(fits, Problem::TooFewTokens, "limits", "maxPromptTokens")
    }
}

/// A worker model that names no server of its own is at the main model's.
fn inherit_server(json: &mut Value) {
    let main = json.at("model").clone();
    let Some(Value::Object(worker)) = json.get_mut("workerModel") else { return };
    let has_address = ["baseUrl", "baseURL", "base_url"].iter().any(|f| worker.contains_key(*f));
    if has_address || worker.get("protocol").is_some_and(|own| own != main.at("protocol")) {
        return;
    }
    for (field, value) in main.as_object().into_iter().flatten() {
        if ["protocol", "base", "api"].iter().any(|start| field.starts_with(start)) {
            worker.entry(field).or_insert(value.clone());
        }
    }
}

fn check_model(model: &ModelSettings, path: &str) -> Result<(), SettingsError> {
    if model.protocol == Protocol::Demo {
        return require(path == "model", Problem::Missing, path, "protocol");
    }
    check_address(model.address(), path)?;
    require(!model.name.trim().is_empty(), Problem::Missing, path, "name")?;
    let fits = model.context_window.is_none_or(|tokens| tokens >= MIN_TOKENS);
    require(fits, Problem::TooFewTokens, path, "contextWindow")?;
    require(model.max_output_tokens != Some(0), Problem::NotPositive, path, "maxOutputTokens")?;
    for (name, price) in [("inputPrice", model.input_price), ("outputPrice", model.output_price)] {
        let is_good = price.is_none_or(|price| price.is_finite() && price >= 0.0);
        require(is_good, Problem::Negative, path, name)?;
    }
    Ok(())
}

/// Paths are added to an address, so it can have no query. Nor may it hold a password, which
/// would be exported with it.
fn check_address(address: &str, path: &str) -> Result<(), SettingsError> {
    require(!address.is_empty(), Problem::Missing, path, "baseUrl")?;
    let is_plain = parse_http(&address.replace("{language}", "en")).is_some_and(|url| {
        url.username().is_empty() && [url.password(), url.query(), url.fragment()] == [None; 3]
    });
    require(is_plain, Problem::BadAddress, path, "baseUrl")
}

fn require(holds: bool, problem: Problem, path: &str, name: &str) -> Result<(), SettingsError> {
    if holds { Ok(()) } else { Err(problem.at(format!("{path}.{name}"))) }
}

/// Keeps only the end of serde's message, since the start quotes the value.
fn problem_of(message: &str) -> Problem {
    match message.rsplit_once(", expected ").map(|(_, expected)| expected) {
        Some("u32" | "u64") => Problem::Expected("u32".to_owned()),
        Some(expected) => Problem::Expected(expected.replace('`', "")),
        None => Problem::Missing,
    }
}

impl Problem {
    fn at(self, field: impl Into<String>) -> SettingsError {
        SettingsError { field: field.into(), problem: self }
    }
}

impl SettingsError {
    /// The field at fault, such as `search[0].baseUrl`. Empty where it is the whole file.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// The field and what is wrong with it, for a person.
    pub fn describe(&self, language: Language) -> String {
        self.describe_as(&self.field, language)
    }

    /// The same, with the field under another name, such as its label in a form.
    #[doc(hidden)]
    pub fn describe_as(&self, field: &str, language: Language) -> String {
        let (english, chinese) = match &self.problem {
            Problem::TooLarge => {
                ("The file is too large to be a settings file.", "文件过大，不是设置文件。")
            }
            Problem::NotJson { line, column } => {
                return language.pick(
                    format!("The file is not valid UTF-8 JSON: see line {line}, column {column}."),
                    format!("文件不是有效的 UTF-8 JSON：请查看第 {line} 行第 {column} 列。"),
                );
            }
            Problem::NotSettings => (
                "The file holds no settings: it has no model, search, reader or limits.",
                "文件中没有设置：缺少 model、search、reader 或 limits。",
            ),
            Problem::Expected(expected) => match expected.strip_prefix("one of ") {
                Some(choices) => {
                    return language.pick(
                        format!("{field} must be one of {choices}."),
                        format!("{field} 必须是以下之一：{choices}。"),
                    );
                }
                None => wrong_type(expected),
            },
            Problem::Missing => ("{field} is missing or incomplete.", "{field} 缺失或不完整。"),
            Problem::BadAddress => (
                "{field} must start with http:// or https://, and hold no password or query.",
                "{field} 必须以 http:// 或 https:// 开头，且不能包含密码或查询参数。",
            ),
            Problem::NotPositive => ("{field} must be above zero.", "{field} 必须大于零。"),
            Problem::Negative => ("{field} must not be negative.", "{field} 不能为负数。"),
            Problem::TooFewTokens => {
                ("{field} must be at least 1,000.", "{field} 不能小于 1,000。")
            }
            Problem::Repeated => ("{field} is listed twice.", "{field} 重复出现。"),
        };
        language.pick(english, chinese).replace("{field}", field)
    }
}

fn wrong_type(expected: &str) -> (&'static str, &'static str) {
    match expected {
        "u32" => (
            "{field} must be a whole number, from 1 to about four billion.",
            "{field} 必须是 1 到约 40 亿之间的整数。",
        ),
        "f64" => ("{field} must be a number.", "{field} 必须是数字。"),
        "jina" => ("{field} must be jina.", "{field} 必须是 jina。"),
        "a sequence" => ("{field} must be a list.", "{field} 必须是列表。"),
        other if other.starts_with("struct") => {
            ("{field} must be an object.", "{field} 必须是对象。")
        }
        _ => ("{field} must be text.", "{field} 必须是文本。"),
    }
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Language::English))
    }
}

impl std::error::Error for SettingsError {}
