use footnote_core::internal::report::Numbering;
use serde_json::{Value, json};

use crate::reports::{claim, report, source};

/// Each claim's numbers and the ids of the sources left over, where each claim cites one source.
fn number(sources: &[&Value], cited: &[&Value]) -> (Vec<Vec<usize>>, Vec<u32>) {
    let claims: Vec<_> =
        cited.iter().map(|&source| claim("", "", "located", &[(source, "")])).collect();
    let report = report("", json!([{"heading": "", "markdown": "", "claims": claims}]), sources);
    let numbering = Numbering::of(&report);
    let numbers = report.sections[0].claims.iter().map(|claim| numbering.numbers(claim));
    (numbers.collect(), numbering.only_read().iter().map(|source| source.id.0).collect())
}

#[test]
fn sources_are_numbered_by_first_citation_and_the_rest_were_only_read() {
    let [a, b, c, unknown] =
        [1, 2, 3, 9].map(|id| source(id, json!({"file_name": format!("{id}.md")})));
    let numbers = vec![vec![1], vec![], vec![2], vec![1]];
    assert_eq!(number(&[&a, &b, &c], &[&c, &unknown, &a, &c]), (numbers, vec![2]));
}

#[test]
fn one_work_has_one_number_whatever_it_was_found_by() {
    let by_url = source(1, json!({"url": "http://www.a.example/paper/#top"}));
    let by_doi = source(2, json!({"doi": "10.1/x"}));
    let by_both = source(3, json!({"url": "https://a.example/paper", "doi": "10.1/x"}));
    let [file, again] = [4, 5].map(|id| source(id, json!({"file_name": "a.md"})));
    assert_eq!(
        number(&[&by_url, &by_doi, &by_both, &file, &again], &[&by_url, &by_doi, &again]),
        (vec![vec![1], vec![1], vec![2]], vec![])
    );
}

#[test]
fn a_link_has_a_text_fragment_of_the_words_as_the_page_shows_them() {
    let link = |text: &str| {
        let page = source(1, json!({"url": "https://a.example/", "text": text}));
        let claims = [claim("", "", "located", &[(&page, text)])];
        let report =
            report("", json!([{"heading": "", "markdown": "", "claims": claims}]), &[&page]);
        Numbering::of(&report).quotations(&report.sections[0].claims[0])[0].link().unwrap()
    };
    assert_eq!(
        link("A **well-known** [fact](/x), 好"),
        "https://a.example/#:~:text=A%20well%2Dknown%20fact%2C%20%E5%A5%BD"
    );
    assert_eq!(
        link("First block\n\nLast block"),
        "https://a.example/#:~:text=First%20block,Last%20block"
    );
}
