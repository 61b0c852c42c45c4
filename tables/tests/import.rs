//! Files as people save them, against the SQL of a clean one.

#![cfg(test)]
#![cfg(not(target_arch = "wasm32"))]

use std::io::{Cursor, Write};

use footnote_tables::{MAX_ROWS, Problem, import};
use proptest::prelude::*;

const CLEAN: &str = "town,zip,day,total\nZürich,08001,2024-01-31,1234.5\nLyon,69001,2024-02-01,-7\nSão Paulo,01000,2024-03-02,\n";
const CLEAN_SQL: &str = r#"CREATE TABLE "sales" (
  "town" TEXT,
  "zip" TEXT,
  "day" TEXT,
  "total" REAL
);INSERT INTO "sales" VALUES
('Zürich','08001','2024-01-31',1234.5),
('Lyon','69001','2024-02-01',-7),
('São Paulo','01000','2024-03-02',NULL);"#;

struct Read {
    sql: String,
    doubts: String,
}

fn try_read(bytes: impl AsRef<[u8]>) -> Result<Read, Problem> {
    let mut sql = String::new();
    let tables = import("sales.csv", bytes.as_ref(), |more| sql += more)?;
    let doubts = tables.iter().flat_map(|table| &table.notes).filter(|note| note.is_doubt);
    Ok(Read { sql, doubts: doubts.map(|note| note.words.english.as_str()).collect() })
}

fn read(bytes: impl AsRef<[u8]>) -> Read {
    try_read(bytes).unwrap()
}

impl Read {
    fn rows(&self) -> String {
        self.sql.split_once("VALUES\n").unwrap().1.trim_end_matches(';').replace(",\n", " ")
    }

    fn columns(&self) -> Vec<&str> {
        self.sql
            .lines()
            .filter_map(|line| Some(line.strip_prefix("  \"")?.rsplit_once('"')?.0))
            .collect()
    }
}

#[track_caller]
fn assert_clean(bytes: impl AsRef<[u8]>) {
    let Read { sql, doubts } = read(&bytes);
    assert_eq!((&*sql, &*doubts), (CLEAN_SQL, ""), "{}", String::from_utf8_lossy(bytes.as_ref()));
}

fn with(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(CLEAN.to_owned(), |text, (old, new)| text.replace(old, new))
}

/// A workbook from each sheet's name and rows of `<c>` elements. Style 1 is a date, 2 is `00000`.
fn workbook(sheets: &[(&str, &[String])]) -> Vec<u8> {
    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let link = |id: usize, kind, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{KIND}/{kind}" Target="{target}"/>"#)
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        list += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
        let rows = rows.join("</row><row>");
        add(
            &format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData><row>{rows}</row></sheetData></worksheet>"),
        );
    }
    add(
        "_rels/.rels",
        format!("<Relationships>{}</Relationships>", link(0, "officeDocument", "xl/workbook.xml")),
    );
    add(
        "xl/workbook.xml",
        format!(r#"<workbook xmlns:r="{KIND}"><sheets>{list}</sheets></workbook>"#),
    );
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    let formats = r#"<numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>"#;
    let styles = r#"<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs>"#;
    add("xl/styles.xml", format!("<styleSheet>{formats}{styles}</styleSheet>"));
    zip.finish().unwrap().into_inner()
}

fn texts(cells: &[&str]) -> String {
    cells.iter().map(|text| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)).collect()
}

fn number(style: u8, value: &str) -> String {
    format!(r#"<c s="{style}"><v>{value}</v></c>"#)
}

fn clean_workbook() -> Vec<u8> {
    let rows = [
        texts(&["Sales, first quarter"]),
        String::new(),
        texts(&["town", "zip", "day", "total"]),
        texts(&["Zürich"]) + &number(2, "8001") + &number(1, "45322") + &number(0, "1234.5"),
        texts(&["Lyon", "69001", "1 Feb 2024"]) + "<c><f>1-8</f><v>-7</v></c>",
        texts(&["São Paulo", "01000"]) + &number(1, "45353"),
        texts(&["Total", "", ""]) + &number(0, "1227.5"),
    ];
    workbook(&[("Sheet1", &rows), ("Sheet2", &[])])
}

#[test]
fn separators_quotes_and_line_ends_change_nothing() {
    for changes in [
        &[][..],
        &[(",", ";"), ("1234.5", "1.234,5")],
        &[(",", "\t"), ("1234.5", "1 234,5")],
        &[(",", "|")],
        &[(",", " , "), ("Lyon", " \"Lyon\"")],
        &[("\n", "\r\n"), ("town", "\u{feff}sep=,\r\ntown")],
        &[("\n", "\r")],
        &[("\n", ",\n\n")],
        &[("08001", "=\"08001\"")],
    ] {
        assert_clean(with(changes));
    }
    assert_eq!(read("id,tags\n1,a;b\n2,c;d\n").rows(), "(1,'a;b') (2,'c;d')");
    assert_eq!(read("price\n1,5\n2\n2,25\n").rows(), "(1.5) (2) (2.25)");
    assert_eq!(
        read("a,b\n\"x\r\n\"\"y\"\"\",\"Best\" buy\n").rows(),
        "('x\n\"y\"','\"Best\" buy')"
    );
}

#[test]
fn encodings_change_nothing() {
    assert_clean(encoding_rs::WINDOWS_1252.encode(CLEAN).0);
    for mark in ["", "\u{feff}"] {
        let units = || mark.encode_utf16().chain(CLEAN.encode_utf16());
        assert_clean(Vec::from_iter(units().flat_map(u16::to_le_bytes)));
        assert_clean(Vec::from_iter(units().flat_map(u16::to_be_bytes)));
    }
    let chinese = encoding_rs::GBK
        .encode("城市,日期,金额\n北京,2024年1月5日,12元\n上海,2024年12月6日,7元\n")
        .0;
    assert_eq!(read(chinese).rows(), "('北京','2024-01-05',12) ('上海','2024-12-06',7)");
}

#[test]
fn one_bad_byte_in_utf8_costs_only_itself_and_is_named() {
    let table = read(["town,staff\nZürich,9\nMálaga,7\nA".as_bytes(), b"\xff,8\n"].concat());

    assert_eq!(table.rows(), "('Zürich',9) ('Málaga',7) ('A�',8)");
    assert!(table.doubts.contains("not UTF-8"), "{}", table.doubts);
}

#[test]
fn titles_totals_and_footnotes_are_left_out() {
    for above in
        ["Sales\n", "Sales, 2024\n\n", "Sales,,,\n,,,\n", "Shop:,North\nMade:,2024-04-01\n"]
    {
        for below in [
            "",
            "Total,,,1227.5\n",
            "Total (all towns),,,1227.5\n",
            "Total sales,,,1227.5\n",
            "\nChecked by Ann\n",
            "Source: tills\n",
            "town,zip,day,total\n",
        ] {
            assert_clean([above, CLEAN, below].concat());
        }
    }
    assert_clean(with(&[("total\n", "total\n,,-,EUR\n")]));
    assert_clean(format!("```csv\n{CLEAN}```\n"));
    let firm = read("firm,staff\nShell,9\nBP,7\nTotal,10\n");
    assert!(firm.rows().ends_with("('Total',10)") && firm.doubts.starts_with("Line 4"));
}

#[test]
fn spellings_of_numbers_and_dates_change_nothing() {
    for (total, loss) in
        [("\"$1,234.5\"", "($7)"), ("1'234.5", "−7"), ("１２３４．５", "－７"), ("1234.5 €", "7-")]
    {
        assert_clean(with(&[
            ("1234.5", total),
            (",-7", &format!(",{loss}")),
            ("02,\n", "02,N/A\n"),
        ]));
    }
    for [first, second, third] in [
        ["31/01/2024", "01/02/2024", "2/3/2024"],
        ["31/01/24", "01/02/24", "02/03/24"],
        ["1/31/24", "2/1/24", "3/2/24"],
        ["31.01.2024", "01.02.24", "2.3.2024"],
        ["\"Jan 31st, 2024\"", "01-Feb-24", "Saturday 2 March 2024"],
        ["2024/1/31", "2024-02-01T00:00:00", "2024-03-02 12:00 AM"],
    ] {
        assert_clean(with(&[("2024-01-31", first), ("2024-02-01", second), ("2024-03-02", third)]));
    }
    assert_eq!(
        read("at\n1/31/2024 1:05 PM\n2/1/2024\n").rows(),
        "('2024-01-31 13:05:00') ('2024-02-01 00:00:00')"
    );
}

#[test]
fn what_only_looks_like_a_number_or_date_stays_as_it_is() {
    for text in [
        "+441234567890",
        "12345678901234567890",
        "2310009E13",
        "038.9",
        "1.2.10",
        "2023-02-29",
        "NA",
    ] {
        assert_eq!(read(format!("a,b\nx,{text}\n")).rows(), format!("('x','{text}')"));
    }
}

#[test]
fn an_ambiguity_is_settled_by_other_columns_or_else_named_with_its_line() {
    let settled = read("a;b;c;d\n1.234;0,5;01/02/2024;13/02/2024\n");
    assert_eq!((&*settled.rows(), &*settled.doubts), ("(1234,0.5,'2024-02-01','2024-02-13')", ""));
    for (text, rows, doubt) in [
        ("a,b\nx,01/02/2024\n", "('x','01/02/2024')", "“01/02/2024” on line 2"),
        ("a,b\nx,24-01-31\ny,24-02-15\n", "('x','24-01-31') ('y','24-02-15')", "year first"),
        ("a,b\nx,\"1,234\"\n", "('x',1234)", "read as 1234, but could mean 1.234"),
        ("a;b\nx;1,234\n", "('x',1.234)", "read as 1.234, but could mean 1234"),
        ("a,b\nx,$5\ny,€5\n", "('x','$5') ('y','€5')", "mixes units"),
        ("a,b\nx,5\ny,6\nz,<1\n", "('x',5) ('y',6) ('z','<1')", "“<1” on line 4"),
        ("a,b,c\nx,5,6\ny,7\n", "('x',5,6) ('y',7,NULL)", "from line 3"),
        ("a,date\nx,45322\n", "('x',45322)", "day numbers"),
        ("a,b\nx,one\0two\n", "('x','one\u{fffd}two')", "not UTF-8 text"),
        ("x,5\ny,7\n", "('x',5) ('y',7)", "looks like data"),
    ] {
        let read = read(text);
        assert_eq!(read.rows(), rows);
        assert!(read.doubts.contains(doubt), "{}", read.doubts);
    }
}

#[test]
fn every_column_gets_a_name_of_its_own() {
    assert_eq!(read(",n,N,\"a\n\"\"b\"\n1,2,3,4\n").columns(), ["column_1", "n", "N_2", "a \"\"b"]);
    assert_eq!(read(",value\n0,5\n1,6\n").columns(), ["column_1", "value"]);
    assert_eq!(read("land,2020,2022\nPeru,5,6\n").columns(), ["land", "2020", "2022"]);
}

#[test]
fn a_workbook_reads_as_the_clean_file_and_gives_a_table_for_each_sheet() {
    assert_clean(clean_workbook());
    let rows = [
        texts(&["a", "b"]),
        number(0, "1.234") + r#"<c t="e"><v>#DIV/0!</v></c>"#,
        number(0, "2") + "<c><f>A3</f></c>",
    ];
    let both = read(workbook(&[("2024 Q1", &rows), ("2024-Q1", &rows)]));
    assert!(both.sql.ends_with("INSERT INTO \"table_2024_Q1_2\" VALUES\n(1.234,NULL),\n(2,NULL);"));
    assert!(both.doubts.contains("NULL: 2, from line 2"));
}

#[test]
fn a_broken_or_oversized_file_is_refused_with_the_reason() {
    for (bytes, problem) in [
        (&b" \n,,\n"[..], Problem::Empty),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", Problem::NotATable),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", Problem::OldOrLocked),
        (b"a,b\n1,2\n3,\"four\n5,6\n", Problem::OpenQuote(3)),
        (b"a,b\n1,\"two\n3,\"4\"\n", Problem::OpenQuote(2)),
        (b"a,b\nx,2\nSmith, John,3\ny,4\n", Problem::ExtraCell(3)),
        ("a\n".repeat(MAX_ROWS + 200).as_bytes(), Problem::TooManyRows),
        ("a,".repeat(3_000).as_bytes(), Problem::TooLarge),
    ] {
        assert_eq!(try_read(bytes).err(), Some(problem));
    }
    assert!(matches!(try_read(&clean_workbook()[..500]), Err(Problem::Damaged(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_give_sql_with_closed_quotes_or_a_problem(
        bytes in prop_oneof![any::<Vec<u8>>(), "([0-9]{1,4}|[-+.,;:/()\"'\n\r\t $%eT年é]|Jan|PM|Total){0,40}".prop_map(String::into_bytes)],
    ) {
        let sql = try_read(bytes).map(|read| read.sql).unwrap_or_default();
        let open = sql.chars().fold(None, |open, c| match open {
            None => Some(c).filter(|c| "'\"".contains(*c)),
            _ => open.filter(|&mark| mark != c),
        });
        prop_assert!(open.is_none() && !sql.contains('\0'));
    }
}

#[test]
fn what_could_be_read_two_ways_is_named() {
    for (file, doubt) in [
        ("Ort\tEinwohner\nA\t16.012\nB\t7.400\n", "could mean 16012"),
        ("Staff list,March,\nname,town,role\nAda,Lyon,chair\nBo,Oslo,clerk\n", "If it is a title"),
        (",2023,,2024,\ntown,in,out,in,out\nLyon,1,2,3,4\nOslo,5,6,7,8\n", "part of the header"),
        ("firm,rank\nShell,1\nEni,2\nTotal,3\n", "may be a total"),
    ] {
        let Read { doubts, .. } = read(file);
        assert!(doubts.contains(doubt), "{file}: {doubts}");
    }
}

#[test]
fn versions_keep_their_spelling_and_rates_stay_numbers() {
    let rows = read("app_version,conversion\n1.10,1.10\n1.1,1.5\n").rows();
    assert_eq!(rows, "('1.10',1.10) ('1.1',1.5)");
}
