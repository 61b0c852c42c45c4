//! The cited sources as BibTeX and RIS, in the report's order.

use super::layout::one_line;
use crate::language::is_ideograph;
use crate::report::numbering::Numbering;
use crate::report::wording;
use crate::{Document, Report, SourceKind};

pub(super) fn bibtex(report: &Report) -> String {
    let entry = |number: usize, document: &Document| {
        let kind = match (document.kind, &document.venue) {
            (SourceKind::Paper, Some(_)) => "article",
            _ => "misc",
        };
        let venue = if kind == "article" { "journal" } else { "howpublished" };
        let authors: Vec<_> = document.authors.iter().map(|name| bibtex_name(name)).collect();
        let mut date = date(document);
        let fields = [
            // The second braces keep a style from changing the case.
            ("title", Some(format!("{{{}}}", tex(wording::title(document))))),
            ("author", Some(authors.join(" and "))),
            (venue, document.venue.as_deref().map(tex)),
            ("year", date.next().map(str::to_owned)),
            ("month", date.next().map(|month| month.trim_start_matches('0').to_owned())),
            ("doi", document.doi.as_deref().map(verbatim)),
            ("url", wording::address(document).as_deref().map(verbatim)),
            ("note", Some(tex(&note(document, report)))),
        ];
        let fields = fields.into_iter().filter_map(|(name, value)| {
            value.filter(|value| !value.is_empty()).map(|v| format!("  {name} = {{{v}}},\n"))
        });
        format!("@{kind}{{{},\n{}}}\n", key(number, document), fields.collect::<String>())
    };
    entries(report, entry).join("\n")
}

pub(super) fn ris(report: &Report) -> String {
    let entry = |number: usize, document: &Document| {
        let kind = match document.kind {
            SourceKind::Paper => "JOUR",
            SourceKind::Web => "ELEC",
            SourceKind::File | SourceKind::ToolResult => "GEN",
        };
        let date: Vec<_> = date(document).collect();
        let mut fields = vec![
            ("TY", Some(kind.to_owned())),
            ("ID", Some(key(number, document))),
            ("TI", Some(wording::title(document).to_owned())),
        ];
        fields.extend(document.authors.iter().map(|name| ("AU", Some(family_name_first(name)))));
        fields.extend([
            ("T2", document.venue.clone()),
            ("PY", date.first().map(|&year| year.to_owned())),
            ("DA", (date.len() > 1).then(|| date.join("/"))),
            ("DO", document.doi.clone()),
            ("UR", wording::address(document)),
            ("N1", Some(note(document, report))),
        ]);
        // A line break in a value would begin a field of its own.
        let lines = fields.into_iter().filter_map(|(tag, value)| {
            let value = one_line(&value?);
            (!value.is_empty()).then(|| format!("{tag}  - {value}\r\n"))
        });
        lines.collect::<String>() + "ER  - \r\n"
    };
    entries(report, entry).join("\r\n")
}

fn entries(report: &Report, entry: impl Fn(usize, &Document) -> String) -> Vec<String> {
    Numbering::of(report).cited().map(|(number, source)| entry(number, &source.document)).collect()
}

/// Such as `smith2024-3`. The source's number makes it unique.
fn key(number: usize, document: &Document) -> String {
    let author = document.authors.first().map(|name| family_name_first(name)).unwrap_or_default();
    let family = author.chars().take_while(|&c| c != ',').filter(char::is_ascii_alphabetic);
    let family = Some(family.collect::<String>().to_lowercase()).filter(|name| !name.is_empty());
    let year = date(document).next().unwrap_or_default();
    format!("{}{year}-{number}", family.as_deref().unwrap_or("source"))
}

/// The year, month and day, as far as they are known.
fn date(document: &Document) -> impl Iterator<Item = &str> {
    let parts = document.date.as_deref().unwrap_or_default().split('-').take(3);
    parts.take_while(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}

fn note(document: &Document, report: &Report) -> String {
    let parts = [document.file_name.as_deref(), wording::coverage(document, report.language)];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// Whether a name has parts that can be told apart: not a body's, and not a Chinese one.
fn is_divisible(name: &str) -> bool {
    let has_and = name.split_whitespace().any(|word| word.eq_ignore_ascii_case("and"));
    !has_and && name.matches(',').count() < 2 && !name.chars().any(is_ideograph)
}

/// `Ada Lovelace` as `Lovelace, Ada`, and PubMed's `Lovelace AK` as `Lovelace, AK`.
fn family_name_first(name: &str) -> String {
    let name = one_line(name);
    let words: Vec<_> = name.split(' ').collect();
    let Some((last, others)) = words.split_last() else { return name };
    if others.is_empty() || name.contains(',') || !is_divisible(&name) {
        return name;
    }
    if last.len() <= 3 && last.bytes().all(|byte| byte.is_ascii_uppercase()) {
        return format!("{}, {last}", others.join(" "));
    }
    // A particle such as "van" belongs to the family name.
    let particle = others.iter().skip(1).position(|word| word.starts_with(char::is_lowercase));
    let (given, family) = words.split_at(particle.map_or(others.len(), |at| at + 1));
    format!("{}, {}", family.join(" "), given.join(" "))
}

fn bibtex_name(name: &str) -> String {
    if is_divisible(name) { tex(&family_name_first(name)) } else { format!("{{{}}}", tex(name)) }
}

/// `text` with no command in it. BibTeX counts even escaped braces, so those are spelled out.
fn tex(text: &str) -> String {
    let escape = |c| match c {
        '&' | '%' | '$' | '#' | '_' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '{' => "\\textbraceleft{}".into(),
        '}' => "\\textbraceright{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        c => c.into(),
    };
    one_line(text).chars().map(escape).collect()
}

/// An address or DOI, which styles print with no unescaping.
fn verbatim(text: &str) -> String {
    let encode = |c| match c {
        '{' | '}' | '\\' | '^' | ' ' => format!("%{:02X}", u32::from(c)),
        c => c.into(),
    };
    one_line(text).chars().map(encode).collect()
}
