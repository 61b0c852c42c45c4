//! Finding a quotation on its page.
//!
//! The stored text differs from what is drawn in its spaces, hyphens and order, so only letters and
//! digits are compared, and a quotation may be found in several stretches.

use std::ops::Range;

use super::{DrawnPage, Run};
use crate::characters::{is_right_to_left, is_wide, push_clean};

/// Fewer letters than this in a row could match by chance.
const MIN_STRETCH: usize = 6;
/// In ems: how far a box reaches above the baseline, and below it.
const ASCENT: f32 = 0.9;
const DESCENT: f32 = 0.25;

/// A letter, and where it is drawn.
struct Letter<'a> {
    letter: char,
    run: &'a Run,
    /// As shares of the run's width.
    along: Range<f32>,
}

/// The boxes that cover `quotation`, as left, top, width and height; none if most of it is not on
/// the page. The text `before` it tells its repeats apart.
pub fn highlight(page: &DrawnPage, before: &str, quotation: &str) -> Vec<[f32; 4]> {
    let drawn: Vec<_> = page.runs.iter().flat_map(letters_of).collect();
    let mut wanted: Vec<_> = letters(before).collect();
    let start = wanted.len();
    wanted.extend(letters(quotation));

    let mut found: Vec<&Letter<'_>> = Vec::new();
    let mut at = start;
    while let Some((past, rest)) = wanted.split_at_checked(at).filter(|(_, rest)| !rest.is_empty())
    {
        let stretch = longest_stretch(&drawn, past, rest);
        if stretch.len() >= MIN_STRETCH.min(wanted.len() - start) {
            found.extend(stretch);
            at += stretch.len();
        } else {
            at += 1;
        }
    }
    if 2 * found.len() < wanted.len() - start {
        return Vec::new();
    }
    found.chunk_by(|a, b| std::ptr::eq(a.run, b.run)).filter_map(cover).collect()
}

/// The drawn letters that match most of the start of `rest`; of equals, most of the end of `past`.
fn longest_stretch<'a>(drawn: &'a [Letter<'a>], past: &[char], rest: &[char]) -> &'a [Letter<'a>] {
    let agree = |(drawn, wanted): &(&Letter<'_>, &char)| drawn.letter == **wanted;
    let candidates = (0..drawn.len()).rev().filter_map(|at| {
        let (earlier, later) = drawn.split_at_checked(at)?;
        let stretch = later.get(..later.iter().zip(rest).take_while(agree).count())?;
        Some((stretch, earlier.iter().rev().zip(past.iter().rev()).take_while(agree).count()))
    });
    candidates.max_by_key(|&(stretch, context)| (stretch.len(), context)).unwrap_or_default().0
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

fn letters_of(run: &Run) -> Vec<Letter<'_>> {
    let mut text = String::new();
    push_clean(&mut text, &run.text);
    let total: f32 = text.chars().map(usual_width).sum();
    let is_reversed = text.contains(is_right_to_left);
    let (mut found, mut end) = (Vec::new(), 0.0);
    for c in text.chars() {
        let start = end;
        end += usual_width(c) / total;
        let along = if is_reversed { 1.0 - end..1.0 - start } else { start..end };
        let placed = |letter| Letter { letter, run, along: along.clone() };
        found.extend(letters(c.encode_utf8(&mut [0; 4])).map(placed));
    }
    found
}

/// In ems. Only a whole run's width is known, so this shares it out.
fn usual_width(c: char) -> f32 {
    match c {
        ' ' | 'i' | 'j' | 'l' | 't' | 'f' | 'r' | 'I' | '.' | ',' | ';' | ':' | '(' | ')' => 0.3,
        'm' | 'w' | 'A'..='Z' => 0.7,
        _ if is_wide(c) => 1.0,
        _ => 0.5,
    }
}

/// The upright box around some letters of one run.
fn cover(letters: &[&Letter<'_>]) -> Option<[f32; 4]> {
    let &Run { matrix: [a, b, c, d, x, y], width, .. } = letters.first()?.run;
    let (from, to) = bounds(letters.iter().flat_map(|each| [each.along.start, each.along.end]));
    let length = width / a.hypot(b);
    let corners = [(from, ASCENT), (from, -DESCENT), (to, ASCENT), (to, -DESCENT)];
    let (left, right) = bounds(corners.iter().map(|(along, up)| x + a * along * length + c * up));
    let (top, bottom) = bounds(corners.iter().map(|(along, up)| y + b * along * length + d * up));
    Some([left, top, right - left, bottom - top]).filter(|all| all.iter().all(|n| n.is_finite()))
}

fn bounds(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), n| (low.min(n), high.max(n)))
}
