//! Joining runs into lines.

use std::collections::BTreeMap;

use super::{Run, commonest};
use crate::characters::{is_right_to_left, push_clean, push_raised};

/// In ems: a wider gap between two runs is a space.
const SPACE: f32 = 0.15;
/// In ems: a wider gap may be the gutter between two columns.
const GUTTER: f32 = 0.8;
/// In ems: a wider gap parts the cells of a table, and is written as a tab.
const CELL_GAP: f32 = 1.6;
/// Angles are told apart in steps of this many degrees.
const ANGLE_STEP: f32 = 15.0;

/// A stretch of a line with no wide gap in it.
#[derive(Debug, Clone)]
pub(super) struct Piece {
    pub text: String,
    pub left: f32,
    pub right: f32,
    /// The baseline, size and font of its longest run.
    pub y: f32,
    pub size: f32,
    pub font: u32,
    longest_run: usize,
}

/// Pieces that were drawn one after another, on one baseline. It may cross columns.
#[derive(Debug, Clone)]
pub(super) struct Line {
    /// From left to right.
    pub pieces: Vec<Piece>,
    pub text: String,
    pub left: f32,
    pub right: f32,
    /// The baseline, size and font of its longest piece.
    pub y: f32,
    pub size: f32,
    pub font: u32,
}

/// The lines at each angle, in the order of drawing, and measured as if turned upright.
pub(super) fn by_angle(runs: &[Run]) -> BTreeMap<i32, Vec<Line>> {
    let mut angles: BTreeMap<i32, Vec<Piece>> = BTreeMap::new();
    let mut after_space = false;
    for run in runs {
        if run.text.trim().is_empty() {
            after_space |= !run.text.is_empty();
            continue;
        }
        let [a, b, ..] = run.matrix;
        let angle = (b.atan2(a).to_degrees() / ANGLE_STEP).round();
        let Some(piece) = Piece::of(run, angle * ANGLE_STEP) else { continue };
        let pieces = angles.entry(angle as i32).or_default();
        let is_spaced = after_space || run.text.starts_with(char::is_whitespace);
        after_space = run.text.ends_with(char::is_whitespace);
        match pieces.last_mut() {
            Some(last) if last.is_repeated_by(&piece) => {}
            Some(last) if last.is_level_with(&piece) && last.reaches(&piece, -1.0, GUTTER) => {
                last.append(&piece, is_spaced);
            }
            _ => pieces.push(piece),
        }
    }
    let lines = |pieces| {
        let pieces = join_touching(pieces);
        pieces.chunk_by(Piece::is_level_with).filter_map(|row| Line::of(row.to_vec())).collect()
    };
    angles.into_iter().map(|(angle, pieces)| (angle, lines(pieces))).collect()
}

/// Some programs draw a line's italics or links after the rest, and leave holes for them.
fn join_touching(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut placed: Vec<_> = pieces.into_iter().enumerate().collect();
    placed.sort_by_key(|(_, piece)| (piece.y.round() as i32, piece.left as i32));
    placed.dedup_by(|(next_turn, next), (turn, last)| {
        let is_repeat = last.is_repeated_by(next);
        let touches = (last.y - next.y).abs() < 1.0 && last.reaches(next, -0.5, 0.5);
        if touches && !is_repeat {
            last.append(next, false);
        }
        if touches || is_repeat {
            *turn = (*turn).min(*next_turn);
        }
        touches || is_repeat
    });
    placed.sort_by_key(|&(turn, _)| turn);
    placed.into_iter().map(|(_, piece)| piece).collect()
}

impl Piece {
    fn of(run: &Run, degrees: f32) -> Option<Self> {
        let [_, _, c, d, x, y] = run.matrix;
        let (sin, cos) = degrees.to_radians().sin_cos();
        let (left, y, size) = (x * cos + y * sin, y * cos - x * sin, (c * sin - d * cos).abs());
        let mut text = String::new();
        push_clean(&mut text, &run.text);
        text.truncate(text.trim_end().len());
        let (right, longest_run) = (left + run.width.abs(), text.len());
        let is_sound = !text.is_empty() && (right + y + size).is_finite();
        is_sound.then_some(Self { text, left, right, y, size, font: run.font, longest_run })
    }

    /// Whether the two share a line, as a superscript and its word do.
    fn is_level_with(&self, other: &Self) -> bool {
        let size = self.size.max(other.size).min(1.5 * self.size.min(other.size));
        (self.y - other.y).abs() <= 0.6 * size
    }

    /// Whether `next` starts this many ems after its end.
    fn reaches(&self, next: &Self, from: f32, to: f32) -> bool {
        (from * self.size..=to * self.size).contains(&(next.left - self.right))
    }

    /// Bold and shadows are faked by drawing the same text again, a hair away.
    fn is_repeated_by(&self, next: &Self) -> bool {
        (self.left - next.left).abs() + (self.y - next.y).abs() < 0.15 * self.size
            && self.text == next.text
    }

    fn append(&mut self, next: &Self, is_spaced: bool) {
        let is_raised = next.size < 0.85 * self.size && self.y - next.y > 0.2 * self.size;
        if is_spaced || next.left - self.right > SPACE * self.size {
            push_clean(&mut self.text, " ");
        }
        if is_raised {
            push_raised(&mut self.text, &next.text);
        } else {
            push_clean(&mut self.text, &next.text);
        }
        self.right = self.right.max(next.right);
        // A subscript may be longer than its letter, and a note's mark than its first word.
        let is_main = if (0.85..1.15).contains(&(next.size / self.size)) {
            next.longest_run > self.longest_run
        } else {
            next.longest_run > 4 * self.longest_run
        };
        if is_main {
            (self.y, self.size, self.font) = (next.y, next.size, next.font);
            self.longest_run = next.longest_run;
        }
    }
}

impl Line {
    /// The line of these pieces, unless there are none.
    pub fn of(mut pieces: Vec<Piece>) -> Option<Self> {
        pieces.sort_by_key(|piece| piece.left as i32);
        let main = pieces.iter().max_by_key(|piece| piece.text.len())?;
        let (y, size, font) = (main.y, main.size, main.font);
        let mut in_order: Vec<_> = pieces.iter().collect();
        let letters =
            pieces.iter().flat_map(|each| each.text.chars()).filter(|c| c.is_alphabetic());
        if commonest(letters.map(|c| (is_right_to_left(c), 1))) == Some(true) {
            in_order.reverse();
        }
        let mut text = in_order.first()?.text.clone();
        for [last, next] in in_order.array_windows() {
            let gap = (next.left - last.right).max(last.left - next.right);
            if gap > CELL_GAP * size {
                text.push('\t');
            } else if gap.abs() > SPACE * size {
                text.push(' ');
            }
            push_clean(&mut text, &next.text);
        }
        let left = pieces.first()?.left;
        let right = pieces.iter().map(|piece| piece.right).fold(left, f32::max);
        Some(Self { pieces, text, left, right, y, size, font })
    }
}
