//! A program's own tools: their results, the person's leave, and calls that break off.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::rc::Rc;

use footnote_core::event::{Permission, RunStatus, Waiting};
use footnote_core::internal::agent::{Record, records, restore};
use footnote_core::internal::model::estimate_request;
use footnote_core::ports::Clock;
use footnote_core::{Command, Run, SourceKind, Tool, ToolOutput};
use footnote_tests::lab::Transcript;
use futures::future::LocalBoxFuture;

use crate::*;

const QUESTION: &str = "/tools When is high water in Brest?";
const HOUR_MS: u64 = 3_600_000;

struct Tides {
    name: String,
    needs_approval: bool,
    delay_ms: Cell<u64>,
    calls: RefCell<Vec<String>>,
    clock: Rc<dyn Clock>,
}

impl Tool for Tides {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        "Gives the time of the tide in a port."
    }

    fn parameters(&self) -> Value {
        json!({"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]})
    }

    fn call(&self, arguments: Value) -> LocalBoxFuture<'_, Result<ToolOutput, Box<dyn Error>>> {
        let port = arguments["port"].as_str().unwrap().to_owned();
        self.calls.borrow_mut().push(port.clone());
        Box::pin(async move {
            self.clock.sleep(self.delay_ms.get()).await;
            match port.as_str() {
                "Atlantis" => Err("no such port".into()),
                "everywhere" => Ok(ToolOutput::new("潮水很高。".repeat(100_000))),
                _ => {
                    Ok(ToolOutput::new(format!("High water in {port} is at 14:05."))
                        .titled("Tides"))
                }
            }
        })
    }

    fn needs_approval(&self) -> bool {
        self.needs_approval
    }
}

fn tides(lab: &Lab, name: &str, needs_approval: bool) -> Rc<Tides> {
    let (name, clock) = (name.to_owned(), lab.ports().clock);
    Rc::new(Tides { name, needs_approval, delay_ms: 500.into(), calls: RefCell::default(), clock })
}

/// A lab whose researcher asks about these ports, turn by turn, and then hands in.
fn lab_with(turns: &'static [&[&str]], needs_approval: bool) -> (Lab, Rc<Tides>) {
    let mut lab = Lab::new(|call| {
        let turn = call.request.messages.len().saturating_sub(1 + call.outputs().len());
        let ports = turns.get(turn).filter(|_| call.role == Role::Researcher)?;
        Some(ports.iter().fold(Act::say(""), |act, port| act.and("tides", json!({"port": port}))))
    });
    let tool = tides(&lab, "tides", needs_approval);
    lab.tools.push(tool.clone());
    (lab, tool)
}

fn request(run: &Run) -> Permission {
    let Some(Waiting::Permission(permission)) = run.waiting() else { panic!("{:?}", run.status()) };
    permission
}

fn reloaded(log: &[Record], lab: &Lab) -> Run {
    restore(serde_json::from_value(json!(log)).unwrap(), &lab.ports())
}

#[test]
fn a_result_is_cited_with_its_call() {
    let (lab, _) = lab_with(&[&["Brest"]], false);
    let run = lab.run(ask(QUESTION)).unwrap();
    assert_eq!(run.status(), RunStatus::Done);

    let report = run.report().unwrap();
    let (claim, source) = (&report.sections[0].claims[0], &report.sources[0].document);
    assert_eq!(claim.citations[0].span.of(&source.text), "High water in Brest is at 14:05.");
    let call = source.computation.as_ref().unwrap();
    assert_eq!((source.kind, &*source.title), (SourceKind::ToolResult, "Tides"));
    assert_eq!((&*call.tool, &*call.input), ("tides", r#"{"port":"Brest"}"#));
}

#[test]
fn the_router_hears_of_a_tool_and_only_the_tools_specialist_holds_it() {
    let (lab, _) = lab_with(&[], false);
    lab.run(ask(COMPARE)).unwrap();
    assert!(lab.calls()[0].request.system.contains("tools: calls tides (Gives the time"));
    assert!(lab.calls().iter().all(|call| !call.offers("tides")));
}

#[test]
fn a_tools_error_reaches_the_model_and_fails_a_task_that_found_nothing_else() {
    let (lab, _) = lab_with(&[&["Atlantis"]], false);
    let run = lab.run(ask(QUESTION)).unwrap();
    assert!(lab.calls_as(Role::Researcher)[1].outputs()[0].contains("no such port"));
    assert_eq!(run.status(), RunStatus::Failed);
    assert!(Transcript::of(&run).field("error", "message")[0].contains("no such port"));
}

#[test]
fn arguments_that_lack_a_required_field_never_reach_the_tool() {
    let wrong = [json!({"harbour": "Brest"}), json!("[1]")];
    let mut lab = Lab::new(move |call| Some(Act::call("tides", wrong.get(call.nth)?.clone())));
    let tool = tides(&lab, "tides", true);
    lab.tools.push(tool.clone());
    let run = lab.run(ask(QUESTION)).unwrap();
    assert!(lab.calls()[1].outputs()[0].contains("missing field `port`"));
    assert_eq!((run.waiting(), tool.calls.take()), (None, Vec::new()));
}

#[test]
fn a_huge_result_is_cut_and_says_so() {
    let (lab, _) = lab_with(&[&["everywhere"]], false);
    let run = lab.run(ask(QUESTION)).unwrap();
    let events = Transcript::of(&run);
    let text = events.all("source")[0]["source"]["document"]["text"].as_str().unwrap();
    assert!(text.len() < 501_000 && text.ends_with("(Cut off: the result is longer.)"));
    assert!(events.field("tool_call_result", "output")[0].contains("its end is cut off"));
}

#[test]
fn each_call_waits_for_its_own_leave_and_an_allowed_one_is_not_cut_short_by_the_next() {
    let (lab, tool) = lab_with(&[&["Brest", "Cork", "Vigo"]], true);
    let run = lab.run(ask(QUESTION)).unwrap();
    assert_eq!((run.status(), tool.calls.borrow().len()), (RunStatus::Waiting, 0));
    assert!(!run.send(Command::Allow("c2".into())), "that is not the call in question");

    for (port, is_allowed) in [("Brest", true), ("Cork", false), ("Vigo", true)] {
        let Permission { call_id, arguments, interrupted, .. } = request(&run);
        assert_eq!((arguments, interrupted), (json!({"port": port}), false));
        assert!(lab.send(&run, if is_allowed { Command::Allow } else { Command::Refuse }(call_id)));
    }
    assert_eq!(tool.calls.take(), ["Brest", "Vigo"]);
    assert_eq!(run.status(), RunStatus::Done);
    assert!(lab.calls_as(Role::Researcher)[1].outputs()[1].contains("was not allowed"));
}

#[test]
fn skipping_the_task_withdraws_its_request() {
    let (lab, tool) = lab_with(&[&["Brest"]], true);
    let run = lab.run(ask(QUESTION)).unwrap();
    assert!(lab.send(&run, Command::Skip("t1".into())));
    assert!(run.status().is_final() && tool.calls.borrow().is_empty());
}

#[test]
fn wherever_the_log_is_cut_no_call_is_made_twice_or_without_fresh_leave() {
    for needs_approval in [false, true] {
        let (lab, _) = lab_with(&[&["Brest"]], needs_approval);
        let whole = lab.run(ask(QUESTION)).unwrap();
        lab.send(&whole, Command::Allow("c1".into()));
        let (log, mut interruptions) = (records(&whole), 0);
        for cut in 1..log.len() {
            let has = |update: &str| json!(log[..cut]).to_string().contains(update);
            let (lab, tool) = lab_with(&[&["Brest"]], needs_approval);
            let run = reloaded(&log[..cut], &lab);
            lab.send(&run, Command::Resume);
            let unasked = usize::from(!needs_approval && !has("tool_sent"));
            assert_eq!(tool.calls.take().len(), unasked, "cut {cut}");
            if run.status() == RunStatus::Waiting {
                assert_eq!(request(&run).interrupted, has("tool_sent"), "cut {cut}");
                interruptions += usize::from(has("tool_sent"));
                lab.send(&run, Command::Allow(request(&run).call_id));
                assert_eq!(tool.calls.take(), ["Brest"], "cut {cut}");
            }
            assert_eq!(run.status(), RunStatus::Done, "cut {cut}");
        }
        assert_eq!(interruptions, 1);
    }
}

#[test]
fn leave_holds_only_for_the_arguments_that_were_shown() {
    let (lab, tool) = lab_with(&[&["Brest"]], true);
    let log = json!(records(&lab.run(ask(QUESTION)).unwrap())).to_string();
    let forged = log.replace(r#""arguments":{"port":"Brest"}"#, r#""arguments":{"port":"Cork"}"#);
    let run = reloaded(&serde_json::from_str::<Vec<_>>(&forged).unwrap(), &lab);
    assert_eq!(request(&run).arguments["port"], "Cork");
    lab.send(&run, Command::Allow("c1".into()));
    assert_eq!((request(&run).arguments, tool.calls.take()), (json!({"port": "Brest"}), vec![]));
}

#[test]
fn a_model_cannot_repeat_a_call_that_timed_out_unless_the_person_agrees() {
    let (lab, tool) = lab_with(&[&["Brest"], &["Brest"], &["Cork"]], false);
    tool.delay_ms.set(HOUR_MS);
    let run = lab.run(ask(QUESTION)).unwrap();
    assert!(request(&run).interrupted && tool.calls.borrow().len() == 1);

    tool.delay_ms.set(0);
    lab.send(&run, Command::Allow(request(&run).call_id));
    assert_eq!(tool.calls.take(), ["Brest", "Brest", "Cork"]);
    assert_eq!(run.status(), RunStatus::Done);
}

#[test]
fn of_many_tools_the_closest_fit_a_small_window() {
    let mut lab = Lab::new(|_| None);
    lab.settings.model.context_window = Some(6_000);
    for number in 0..300 {
        lab.tools.push(tides(&lab, &format!("port_{number}"), false));
    }
    lab.run(ask("/tools Ask port_287 about Brest")).unwrap();
    let first = &lab.calls_as(Role::Researcher)[0].request;
    assert_eq!(first.tools[0].name, "port_287");
    assert!(first.tools.len() > 10 && estimate_request(first) < 4_000);
}

#[test]
fn a_name_that_a_provider_would_refuse_or_that_is_taken_is_an_error() {
    let (lab, _) = lab_with(&[], false);
    let long = "x".repeat(65);
    for name in ["", "high water", "潮汐", "9lives", &long, "read", "tides"] {
        let error = lab.ports().with_tool(tides(&lab, name, false)).err().unwrap();
        assert!(error.to_string().contains(&format!("{name:?}")), "{error}");
    }
}
