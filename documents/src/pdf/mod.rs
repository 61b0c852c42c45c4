//! Making a document of a PDF's text. Pure: a platform parses the file, and hands over each page
//! as runs of text with their positions.
//!
//! Lengths are in points, and `y` grows down the page. An "em" is the size of the text at hand.

mod highlight;
mod hyphens;
mod lines;
mod margins;
mod order;
mod paragraphs;
mod particulars;

use footnote_core::internal::evidence::{FileProblem, MAX_FILE_BYTES, MAX_PAGES};
use footnote_core::{Document, Page, SourceKind};
use serde::Deserialize;

pub use highlight::highlight;

use crate::characters;
use hyphens::Vocabulary;
use lines::Line;

/// What a PDF says of itself. Much of it is a program's default, so none is taken on trust.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Info {
    /// The `Title` entry.
    pub title: String,
    /// The `Author` entry.
    pub author: String,
    /// The `Subject` entry, where publishers put the DOI.
    pub subject: String,
}

/// A page as it is drawn.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct DrawnPage {
    /// Its height.
    pub height: f32,
    /// Its text, in the order of drawing.
    pub runs: Vec<Run>,
    /// Whether the parser had to skip some of it.
    pub damaged: bool,
}

/// Text in one font, on one baseline.
#[derive(Debug, Clone, Deserialize)]
pub struct Run {
    /// Its characters, in the order of reading.
    pub text: String,
    /// Takes a glyph one unit high to the run's start, measured from the page's top left.
    pub matrix: [f32; 6],
    /// Its length along the baseline.
    pub width: f32,
    /// Equal for runs in the same font.
    pub font: u32,
}

/// The pages of a PDF so far.
#[derive(Debug, Default)]
pub struct Pages {
    sheets: Vec<Sheet>,
    bytes: usize,
}

/// A page as lines.
#[derive(Debug)]
struct Sheet {
    height: f32,
    upright: Vec<Line>,
    /// The lines at each other angle, such as a table on its side.
    turned: Vec<Vec<Line>>,
    damaged: bool,
}

impl Pages {
    /// Makes ready for a PDF of `count` pages.
    pub fn expecting(count: usize) -> Result<Self, FileProblem> {
        if count > MAX_PAGES { Err(FileProblem::TooManyPages(count)) } else { Ok(Self::default()) }
    }

    /// Adds the next page.
    pub fn add(&mut self, page: &DrawnPage) -> Result<(), FileProblem> {
        self.bytes += page.runs.iter().map(|run| run.text.len()).sum::<usize>();
        if self.bytes > MAX_FILE_BYTES {
            return Err(FileProblem::TooMuchText);
        }
        let is_garbled = characters::is_garbled(page.runs.iter().flat_map(|run| run.text.chars()));
        let mut angles = lines::by_angle(&page.runs);
        self.sheets.push(Sheet {
            height: page.height,
            upright: angles.remove(&0).unwrap_or_default(),
            turned: angles.into_values().collect(),
            damaged: page.damaged || is_garbled,
        });
        Ok(())
    }

    /// The document, as Markdown with one line to a paragraph. Its title is its name at worst.
    pub fn finish(mut self, name: &str, info: &Info) -> Result<Document, FileProblem> {
        let doi = particulars::doi(info, self.sheets.first());
        let body = paragraphs::Body::of(&self.sheets);
        margins::drop_running_lines(&mut self.sheets, body.size);
        let ordered = self.sheets.into_iter().map(|sheet| {
            let angles = [sheet.upright].into_iter().chain(sheet.turned);
            (angles.flat_map(order::for_reading).collect::<Vec<_>>(), sheet.damaged)
        });
        let ordered: Vec<_> = ordered.collect();
        let vocabulary = Vocabulary::of(ordered.iter().flat_map(|(lines, _)| lines));

        let mut document = Document::new(SourceKind::File, name, "");
        for (lines, damaged) in &ordered {
            let paragraphs = paragraphs::of(lines, body, &vocabulary);
            // The first page with text, which a cover picture may come before.
            if document.text.is_empty() {
                particulars::fill(&mut document, info, &paragraphs, body.size);
            }
            let mut page = Page::default();
            (page.start, page.damaged) = (document.text.len(), *damaged);
            document.pages.push(page);
            document.text.extend(paragraphs.iter().map(paragraphs::Paragraph::markdown));
        }
        if document.text.is_empty() {
            let is_damaged = document.pages.iter().all(|page| page.damaged);
            return Err(if is_damaged {
                FileProblem::NoSoundPage
            } else {
                FileProblem::NoTextLayer
            });
        }
        (document.file_name, document.doi) = (Some(name.to_owned()), doi);
        Ok(document)
    }
}

/// The value with the greatest total weight; of equals, the least.
fn commonest<T: Ord>(weighted: impl Iterator<Item = (T, usize)>) -> Option<T> {
    let mut totals = std::collections::BTreeMap::new();
    for (value, weight) in weighted {
        *totals.entry(value).or_insert(0) += weight;
    }
    totals.into_iter().rev().max_by_key(|&(_, total)| total).map(|(value, _)| value)
}
