//! The token estimate against a real tokenizer, o200k.

use footnote_core::internal::model::{estimate_tokens, truncate_to_tokens};
use footnote_tests::judge::agree;
use footnote_tests::shared;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{ALDER, CEDAR, judged};

/// The estimate as a share of the true count.
fn ratio(text: &str) -> f64 {
    estimate_tokens(text) as f64
        / tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len() as f64
}

#[test]
fn the_estimate_is_never_a_tenth_under_nor_half_over() {
    let lines = |line: fn(u64) -> String| (1..200).map(|n| line(n * 7919)).collect::<String>();
    let request = judged("Birch employs 400 people [s2p1].", agree).1.remove(0);
    let texts = [
        ("English", ALDER.to_owned()),
        ("Chinese", CEDAR.to_owned()),
        ("prompt", request.system),
        ("schema", request.tools[0].parameters.to_string()),
        ("JSON", serde_json::to_string(&request.messages).unwrap()),
        ("digits", lines(|n| format!("{} ", n % 10))),
        ("numbers", lines(|n| format!("{n}, {}.{}%, ", n % 97, n % 10))),
        ("table", lines(|n| format!("| {} | {}.{} |\n", n % 97, n % 13, n % 10))),
        ("markers", lines(|n| format!("[s{}p{}]", n % 12, n % 15))),
        ("cited prose", lines(|n| format!("Sales rose [s{}p{}][s3p1]. ", n % 9, n % 7))),
        (
            "addresses",
            lines(|n| format!("https://example.org/news/{n}/kelp-farms?id={:x}\n", n * n)),
        ),
    ];
    for (name, text) in texts {
        assert!((0.9..1.5).contains(&ratio(&text)), "{name}: {:.2}", ratio(&text));
    }
}

#[test]
fn the_estimate_holds_for_every_stretch_of_real_articles_and_reports() {
    for folder in ["open-source-guides/en", "open-source-guides/zh", "deep-research-bench/reports"]
    {
        let Some(path) = shared(&format!("data/{folder}")) else { return };
        let mut ratios = Vec::new();
        for file in std::fs::read_dir(path).unwrap() {
            let text: Vec<char> =
                std::fs::read_to_string(file.unwrap().path()).unwrap().chars().collect();
            ratios
                .extend(text.chunks_exact(1000).map(|stretch| ratio(&String::from_iter(stretch))));
        }
        let lowest = ratios.iter().copied().fold(f64::MAX, f64::min);
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        println!("{folder}: {} stretches, lowest {lowest:.2}, mean {mean:.2}", ratios.len());
        assert!(lowest >= 0.9 && mean < 1.4, "{folder}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn joining_never_costs_more_and_truncating_keeps_to_the_budget(
        parts in prop::collection::vec("[a-cA-C0-2 .字é🙂]{0,4}", 0..40),
        budget in 0..40_usize,
    ) {
        let whole = parts.concat();
        prop_assert!(estimate_tokens(&whole) <= parts.iter().map(|part| estimate_tokens(part)).sum());
        prop_assert!(estimate_tokens(&truncate_to_tokens(&whole, budget)) <= budget);
    }
}
