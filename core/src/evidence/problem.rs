//! The limits on a file, and what can go wrong with one, in words for the person.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::MAX_DOCUMENTS;
use crate::Language;

const MEGABYTES: usize = 200;

/// The largest file that is read, and the most text that one may unpack to.
pub const MAX_FILE_BYTES: usize = MEGABYTES << 20;
/// The most pages that a PDF may have.
pub const MAX_PAGES: usize = 2000;

/// Why a file is not in the library.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FileProblem {
    /// It holds no text.
    Empty,
    /// It is in none of the formats that are read.
    UnknownFormat,
    /// It is an Office file from before 2007, a locked one, or RTF.
    OldFormat,
    /// It is over [`MAX_FILE_BYTES`].
    TooLarge,
    /// It unpacks to more text than that.
    TooMuchText,
    /// It is text, in an encoding that could not be told.
    UnknownEncoding,
    /// The document of this name has the same contents.
    Duplicate(String),
    /// The library holds [`MAX_DOCUMENTS`] already.
    LibraryFull,
    /// Its parser refused it, for this reason.
    Corrupt(String),
    /// It is a PDF of this many pages, which is over [`MAX_PAGES`].
    TooManyPages(usize),
    /// It is a PDF that needs a password.
    Locked,
    /// It is a PDF that needs another password.
    WrongPassword,
    /// It is a PDF that opened, but every page is damaged.
    NoSoundPage,
    /// It is a PDF whose pages are pictures, or blank.
    NoTextLayer,
    /// The platform could not read it: it has been moved, or is a folder.
    Unreadable,
    /// Its stored copy is damaged or unfinished.
    Damaged,
    /// Its reader stopped answering.
    Stalled,
    /// Its reader crashed, or ran out of memory.
    Crashed,
    /// Its reader could not be loaded.
    NoReader,
    /// A reason that another reader has put in words.
    Worded {
        /// In English.
        english: String,
        /// In Simplified Chinese.
        chinese: String,
    },
}

impl FileProblem {
    /// The cause and its cure, for the person.
    pub fn describe(&self, language: Language) -> String {
        let fixed = |english: &str, chinese: &str| language.pick(english, chinese).to_owned();
        let too_big = |english: String, chinese: String| {
            language
                .pick(english + " Split it into smaller ones.", chinese + "请拆分成较小的文件。")
        };
        match self {
            Self::Empty => fixed("This file holds no text.", "这个文件没有文字内容。"),
            Self::UnknownFormat => fixed(
                "This is not a text file, nor a format that Footnote reads. Save it as PDF, DOCX, HTML or text.",
                "这不是文本文件，也不是 Footnote 能读取的格式。请另存为 PDF、DOCX、HTML 或文本。",
            ),
            Self::OldFormat => fixed(
                "This is an older or password-protected Office file, or RTF. Save it as DOCX, XLSX or PDF, with no password.",
                "这是旧版或已加密的 Office 文件，或 RTF 文件。请另存为不带密码的 DOCX、XLSX 或 PDF。",
            ),
            Self::TooLarge => too_big(
                format!("This file is over {MEGABYTES} MB."),
                format!("这个文件超过 {MEGABYTES} MB。"),
            ),
            Self::TooMuchText => too_big(
                format!("This file unpacks to over {MEGABYTES} MB of text."),
                format!("这个文件解开后的文字超过 {MEGABYTES} MB。"),
            ),
            Self::UnknownEncoding => fixed(
                "This file's text encoding is not recognised. Save it as UTF-8.",
                "无法识别这个文件的文字编码。请另存为 UTF-8。",
            ),
            Self::Duplicate(name) => language.pick(
                format!("This collection already holds the same contents, as “{name}”."),
                format!("此资料集中已有相同内容：“{name}”。"),
            ),
            Self::LibraryFull => language.pick(
                format!("The library holds {MAX_DOCUMENTS} documents. Remove some to add more."),
                format!("资料库已有 {MAX_DOCUMENTS} 份文档。请先移除一些。"),
            ),
            Self::Corrupt(reason) => language.pick(
                format!("This file is damaged, or is not what its name says: {reason}"),
                format!("这个文件已损坏，或者格式与文件名不符：{reason}"),
            ),
            Self::TooManyPages(count) => too_big(
                format!("This PDF has {count} pages, and the limit is {MAX_PAGES}."),
                format!("这个 PDF 有 {count} 页，上限为 {MAX_PAGES} 页。"),
            ),
            Self::Locked => {
                fixed("This PDF is locked. Enter its password.", "这个 PDF 已加密。请输入密码。")
            }
            Self::WrongPassword => {
                fixed("That password is wrong. Try again.", "密码不正确。请重试。")
            }
            Self::NoSoundPage => fixed(
                "This PDF is damaged: none of its pages could be read.",
                "这个 PDF 已损坏：没有一页能够读取。",
            ),
            Self::NoTextLayer => fixed(
                "This PDF has no text layer: it may be a scan. Run text recognition (OCR) on it, then add it again.",
                "这个 PDF 没有文字层，可能是扫描件。请先做文字识别（OCR），再重新添加。",
            ),
            Self::Unreadable => fixed(
                "The browser could not read this. It may have been moved or changed. Add it again.",
                "浏览器无法读取。它可能已被移动或修改。请重新添加。",
            ),
            Self::Damaged => fixed(
                "This stored document is damaged or unfinished. Remove it, and add the file again.",
                "这份已保存的文档已损坏或不完整。请将其移除后重新添加。",
            ),
            Self::Stalled => fixed(
                "Reading this file took too long. Save or print it to a new file, and add that.",
                "读取这个文件用时过长。请另存或打印为新文件后再添加。",
            ),
            Self::Crashed => too_big(
                "The reader ran out of memory or crashed on this file.".into(),
                "读取器在处理这个文件时内存不足或崩溃。".into(),
            ),
            Self::NoReader => fixed(
                "The reader could not be loaded. Check the connection, reload the page and try again.",
                "无法加载读取器。请检查网络连接，刷新页面后重试。",
            ),
            Self::Worded { english, chinese } => fixed(english, chinese),
        }
    }
}

impl fmt::Display for FileProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Language::English))
    }
}

impl std::error::Error for FileProblem {}
