//! Telling the sentences that only guide the reader from those that state something.

use std::sync::LazyLock;

use super::draft::Statement;
use super::{addresses, quotations};
use crate::evidence::{is_stop, terms};

/// A sentence that speaks of the report and has more terms than this says something besides.
const MAX_SIGNPOST_TERMS: usize = 24;

/// Phrases by which a report speaks of itself, or of what its sources leave open.
const SIGNPOSTS: &str = "this section|this report|next section|following section|table below|\
    following table|the table compares|the table summarises|the table summarizes|listed below|described below|\
    discussed below|we now turn|we turn|as follows|sources do not|sources did not|no source says|\
    no source gives|no source states|no source reports|\
    none of the sources|passages do not|could not be found|could not be confirmed|\
    下一节|如下。|如下，|如下所|以下是|以下为|接下来我们|下面将|下面是|未能找到|未找到|\
    资料未|资料没有|来源未|来源没有|资料中没有";

/// Signposts that also occur across other words, as in 上下文 and 成本节约. They count only where
/// they open a clause or follow one of [`LEAD_INS`].
const OPENING_SIGNPOSTS: [&str; 5] = ["本节", "本章", "本报告", "下文", "下表"];
const LEAD_INS: [char; 4] = ['见', '如', '在', '于'];

/// Phrases after which such a sentence goes on to state something.
const FINDINGS: &str = " that |finds|shows|, but |发现|显示|表明|，但";

/// Words that frame an argument and say nothing of the world.
static FRAMING: LazyLock<Vec<String>> = LazyLock::new(|| {
    terms(
        "however overall first second next finally now here several few some many \
    other another more further two three key main important notable picture mixed story point \
    factor reason aspect detail difference differ pattern theme question answer finding evidence \
    matter stand out explain emerge follow consider turn look closer begin start summary short \
    compare comparison worth note let us clear less simple complex vary together taken",
    )
});

/// Whether `statement` needs no source. In doubt it does: the judge can still let it off.
pub(super) fn is_transition(statement: &Statement) -> bool {
    let (words, addresses) = addresses::split(&statement.text);
    if !statement.marks.is_empty()
        || statement.columns.is_some()
        || !addresses.is_empty()
        || words.contains(|c: char| c.is_numeric())
        || !quotations::quotations(&words).is_empty()
    {
        return false;
    }
    let own = terms(&words);
    let ending = words.trim_end();
    let is_bold = statement.text.starts_with("**") && statement.text.ends_with("**");
    // Writers also put a paragraph's main claim in bold, as a whole sentence.
    let is_label = match (is_bold, ending.ends_with(is_stop)) {
        (true, false) => own.len() <= 6,
        (true, true) | (false, false) => own.len() <= 2,
        (false, true) => false,
    };
    let lower = words.to_lowercase();
    let states_finding = FINDINGS.split('|').any(|phrase| lower.contains(phrase));
    is_label
        || ending.ends_with([':', '：', '?', '？'])
        || (own.len() <= MAX_SIGNPOST_TERMS && has_signpost(&lower) && !states_finding)
        || 3 * own.iter().filter(|term| FRAMING.contains(term)).count() >= 2 * own.len()
}

fn has_signpost(text: &str) -> bool {
    let is_latin = |c: char| c.is_ascii_alphabetic();
    let ends_word = |phrase: &str| {
        text.split(phrase).skip(1).any(|after| !(phrase.is_ascii() && after.starts_with(is_latin)))
    };
    let opens_clause = |phrase: &str| {
        let mut befores = text.match_indices(phrase).filter_map(|(at, _)| text.get(..at));
        befores.any(|before| !before.ends_with(char::is_alphanumeric) || before.ends_with(LEAD_INS))
    };
    SIGNPOSTS.split('|').any(ends_word) || OPENING_SIGNPOSTS.into_iter().any(opens_clause)
}
