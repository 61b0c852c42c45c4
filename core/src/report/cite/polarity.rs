//! Noticing a claim that has its passage's words but says the opposite.
//!
//! These are hints. They keep such a claim from being `located`; only the judge can call it
//! contradicted, and the judge can overrule them.

use std::sync::LazyLock;

use crate::evidence::{each_word, is_unspaced, terms};

static RISING: LazyLock<Vec<String>> = LazyLock::new(|| {
    terms(
        "increase higher more greater raise rise rose risen grow grew enhance improve \
    promote elevate gain larger better faster activate induce positively high upregulate",
    )
});
static FALLING: LazyLock<Vec<String>> = LazyLock::new(|| {
    terms(
        "decrease lower less fewer reduce reduction fall fell fallen decline drop \
    diminish impair worsen inhibit suppress loss smaller worse slower prevent negatively low \
    attenuate shrink shrank downregulate",
    )
});
const RISING_CHINESE: [&str; 7] = ["增长", "增加", "上升", "提高", "上涨", "提升", "高于"];
const FALLING_CHINESE: [&str; 6] = ["减少", "下降", "降低", "下跌", "下滑", "低于"];

/// Whether `claim` denies what `sentence` affirms or the reverse, or turns a rise into a fall.
pub(super) fn is_reversed(claim: &str, sentence: &str) -> bool {
    let (claim, sentence) = (Polarity::of(claim), Polarity::of(sentence));
    let is_opposed = matches!((claim.direction, sentence.direction), (Some(a), Some(b)) if a != b);
    is_opposed || claim.denies(&sentence) || sentence.denies(&claim)
}

struct Polarity {
    terms: Vec<String>,
    /// The term after each negation.
    denied: Vec<String>,
    /// Whether it speaks of a rise or of a fall, if of only one.
    direction: Option<bool>,
}

impl Polarity {
    fn of(text: &str) -> Self {
        let own = terms(text);
        let has = |english: &[String], chinese: &[&str]| {
            english.iter().any(|term| own.contains(term))
                || chinese.iter().any(|word| text.contains(word))
        };
        let (rises, falls) = (has(&RISING, &RISING_CHINESE), has(&FALLING, &FALLING_CHINESE));
        Self { denied: denied(text), direction: (rises != falls).then_some(rises), terms: own }
    }

    fn denies(&self, other: &Self) -> bool {
        other.denied.is_empty() && self.denied.iter().any(|term| other.terms.contains(term))
    }
}

fn denied(text: &str) -> Vec<String> {
    // An English negation may reach past an adverb: "did not significantly change".
    const REACH: usize = 2;
    let mut denied = Vec::new();
    let mut reach = 0;
    each_word(text, |word| match word {
        // "t" is what is left of "n't".
        "not" | "no" | "never" | "neither" | "nor" | "cannot" | "none" | "unable" | "without"
        | "fail" | "fails" | "failed" | "lack" | "lacks" | "lacked" => reach = REACH,
        "t" if text.contains("n't") || text.contains("n’t") => reach = REACH,
        "only" | "just" => reach = 0,
        _ if word.starts_with(is_unspaced) => {
            let word = word.replace("没有", "没").replace("不仅", "").replace("不同", "");
            let negated = word.split(['不', '没', '未', '无']).skip(1);
            denied.extend(negated.filter_map(|rest| terms(rest).into_iter().next()));
        }
        _ if reach > 0 => {
            let term = terms(word);
            reach -= term.len().min(reach);
            denied.extend(term);
        }
        _ => {}
    });
    denied
}
