//! Dropping running headers, footers and page numbers.

use std::collections::{BTreeSet, HashMap};

use super::Sheet;
use super::lines::Line;

/// The part of a page's height, at the top and at the bottom, in which they can stand.
const MARGIN: f32 = 0.2;
/// In ems: at least this much lies between their baseline and the body's.
const CLEARANCE: f32 = 1.7;
/// More lines than this together are body text.
const MAX_LINES: usize = 4;
/// A line runs if it is on this many pages, or on both of two.
const REPEATS: usize = 3;

/// Drops the lines that stand apart in a margin and recur there, the same but for the page number.
pub(super) fn drop_running_lines(sheets: &mut [Sheet], body_size: f32) {
    let mut pages_with: HashMap<String, usize> = HashMap::new();
    for (number, sheet) in (1..).zip(&*sheets) {
        let lines = in_margins(sheet, body_size);
        let forms: BTreeSet<_> = lines.iter().flat_map(|(_, line)| forms(line, number)).collect();
        forms.into_iter().for_each(|form| *pages_with.entry(form).or_default() += 1);
    }
    let enough = sheets.len().clamp(2, REPEATS);
    let running = (1..).zip(&*sheets).map(|(number, sheet)| {
        let recurs = |form: &String| pages_with.get(form).is_some_and(|&pages| pages >= enough);
        let lines = in_margins(sheet, body_size).into_iter().filter(|(_, line)| {
            is_page_number(&line.text, number) || forms(line, number).iter().any(recurs)
        });
        lines.map(|(at, _)| at).collect::<Vec<_>>()
    });
    let running: Vec<_> = running.collect();
    // With nothing else on any page, they are the text.
    if sheets.iter().zip(&running).all(|(sheet, lines)| sheet.upright.len() == lines.len()) {
        return;
    }
    for (sheet, lines) in sheets.iter_mut().zip(running) {
        let mut positions = 0..;
        sheet.upright.retain(|_| positions.next().is_some_and(|at| !lines.contains(&at)));
    }
}

/// Whether `line` is near the top or the bottom of `sheet`.
pub(super) fn is_outer(line: &Line, sheet: &Sheet) -> bool {
    !(MARGIN..1.0 - MARGIN).contains(&(line.y / sheet.height))
}

/// The first and the last group of lines, with their positions, if they are few and small.
fn in_margins(sheet: &Sheet, body_size: f32) -> Vec<(usize, &Line)> {
    let mut lines: Vec<_> = sheet.upright.iter().enumerate().collect();
    lines.sort_by_key(|(_, line)| line.y as i32);
    let mut groups = lines.chunk_by(|(_, a), (_, b)| b.y - a.y < CLEARANCE * a.size.min(b.size));
    let outer = [groups.next(), groups.next_back()].into_iter().flatten().filter(|group| {
        group.len() <= MAX_LINES && group.iter().all(|(_, line)| is_outer(line, sheet))
    });
    // A larger line is a title, such as that of several slides.
    outer.flatten().copied().filter(|(_, line)| line.size < 1.25 * body_size).collect()
}

/// The line's words, and those words with each number in turn counted from the page's own.
fn forms(line: &Line, page: i64) -> Vec<String> {
    const MAX_NUMBERS: usize = 12;
    let words: Vec<_> =
        line.text.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty()).collect();
    let letters: String = line.text.chars().filter(|c| c.is_alphabetic()).collect();
    let counted = words.iter().enumerate().take(MAX_NUMBERS).filter_map(|(at, word)| {
        let offset = i64::from(word.parse::<u32>().ok()?) - page;
        let mut others = words.clone();
        others.remove(at);
        Some(format!("{letters} {} {offset:+}", others.join(" ")))
    });
    counted.chain([format!("{letters} {}", words.join(" "))]).collect()
}

fn is_page_number(text: &str, page: i64) -> bool {
    let bare = text.trim_matches(['-', '–', '—', ' ']);
    bare.parse() == Ok(page) || bare.chars().all(|c| "ivx".contains(c))
}
