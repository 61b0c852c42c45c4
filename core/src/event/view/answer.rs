//! The result layer: streamed text, the report's sections, its sources and generated files.

use std::collections::HashMap;
use std::rc::Rc;

use super::Part;
use crate::event::{Event, Heading};
use crate::{Language, Report, Section, Source, SourceId};

/// The answer so far.
#[derive(Debug, Default)]
pub struct Answer {
    /// The answer as plain Markdown. Where there is an outline, its sections say the same.
    pub text: Streamed,
    /// The report's title.
    pub title: String,
    /// The language of the words that code added to the report.
    pub language: Language,
    /// The report's sections, in reading order.
    pub outline: Vec<Heading>,
    /// Everything that was read, in the order of reading.
    pub sources: Vec<Rc<Source>>,
    /// The generated files.
    pub files: Vec<GeneratedFile>,
    sections: HashMap<u32, SectionView>,
    source_places: HashMap<SourceId, usize>,
}

/// Text that only grows for as long as `resets` stays the same.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Streamed {
    /// The text so far.
    pub text: String,
    /// How often it was withdrawn.
    pub resets: u32,
}

/// One section of a report.
#[derive(Debug, Default)]
pub struct SectionView {
    /// Text that has not been checked yet.
    pub draft: Streamed,
    /// Its latest checked version.
    pub checked: Option<Rc<Section>>,
}

/// A text file that the run made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GeneratedFile {
    /// Its name.
    pub name: String,
    /// Its content.
    pub text: String,
}

impl Answer {
    /// A section of which some text has come.
    pub fn section(&self, id: u32) -> Option<&SectionView> {
        self.sections.get(&id)
    }

    /// A source that was read.
    pub fn source(&self, id: SourceId) -> Option<&Rc<Source>> {
        self.sources.get(*self.source_places.get(&id)?)
    }

    /// The sections that are checked so far, with every source.
    pub fn report(&self) -> Report {
        let checked = |heading: &Heading| self.section(heading.id)?.checked.clone();
        Report {
            title: self.title.clone(),
            language: self.language,
            sections: self.outline.iter().filter_map(checked).collect(),
            sources: self.sources.clone(),
        }
    }

    pub(super) fn apply(&mut self, event: &Event, changed: &mut Vec<Part>) {
        match event {
            Event::TextDelta { text } => {
                self.text.text.push_str(text);
                changed.push(Part::Text);
            }
            Event::TextReset {} => {
                self.text.reset();
                changed.push(Part::Text);
            }
            Event::Outline { title, language, sections } => {
                self.title.clone_from(title);
                self.language = *language;
                self.outline.clone_from(sections);
                self.withdraw_unlisted(changed);
                changed.extend([Part::Outline, Part::Checked]);
            }
            Event::Draft { section, text } => {
                self.sections.entry(*section).or_default().draft.text.push_str(text);
                changed.push(Part::Draft(*section));
            }
            Event::DraftReset { section } => {
                self.sections.entry(*section).or_default().draft.reset();
                changed.push(Part::Draft(*section));
            }
            Event::Section { section, content } => {
                let view = self.sections.entry(*section).or_default();
                view.draft.reset();
                view.checked = Some(content.clone());
                changed.extend([Part::Draft(*section), Part::Section(*section), Part::Checked]);
            }
            Event::Source { source } if !self.source_places.contains_key(&source.id) => {
                self.source_places.insert(source.id, self.sources.len());
                self.sources.push(source.clone());
                changed.push(Part::Sources);
            }
            Event::File { name, text } => {
                self.files.retain(|file| file.name != *name);
                self.files.push(GeneratedFile { name: name.clone(), text: text.clone() });
                changed.push(Part::Files);
            }
            _ => {}
        }
    }

    fn withdraw_unlisted(&mut self, changed: &mut Vec<Part>) {
        for (&id, section) in &mut self.sections {
            if !self.outline.iter().any(|heading| heading.id == id) {
                section.draft.reset();
                section.checked = None;
                changed.extend([Part::Draft(id), Part::Section(id)]);
            }
        }
    }
}

impl Streamed {
    fn reset(&mut self) {
        *self = Self { text: String::new(), resets: self.resets.wrapping_add(1) };
    }
}
