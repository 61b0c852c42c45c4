//! A few fictional sources, and ways to check a draft against them.

use std::rc::Rc;

use footnote_core::internal::evidence::Evidence;
use footnote_core::internal::model::{Reply, Request};
use footnote_core::internal::report::cite::{Judge, Review};
use footnote_core::{Document, Section, Source, SourceKind, Verdict};

pub const ALDER: &str = "# Alder Tools

## Results

Alder Tools makes garden equipment in Leeds. Revenue grew 12% to $1.2 billion in 2024. \
The company employs 1,200 people.

## Strategy

Alder sells directly to professional gardeners through its own stores. \
Its founder said \"we never compete on price\" at the annual meeting.
";

pub const BIRCH: &str = "# Birch Supply

Birch Supply imports cheap hand tools for supermarkets. Revenue grew 15% to $300 million in 2024. \
Birch employs 400 people.
";

pub const CEDAR: &str = "# 雪松机械

雪松机械在苏州生产割草机。2024年公司收入达到12亿元，同比增长百分之八。公司通过经销商向欧洲出口产品。
";

/// Sources `s1`, `s2`… with these texts, titled by their first lines.
pub fn evidence_of(texts: &[&str]) -> Evidence {
    let mut evidence = Evidence::default();
    for text in texts {
        let id = evidence.next_id();
        let title = text.strip_prefix("# ").and_then(|text| text.lines().next()).unwrap_or("");
        let mut document = Document::new(SourceKind::Web, title, *text);
        document.url = Some(format!("https://example.org/{id}"));
        evidence.push(Rc::new(Source::new(id, Rc::new(document))));
    }
    evidence
}

/// Alder is `s1p1` and `s1p2`, Birch `s2p1` and Cedar `s3p1`.
pub fn companies() -> Evidence {
    evidence_of(&[ALDER, BIRCH, CEDAR])
}

/// `draft`, checked against the companies with no judge.
pub fn checked(draft: &str) -> Section {
    Review::new("Heading", draft, &companies()).finish(Judge::Absent)
}

/// `draft`, checked against the companies with `model` as judge, and what that was sent.
pub fn judged(draft: &str, model: impl Fn(&Request) -> Option<Reply>) -> (Section, Vec<Request>) {
    judged_within(&companies(), draft, 8000, model)
}

pub fn judged_within(
    evidence: &Evidence,
    draft: &str,
    prompt_tokens: usize,
    model: impl Fn(&Request) -> Option<Reply>,
) -> (Section, Vec<Request>) {
    let mut review = Review::new("Heading", draft, evidence);
    let mut requests = Vec::new();
    while let Some(request) = review.next_request(evidence, prompt_tokens, 1024) {
        review.apply(&model(&request).unwrap_or_default(), evidence);
        requests.push(request);
        assert!(requests.len() < 500, "the review does not end");
    }
    (review.finish(Judge::Present), requests)
}

pub fn verdicts(section: &Section) -> Vec<Verdict> {
    section.claims.iter().map(|claim| claim.verdict).collect()
}

pub fn claim_texts(section: &Section) -> Vec<&str> {
    section.claims.iter().map(|claim| claim.span.of(&section.markdown)).collect()
}

/// Every citation's passage id, in order.
pub fn cited(section: &Section) -> Vec<String> {
    let citations = section.claims.iter().flat_map(|claim| &claim.citations);
    citations.map(|citation| citation.passage.to_string()).collect()
}

/// Every citation's highlighted words, in order.
pub fn highlights<'a>(section: &Section, evidence: &'a Evidence) -> Vec<&'a str> {
    let citations = section.claims.iter().flat_map(|claim| &claim.citations);
    citations
        .filter_map(|c| Some(c.span.of(&evidence.source(c.passage.source)?.document.text)))
        .collect()
}
