//! Telling the sentences that only guide the reader from those that state something.

use super::draft::Statement;
use super::{addresses, quotations};
use crate::evidence::{is_stop, terms};

/// A sentence that speaks of the report and has more terms than this says something besides.
const MAX_SIGNPOST_TERMS: usize = 24;

/// Phrases by which a report speaks of itself, or of what its sources leave open.
const SIGNPOSTS: &str = "this section|this report|next section|following section|table below|\
    following table|the table compares|the table summari|listed below|described below|\
    discussed below|we now turn|we turn|as follows|sources do not|sources did not|no source says|\
    no source gives|no source states|no source reports|\
    none of the sources|passages do not|could not be found|could not be confirmed|\
    本节|本章|本报告|下一节|下文|下表|如下|以下是|以下为|接下来我们|下面将|下面是|未能找到|未找到|\
    资料未|资料没有|来源未|来源没有|资料中没有";

/// Phrases after which such a sentence goes on to state something.
const FINDINGS: &str = " that |finds|shows|, but |发现|显示|表明|，但";

/// Words that frame an argument and say nothing of the world.
const FRAMING: &str = "however overall first second next finally now here several few some many \
    other another more further two three key main important notable picture mixed story point \
    factor reason aspect detail difference differ pattern theme question answer finding evidence \
    matter stand out explain emerge follow consider turn look closer begin start summary short \
    compare comparison worth note let us clear less simple complex vary together taken";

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
    let is_label =
        own.len() <= if is_bold { 6 } else { 2 } && (is_bold || !ending.ends_with(is_stop));
    let lower = words.to_lowercase();
    let has = |phrases: &str| phrases.split('|').any(|phrase| lower.contains(phrase));
    let framing = terms(FRAMING);
    is_label
        || ending.ends_with([':', '：', '?', '？'])
        || (own.len() <= MAX_SIGNPOST_TERMS && has(SIGNPOSTS) && !has(FINDINGS))
        || 3 * own.iter().filter(|term| framing.contains(term)).count() >= 2 * own.len()
}
