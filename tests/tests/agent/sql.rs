//! The SQL specialist over a stand-in for the engine. The browser tests run the real one.

use std::rc::Rc;

use footnote_core::event::RunStatus;
use footnote_core::internal::agent::{records, restore};
use footnote_core::ports::{Database, Table};
use footnote_core::settings::Protocol;
use footnote_core::{Failure, FailureKind, Rows, Run, Verdict};
use footnote_tests::lab::Transcript;
use futures::future::{LocalBoxFuture, ready};
use proptest::prelude::*;

use crate::*;

const SALES: &str = "SELECT town, total FROM sales WHERE year = 2031 AND total > 0";

/// Answers every query that names its table with the same rows.
struct Sales(Rows);

impl Database for Sales {
    fn tables(&self) -> Vec<Table> {
        vec![Table::new("sales", "CREATE TABLE sales (town TEXT, total REAL)", "sales.csv")]
    }

    fn query<'a>(&'a self, sql: &'a str, most: usize) -> LocalBoxFuture<'a, Result<Rows, Failure>> {
        let mut rows = self.0.clone();
        rows.values.truncate(most);
        rows.tables.retain(|table| sql.contains(table));
        let refusal = Failure::new(FailureKind::QueryFailed, "no such column: city");
        Box::pin(ready(if sql.contains("city") { Err(refusal) } else { Ok(rows) }))
    }
}

fn rows<S: ToString>(values: impl IntoIterator<Item = (S, S)>) -> Rows {
    let values = values.into_iter().map(|(a, b)| vec![Some(a.to_string()), Some(b.to_string())]);
    Rows::new(vec!["town".into(), "total".into()], values.collect(), vec!["sales".into()])
}

fn towns() -> Rows {
    rows([("Oakham", "412"), ("Ripley", "97.5")])
}

fn query(sql: &str) -> Act {
    Act::call("sql_db_query", json!({"query": sql}))
}

fn chart(kind: &str, x: &str, y: &str) -> Act {
    Act::call("draw_chart", json!({"source": "s1", "kind": kind, "x": x, "y": y, "title": "Sales"}))
}

/// A lab whose specialist makes `moves` and hands in, and whose writer says `answer`.
fn lab(rows: Rows, moves: Vec<Act>, answer: &'static str) -> Lab {
    let mut moves = moves.into_iter();
    let mut lab = Lab::new(move |call| match call.role {
        Role::Researcher => moves.next().or(Some(Act::report("Oakham leads.", &["s1p1"]))),
        Role::Writer => Some(Act::say(answer)),
        _ => None,
    });
    lab.database = Some(Rc::new(Sales(rows)));
    lab
}

fn play(rows: Rows, moves: Vec<Act>) -> Transcript {
    Transcript::of(&lab(rows, moves, "Oakham [s1p1].").run(ask("/sql Sales by town")).unwrap())
}

fn last_output(events: &Transcript) -> &str {
    events.field("tool_call_result", "output").into_iter().rev().nth(1).unwrap()
}

fn verdicts(run: &Run) -> Vec<Verdict> {
    run.report().unwrap().sections[0].claims.iter().map(|claim| claim.verdict).collect()
}

#[test]
fn a_query_is_mended_from_its_error_and_its_result_is_cited_with_it() {
    let schema = Act::call("sql_db_schema", json!({"table_names": "Sales"}));
    let moves = vec![schema, query("SELECT city FROM sales"), query(SALES)];
    let lab = lab(
        towns(),
        moves,
        "Oakham had a total of 412 in 2031 [s1p1]. Ripley had a total of 88 [s1p1].",
    );
    let run = lab.run(ask("/sql Which town sold most?")).unwrap();
    let last = lab.calls_as(Role::Researcher).pop().unwrap();
    assert!(
        last.outputs()[0].contains("CREATE TABLE sales") && last.outputs()[0].contains("Oakham")
    );
    assert!(last.outputs()[1].contains("no such column: city"));
    assert_eq!(verdicts(&run), [Verdict::Supported, Verdict::Unsupported]);

    let report = run.report().unwrap();
    let (result, cited) = (&report.sources[0].document, report.sections[0].claims[0].citations[0]);
    assert_eq!(result.computation.as_ref().unwrap().input, SALES);
    assert_eq!((result.rows(), result.rows_at(cited.span).end), (Some(&towns()), 1));
    for role in [Role::Writer, Role::Judge] {
        assert!(lab.calls_as(role)[0].text().contains(SALES), "{role:?} sees the query");
    }
    assert!(Transcript::of(&run).answer().contains("WHERE year = 2031"), "so does an export");
}

#[test]
fn only_a_result_past_the_limit_is_called_cut_off_and_it_is_not_drawn() {
    let of_length = |length| {
        play(rows((0..length).map(|n| (n, n))), vec![query(SALES), chart("line", "town", "total")])
    };
    let (whole, cut) = (of_length(1_000), of_length(1_001));
    assert!(!whole.field("tool_call_result", "output")[0].contains("ut off"));
    assert_eq!(whole.field("file", "name"), ["Sales.svg"]);
    assert!(cut.field("tool_call_result", "output")[0].starts_with("s1: 1000 rows. Cut off"));
    assert!(cut.answer().contains("The result was cut off") && cut.all("file").is_empty());
}

#[test]
fn a_chart_draws_the_stored_rows_to_scale_and_outlives_a_reload() {
    let lab = lab(
        rows([("<A&B>", "40"), ("C", "10")]),
        vec![query(SALES), chart("bar", "town", "total")],
        "C [s1p1].",
    );
    let run = lab.run(ask("/sql Chart the sales")).unwrap();
    let events = Transcript::of(&restore(records(&run), &lab.ports()));
    let svg = events.field("file", "text")[0];
    let bars = svg.split("<rect").filter(|rect| rect.contains("height=\"16\""));
    let width = |rect: &str| rect.split('"').nth(5).unwrap().parse::<f64>().unwrap();
    let widths: Vec<_> = bars.map(width).collect();
    assert!(widths.len() == 2 && (widths[0] / widths[1] - 4.0).abs() < 0.01, "{widths:?}");
    assert!(svg.contains("&lt;A&amp;B&gt;") && svg.contains("sales.csv"));
}

#[test]
fn numbers_that_a_model_typed_reach_no_chart_and_no_table_file() {
    let write = |name| Act::call("write_file", json!({"name": name, "text": "1,2"}));
    for (sql, act, refusal) in [
        ("SELECT 'Oakham' town, 9 total", chart("bar", "town", "total"), "read no table"),
        (SALES, chart("bar", "town", "9"), "no column \"9\""),
        (SALES, chart("bar", "total", "town"), "no number"),
        (SALES, chart("scatter", "town", "total"), "needs a number"),
        (SALES, write("chart.svg"), "must end in"),
        (SALES, write("sales.csv"), "no query result"),
    ] {
        let events = play(towns(), vec![query(sql), act]);
        assert!(last_output(&events).contains(refusal), "{}", last_output(&events));
        assert!(events.all("file").is_empty());
    }
}

#[test]
fn files_get_plain_names_and_formulas_stay_text() {
    let write = Act::call("write_file", json!({"name": "../out/my notes.MD", "text": "# Notes"}))
        .and("write_file", json!({"name": "sales.csv", "source": "s1"}));
    let values = [("=1+1", "-5"), ("@x", "-2+3"), ("a;\"b\"", "007"), (" +1", "")];
    let events = play(rows(values), vec![query(SALES), write]);
    let mut files: Vec<_> =
        events.field("file", "name").into_iter().zip(events.field("file", "text")).collect();
    files.sort();
    let csv = "\u{feff}town,total\r\n'=1+1,-5\r\n'@x,'-2+3\r\n\"a;\"\"b\"\"\",007\r\n' +1,\"\"\r\n";
    assert_eq!(files, [("my-notes.md", "# Notes"), ("sales.csv", csv)]);
}

#[test]
fn the_router_and_the_supervisor_can_choose_tables_with_the_web_switched_off() {
    for start in ["", "/research "] {
        let mut lab = Lab::new(|call| match (call.role, call.nth) {
            (Role::Router, 0) if call.offers("ask_specialist") => {
                Some(Act::call("ask_specialist", json!({"specialist": "SQL", "task": SALES})))
            }
            (Role::Supervisor, 0) => Some(Act::plan(
                json!([{"id": "a", "description": SALES, "specialist": "sql"}]),
                &["a"],
            )),
            _ => None,
        });
        lab.database = Some(Rc::new(Sales(towns())));
        let mut question = ask(&format!("{start}Which town sold most?"));
        question.sources.services = Some(Vec::new());
        let events = Transcript::of(&lab.run(question).unwrap());
        assert!(lab.calls()[0].request.system.contains("Tables: sales"));
        assert_eq!(events.field("task_spawned", "subagent_type"), ["sql"]);
        assert!(events.answer().contains("| Oakham | 412"), "{}", events.answer());
    }
}

#[test]
fn tables_and_their_results_are_off_when_the_persons_documents_are() {
    let lab = lab(towns(), vec![query(SALES)], "Oakham [s1p1].");
    let earlier = lab.run(ask("/sql Sales")).unwrap();
    let without = |text| {
        let mut question = ask(text);
        question.sources.documents = false;
        lab.agent().ask(question, Some(&earlier))
    };
    assert_eq!(without("/sql Again").err().unwrap().kind, FailureKind::NoTables);
    assert!(Transcript::of(&without("Again").unwrap()).all("source").is_empty());
}

#[test]
fn the_demo_lists_tables_runs_typed_queries_and_says_what_else_it_can_do() {
    let mut lab = lab(rows([("a_b | *c*", "1")]), Vec::new(), "");
    lab.settings.model.protocol = Protocol::Demo;
    let answer = |text| {
        let run = lab.run(ask(text)).unwrap();
        (Transcript::of(&run), run)
    };
    for text in ["/sql list all tables", "/sql 列出所有表"] {
        let (events, run) = answer(text);
        assert_eq!(events.field("tool_call_start", "name")[0], "sql_db_list_tables");
        assert_eq!((run.status(), verdicts(&run)), (RunStatus::Done, vec![Verdict::Located]));
    }
    let (events, run) = answer("/sql select *\nfrom sales");
    assert_eq!(events.all("tool_call_start")[0]["args"]["query"], "select *\nfrom sales");
    assert_eq!(verdicts(&run), [Verdict::Located]);
    let (events, run) = answer("/sql SELECT city FROM sales");
    assert!(
        run.status() == RunStatus::Failed && events.field("error", "message")[0].contains("city")
    );
    // These tables hold no artists.
    for text in ["/sql which artist has the most albums", "/sql which tables sold best?"] {
        assert!(answer(text).0.answer().contains("`/sql list all tables`"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_finite_numbers_are_drawn_inside_the_picture(
        values in prop::collection::vec((prop::num::f64::NORMAL | prop::num::f64::ZERO, prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL), 1..5),
        kind in prop::sample::select(vec!["bar", "scatter"]),
    ) {
        let events = play(rows(values), vec![query(SALES), chart(kind, "town", "total")]);
        let svg = events.field("file", "text")[0];
        for rest in [" x=\"", " cx=\"", " cy=\""].into_iter().flat_map(|name| svg.split(name).skip(1)) {
            let place: f64 = rest.split('"').next().unwrap().parse().unwrap();
            prop_assert!((0.0..=640.0).contains(&place), "{svg}");
        }
    }
}
