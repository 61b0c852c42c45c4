//! The demo with connected tools: one call, and then its result, word for word.

use serde_json::{Map, Value, json};

use super::{call, offers, reading};
use crate::builtin::Builtin;
use crate::evidence::sentences;
use crate::json::Json;
use crate::model::{Reply, Request};

const FINDINGS: usize = 8;

pub fn use_tools(request: &Request) -> Reply {
    let prompt = reading::opening(request);
    let task = reading::lines(prompt, "task").first().copied().unwrap_or_default();
    let outputs = reading::outputs(request);
    if let Some(choice) = choose(request, task).filter(|_| outputs.is_empty()) {
        return call(request, [choice]);
    }
    let shown: Vec<_> = outputs.into_iter().flat_map(reading::passages).collect();
    let findings = shown.iter().flat_map(|passage| {
        let finding = |text: &str| json!({"text": text, "passages": [passage.id.to_string()]});
        sentences(&passage.text).into_iter().map(move |span| finding(span.of(&passage.text)))
    });
    let mut findings = findings.take(FINDINGS);
    let nothing = reading::language(prompt).pick("No tool gave a result.", "没有工具给出结果。");
    let first = findings.next().unwrap_or(json!({"text": nothing, "passages": []}));
    let handed_in = json!({"key_finding": first, "findings": findings.collect::<Vec<_>>()});
    call(request, [(Builtin::Finish.name(), handed_in)])
}

/// The call that the task spells out, as a name and JSON; or else the first connected tool, which
/// is the closest, with the task for its text; or else the task as a calculation.
fn choose<'a>(request: &'a Request, task: &str) -> Option<(&'a str, Value)> {
    let (name, rest) = task.split_once(' ').unwrap_or((task, ""));
    let named = request.tools.iter().find(|spec| spec.name == name);
    let connected = request.tools.iter().find(|spec| Builtin::named(&spec.name).is_none());
    let Some(spec) = named.or(connected) else {
        let name = Builtin::Calculate.name();
        return offers(request, name).then(|| (name, json!({"code": task})));
    };
    let text = if named.is_some() { rest } else { task };
    let arguments = serde_json::from_str::<Map<_, _>>(text).unwrap_or_else(|_| {
        let fields = spec.parameters.at("properties").as_object().into_iter().flatten();
        let texts = fields.filter(|(_, schema)| schema.text("type") == "string");
        texts.take(1).map(|(field, _)| (field.clone(), text.into())).collect()
    });
    Some((&spec.name, arguments.into()))
}
