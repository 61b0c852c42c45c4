//! From the characters that a page shows to those that a person would type.

use footnote_core::internal::evidence::is_ideograph;

/// Appends `drawn` with its ligatures spelled out, its accents on their letters, and no space
/// that only spreads Chinese characters apart.
pub(crate) fn push_clean(text: &mut String, drawn: &str) {
    for c in drawn.chars() {
        match c {
            'ﬀ' => text.push_str("ff"),
            'ﬁ' => text.push_str("fi"),
            'ﬂ' => text.push_str("fl"),
            'ﬃ' => text.push_str("ffi"),
            'ﬄ' => text.push_str("ffl"),
            'ﬅ' | 'ﬆ' => text.push_str("st"),
            // Word's bullets, from the Symbol and Wingdings fonts.
            '\u{F0B7}' | '\u{F0A7}' => text.push('•'),
            _ if c.is_whitespace() => {
                if text.ends_with(|last: char| !last.is_whitespace()) {
                    text.push(' ');
                }
            }
            _ if is_meaningless(c) => {}
            _ => {
                let is_spread = is_wide(c)
                    && text.strip_suffix(' ').is_some_and(|before| before.ends_with(is_wide));
                let accented = text.chars().next_back().and_then(|last| accented(last, c));
                if is_spread || accented.is_some() {
                    text.pop();
                }
                let (letter, mark) = accented.unwrap_or((c, None));
                text.push(letter);
                text.extend(mark);
            }
        }
    }
}

/// TeX draws an accent, then the letter under it. That gives one character, or, as on the symbols
/// of a formula, the letter and a combining mark.
fn accented(accent: char, letter: char) -> Option<(char, Option<char>)> {
    let (plain, marked, mark) = match accent {
        '¨' => ("aeiıouAOU", "äëïïöüÄÖÜ", Some('\u{308}')),
        // People also type this one for an apostrophe.
        '´' => ("aeiıouE", "áéííóúÉ", None),
        'ˆ' => ("aeıou", "âêîôû", Some('\u{302}')),
        '˜' => ("ano", "ãñõ", Some('\u{303}')),
        'ˇ' => ("cerszCSZ", "čěřšžČŠŽ", Some('\u{30C}')),
        _ => return None,
    };
    match plain.chars().position(|c| c == letter) {
        Some(at) => Some((marked.chars().nth(at)?, None)),
        None => mark
            .filter(|_| letter.is_lowercase() || letter.is_uppercase())
            .map(|mark| (letter, Some(mark))),
    }
}

/// Appends small raised text so that it cannot be read as more of the number or word before it:
/// an exponent as `10³`, and a note's mark as `[3]`.
pub(crate) fn push_raised(text: &mut String, raised: &str) {
    const PLAIN: &str = "0123456789-−";
    const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻";
    // Units and variables, which take exponents, are shorter.
    const WORD_LETTERS: usize = 4;
    let raise = |c| RAISED.chars().nth(PLAIN.chars().position(|plain| plain == c)?);
    let is_marks = raised.starts_with(|c: char| c.is_ascii_digit())
        && raised.chars().all(|c| c.is_ascii_digit() || ",-– ".contains(c));
    let letters = text.chars().rev().take(WORD_LETTERS).filter(|c| c.is_alphabetic()).count();
    let follows_prose = letters == WORD_LETTERS || text.ends_with(['.', ',', ';', '。', '，']);
    match raised.chars().map(raise).collect::<Option<String>>() {
        Some(exponent) if !(is_marks && follows_prose) => text.push_str(&exponent),
        _ if is_marks => text.extend(["[", raised, "]"]),
        _ => push_clean(text, raised),
    }
}

/// Whether `c` is Chinese or Japanese, which take no space where a line is broken.
pub(crate) fn is_wide(c: char) -> bool {
    is_ideograph(c) || matches!(c, '\u{3001}'..='\u{30FF}' | '\u{FF01}'..='\u{FF60}')
}

/// Whether `c` is Hebrew or Arabic.
pub(crate) fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}')
}

/// Whether much of a page is in fonts that do not say which characters their glyphs are.
pub(crate) fn is_garbled(chars: impl Iterator<Item = char>) -> bool {
    let (meaningless, all) = chars
        .filter(|c| !c.is_whitespace())
        .fold((0, 0), |(bad, all), c| (bad + usize::from(is_meaningless(c)), all + 1_usize));
    meaningless > all / 4
}

fn is_meaningless(c: char) -> bool {
    c.is_control() || matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{FEFF}' | '\u{FFFD}')
}
