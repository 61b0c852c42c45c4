//! What can go wrong with a PDF, in words for the person.

use super::{MAX_MEGABYTES, MAX_PAGES};
use crate::evidence::MAX_FILE_BYTES;
use crate::evidence::pages::name_pages;
use crate::{Document, Language};

/// Why a PDF gave no document.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum PdfProblem {
    /// It is over [`MAX_BYTES`](super::MAX_BYTES).
    TooLarge,
    /// It has this many pages, which is over [`MAX_PAGES`].
    TooManyPages(usize),
    /// It holds more text than a text file may.
    TooMuchText,
    /// It needs a password.
    Locked,
    /// It needs another password.
    WrongPassword,
    /// The parser refused it, for this reason.
    Corrupt(String),
    /// It opened, but every page is damaged.
    NoSoundPage,
    /// Its pages are pictures, or blank.
    NoTextLayer,
    /// The parser stopped answering.
    Stalled,
    /// The parser could not be loaded.
    NoParser,
}

impl PdfProblem {
    /// The cause and its cure.
    pub fn describe(&self, language: Language) -> String {
        let fixed = |english: &str, chinese: &str| language.pick(english, chinese).to_owned();
        let over_limit = |english: String, chinese: String| {
            language
                .pick(english + " Split it into smaller ones.", chinese + "请拆分成较小的文件。")
        };
        match self {
            Self::TooLarge => over_limit(
                format!("This PDF is over {MAX_MEGABYTES} MB."),
                format!("这个 PDF 超过 {MAX_MEGABYTES} MB。"),
            ),
            Self::TooManyPages(count) => over_limit(
                format!("This PDF has {count} pages, and the limit is {MAX_PAGES}."),
                format!("这个 PDF 有 {count} 页，上限为 {MAX_PAGES} 页。"),
            ),
            Self::TooMuchText => over_limit(
                format!("This PDF holds over {} MB of text.", MAX_FILE_BYTES >> 20),
                format!("这个 PDF 的文字超过 {} MB。", MAX_FILE_BYTES >> 20),
            ),
            Self::Locked => {
                fixed("This PDF is locked. Enter its password.", "这个 PDF 已加密。请输入密码。")
            }
            Self::WrongPassword => {
                fixed("That password is wrong. Try again.", "密码不正确。请重试。")
            }
            Self::Corrupt(reason) => language.pick(
                format!("This file is damaged, or is not a PDF: {reason}"),
                format!("这个文件已损坏，或者不是 PDF：{reason}"),
            ),
            Self::NoSoundPage => fixed(
                "This PDF is damaged: none of its pages could be read.",
                "这个 PDF 已损坏：没有一页能够读取。",
            ),
            Self::NoTextLayer => fixed(
                "This PDF has no text layer: it may be a scan. Run text recognition (OCR) on it, then add it again.",
                "这个 PDF 没有文字层，可能是扫描件。请先做文字识别（OCR），再重新添加。",
            ),
            Self::Stalled => fixed(
                "Reading this PDF took too long. Print it to a new PDF, and add that.",
                "读取这个 PDF 用时过长。请将其打印为新的 PDF 后再添加。",
            ),
            Self::NoParser => fixed(
                "The PDF reader could not be loaded. Check the connection, reload the page and add the file again.",
                "无法加载 PDF 读取器。请检查网络连接，刷新页面后重新添加。",
            ),
        }
    }
}

/// The pages whose text a document lacks, wholly or in part.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gaps {
    damaged: Vec<usize>,
    blank: Vec<usize>,
}

impl Gaps {
    /// Those of `document`.
    pub fn of(document: &Document) -> Self {
        let mut gaps = Self::default();
        let ends =
            document.pages.iter().skip(1).map(|page| page.start).chain([document.text.len()]);
        for ((number, page), end) in (1..).zip(&document.pages).zip(ends) {
            if page.damaged {
                gaps.damaged.push(number);
            } else if page.start == end {
                gaps.blank.push(number);
            }
        }
        gaps
    }

    /// Names them; empty if there are none.
    pub fn describe(&self, language: Language) -> String {
        let damaged = name_pages(&self.damaged, language).map(|pages| {
            language
                .pick(format!("Could not read all of {pages}."), format!("未能完整读取{pages}。"))
        });
        let blank = name_pages(&self.blank, language).map(|pages| {
            language.pick(format!("No text found on {pages}."), format!("{pages}未找到文字。"))
        });
        damaged.into_iter().chain(blank).collect::<Vec<_>>().join(language.pick(" ", ""))
    }
}
