//! Putting a page's lines in the order of reading.
//!
//! Position decides between columns, and between parts with blank space between them. Within such
//! a part the order of drawing stands, since it keeps formulae and table cells together.

use super::lines::{Line, Piece};

/// In ems: a column's lines are at least this long, and most table cells are not.
const PROSE_WIDTH: f32 = 10.0;
/// So many lines side by side make two columns.
const COLUMN_LINES: usize = 3;
/// In ems: how far a line may stick out of its column.
const OVERHANG: f32 = 1.5;
/// In ems: baselines further apart have blank space between them.
const BLANK: f32 = 2.0;
/// How often a column may be split again.
const MAX_DEPTH: usize = 4;

/// A line, after its place in the order of drawing.
type Drawn = (usize, Line);

pub(super) fn for_reading(lines: Vec<Line>) -> Vec<Line> {
    let mut drawn: Vec<Drawn> = lines.into_iter().enumerate().collect();
    drawn.sort_by_key(|(_, line)| line.y as i32);
    let mut ordered = Vec::new();
    push_columns(drawn, MAX_DEPTH, &mut ordered);
    ordered
}

/// `lines` run from the top down, here and below.
fn push_columns(lines: Vec<Drawn>, depth: usize, ordered: &mut Vec<Line>) {
    let Some(gutter) = gutter(&lines).filter(|_| depth > 0) else {
        return push_parts(lines, ordered);
    };
    // Lines across the gutter, then the two columns under them; and so on down the page.
    let mut zones: Vec<[Vec<Drawn>; 3]> = Vec::new();
    let mut zone: [Vec<Drawn>; 3] = Default::default();
    for (turn, line) in lines {
        if crosses(&line, gutter) {
            if zone.iter().skip(1).any(|column| !column.is_empty()) {
                zones.push(std::mem::take(&mut zone));
            }
            let [across, ..] = &mut zone;
            across.push((turn, line));
        } else {
            let [_, left, right] = &mut zone;
            let (before, after) = line.pieces.into_iter().partition(|p| is_left_of(p, gutter));
            left.extend(Line::of(before).map(|line| (turn, line)));
            right.extend(Line::of(after).map(|line| (turn, line)));
        }
    }
    for part in zones.into_iter().chain([zone]).flatten() {
        push_columns(part, depth - 1, ordered);
    }
}

fn push_parts(lines: Vec<Drawn>, ordered: &mut Vec<Line>) {
    let (mut part, mut last_y) = (0, f32::MIN);
    let numbered = lines.into_iter().map(|(turn, line)| {
        part += usize::from(line.y - last_y > BLANK * line.size);
        last_y = line.y;
        ((part, turn), line)
    });
    let mut numbered: Vec<_> = numbered.collect();
    numbered.sort_by_key(|&(place, _)| place);
    ordered.extend(numbered.into_iter().map(|(_, line)| line));
}

/// The `x` that most often lies between two stretches of prose that stand side by side.
fn gutter(lines: &[Drawn]) -> Option<f32> {
    // More than a page has columns, and it keeps the search linear.
    const NEIGHBOURS: usize = 8;
    let prose: Vec<_> = lines.iter().flat_map(|(_, line)| &line.pieces).collect();
    let prose: Vec<_> = prose.into_iter().filter(|piece| is_prose(piece)).collect();
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    for (at, a) in prose.iter().enumerate() {
        for b in prose.iter().skip(at + 1).take(NEIGHBOURS) {
            let (start, end) = (a.right.min(b.right) as i32, a.left.max(b.left) as i32);
            if start < end && (a.y - b.y).abs() < 0.8 * a.size {
                starts.push(start);
                ends.push(end);
            }
        }
    }
    starts.sort_unstable();
    ends.sort_unstable();
    let pairs = |x: i32| starts.partition_point(|&s| s < x) - ends.partition_point(|&e| e < x);
    let best = ends.iter().rev().copied().max_by_key(|&x| pairs(x))?;
    (pairs(best) >= COLUMN_LINES).then_some(best as f32 - 1.0)
}

/// Whether `line` belongs to neither column: a title, say, or a row of a wide table.
fn crosses(line: &Line, gutter: f32) -> bool {
    let slack = OVERHANG * line.size;
    let spans = |left: f32, right: f32| left < gutter - slack && right > gutter + slack;
    let is_row = line.pieces.len() > 2 && !line.pieces.iter().any(is_prose);
    (is_row && spans(line.left, line.right)) || line.pieces.iter().any(|p| spans(p.left, p.right))
}

fn is_left_of(piece: &Piece, gutter: f32) -> bool {
    piece.left.midpoint(piece.right) < gutter
}

fn is_prose(piece: &Piece) -> bool {
    piece.right - piece.left >= PROSE_WIDTH * piece.size
}
