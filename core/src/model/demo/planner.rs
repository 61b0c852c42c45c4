//! The demo as router and supervisor.

use serde_json::{Value, json};

use super::reading::{self, keywords, labelled, lines, overlap, reading_task};
use super::{call, offers, say};
use crate::Language;
use crate::builtin::Builtin;
use crate::model::{Message, Reply, Request};

const SMALL_TALK: &[&str] = &[
    "hello",
    "hi",
    "hey",
    "thanks",
    "thank you",
    "help",
    "who are you",
    "what are you",
    "what can you do",
    "what is footnote",
    "what can footnote do",
    "how does footnote work",
    "你好",
    "您好",
    "谢谢",
    "你是谁",
    "你能做什么",
    "你会做什么",
    "footnote 是什么",
    "footnote 能做什么",
];
const COMPARING: &[&str] =
    &["compar", "differ", "versus", " vs", "比较", "对比", "区别", "差异", "不同"];
const LOOKING_UP: &[&str] =
    &["who ", "when ", "where ", "how many", "how much", "谁", "何时", "哪年", "哪里", "多少"];
const MAX_TASKS: usize = 5;

pub fn route(request: &Request) -> Reply {
    let question = match request.messages.last() {
        Some(Message::User { text }) => text.as_str(),
        _ => "",
    };
    let (lower, language) = (question.to_lowercase(), Language::of(question));
    let words = lower.trim_matches(|c: char| !c.is_alphanumeric());
    let is_small_talk = SMALL_TALK.contains(&words)
        || words.split([',', '，', '!', '！']).all(|part| SMALL_TALK.contains(&part.trim()));
    if !offers(request, "start_research") || (is_small_talk && !request.expects_call) {
        return say(introduction(language, is_small_talk));
    }
    let is_look_up = LOOKING_UP
        .iter()
        .any(|word| lower.starts_with(word) || (!word.is_ascii() && lower.contains(word)));
    if is_look_up && !compares(question) && offers(request, "ask_specialist") {
        return call(
            request,
            [(
                "ask_specialist",
                json!({"specialist": specialist(&request.system), "task": question}),
            )],
        );
    }
    let brief = language.pick(
        format!("Find what the sources say on this: {question}"),
        format!("查明资料中与此相关的内容：{question}"),
    );
    call(request, [("start_research", json!({"brief": brief}))])
}

pub fn supervise(request: &Request) -> Reply {
    let prompt = reading::opening(request);
    let language = reading::language(prompt);
    let plan: Vec<_> =
        lines(prompt, "plan").into_iter().filter_map(|line| line.split_once(" [")).collect();
    let has = |status: &str| plan.iter().any(|(_, rest)| rest.starts_with(status));
    let may_start = !prompt.contains("No rounds are left");

    let guidance = (1..).zip(labelled(prompt, "goal", "Guidance from the person: "));
    let mut new: Vec<_> =
        guidance.map(|(number, text)| (format!("g{number}"), text.to_owned())).collect();
    new.retain(|(id, _)| plan.iter().all(|(known, _)| known != id));
    let reason = if plan.is_empty() {
        new.extend((1..).map(|number: u32| number.to_string()).zip(first_tasks(prompt)));
        language.pick(
            "The question splits into parts that can be read side by side.",
            "问题可以拆成几部分，同时查阅。",
        )
    } else if new.is_empty() {
        new.extend(leads(prompt).filter(|(id, _)| plan.iter().all(|(known, _)| known != id)));
        language.pick(
            "What came back points to sections that have not been covered yet.",
            "已有结果显示，还有一些相关章节尚未涉及。",
        )
    } else {
        language.pick("Your guidance calls for another search.", "根据你的指示，再做一次检索。")
    };

    let ready = plan.iter().filter(|(_, rest)| rest.starts_with("ready")).map(|&(id, _)| id);
    let starting: Vec<&str> = ready.chain(new.iter().map(|(id, _)| id.as_str())).collect();
    let mut calls: Vec<(&str, Value)> = Vec::new();
    if may_start && !starting.is_empty() {
        let todos = new.iter().map(
            |(id, text)| json!({"id": id, "description": text, "specialist": specialist(prompt)}),
        );
        calls.push((Builtin::Think.name(), json!({"reflection": reason})));
        calls.extend(
            (!new.is_empty()).then(|| ("write_todos", json!({"todos": todos.collect::<Vec<_>>()}))),
        );
        calls.push(("ConductResearch", json!({"task_ids": starting})));
    } else if has("running") {
        calls.push((Builtin::Think.name(), json!({"reflection": language.pick("Other tasks are still running.", "其他任务仍在进行。")})));
    } else {
        calls.push(("ResearchComplete", json!({"summary": ""})));
    }
    call(request, calls)
}

/// For a comparison, the files whose titles match it best; otherwise the question's own parts.
fn first_tasks(prompt: &str) -> Vec<String> {
    let question = reading::question(prompt);
    let wanted = keywords(question);
    let titles = labelled(prompt, "specialists", "File: ");
    let best = titles.iter().map(|title| overlap(&wanted, title)).max().unwrap_or(0);
    let matching: Vec<_> = titles
        .into_iter()
        .filter(|title| overlap(&wanted, title) == best)
        .take(MAX_TASKS)
        .collect();
    if compares(question)
        && matching.len() > 1
        && best * 3 >= wanted.len().max(1)
        && specialist(prompt) == "documents"
    {
        return matching
            .into_iter()
            .map(|title| reading_task(Language::of(question), title, None))
            .collect();
    }
    let parts = question
        .split_inclusive(['?', '？', ';', '；'])
        .map(str::trim)
        .filter(|part| keywords(part).len() > 1);
    let parts: Vec<_> = parts.take(MAX_TASKS).map(str::to_owned).collect();
    if parts.is_empty() { vec![question.to_owned()] } else { parts }
}

/// One follow-up for each first task that left a question open.
fn leads(prompt: &str) -> impl Iterator<Item = (String, String)> {
    reading::blocks(prompt, "result").into_iter().filter_map(|result| {
        let number: u32 = result.split_once(" [")?.0.parse().ok()?;
        Some((
            format!("{number}b"),
            result.lines().find_map(|line| line.strip_prefix("Open: "))?.to_owned(),
        ))
    })
}

fn compares(question: &str) -> bool {
    COMPARING.iter().any(|word| question.to_lowercase().contains(word))
}

/// The first that is listed, which is the web where there is one.
fn specialist(prompt: &str) -> &str {
    lines(prompt, "specialists").first().and_then(|line| line.split(':').next()).unwrap_or_default()
}

fn introduction(language: Language, is_small_talk: bool) -> String {
    let apology = language.pick("I cannot answer that from memory. ", "我无法凭记忆回答这个问题。");
    let about = language.pick(
        "I am Footnote's **demo**: a few rules in place of a language model, with no knowledge of my own.\n\n\
         - Ask about the sample companies, and I will plan, search and write a report whose citations open their passages.\n\
         - Add your own PDF, text or Markdown files, and I will do the same with those.\n\
         - On the sample music store or your own tables, I know `/sql list all tables` and, given tables of artists and albums, `/sql which artist has the most albums`. I run `/sql SELECT …` as you type it.\n\
         - For real answers, connect a model in Settings.",
        "我是 Footnote 的**演示模型**：只是一组规则，并非语言模型，自己没有任何知识。\n\n\
         - 问我示例公司的问题，我会制定计划、检索并撰写报告，每处引用都能打开原文。\n\
         - 添加你自己的 PDF、文本或 Markdown 文件，我同样可以研究。\n\
         - 对于示例音乐商店或你自己的表，我能回答 `/sql 列出所有表`；若有艺术家表和专辑表，还能回答 `/sql 哪个艺术家专辑最多`。`/sql SELECT …` 会照原样执行。\n\
         - 想得到真正的回答，请在设置中连接一个模型。",
    );
    [if is_small_talk { "" } else { apology }, about].concat()
}
