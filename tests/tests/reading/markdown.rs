use footnote_core::Span;
use footnote_core::internal::markdown::{Links, Node, Options, Tag, parse, text_of};
use proptest::prelude::*;
use serde_json::json;

use crate::reports::{report, seeded, source, span, tangled_text};

/// The tree on one line: `Strong(words)`, `{0:words}` for a claim and `^0` for its markers.
fn sketch(nodes: &[Node]) -> String {
    let sketch_node = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(Tag::Claim(claim), words) => format!("{{{claim}:{}}}", sketch(words)),
        Node::Element(Tag::Link(url), words) => format!("Link<{url}>({})", sketch(words)),
        Node::Element(Tag::Paragraph, words) => format!("{}¶", sketch(words)),
        Node::Element(Tag::Cell(_), words) => format!("{}|", sketch(words)),
        Node::Element(tag, children) => format!("{tag:?}({})", sketch(children)),
        Node::Code(code) | Node::CodeBlock { code, .. } => format!("Code({code})"),
        Node::Maths { tex, display } => {
            format!("{}({tex})", if *display { "Display" } else { "Maths" })
        }
        Node::Markers(claim) => format!("^{claim}"),
        Node::Break => "⏎".into(),
        Node::Rule => "—".into(),
    };
    nodes.iter().map(sketch_node).collect()
}

fn read(text: &str) -> String {
    sketch(&parse(text, &[], &Options::default()))
}

fn read_claims(text: &str, claims: &[&str]) -> String {
    let spans: Vec<_> = claims.iter().map(|words| span(text, words)).collect();
    sketch(&parse(text, &spans, &Options::default()))
}

fn descendants(nodes: &[Node]) -> Vec<&Node> {
    nodes.iter().flat_map(|node| [vec![node], descendants(node.children())].concat()).collect()
}

fn depth(nodes: &[Node]) -> usize {
    nodes.iter().map(|node| 1 + depth(node.children())).max().unwrap_or_default()
}

#[test]
fn raw_html_is_text_and_hides_nothing_after_it() {
    let html = "<iframe srcdoc=\"<script>x</script>\"></iframe><style>*{}</style>";
    assert_eq!(read(html), format!("{html}¶"));
    assert_eq!(read("<!-- open\n\n**seen**"), "<!-- open¶Strong(seen)¶");
}

#[test]
fn an_image_is_a_link_and_only_http_links_are_kept() {
    assert_eq!(read("![a](https://a.example/i.png)"), "Link<https://a.example/i.png>(a)¶");
    assert_eq!(
        read("[a](javascript:x) [b](data:text/html,x) [c](/x) [d](//a.example)"),
        "a b c d¶"
    );
    assert_eq!(read("[![a](http://a.example/i)](http://b.example)"), "Link<http://b.example/>(a)¶");
}

#[test]
fn a_bare_address_is_linked_without_the_punctuation_around_it() {
    let link = "Link<https://a.example/x_(y)>(https://a.example/x_(y))";
    assert_eq!(read("(See https://a.example/x_(y).)"), format!("(See {link}.)¶"));
    assert_eq!(read("见https://a.example/x_(y)。"), format!("见{link}。¶"));
}

#[test]
fn a_researched_answer_links_only_to_its_sources_as_they_spell_it() {
    let known = source(1, json!({"url": "https://a.example/page"}));
    let options = Options::section(Links::to(&report("", json!([]), &[&known]).sources));
    let text = "[a](http://www.a.example/page/#secret) [b](https://a.example/page?secret) https://b.example";
    assert_eq!(
        sketch(&parse(text, &[], &options)),
        "Link<https://a.example/page>(a) b https://b.example¶"
    );
}

#[test]
fn a_list_of_sources_written_like_definitions_stays_visible() {
    assert_eq!(read("[1]: notes.md"), "[1]: notes.md¶");
}

#[test]
fn prices_are_not_maths() {
    for text in [
        "$5 per dose and $10",
        "from $5-$10, or US$7",
        "$5/month (in US$)",
        "价格为$5，另一款为$10。",
        "5$ or 10$",
        "$HOME/$USER",
        "rated $$ to $$$",
        "5%~10%，20%~30%",
    ] {
        assert_eq!(read(text), format!("{text}¶"));
    }
}

#[test]
fn maths_is_found_in_each_spelling_but_not_in_code() {
    assert_eq!(read("$5 buys $x_1 < 2y$"), "$5 buys Maths(x_1 < 2y)¶");
    assert_eq!(read(r"\( a*b*c \) and $2^n$"), "Maths(a*b*c) and Maths(2^n)¶");
    assert_eq!(read("$$\na\n- b\n$$\n\n\\[ e=1 \\]"), "Display(a - b)¶Display(e=1)¶");
    assert_eq!(read(r"`$x$ \(y\) <b>` \[1\]"), r"Code($x$ \(y\) <b>) [1]¶");
}

#[test]
fn emphasis_holds_next_to_chinese_punctuation() {
    assert_eq!(read("这是**“重点”**内容"), "这是Strong(“重点”)内容¶");
    assert_eq!(read("**结论：**增长**50%**的"), "Strong(结论：)增长Strong(50%)的¶");
    assert_eq!(read("**甲**：**乙（丙）**。"), "Strong(甲)：Strong(乙（丙）)。¶");
}

#[test]
fn a_ragged_table_loses_no_cell() {
    assert_eq!(
        read("| a | b |\n|---|\n| 1 |\n| 1 | $|x|$ | 3<br>4 |"),
        "Table(Row(a|b||)Row(1|||)Row(1|Maths(|x|)|3⏎4|))"
    );
    assert_eq!(read("```\n|a|\n|-|\n|1|2|\n```"), "Code(|a|\n|-|\n|1|2|)");
}

#[test]
fn a_draft_hides_its_markers_even_half_written() {
    let options = Options { hide_markers: true, ..Options::default() };
    let text =
        "Up [s3p12][s4p1]. So [inference] [s1p1, s2p2]. `a[s1p1]` [sic] 好【s1p1】。End [s3p";
    assert_eq!(sketch(&parse(text, &[], &options)), "Up. So. Code(a[s1p1]) [sic] 好。End¶");
}

#[test]
fn a_claim_is_wrapped_across_emphasis_and_its_markers_follow_it() {
    assert_eq!(
        read_claims(
            "It costs $5 & **is <b>. Next** one. Rest.",
            &["It costs $5 & **is <b>.", "Next** one."]
        ),
        "{0:It costs $5 & }Strong({0:is <b>.}^0 {1:Next}){1: one.}^1 Rest.¶"
    );
    assert_eq!(
        read_claims("- **好。**后", &["- **好。**"]),
        "List(None)(Item(Strong({0:好。})^0后))"
    );
}

#[test]
fn markers_stand_outside_links_and_in_a_rows_last_cell() {
    let text = "[a](https://a.example/)";
    assert_eq!(read_claims(text, &[text]), "Link<https://a.example/>({0:a})^0¶");
    assert_eq!(
        read_claims("|h|i|j|\n|-|-|-|\n| a | b | |", &["| a | b | |"]),
        "Table(Row(h|i|j|)Row({0:a}|{0:b}|^0|))"
    );
}

#[test]
fn endless_nesting_is_flattened_and_keeps_its_words() {
    let emphasis = format!("{0}deep{0}", "*".repeat(20_000));
    for text in [">".repeat(20_000) + "deep", "- ".repeat(5_000) + "deep", emphasis] {
        let nodes = parse(&text, &[], &Options::default());
        assert!(depth(&nodes) < 30);
        assert!(text_of(&nodes).contains("deep"));
    }
}

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn any_text_and_spans_give_safe_links_and_each_claim_one_marker(
        text in tangled_text(),
        edges in proptest::collection::vec((0..200_usize, 0..200_usize), 0..6),
        hide_markers: bool,
    ) {
        let claims: Vec<_> = edges.into_iter().map(|(start, end)| Span { start, end }).collect();
        let options = Options { hide_markers, ..Options::default() };
        let nodes = parse(&text, &claims, &options);

        let mut markers = Vec::new();
        for node in descendants(&nodes) {
            match node {
                Node::Markers(claim) => markers.push(*claim),
                Node::Element(Tag::Link(url), _) => prop_assert!(url.starts_with("http")),
                _ => {}
            }
        }
        markers.sort_unstable();
        prop_assert_eq!(markers, (0..claims.len()).collect::<Vec<_>>());
    }
}
