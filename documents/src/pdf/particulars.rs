//! A PDF's title, authors and DOI. A wrong one would misattribute every citation, so each is left
//! out unless the page bears it out.

use super::margins::is_outer;
use super::paragraphs::{LARGER, Paragraph, opens_references};
use super::{Info, Sheet, commonest};
use crate::characters::is_wide;
use footnote_core::Document;

const TITLE_BYTES: std::ops::Range<usize> = 8..400;

/// Sets the title and the authors from the first page's `paragraphs`.
pub(super) fn fill(document: &mut Document, info: &Info, paragraphs: &[Paragraph], body_size: f32) {
    let page = letters(&paragraphs.iter().map(|paragraph| &*paragraph.text).collect::<String>());
    let is_printed = |words: &str| {
        let words = letters(words);
        !words.is_empty() && page.contains(&words)
    };
    // One large word is the journal's name, or "Abstract".
    let candidates = paragraphs.iter().enumerate().rev().filter(|(_, paragraph)| {
        paragraph.size >= LARGER * body_size && may_be_title(&paragraph.text)
    });
    let largest = candidates.max_by_key(|(_, paragraph)| paragraph.size.round() as i32);
    let declared = Some(&info.title).filter(|title| may_be_title(title) && is_printed(title));
    if let Some(title) = declared.or(largest.map(|(_, paragraph)| &paragraph.text)) {
        document.title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    }

    let declared = names(&info.author).filter(|names| names.iter().all(|name| is_printed(name)));
    // One name alone could as well be a subtitle.
    let byline = || names(&paragraphs.get(largest?.0 + 1)?.text).filter(|names| names.len() > 1);
    document.authors = declared.or_else(byline).unwrap_or_default();
}

fn may_be_title(text: &str) -> bool {
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    TITLE_BYTES.contains(&text.len()) && (words.count() > 1 || text.contains(is_wide))
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// The names in a list of people, without the marks of their affiliations; none if it holds more.
fn names(list: &str) -> Option<Vec<String>> {
    let list = list.replace(" and ", ",");
    let parts = list.split([',', ';', '&', '，', '、', '\t']);
    let parts = parts.map(|part| part.trim_matches(|c: char| !c.is_alphabetic()));
    let names: Vec<_> = parts.filter(|part| !part.is_empty()).map(str::to_owned).collect();
    (!names.is_empty() && names.iter().all(|name| is_name(name))).then_some(names)
}

fn is_name(text: &str) -> bool {
    if text.chars().all(is_wide) {
        return (2..=3).contains(&text.chars().count());
    }
    let is_particle = |word: &str| matches!(word, "van" | "von" | "de" | "der" | "da" | "di");
    (2..=4).contains(&text.split(' ').count())
        && text.split(' ').all(|word| word.starts_with(char::is_uppercase) || is_particle(word))
        && text.chars().all(|c| c.is_alphabetic() || " .-'’".contains(c))
}

/// The document's own DOI, as against one that it cites: in its `Subject`, or on its first page
/// where that is a paper's, or where the DOI opens a line or stands in a margin.
pub(super) fn doi(info: &Info, first: Option<&Sheet>) -> Option<String> {
    let sheet = first?;
    let lines = || sheet.upright.iter().take_while(|line| !opens_references(&line.text));
    let opens_with = |text: &str, words: &[&str]| {
        let text = text.to_lowercase();
        words.iter().any(|word| text.starts_with(word))
    };
    let is_paper = lines().any(|line| opens_with(&line.text, &["abstract", "摘要"]));
    let own = lines().filter(|line| {
        let is_in_margin = is_outer(line, sheet) && line.y > sheet.height / 2.0;
        is_paper || is_in_margin || opens_with(&line.text, &["doi", "https://doi.org/"])
    });
    let printed = || commonest(own.filter_map(|line| Some((find_doi(&line.text)?, 1))));
    find_doi(&info.subject).or_else(printed)
}

fn find_doi(text: &str) -> Option<String> {
    text.match_indices("10.").find_map(|(at, _)| {
        let word = text.get(at..)?.split(|c: char| !c.is_ascii_graphic()).next()?;
        let doi = word.trim_end_matches(['.', ',', ';', ')', ']']);
        let (registrant, suffix) = doi.strip_prefix("10.")?.split_once('/')?;
        let is_whole = suffix.contains(|c: char| c.is_ascii_digit()) && !doi.ends_with(['-', '/']);
        let is_registrant = registrant.len() >= 4 && registrant.bytes().all(|b| b.is_ascii_digit());
        (is_registrant && is_whole).then(|| doi.to_ascii_lowercase())
    })
}
