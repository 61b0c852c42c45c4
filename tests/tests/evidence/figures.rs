//! The evaluations: their arithmetic on small files, and the product's figures on labelled data.

use std::path::PathBuf;

use footnote_core::settings::Protocol;
use footnote_tests::eval::{citations, retrieval};
use footnote_tests::mock::Mock;
use footnote_tests::shared;
use serde_json::{Value, json};

fn file(name: &str, rows: &[Value]) -> std::io::Result<PathBuf> {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, rows.iter().map(|row| format!("{row}\n")).collect::<String>())?;
    Ok(path)
}

#[test]
fn retrieval_ends_with_its_ndcg() {
    let corpus =
        [json!({"id": "a", "text": "Kelp kelp."}), json!({"id": "b", "text": "Kelp and moss."})];
    let queries =
        [json!({"query": "kelp", "relevant": ["b"]}), json!({"query": "fern", "relevant": ["a"]})];
    let (corpus, queries) = (file("corpus", &corpus).unwrap(), file("queries", &queries).unwrap());
    // Second place earns 1 / log2(3), and a miss nothing.
    assert!(
        retrieval::measure(&corpus, &queries)
            .unwrap()
            .to_string()
            .ends_with("\n{\"ndcg10\": 0.3155}")
    );
}

#[test]
fn citations_end_with_balanced_accuracy_and_a_bad_row_is_named() {
    let row = |claim, supported| json!({"claim": claim, "supported": supported, "source_text": "Kelp grows fast."});
    let rows = [
        row("Kelp grows fast.", true),
        row("Ferns like shade.", true),
        row("Moss is soft.", false),
    ];
    let report = citations::measure(&file("claims", &rows).unwrap(), None).unwrap().to_string();
    assert!(report.ends_with("\n{\"balanced_accuracy\": 0.7500, \"top1\": null}"), "{report}");

    let broken = file("broken", &[row("Kelp grows.", true), json!({"claim": 1})]).unwrap();
    assert!(citations::measure(&broken, None).err().unwrap().to_string().contains("line 2"));
}

#[test]
fn given_a_model_the_whole_checker_is_measured() {
    let mock = Mock::start().unwrap();
    let verdicts = json!({"verdicts": [{"claim": 1, "verdict": "contradicted"}]});
    mock.script(
        json!({"contains": "slowly", "calls": [{"name": "judge_claims", "arguments": verdicts}]}),
    )
    .unwrap();
    let settings = file("settings", &[json!(mock.settings(Protocol::OpenaiChat))]).unwrap();
    let judge = citations::ModelJudge::from_file(&settings).unwrap();

    let row = |claim, supported| json!({"claim": claim, "supported": supported, "source_text": "Kelp grows fast."});
    let rows =
        file("judged", &[row("Kelp grows fast.", true), row("Kelp grows slowly.", false)]).unwrap();
    assert_eq!(citations::measure(&rows, None).unwrap().balanced_accuracy(), Some(0.5));
    assert_eq!(citations::measure(&rows, Some(&judge)).unwrap().balanced_accuracy(), Some(1.0));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes minutes without --release")]
fn the_checks_keep_their_figures_on_labelled_claims() {
    for (name, accuracy, top1) in
        [("wice", 0.71, Some(0.83)), ("scifact", 0.69, Some(0.50)), ("citecheck-zh", 0.885, None)]
    {
        let Some(path) = shared(&format!("data/cite-{name}/dev.jsonl")) else { return };
        let measured = citations::measure(&path, None).unwrap();
        assert!(
            measured.balanced_accuracy() >= Some(accuracy) && measured.top1() >= top1,
            "{name}: {measured}"
        );
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes minutes without --release")]
fn the_index_keeps_its_figures_on_labelled_queries() {
    for (name, ndcg) in [("scifact", 0.69), ("cmrc2018-zh", 0.98)] {
        let Some(folder) = shared(&format!("data/retrieval-{name}")) else { return };
        let measured =
            retrieval::measure(&folder.join("corpus.jsonl"), &folder.join("queries-dev.jsonl"))
                .unwrap();
        assert!(measured.ndcg10 >= ndcg, "{name}: {measured}");
    }
}
