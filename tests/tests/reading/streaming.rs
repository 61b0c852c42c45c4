use footnote_core::internal::markdown::{Node, Options, Stream, parse};
use footnote_tests::shared;
use proptest::prelude::*;

use crate::reports::{seeded, tangled_text};

/// Reads `text` as the page does, in pieces of these numbers of characters, over and over.
fn stream(text: &str, sizes: &[usize], options: &Options) -> (Vec<Node>, Stream) {
    let mut stream = Stream::new(options.clone());
    let mut nodes = Vec::new();
    let mut chars = text.chars().peekable();
    for &size in sizes.iter().cycle() {
        if chars.peek().is_none() {
            break;
        }
        nodes.extend(stream.push(&chars.by_ref().take(size).collect::<String>()));
        if stream.is_due() {
            stream.open_blocks();
        }
    }
    nodes.extend(stream.open_blocks());
    (nodes, stream)
}

#[test]
fn a_block_is_finished_once_the_next_has_a_whole_line() {
    let mut stream = Stream::default();
    assert_eq!(stream.push("One.\n\nTwo"), []);
    assert_eq!(stream.push(".\n"), parse("One.", &[], &Options::default()));
    assert_eq!(stream.open_blocks(), parse("Two.", &[], &Options::default()));
}

#[test]
fn a_blank_line_ends_neither_a_fence_nor_a_list() {
    let text = "```\na\n\n# b\n```\n\n1. c\n\n2. d\n\n   e\n\nf\n";
    let options = Options::default();
    assert_eq!(stream(text, &[1], &options).0, parse(text, &[], &options));
}

#[test]
fn the_work_is_linear_even_in_one_endless_block() {
    let shapes = [
        ("", "A short paragraph.\n\n"),
        ("", "words and "),
        ("```\n", "a line of code\n\n"),
        ("", "- a loose item\n\n"),
        ("|a|b|\n|-|-|\n", "| one | two |\n"),
    ];
    for (start, unit) in shapes {
        let text = start.to_owned() + &unit.repeat(30_000 / unit.len());
        let parsed = stream(&text, &[20], &Options::default()).1.parsed_bytes();
        // Each of the two passes adds up to 33 times the length. Parsing all anew would take 750.
        assert!(parsed < 70 * text.len(), "{unit:?}: {parsed} bytes parsed");
    }
}

#[test]
fn real_reports_stream_to_the_tree_that_they_give_whole() {
    let Some(folder) = shared("data/deep-research-bench/reports") else { return };
    let files: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert_eq!(files.len(), 12);
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        let options = Options::default();
        let is_same = stream(&text, &[1, 97, 13, 301], &options).0 == parse(&text, &[], &options);
        assert!(is_same, "{}", file.display());
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_tree_is_the_same_however_the_text_was_cut(
        text in tangled_text(),
        sizes in proptest::collection::vec(1..12_usize, 1..8),
        hide_markers: bool,
    ) {
        let options = Options { hide_markers, ..Options::default() };
        prop_assert_eq!(stream(&text, &sizes, &options).0, stream(&text, &[usize::MAX], &options).0);
    }
}
