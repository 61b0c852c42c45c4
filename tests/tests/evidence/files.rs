//! Reading text files as people save them.

use footnote_core::internal::evidence::{
    FileProblem, MAX_FILE_BYTES, legacy_encoding, read_text_file,
};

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
                let document = read_text_file("tea.md", &bytes).unwrap();
                assert_eq!((&*document.title, &*document.text), ("Tea 茶", TEXT));
            }
        }
    }
}

#[test]
fn a_title_is_the_first_heading_or_else_the_whole_name() {
    let title = |text: &str| read_text_file("smith.et.al.2024.txt", text.as_bytes()).unwrap().title;
    assert_eq!(title("No heading."), "smith.et.al.2024.txt");
    assert_eq!(title("```\n# a comment\n```\n## [Real](x) one\nText."), "Real one");
    assert_eq!(title("---\ntitle: \"Declared\"\n---\n## Later\nText."), "Declared");
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_reason() {
    let cases: [(&[u8], _); 7] = [
        (b"", FileProblem::Empty),
        (b"\xEF\xBB\xBF \r\n", FileProblem::Empty),
        (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR", FileProblem::Binary),
        (b"%PDF-1.7\n1 0 obj", FileProblem::Binary),
        (b"caf\xE9 au lait", FileProblem::UnknownEncoding),
        (b"\xFF\xFEa\0b", FileProblem::UnknownEncoding),
        (&vec![b'a'; MAX_FILE_BYTES + 1], FileProblem::TooLarge),
    ];
    for (bytes, problem) in cases {
        assert_eq!(read_text_file("file", bytes), Err(problem));
    }
}

#[test]
fn a_legacy_encoding_is_named_only_where_it_is_clear() {
    let cases: [(&str, &[u8], _); 9] = [
        ("gbk", b"\xB9\xAB\xCB\xBE\xCA\xD5\xC8\xEB\xD4\xF6\xB3\xA4\xC1\xCB\xA3\xACQ3 \xCA\xD0\xB3\xA1\xBA\xDC\xB4\xF3\xA1\xA3", Some("gb18030")),
        ("cp1252", b"\x93Caf\xE9\x94 costs \x803 \x96 tr\xE8s cher, se\xF1or.", Some("windows-1252")),
        ("big5", b"\xA4\xBD\xA5q\xA6\xAC\xA4J\xBCW\xAA\xF8\xA4F\xA1A\xA5\xAB\xB3\xF5\xAB\xDC\xA4j\xA1C", None),
        ("shift_jis", b"\x89\xEF\x8E\xD0\x82\xCC\x94\x84\x8F\xE3\x82\xCD\x90L\x82\xD1\x82\xDC\x82\xB5\x82\xBD\x81B", None),
        ("euc_kr", b"\xC8\xB8\xBB\xE7\xC0\xC7 \xB8\xC5\xC3\xE2\xC0\xCC \xC5\xA9\xB0\xD4 \xB4\xC3\xBE\xFA\xBD\xC0\xB4\xCF\xB4\xD9.", None),
        ("cp1251", b"\xC2\xFB\xF0\xF3\xF7\xEA\xE0 \xE2\xFB\xF0\xEE\xF1\xEB\xE0 in 2024, says the annual report of the company.", None),
        ("cp1250", b"Sp\xF3\xB3ka zwi\xEAkszy\xB3a sprzeda\xBF w tym roku.", None),
        ("koi8_r", b"\xF7\xD9\xD2\xD5\xDE\xCB\xC1 \xD7\xD9\xD2\xCF\xD3\xCC\xC1 \xDA\xC1 \xC7\xCF\xC4.", None),
        ("damaged utf-8", b"Un caf\xC3\xA9 tr\xC3\xA8s cher \xC3", None),
    ];
    for (name, bytes, label) in cases {
        assert_eq!(legacy_encoding(bytes), label, "{name}");
    }
}
