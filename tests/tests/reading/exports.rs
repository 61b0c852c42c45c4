//! Pandoc reads the files, as a parser that shares no code with Footnote.

use std::io::Write;
use std::process::{Command, Stdio};

use footnote_core::Report;
use footnote_core::internal::markdown::{Options, parse, text_of};
use footnote_core::internal::report::export::{Format, file, plain};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::reports::{claim, report, seeded, source, tangled_text};

const HOSTILE: &str =
    "<script>x</script> ![i](https://evil.example/i.png) *a* `b`{=html} \\input{c} } & 100%";

fn example() -> Report {
    let paper = source(
        1,
        json!({
            "kind": "paper", "title": "Kettles & {Heat}: 100% of $5", "coverage": "abstract",
            "text": "We measured it. Water boiled in 90 seconds. It was loud.",
            "authors": ["Ada van Dijk", "Lovelace AK", "Food and Drug Office", "王小明"],
            "date": "2024-03-09", "venue": "Journal of Tea", "doi": "10.1000/tea_1",
        }),
    );
    let page = source(
        2,
        json!({
            "title": format!("{HOSTILE}\nER  - \nTY  - BOOK"), "text": format!("\u{1}{HOSTILE}"),
            "url": "https://a.example/page?a=1&b=(2)",
        }),
    );
    let unused = source(3, json!({"kind": "file", "title": "Notes", "file_name": "notes.md"}));
    let text = format!(
        "It boils in **90 seconds**. It costs $5 and $10! So it wins.\n\n\
         | Name | Note |\n|---|--:|\n| A | x | extra |\n\n- one\n  1. two\n\n```rust\nlet a = 1;\n```\n\n{HOSTILE}"
    );
    let mut doubtful = claim(&text, "It costs $5 and $10!", "unsupported", &[]);
    doubtful["doubt"] = json!({"kind": "missing_number", "detail": "10"});
    let claims = [
        claim(
            &text,
            "It boils in **90 seconds**.",
            "supported",
            &[(&paper, "Water boiled in 90 seconds.")],
        ),
        doubtful,
        claim(&text, "So it wins.", "inference", &[(&paper, "It was loud."), (&page, HOSTILE)]),
    ];
    let row = "|a|\n|-|\n| 好 |";
    let sections = json!([
        {"heading": "Speed", "markdown": text, "claims": claims},
        {"heading": "More", "markdown": row, "incomplete": true,
         "claims": [claim(row, "| 好 |", "contradicted", &[(&paper, "We measured it.")])]},
    ]);
    report("Kettles: a/b test", sections, &[&unused, &page, &paper])
}

fn text(report: &Report, format: Format) -> String {
    String::from_utf8(file(report, format).bytes).unwrap()
}

/// What pandoc makes of `bytes`. Where it is missing, CI fails and anywhere else skips.
fn pandoc(bytes: &[u8], from: &str, to: &str) -> Option<String> {
    let mut command = Command::new("pandoc");
    command.args(["--from", from, "--to", to, "--wrap=none"]);
    let Ok(mut child) = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() else {
        assert!(std::env::var_os("CI").is_none(), "CI must install pandoc");
        // Not `eprintln!`, whose output the test runner hides for a test that passes.
        std::io::stderr().write_all(b"skipped: install pandoc to test the exports\n").unwrap();
        return None;
    };
    child.stdin.take().unwrap().write_all(bytes).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "pandoc could not read the {from}");
    Some(String::from_utf8(output.stdout).unwrap())
}

/// How many nodes of a kind are in pandoc's JSON.
fn count(tree: &str, kind: &str) -> usize {
    tree.matches(&format!("\"t\":\"{kind}\"")).count()
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn plain_text_has_numbers_doubts_and_the_source_list() {
    assert_holds(
        &plain(&example()),
        &[
            "# Kettles: a/b test\n\n## Speed\n\nIt boils in **90 seconds**.[1] \
         It costs \\$5 and \\$10! (unsupported) So it wins.[1][2] (inference)\n",
            "| 好[1] (contradicted) |",
            "This section is incomplete",
            "## Sources\n\n1. [Kettles",
            "Only the abstract was read\n2. ",
            "## Read but not cited\n\n- Notes · notes.md\n",
        ],
    );
}

#[test]
fn pandoc_finds_a_footnote_for_each_claim_and_source_text_stays_text() {
    let readers = [
        (Format::Docx, "docx"),
        (Format::Markdown, "markdown-smart"),
        (Format::Markdown, "commonmark_x-smart"),
    ];
    for (format, reader) in readers {
        let bytes = file(&example(), format).bytes;
        let Some(tree) = pandoc(&bytes, reader, "json") else { return };
        let count = |kind: &str| count(&tree, kind);
        assert_eq!(["Note", "Table", "CodeBlock"].map(count), [4, 2, 1], "{reader}");
        assert_eq!(["RawInline", "RawBlock", "Image", "Math"].map(count), [0; 4], "{reader}");
        assert_holds(
            &pandoc(&bytes, reader, "plain").unwrap(),
            &[
                "It boils in 90 seconds.[1] It costs $5 and $10![2] (unsupported)",
                "“Water boiled in 90 seconds.”",
                "[2] unsupported: No passage backs this sentence. The number 10 is not in the source.",
                &format!("“{HOSTILE}”"),
                "extra",
                "This section is incomplete",
            ],
        );
    }
}

#[test]
fn no_text_gets_markup_or_a_broken_footnote_past_pandoc() {
    let mut runner = TestRunner::new(seeded(1));
    let mut random_text = || tangled_text().new_tree(&mut runner).unwrap().current();
    let (mut sections, mut sources) = (Vec::new(), Vec::new());
    for id in 1..=150 {
        let (markdown, words) = (random_text(), random_text());
        let page = source(id, json!({"title": words, "text": words}));
        let claims = [claim(&markdown, &markdown, "located", &[(&page, &words)])];
        sections.push(json!({"heading": words, "markdown": markdown, "claims": claims}));
        sources.push(page);
    }
    let report = report("", sections.into(), &sources.iter().collect::<Vec<_>>());

    for (format, reader) in [(Format::Docx, "docx"), (Format::Markdown, "commonmark_x")] {
        let Some(tree) = pandoc(&file(&report, format).bytes, reader, "json") else { return };
        let tree = tree.replace(r#""RawInline","c":["html","<br>"]"#, "");
        let counts = ["Note", "RawInline", "RawBlock", "Image"].map(|kind| count(&tree, kind));
        assert_eq!(counts, [150, 0, 0, 0], "{reader}");
    }
}

#[test]
fn the_html_file_holds_the_passages_and_nothing_that_runs_or_loads() {
    let page = text(&example(), Format::Html);
    assert_holds(
        &page,
        &[
            "href=\"#note-0\" data-verdict=\"supported\">[1]</a>",
            "id=\"note-0\"><p><a href=\"#claim-0\">↑ It boils in 90 seconds.</a>",
            "We measured it. <mark>Water boiled in 90 seconds.</mark> It was loud.",
            "<span class=\"doubtful\">It costs $5 and $10!</span>",
            "1 supported · 1 inference · 1 unsupported · 1 contradicted",
            "&lt;script&gt;",
        ],
    );
    for forbidden in ["<script", "<img", "<link", "href=\"https://evil"] {
        assert!(!page.contains(forbidden), "{forbidden}");
    }
}

#[test]
fn pandoc_reads_the_bibtex() {
    let Some(read) = pandoc(&file(&example(), Format::Bibtex).bytes, "bibtex", "csljson") else {
        return;
    };
    let entries: Vec<Value> = serde_json::from_str(&read).unwrap();
    assert_eq!(entries.len(), 2);
    let paper = &entries[0];
    assert_eq!(paper["id"], "vandijk2024-1");
    assert_eq!(paper["DOI"], "10.1000/tea_1");
    assert_eq!(paper["container-title"], "Journal of Tea");
    assert_eq!(paper["issued"], json!({"date-parts": [[2024, 3]]}));
    assert_eq!(paper["author"][1], json!({"family": "Lovelace", "given": "AK"}));
    assert_eq!(paper["author"][2], json!({"literal": "Food and Drug Office"}));
    assert_holds(paper["title"].as_str().unwrap(), &["Kettles & ", ": 100% of $5"]);
    assert_eq!(entries[1]["URL"], "https://a.example/page?a=1&b=(2)");
    assert_holds(entries[1]["title"].as_str().unwrap(), &["\\input"]);
}

#[test]
fn ris_has_a_record_for_each_cited_source_which_a_title_cannot_end() {
    let ris = text(&example(), Format::Ris);
    assert_eq!(ris.lines().filter(|line| line.starts_with("TY")).count(), 2);
    assert_holds(
        &ris,
        &["AU  - van Dijk, Ada\r\n", "DA  - 2024/03/09\r\n", "100% ER - TY - BOOK\r\n"],
    );
}

#[test]
fn a_file_is_named_after_the_title() {
    assert_eq!(file(&example(), Format::Docx).name, "Kettles-a-b-test.docx");
    assert_eq!(file(&Report::default(), Format::Ris).name, "report.ris");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_text_exports_with_no_panic_and_no_markup_of_its_own(
        markdown in tangled_text(),
        words in tangled_text(),
        edges in (0..80_usize, 0..80_usize),
    ) {
        let page = source(1, json!({"title": words, "text": words, "authors": [words], "date": words}));
        let mut claim = claim("", "", "unchecked", &[(&page, &words)]);
        claim["span"] = json!({"start": edges.0, "end": edges.1});
        let sections = json!([{"heading": words, "markdown": markdown, "claims": [claim]}]);
        let report = report(&words, sections, &[&page]);

        prop_assert!(!text(&report, Format::Html).contains("<script"));
        prop_assert!(!file(&report, Format::Docx).bytes.windows(7).any(|bytes| bytes == b"<script"));
        prop_assert_eq!(text(&report, Format::Ris).lines().filter(|line| line.starts_with("ER  -")).count(), 1);
        let bibtex = text(&report, Format::Bibtex);
        prop_assert_eq!(bibtex.matches('{').count(), bibtex.matches('}').count());
        let read_back = text_of(&parse(&text(&report, Format::Markdown), &[], &Options::default()));
        prop_assert!(read_back.contains("(unchecked)"));
    }
}
