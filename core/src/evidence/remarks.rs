//! What a document lacks, and what was guessed to read it.

use serde::{Deserialize, Serialize};

use super::pages::name_pages;
use crate::{Document, Language};

/// How a file's reading fell short of certain and whole.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remarks {
    damaged_pages: Vec<usize>,
    blank_pages: Vec<usize>,
    /// The text's encoding, where it had to be guessed.
    pub encoding: Option<String>,
    /// How many characters could not be decoded.
    pub lost_characters: usize,
}

impl Remarks {
    /// Notes the pages whose text `document` lacks, wholly or in part.
    pub fn of(document: &Document) -> Self {
        let mut remarks = Self::default();
        let ends =
            document.pages.iter().skip(1).map(|page| page.start).chain([document.text.len()]);
        for ((number, page), end) in (1..).zip(&document.pages).zip(ends) {
            if page.damaged {
                remarks.damaged_pages.push(number);
            } else if page.start == end {
                remarks.blank_pages.push(number);
            }
        }
        remarks
    }

    /// In words; empty if there are none.
    pub fn describe(&self, language: Language) -> String {
        let damaged = name_pages(&self.damaged_pages, language).map(|pages| {
            language
                .pick(format!("Could not read all of {pages}."), format!("未能完整读取{pages}。"))
        });
        let blank = name_pages(&self.blank_pages, language).map(|pages| {
            language.pick(format!("No text found on {pages}."), format!("{pages}未找到文字。"))
        });
        let encoding = self.encoding.as_ref().map(|name| {
            language.pick(format!("Read as {name}."), format!("已按 {name} 编码读取。"))
        });
        let lost = Some(self.lost_characters).filter(|&count| count > 0).map(|count| {
            language.pick(
                format!("Damaged characters, shown as �: {count}."),
                format!("有 {count} 个字符已损坏，显示为 �。"),
            )
        });
        let all: Vec<_> = [damaged, blank, encoding, lost].into_iter().flatten().collect();
        all.join(language.pick(" ", ""))
    }
}
