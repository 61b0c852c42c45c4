//! Grouping a page's lines into paragraphs and headings.

use super::hyphens::Vocabulary;
use super::lines::Line;
use super::{Sheet, commonest};
use crate::characters::is_wide;
use footnote_core::internal::evidence::{is_stop, lists_references};

/// Text this many times the body's size stands out from it.
pub(super) const LARGER: f32 = 1.15;
/// Anything longer is not a heading.
const HEADING_BYTES: usize = 200;

/// How most of a document's text is set.
#[derive(Debug, Clone, Copy)]
pub(super) struct Body {
    pub size: f32,
    /// From one baseline to the next, in ems.
    leading: f32,
}

pub(super) struct Paragraph {
    pub text: String,
    pub size: f32,
    is_heading: bool,
}

impl Body {
    pub fn of(sheets: &[Sheet]) -> Self {
        let tenths = |value: f32| (value * 10.0).round() as i32;
        let lines = || sheets.iter().flat_map(|sheet| &sheet.upright);
        let size = commonest(lines().map(|line| (tenths(line.size), line.text.len())));
        let steps = lines()
            .zip(lines().skip(1))
            .map(|(line, next)| (tenths((next.y - line.y) / line.size), line.text.len()));
        let leading = commonest(steps.filter(|(step, _)| (9..30).contains(step)));
        Self {
            size: size.unwrap_or(100) as f32 / 10.0,
            leading: leading.unwrap_or(12) as f32 / 10.0,
        }
    }
}

impl Paragraph {
    pub fn markdown(&self) -> String {
        let mark = match &self.text {
            _ if self.is_heading => "## ",
            // A line of a printed program must not open a section or a code block.
            text if ["#", "```", "~~~"].iter().any(|mark| text.starts_with(mark)) => "\\",
            _ => "",
        };
        format!("{mark}{}\n\n", self.text)
    }
}

/// The paragraphs of one page's `lines`, which are in the order of reading.
pub(super) fn of(lines: &[Line], body: Body, vocabulary: &Vocabulary) -> Vec<Paragraph> {
    let page_font = commonest(lines.iter().map(|line| (line.font, line.text.len())));
    let mut groups: Vec<Vec<&Line>> = Vec::new();
    for line in lines {
        match groups.last_mut() {
            Some(group) if continues(group, line, body) => group.push(line),
            _ => groups.push(vec![line]),
        }
    }
    let following = groups.iter().skip(1).map(|group| group.first()).chain([None]);
    let paragraphs = groups.iter().zip(following).filter_map(|(group, next)| {
        let first = group.first()?;
        let mut text = String::new();
        group.iter().for_each(|line| vocabulary.join(&mut text, &line.text));
        text.retain(|c| c != '\u{AD}');
        // Bold and italic show only as a font other than that of the prose which follows.
        let is_marked = group.len() == 1
            && first.size > 0.95 * body.size
            && Some(first.font) != page_font
            && next.is_some_and(|next| next.font != first.font && next.right > first.right);
        let stands_out = is_marked || first.size >= LARGER * body.size;
        let is_heading = opens_references(&text) || (stands_out && reads_as_heading(&text));
        Some(Paragraph { text, size: first.size, is_heading })
    });
    paragraphs.collect()
}

/// Whether `next` is more of the paragraph whose lines so far are `group`.
fn continues(group: &[&Line], next: &Line, body: Body) -> bool {
    let Some((last, earlier)) = group.split_last() else { return false };
    let is_row = |line: &Line| line.text.matches('\t').count() > 1;
    let differs_in_size = (next.size - last.size).abs() > 0.1 * last.size;
    if differs_in_size || is_row(last) || is_row(next) || opens_item(&next.text) {
        return false;
    }
    if earlier.is_empty() && opens_references(&last.text) {
        return false;
    }
    let has_ended = ends_sentence(&last.text);
    let is_mid_sentence = !has_ended && next.text.starts_with(char::is_lowercase);
    let step = (next.y - last.y) / last.size;
    if step < -1.0 {
        // The top of the next column.
        return is_mid_sentence || (!has_ended && !earlier.is_empty() && next.font == last.font);
    }
    // A title's lines are often further apart than the body's.
    let slack = if is_mid_sentence || last.size >= LARGER * body.size { 1.5 } else { 1.25 };
    if step > slack * body.leading {
        return false;
    }
    let is_indented = !earlier.is_empty() && next.left - last.left > 0.7 * last.size;
    let edge = earlier.last().map_or(next.right, |line| line.right.max(next.right));
    let had_room = edge - last.right > first_word_width(next) + last.size;
    is_mid_sentence || !(had_room || (has_ended && is_indented))
}

fn first_word_width(line: &Line) -> f32 {
    let word = line.text.chars().take_while(|&c| !c.is_whitespace() && !is_wide(c)).count() + 1;
    (line.right - line.left) * word as f32 / line.text.chars().count() as f32
}

fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')', '）']).ends_with(is_stop)
}

pub(super) fn opens_references(line: &str) -> bool {
    // Else it is the last word of a sentence.
    !line.starts_with(char::is_lowercase) && !line.ends_with('.') && lists_references(line)
}

fn opens_item(text: &str) -> bool {
    text.starts_with(['•', '◦', '▪', '●', '■'])
}

/// A heading cannot be cited, so whatever may be a sentence, a row or a formula is none.
fn reads_as_heading(text: &str) -> bool {
    let words = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let letters = words.chars().filter(|c| c.is_alphabetic()).count();
    text.len() <= HEADING_BYTES
        && text.starts_with(char::is_alphanumeric)
        && words.len() >= 4
        && 4 * letters >= 3 * words.chars().count()
        && !words.starts_with(char::is_lowercase)
        && !words.contains(['\t', '=', '，'])
        && !words.ends_with(['.', ',', ';', ':', '。', '；', '：'])
}
