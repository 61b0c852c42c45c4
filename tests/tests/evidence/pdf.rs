//! From a PDF's positioned text to a document that is cited by page.

use std::rc::Rc;

use footnote_core::internal::evidence::{FileProblem, MemoryLibrary, Remarks};
use footnote_core::internal::report::export::{self, Format};
use footnote_core::{Document, Language, Question, Source, SourceId};
use footnote_documents::pdf::{DrawnPage, Info, Pages, Run, highlight};
use footnote_tests::lab::{Call, Lab};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Text whose every character is half an em wide.
fn sized(x: f32, y: f32, size: f32, text: &str) -> Run {
    let width = text.chars().count() as f32 * size / 2.0;
    Run { text: text.into(), matrix: [size, 0.0, 0.0, -size, x, y], width, font: 1 }
}

fn at(x: f32, y: f32, text: &str) -> Run {
    sized(x, y, 10.0, text)
}

fn column(x: f32, y: f32, lines: &[&str]) -> Vec<Run> {
    (0..).zip(lines).map(|(row, line)| at(x, y + 12.0 * row as f32, line)).collect()
}

fn page(runs: Vec<Run>) -> DrawnPage {
    DrawnPage { height: 800.0, runs, damaged: false }
}

fn prose(lines: &[&str]) -> DrawnPage {
    page(column(50.0, 200.0, lines))
}

fn read_with(info: &Info, drawn: &[DrawnPage]) -> Result<Document, FileProblem> {
    let mut pages = Pages::expecting(drawn.len())?;
    drawn.iter().try_for_each(|page| pages.add(page))?;
    pages.finish("smith.et.al.2024.pdf", info)
}

fn read(drawn: &[DrawnPage]) -> Document {
    read_with(&Info::default(), drawn).unwrap()
}

fn paragraphs(drawn: &[DrawnPage]) -> Vec<String> {
    read(drawn).text.split_terminator("\n\n").map(str::to_owned).collect()
}

#[test]
fn two_columns_are_read_in_turn_however_they_are_drawn() {
    let left =
        ["Otters eat urchins, and the", "urchins eat kelp, so where", "otters live the kelp grows"];
    let right = [
        "tall and shelters the young",
        "fish that the fleet will be",
        "catching some years later.",
    ];
    let expected = [
        "A line that runs across both of the columns, as an abstract does.".to_owned(),
        [left, right].concat().join(" "),
    ];
    let (left, right) = (column(50.0, 240.0, &left), column(200.0, 240.0, &right));
    let by_rows = left.iter().zip(&right).flat_map(|(a, b)| [a.clone(), b.clone()]).collect();
    for mut runs in [[&left[..], &right].concat(), [&right[..], &left].concat(), by_rows] {
        runs.push(at(50.0, 200.0, &expected[0]));
        assert_eq!(paragraphs(&[page(runs)]), expected);
    }
}

#[test]
fn a_table_keeps_its_rows() {
    let rows = [["Bay", "Otters", "Kelp"], ["North", "12", "340"], ["South", "7", "95"]];
    let cells = (0..).zip(rows).flat_map(|(y, row)| {
        (0..)
            .zip(row)
            .map(move |(x, cell)| at(50.0 + 90.0 * x as f32, 200.0 + 12.0 * y as f32, cell))
    });
    assert_eq!(paragraphs(&[page(cells.collect())]), rows.map(|row| row.join("\t")));
}

#[test]
fn an_indent_a_gap_or_a_short_line_ends_a_paragraph() {
    let runs = vec![
        at(50.0, 200.0, "The first paragraph fills its"),
        at(50.0, 212.0, "two lines to the very margin."),
        at(60.0, 224.0, "The second is indented, and"),
        at(50.0, 236.0, "ends soon."),
        at(50.0, 248.0, "The third fills all its line."),
        at(50.0, 272.0, "The fourth comes after a gap."),
    ];
    assert_eq!(
        paragraphs(&[page(runs)]),
        [
            "The first paragraph fills its two lines to the very margin.",
            "The second is indented, and ends soon.",
            "The third fills all its line.",
            "The fourth comes after a gap."
        ]
    );
}

#[test]
fn a_broken_word_is_mended_and_a_compound_keeps_its_hyphen() {
    let lines = [
        "A long-term study of migra-",
        "tion is a ﬁrst, as a long-",
        "term view of M¨uller's COVID-",
        "19 data shows in this paper.",
    ];
    assert_eq!(
        paragraphs(&[prose(&lines)]),
        [
            "A long-term study of migration is a first, as a long-term view of Müller's COVID-19 data shows in this paper."
        ]
    );
}

#[test]
fn chinese_gets_no_space_from_a_line_break_or_from_justification() {
    assert_eq!(
        paragraphs(&[prose(&["海 獭 以 海 胆 为", "食，因此海藻得以生长。"])]),
        ["海獭以海胆为食，因此海藻得以生长。"]
    );
}

#[test]
fn raised_digits_do_not_join_the_number_or_word_before_them() {
    let runs = vec![
        at(50.0, 200.0, "About 10"),
        sized(90.0, 196.0, 7.0, "3"),
        at(97.0, 200.0, "otters"),
        sized(127.0, 196.0, 7.0, "12"),
    ];
    assert_eq!(paragraphs(&[page(runs)]), ["About 10³ otters[12]"]);
}

#[test]
fn words_drawn_late_or_twice_stand_once_in_their_place() {
    let runs = vec![
        at(50.0, 200.0, "The otter"),
        at(50.3, 200.0, "The otter"),
        at(140.0, 200.0, "eats a quarter"),
        at(50.0, 212.0, "of its own weight in food a day."),
        at(100.0, 200.0, "Enhydra"),
    ];
    assert_eq!(
        paragraphs(&[page(runs)]),
        ["The otter Enhydra eats a quarter of its own weight in food a day."]
    );
}

#[test]
fn text_on_its_side_is_kept_apart_from_the_body() {
    let stamp = Run { matrix: [0.0, -10.0, -10.0, 0.0, 20.0, 200.0], ..at(0.0, 0.0, "Preprint.") };
    assert_eq!(
        paragraphs(&[page(vec![stamp, at(50.0, 200.0, "Kelp grows.")])]),
        ["Kelp grows.", "Preprint."]
    );
}

#[test]
fn running_lines_go_but_lines_that_differ_in_their_figures_stay() {
    let counts = ["Otters seen: 12", "Otters seen: 40", "Otters seen: 7"];
    let pages = (931..).zip(counts).map(|(number, count)| {
        page(vec![
            at(50.0, 40.0, &format!("Kelp Letters 2024, {number}")),
            at(50.0, 80.0, count),
            at(300.0, 770.0, &format!("- {} -", number - 930)),
        ])
    });
    assert_eq!(paragraphs(&pages.collect::<Vec<_>>()), counts);
}

#[test]
fn particulars_are_taken_only_where_the_page_bears_them_out() {
    let mut runs = vec![
        sized(50.0, 100.0, 18.0, "Otters and Kelp"),
        at(50.0, 130.0, "Ada van Dijk1, Bo Chen2 and Eve Smith*"),
        at(50.0, 160.0, "DOI: 10.1234/Kelp.2024.7."),
    ];
    runs.extend(column(
        50.0,
        200.0,
        &["Others (doi:10.5555/12345) found that otters eat urchins."],
    ));
    let info = Info {
        title: "Microsoft Word - draft".into(),
        author: "Office User".into(),
        ..Info::default()
    };
    let paper = read_with(&info, &[page(runs)]).unwrap();
    assert_eq!(paper.title, "Otters and Kelp");
    assert_eq!(paper.authors, ["Ada van Dijk", "Bo Chen", "Eve Smith"]);
    assert_eq!(paper.doi.as_deref(), Some("10.1234/kelp.2024.7"));

    let memo = read_with(&info, &[prose(&["See doi:10.5555/12345 on otters."])]).unwrap();
    assert_eq!((&*memo.title, memo.authors.len(), memo.doi), ("smith.et.al.2024.pdf", 0, None));
}

#[test]
fn the_body_ranks_above_a_reference_list_that_matches_better() {
    let library = MemoryLibrary::default();
    let body = prose(&["Where otters returned, the kelp grew back within six years."]);
    let list = prose(&["References", "1. Chen B. Otters and kelp recovery. Kelp Letters, 2020."]);
    library.add(read(&[body, list])).unwrap();
    let hits = library.find("otters and kelp recovery", 5);
    let pages: Vec<_> = hits.iter().map(|hit| hit.document.page_at(hit.span.start)).collect();
    assert_eq!(pages, [Some(1), Some(2)]);
}

#[test]
fn pages_without_their_text_are_named_and_the_others_keep_their_numbers() {
    let lost = DrawnPage { damaged: true, ..DrawnPage::default() };
    let garbled = prose(&["\u{1}\u{2}\u{E003}"]);
    let document =
        read(&[prose(&["One."]), lost.clone(), garbled, page(vec![]), prose(&["Five."])]);
    assert_eq!(document.page_at(document.text.find("Five").unwrap()), Some(5));
    assert_eq!(
        Remarks::of(&document).describe(Language::English),
        "Could not read all of pages 2–3. No text found on page 4."
    );
    assert_eq!(read_with(&Info::default(), &[page(vec![])]), Err(FileProblem::NoTextLayer));
    assert_eq!(read_with(&Info::default(), &[lost]), Err(FileProblem::NoSoundPage));
}

#[test]
fn the_model_and_every_export_are_told_the_page() {
    let document =
        read(&[prose(&["Tides turn twice a day."]), prose(&["Otters eat sea urchins and crabs."])]);
    let shown = Rc::new(std::cell::Cell::new(false));
    let seen = shown.clone();
    let lab = Lab::new(move |call: &Call| {
        seen.set(seen.get() || format!("{:?}", call.request).contains("[s1p2] (page 2)"));
        None
    });
    let run =
        lab.with_documents([document]).run(Question::new("/docs What do otters eat?")).unwrap();
    let report = run.report().unwrap();
    assert!(shown.get());
    assert!(export::plain(&report).contains("smith.et.al.2024.pdf · page 2"));
    for format in [Format::Markdown, Format::Html, Format::Docx] {
        let file = export::file(&report, format);
        // In the source list, and with the quotation.
        assert_eq!(String::from_utf8_lossy(&file.bytes).matches("page 2").count(), 2, "{format:?}");
    }
}

#[test]
fn a_quotation_is_highlighted_across_a_hyphen_and_at_the_right_repeat() {
    let drawn =
        prose(&["Seals dive. Bees hug eggs.", "Geese nap. Bees hug eg-", "gs. Dogs pause."]);
    let rows = |before, words| {
        let boxes = highlight(&drawn, before, words);
        boxes.iter().map(|[left, top, ..]| (*left > 50.0, top.round() as i32)).collect::<Vec<_>>()
    };
    assert_eq!(rows("Seals dive. ", "Bees hug eggs."), [(true, 191)]);
    assert_eq!(rows("Geese nap. ", "Bees hug eggs."), [(true, 203), (false, 215)]);
    assert_eq!(rows("", "Bees are on another page altogether."), []);
}

#[test]
fn an_accent_goes_on_the_letter_that_is_drawn_after_it() {
    assert_eq!(paragraphs(&[prose(&["G¨odel´s ˆβ is ˜5."])]), ["Gödel´s β\u{302} is ˜5."]);
}

fn any_run() -> impl Strategy<Value = Run> {
    let length = || prop_oneof![9 => -20.0..600.0_f32, 1 => prop::num::f32::ANY];
    let upright = (length(), length()).prop_map(|(x, y)| [10.0, 0.0, 0.0, -10.0, x, y]);
    let matrix = prop_oneof![4 => upright, 1 => prop::array::uniform6(length())];
    ("[a-cA 0-9.#`¨海ﬁ\u{AD}\n-]{0,30}", matrix, length(), 0..3_u32)
        .prop_map(|(text, matrix, width, font)| Run { text, matrix, width, font })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_drawn_no_passage_spans_two_pages(
        drawn in prop::collection::vec(prop::collection::vec(any_run(), 0..30).prop_map(page), 1..5)
    ) {
        let words: String = drawn[0].runs.iter().take(3).map(|run| &*run.text).collect();
        prop_assert!(highlight(&drawn[0], "a", &words).concat().iter().all(|n| n.is_finite()));
        let Ok(document) = read_with(&Info::default(), &drawn) else { return Ok(()) };
        prop_assert_eq!(document.pages.len(), drawn.len());
        let source = Source::new(SourceId(1), Rc::new(document));
        for passage in &source.passages {
            let page = source.document.page_at(passage.span.start);
            prop_assert!(page.is_some());
            prop_assert_eq!(page, source.document.page_at(passage.span.end - 1));
        }
    }
}
