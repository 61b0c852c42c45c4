//! Reports and texts to test with.

use footnote_core::{Report, Span};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// Where `words` first stand in `text`.
pub fn span(text: &str, words: &str) -> Span {
    let start = text.find(words).unwrap();
    Span { start, end: start + words.len() }
}

/// A source whose whole text is one passage.
pub fn source(id: u32, document: Value) -> Value {
    let end = document["text"].as_str().unwrap_or_default().len();
    json!({"id": id, "document": document, "passages": [{"span": {"start": 0, "end": end}}]})
}

/// A claim on `words` of `markdown`, which cites the given words of each source.
pub fn claim(markdown: &str, words: &str, verdict: &str, cited: &[(&Value, &str)]) -> Value {
    let citation = |(source, words): &(&Value, &str)| {
        let text = source["document"]["text"].as_str().unwrap_or_default();
        json!({"passage": {"source": source["id"], "number": 1}, "span": span(text, words)})
    };
    let citations: Vec<_> = cited.iter().map(citation).collect();
    json!({"span": span(markdown, words), "verdict": verdict, "doubt": null, "citations": citations})
}

pub fn report(title: &str, sections: Value, sources: &[&Value]) -> Report {
    let report =
        json!({"title": title, "language": "en", "sections": sections, "sources": sources});
    serde_json::from_value(report).unwrap()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(7);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Text that is dense in what the parser treats specially.
pub fn tangled_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        " ",
        "    ",
        "\t",
        "word",
        "中文",
        "。",
        "“",
        "😀",
        "e\u{301}",
        "*",
        "**",
        "_",
        "~",
        "~~",
        "`",
        "```",
        "# ",
        "> ",
        "- ",
        "1. ",
        "- [x] ",
        "---",
        "===",
        "|",
        "| a | b |\n",
        "|-|-|\n",
        "$",
        "$$",
        "$5",
        "x^2",
        "\\",
        "\\(",
        "\\)",
        "\\[",
        "\\]",
        "[",
        "]",
        "(",
        ")",
        "!",
        ":",
        "[s1p2]",
        "[s3",
        "【",
        "<b>",
        "<br>",
        "<script>",
        "<!--",
        "&amp;",
        "&#0;",
        "\0",
        "\u{FDD0}",
        "https://a.example/x",
        "<https://a.example>",
        "](javascript:x)",
        "![i](https://a.example/i.png)",
    ];
    let piece = prop_oneof![
        12 => proptest::sample::select(PIECES).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    proptest::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}
