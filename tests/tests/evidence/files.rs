//! Reading text, HTML and Word files as people save them.

use std::io::{Cursor, Write};

use footnote_core::internal::evidence::{Card, FileProblem, MAX_FILE_BYTES};
use footnote_core::{Document, Language, Page, SourceKind};
use footnote_tests::shared;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use zip::write::{SimpleFileOptions, ZipWriter};

fn read(name: &str, bytes: &[u8]) -> Result<Document, FileProblem> {
    footnote_documents::read(name, bytes).map(|(document, _)| document)
}

fn zipped(parts: &[(&str, &str)]) -> std::io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(format!("word/{name}.xml"), SimpleFileOptions::default())?;
        archive.write_all(xml.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

const TEXT: &str = "# Tea 茶\n\nIt costs €3 a cup in the old town.\n";

#[test]
fn every_unicode_encoding_and_line_end_reads_the_same() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    for end in ["\n", "\r\n", "\r"] {
        for mark in ["", "\u{FEFF}"] {
            let text = format!("{mark}{}", TEXT.replace('\n', end));
            let files: [Vec<u8>; 3] = [
                text.clone().into(),
                utf16(&text, u16::to_le_bytes),
                utf16(&text, u16::to_be_bytes),
            ];
            for bytes in files {
                let document = read("tea.md", &bytes).unwrap();
                assert_eq!((&*document.title, &*document.text), ("Tea 茶", TEXT));
            }
        }
    }
}

#[test]
fn a_title_is_the_first_heading_or_else_the_whole_name() {
    let title = |text: &str| read("smith.et.al.2024.txt", text.as_bytes()).unwrap().title;
    assert_eq!(title("No heading."), "smith.et.al.2024.txt");
    assert_eq!(title("```\n# a comment\n```\n## [Real](x) one\nText."), "Real one");
    assert_eq!(title("---\ntitle: \"Declared\"\n---\n## Later\nText."), "Declared");
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_reason() {
    let cases: [(&[u8], _); 8] = [
        (b"", FileProblem::Empty),
        (b"\xEF\xBB\xBF \r\n", FileProblem::Empty),
        (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", FileProblem::UnknownFormat),
        (&zipped(&[("other", "")]).unwrap(), FileProblem::UnknownFormat),
        (b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", FileProblem::OldFormat),
        (b"{\\rtf1 Words.}", FileProblem::OldFormat),
        (b"\xFF\xFE\0\0a\0\0\0", FileProblem::UnknownEncoding),
        (&vec![0; MAX_FILE_BYTES + 1], FileProblem::TooLarge),
    ];
    for (bytes, problem) in cases {
        assert_eq!(read("file", bytes), Err(problem));
    }
    let unclosed = zipped(&[("document", "<w:p><w:r><w:t>Half")]).unwrap();
    for bytes in [&unclosed, &unclosed[..40]] {
        assert!(matches!(read("cut.docx", bytes), Err(FileProblem::Corrupt(_))));
    }
}

#[test]
fn an_older_encoding_is_read_and_named_and_so_is_damage() {
    let cases: [(&[u8], _, _); 6] = [
        (b"\xB9\xAB\xCB\xBE\xCA\xD5\xC8\xEB\xD4\xF6\xB3\xA4\xC1\xCB\xA3\xACQ3 \xCA\xD0\xB3\xA1\xBA\xDC\xB4\xF3\xA1\xA3", "公司收入增长了，Q3 市场很大。", "Read as GBK."),
        (b"\x93Caf\xE9\x94 costs \x803 \x96 tr\xE8s cher, se\xF1or.", "“Café” costs €3 – très cher, señor.", "Read as windows-1252."),
        (b"Un caf\xE9", "Un café", "Read as windows-1252."),
        (b"\xA4\xBD\xA5q\xA6\xAC\xA4J\xBCW\xAA\xF8\xA4F\xA1A\xA5\xAB\xB3\xF5\xAB\xDC\xA4j\xA1C", "公司收入增長了，市場很大。", "Read as Big5."),
        (b"\x89\xEF\x8E\xD0\x82\xCC\x94\x84\x8F\xE3\x82\xCD\x90L\x82\xD1\x82\xDC\x82\xB5\x82\xBD\x81B", "会社の売上は伸びました。", "Read as Shift_JIS."),
        (b"Un caf\xC3\xA9 tr\xC3\xA8s cher \xC3", "Un café très cher �", "Damaged characters, shown as �: 1."),
    ];
    for (bytes, text, remark) in cases {
        let (document, remarks) = footnote_documents::read("old.txt", bytes).unwrap();
        assert_eq!((&*document.text, &*remarks.describe(Language::English)), (text, remark));
    }
}

#[test]
fn a_web_page_gives_what_it_says_and_none_of_its_code() {
    let html = "<!DOCTYPE html><title>Otters &amp; kelp</title><style>p{}</style>\
        <script>let a = '<p>Code.</p>'</script><nav><nav>Menu</nav>Menu</nav><h2>Diet</h2>\
        <p>They <b>eat</b>\n 10<sup>3</sup> ur&shy;chins.<p>Daily.<div hidden><div>No.</div>No.</div>\
        <ul><li><p>One<li>Two</ul>\
        <table><tr><th colspan=2>Bay<th>Count<tr><td>A<td>a|b<td><p>7</p></table>After.";
    let page = read("saved", html.as_bytes()).unwrap();
    assert_eq!(page.title, "Otters & kelp");
    assert_eq!(
        page.text,
        "## Diet\n\nThey eat 10³ urchins.\n\nDaily.\n\n- One\n\n- Two\n\n\
         | Bay |  | Count |\n|---|---|---|\n| A | a\\|b | 7 |\n\nAfter.\n\n"
    );
}

#[test]
fn a_word_file_gives_its_headings_tables_and_notes_with_changes_accepted() {
    let run = |text: &str| format!("<w:r><w:t>{text}</w:t></w:r>");
    let cell = |text| format!("<w:tc><w:p>{}</w:p></w:tc>", run(text));
    let body = [
        "<w:body><w:p><w:pPr><w:pStyle w:val='1'/></w:pPr>",
        &run("Q&amp;A"),
        "</w:p><w:p>",
        &run("It is "),
        "<w:del><w:r><w:delText>9</w:delText></w:r></w:del><w:ins>",
        &run("1&#48;"),
        "</w:ins><w:r><w:rPr><w:vertAlign w:val='superscript'/></w:rPr><w:t>3</w:t></w:r>",
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden</w:t></w:r>",
        &run(" m."),
        "<w:r><w:footnoteReference w:id='2'/></w:r></w:p><w:tbl><w:tr>",
        &cell("Bay"),
        &cell("7"),
        "</w:tr></w:tbl></w:body>",
    ];
    let note =
        format!("<w:footnote w:id='2'><w:p><w:footnoteRef/>{}</w:p></w:footnote>", run("Roughly."));
    let styles = "<w:style w:styleId='1'><w:name w:val='heading 1'/></w:style>";
    let file = zipped(&[("document", &body.concat()), ("styles", styles), ("footnotes", &note)]);
    let document = read("letter.docx", &file.unwrap()).unwrap();
    assert_eq!(document.title, "Q&A");
    assert_eq!(
        document.text,
        "# Q&A\n\nIt is 10³ m.[2]\n\n| Bay | 7 |\n|---|---|\n\n[2] Roughly.\n\n"
    );
}

#[test]
fn a_real_word_file_and_web_page_give_their_text() {
    let Some(folder) = shared("data/documents") else { return };
    let file = |name: &str| read(name, &std::fs::read(folder.join(name)).unwrap()).unwrap();
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).collect::<String>();
    let word = letters(&file("office/openchain-2.0-zh-hans.docx").text);
    for paragraph in file("with-truth/openchain-2.0-zh-hans.txt").text.lines() {
        assert!(word.contains(&letters(paragraph)), "{paragraph}");
    }
    let duck = file("office/wikipedia-duck.html");
    assert_eq!(duck.title, "Duck - Wikipedia");
    assert!(duck.text.contains("Duck is the common name for numerous species of waterfowl"));
    assert!(duck.text.contains("\n## Etymology\n") && !duck.text.contains("mw-parser-output"));
}

#[test]
fn a_long_text_is_kept_in_parts_whose_pages_keep_their_numbers() {
    let mut document = Document::new(SourceKind::File, "Book", "");
    for number in 1..=30 {
        let mut page = Page::default();
        page.start = document.text.len();
        document.pages.push(page);
        document.text += &format!("Page {number}. {}\n\n", "字".repeat(30_000));
    }
    let (card, parts) = Card::of(document.clone());
    assert_eq!((card.parts.len(), &*parts[2].title), (3, "Book (3/3)"));
    assert!(parts.iter().map(|part| &*part.text).collect::<String>() == document.text);
    assert_eq!(parts[2].page_at(parts[2].text.find("Page 29.").unwrap()), Some(29));
}

/// Tags of both formats, in any order and nesting.
fn any_markup() -> impl Strategy<Value = String> {
    let piece = "</?(table|tr|td|tbl|tc|p|t|r|h1|li|sup|pre|nav|del|gridSpan)( (val|colspan)='[0-9]{1,3}')?/?>\
                 |[a1 |海&;#\n]{1,4}";
    prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_read_or_refused(
        bytes in prop::collection::vec(any::<u8>(), 0..40),
        markup in any_markup(),
        at in any::<prop::sample::Index>(),
    ) {
        let word = zipped(&[("document", &markup)]).unwrap();
        let mut damaged = word.clone();
        damaged.iter_mut().skip(at.index(word.len())).zip(&bytes).for_each(|(old, new)| *old = *new);
        let files = [("a.txt", &*bytes), ("a.html", &bytes), ("a.html", markup.as_bytes()), ("a.docx", &word), ("a.docx", &damaged)];
        for document in files.into_iter().filter_map(|(name, bytes)| read(name, bytes).ok()) {
            prop_assert!(!document.text.trim().is_empty() && !document.text.contains(['\0', '\r']));
        }
    }
}
