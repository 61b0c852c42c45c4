//! The numbers by which a report cites its sources. Code gives them, never a model.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::quotation::Quotation;
use crate::address::page_key;
use crate::{Claim, Document, Report, Source, SourceId};

/// A report's sources, numbered from 1 in the order in which it first cites them.
///
/// Sources with the same DOI, address or file name are one work, and share a number.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Numbering {
    cited: Vec<Rc<Source>>,
    only_read: Vec<Rc<Source>>,
    numbers: HashMap<SourceId, (usize, Rc<Source>)>,
    /// Each cited page, after its work's number.
    pages: BTreeSet<(usize, usize)>,
}

impl Numbering {
    /// Numbers the sources of `report`. A citation of a source that it lacks gets no number.
    pub fn of(report: &Report) -> Self {
        let works = works(&report.sources);
        let by_id: HashMap<_, _> =
            report.sources.iter().zip(&works).map(|entry| (entry.0.id, entry)).collect();
        let claims = report.sections.iter().flat_map(|section| &section.claims);

        let mut numbering = Self::default();
        let mut listed = HashMap::new();
        for citation in claims.flat_map(|claim| &claim.citations) {
            let Some(&(source, work)) = by_id.get(&citation.passage.source) else { continue };
            let number = *listed.entry(work).or_insert_with(|| {
                numbering.cited.push(source.clone());
                numbering.cited.len()
            });
            numbering.numbers.insert(source.id, (number, source.clone()));
            let page = source.document.page_at(citation.span.start);
            numbering.pages.extend(page.map(|page| (number, page)));
        }
        for (source, work) in report.sources.iter().zip(&works) {
            listed.entry(work).or_insert_with(|| {
                numbering.only_read.push(source.clone());
                0
            });
        }
        numbering
    }

    /// The cited works with their numbers, in order.
    pub fn cited(&self) -> impl Iterator<Item = (usize, &Rc<Source>)> {
        (1..).zip(&self.cited)
    }

    /// The cited pages of the work with this number, in order.
    pub fn pages(&self, number: usize) -> Vec<usize> {
        self.pages.range((number, 0)..=(number, usize::MAX)).map(|&(_, page)| page).collect()
    }

    /// The works that were read but not cited.
    pub fn only_read(&self) -> &[Rc<Source>] {
        &self.only_read
    }

    /// What `claim` rests on, by source number and with no repeats.
    pub fn quotations(&self, claim: &Claim) -> Vec<Quotation> {
        let mut quotations: Vec<Quotation> = Vec::new();
        for &citation in &claim.citations {
            if let Some((number, source)) = self.numbers.get(&citation.passage.source)
                && !quotations.iter().any(|known| known.citation == citation)
            {
                let at = quotations.partition_point(|known| known.number <= *number);
                let quotation = Quotation { number: *number, source: source.clone(), citation };
                quotations.insert(at, quotation);
            }
        }
        quotations
    }

    /// The numbers that follow `claim`, rising and each once.
    pub fn numbers(&self, claim: &Claim) -> Vec<usize> {
        let mut numbers: Vec<_> = self.quotations(claim).iter().map(|q| q.number).collect();
        numbers.dedup();
        numbers
    }
}

/// For each source, the index of the first that is the same work.
fn works(sources: &[Rc<Source>]) -> Vec<usize> {
    let mut first_with_key = HashMap::new();
    let mut works: Vec<usize> = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        works.push(index);
        for key in keys(&source.document) {
            let other = *first_with_key.entry(key).or_insert(index);
            // One source's DOI and address can join two that had only one each.
            if let (Some(&a), Some(&b)) = (works.get(index), works.get(other))
                && a != b
            {
                works.iter_mut().filter(|work| **work == a.max(b)).for_each(|w| *w = a.min(b));
            }
        }
    }
    works
}

fn keys(document: &Document) -> impl Iterator<Item = String> {
    let doi = document.doi.as_ref().filter(|doi| !doi.is_empty());
    let doi = doi.and_then(|doi| page_key(&format!("https://doi.org/{}", doi.to_lowercase())));
    let url = document.url.as_deref().and_then(page_key);
    let file = document.file_name.as_ref().map(|name| format!("file {name}"));
    [doi, url, file].into_iter().flatten()
}
