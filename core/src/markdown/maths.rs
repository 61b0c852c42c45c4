//! Telling formulas from prices, and from brackets that were only escaped.

/// How far a closing delimiter is looked for, which keeps a scan of the whole text linear.
const MAX_BYTES: usize = 4_000;

/// A formula as the text has it.
pub(super) struct Formula<'a> {
    pub tex: &'a str,
    pub display: bool,
    /// Its length with both delimiters.
    pub len: usize,
}

/// The formula with which `text` begins, if it does. `previous` is the character before it.
pub(super) fn leading_formula(text: &str, previous: Option<char>) -> Option<Formula<'_>> {
    let delimiters = [("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)"), ("$", "$")];
    let (open, close) = delimiters.into_iter().find(|(open, _)| text.starts_with(open))?;
    let inside = text.get(open.len()..text.floor_char_boundary(MAX_BYTES))?;
    let (end, _) = inside.match_indices(close).find(|&(at, _)| {
        !inside.get(..at).is_some_and(|tex| close == "$" && tex.ends_with('\\'))
    })?;
    let tex = inside.get(..end)?;
    let next = inside.get(end + close.len()..)?.chars().next();

    let display = matches!(open, "$$" | "\\[");
    let is_formula = match open {
        "$" => is_between_dollars(previous, tex, next),
        // `\[1\]` and `\[sic\]` are escaped brackets.
        "\\[" => tex.contains(['\\', '^', '_', '=', '+', '\n']),
        // `$$ to $$$` rates a restaurant.
        "$$" => !tex.contains('$') && next != Some('$'),
        _ => true,
    };
    let crosses_blocks = tex.contains('`') || tex.contains("\n\n") || tex.contains("\n\r\n");
    (is_formula && !crosses_blocks && !tex.trim().is_empty()).then(|| Formula {
        tex: tex.trim(),
        display,
        len: open.len() + end + close.len(),
    })
}

/// Pandoc's rule for `$…$`, made stricter because reports are full of prices.
fn is_between_dollars(previous: Option<char>, tex: &str, next: Option<char>) -> bool {
    let touches_word = [previous, next].into_iter().flatten().any(|c| c.is_ascii_alphanumeric());
    let is_padded = tex.trim().len() != tex.len();
    let crosses_cells = tex.contains(" | ") && !tex.contains(['(', '{']);
    let is_price = tex.starts_with(|c: char| c.is_ascii_digit())
        && !tex.contains(['\\', '^', '_', '='])
        && (!tex.is_ascii()
            || tex.contains('|')
            || tex.ends_with(['-', '/', '*', '('])
            || tex.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word.len() > 2));
    !(touches_word || is_padded || crosses_cells || is_price || tex.contains('\n'))
}
