//! What the page and the exports say about verdicts and sources, so that they say the same.

use crate::evidence::name_pages;
use crate::markdown::web_address;
use crate::{Claim, Coverage, Document, Doubt, Language, Report, Verdict};

/// Every verdict, from the firmest to the gravest.
const VERDICTS: [Verdict; 6] = [
    Verdict::Supported,
    Verdict::Located,
    Verdict::Inference,
    Verdict::Unchecked,
    Verdict::Unsupported,
    Verdict::Contradicted,
];

/// The verdict's name in events and attributes.
pub fn name(verdict: Verdict) -> &'static str {
    label(verdict, Language::English)
}

/// The verdict in a word.
pub fn label(verdict: Verdict, language: Language) -> &'static str {
    match verdict {
        Verdict::Supported => language.pick("supported", "有依据"),
        Verdict::Located => language.pick("located", "已定位"),
        Verdict::Inference => language.pick("inference", "推断"),
        Verdict::Unchecked => language.pick("unchecked", "未核查"),
        Verdict::Unsupported => language.pick("unsupported", "无依据"),
        Verdict::Contradicted => language.pick("contradicted", "与来源矛盾"),
    }
}

/// How many sentences have the verdict, such as "2 inferences".
pub fn count(verdict: Verdict, count: usize, language: Language) -> String {
    let plural = if verdict == Verdict::Inference && count != 1 { "s" } else { "" };
    let label = label(verdict, language);
    language.pick(format!("{count} {label}{plural}"), format!("{count} 句{label}"))
}

/// What the verdict means, in a sentence.
pub fn meaning(verdict: Verdict, language: Language) -> &'static str {
    match verdict {
        Verdict::Supported => language.pick(
            "A model judged that the passage supports this sentence.",
            "模型判定原文支持这句话。",
        ),
        Verdict::Located => language.pick(
            "A passage matches this sentence's words. No model judged its meaning.",
            "找到了措辞相符的原文，但未经模型判断其含义。",
        ),
        Verdict::Inference => language.pick(
            "This is the writer's own comparison, sum or conclusion.",
            "这是撰写者自己的比较、计算或结论。",
        ),
        Verdict::Unchecked => {
            language.pick("This sentence could not be checked.", "这句话未能核查。")
        }
        Verdict::Unsupported => {
            language.pick("No passage backs this sentence.", "没有原文支持这句话。")
        }
        Verdict::Contradicted => {
            language.pick("The passage says otherwise.", "原文的说法与此不同。")
        }
    }
}

/// Why the claim has its verdict.
pub fn reason(claim: &Claim, language: Language) -> String {
    let meaning = meaning(claim.verdict, language);
    let detail = match &claim.doubt {
        None | Some(Doubt::NoPassage) => return meaning.to_owned(),
        Some(Doubt::UnknownMarker(marker)) => language.pick(
            format!("The writer cited “{marker}”, which does not exist."),
            format!("撰写者引用的“{marker}”并不存在。"),
        ),
        Some(Doubt::UnknownAddress(address)) => language.pick(
            format!("“{address}” is not the address of any source that was read."),
            format!("“{address}”不是任何已读来源的网址。"),
        ),
        Some(Doubt::MissingNumber(number)) => language.pick(
            format!("The number {number} is not in the source."),
            format!("来源中没有数字 {number}。"),
        ),
        Some(Doubt::MissingQuotation(words)) => language.pick(
            format!("The quotation “{words}” is not in the source."),
            format!("来源中没有引文“{words}”。"),
        ),
        Some(Doubt::OtherLanguage) => language
            .pick(
                "The passage is in another language, and no model judged it.",
                "原文是另一种语言，且未经模型判断。",
            )
            .to_owned(),
        Some(Doubt::NotJudged) => language
            .pick("The model that judges could not be asked.", "无法请求负责判断的模型。")
            .to_owned(),
        Some(Doubt::Judged(reason)) => reason.clone(),
    };
    format!("{meaning}{}{detail}", language.pick(" ", ""))
}

/// How many of the report's claims have each verdict, leaving out those that none has.
pub fn tally(report: &Report) -> Vec<(Verdict, usize)> {
    let claims = || report.sections.iter().flat_map(|section| &section.claims);
    let counts =
        VERDICTS.map(|verdict| (verdict, claims().filter(|c| c.verdict == verdict).count()));
    counts.into_iter().filter(|&(_, count)| count > 0).collect()
}

/// The notice under a section whose writer broke off.
pub fn incomplete(language: Language) -> &'static str {
    language.pick(
        "This section is incomplete: the writer broke off before its end.",
        "本节不完整：撰写在结束前中断。",
    )
}

/// The heading of the cited sources.
pub fn cited_heading(language: Language) -> &'static str {
    language.pick("Sources", "来源")
}

/// The heading of the other sources.
pub fn only_read_heading(language: Language) -> &'static str {
    language.pick("Read but not cited", "已读但未引用")
}

/// The notice on a source of which only a part was seen.
pub fn coverage(document: &Document, language: Language) -> Option<&'static str> {
    match document.coverage {
        _ if document.rows().is_some_and(|rows| rows.is_cut) => {
            Some(language.pick("The result was cut off", "结果已截断"))
        }
        Coverage::Full => None,
        Coverage::Abstract => Some(language.pick("Only the abstract was read", "仅读到摘要")),
        Coverage::Snippet => {
            Some(language.pick("Only a search snippet was read", "仅读到搜索片段"))
        }
    }
}

/// What to call a source, which may have no title.
pub fn title(document: &Document) -> &str {
    let names = [Some(&document.title), document.file_name.as_ref(), document.url.as_ref()];
    names.into_iter().flatten().map(|name| name.trim()).find(|name| !name.is_empty()).unwrap_or("—")
}

/// The http(s) address at which a person can read a source.
pub fn address(document: &Document) -> Option<String> {
    let by_doi = || web_address(&format!("https://doi.org/{}", document.doi.as_ref()?));
    document.url.as_deref().and_then(web_address).or_else(by_doi)
}

/// A source's authors, venue, date and file name, as far as they are known, then the cited `pages`.
pub fn particulars(document: &Document, pages: &[usize], language: Language) -> Vec<String> {
    let authors = match document.authors.as_slice() {
        [first, _, _, _, ..] => format!("{first} {}", language.pick("et al.", "等")),
        few => few.join(", "),
    };
    let file = document.file_name.clone().filter(|name| name != title(document));
    let pages = name_pages(pages, language);
    let parts = [Some(authors), document.venue.clone(), document.date.clone(), file, pages];
    parts.into_iter().flatten().filter(|part| !part.trim().is_empty()).collect()
}
