//! Cutting text into the terms by which it is found and compared.

use std::collections::BTreeSet;

use rust_stemmers::{Algorithm, Stemmer};

use crate::language::is_ideograph;

/// A longer run of letters is data, not a word, and is not stemmed.
const MAX_STEMMED_BYTES: usize = 40;

/// The terms of `text`, in order: words in lower case, stemmed and without English stop words,
/// and overlapping pairs of characters for scripts that put no space between words.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    each_word(text, |word| each_term_of(word, |term| terms.push(term.to_owned())));
    terms
}

/// The terms of `text`, each once.
pub fn distinct_terms(text: &str) -> BTreeSet<String> {
    terms(text).into_iter().collect()
}

/// Visits the terms of one of the words that [`each_word`] gives.
pub(super) fn each_term_of(word: &str, mut visit: impl FnMut(&str)) {
    if word.starts_with(is_unspaced) {
        each_pair(word, &mut visit);
    } else if !word.is_ascii() || word.len() > MAX_STEMMED_BYTES {
        visit(word);
    } else if !is_stop_word(word) {
        visit(&Stemmer::create(Algorithm::English).stem(word));
    }
}

/// Visits each folded word, number and run of unspaced script. The targets of Markdown links are
/// left out, since a reader does not see them.
pub(crate) fn each_word(text: &str, mut visit: impl FnMut(&str)) {
    let mut word = String::new();
    let mut flush = |word: &mut String| {
        if !word.is_empty() {
            visit(word);
            word.clear();
        }
    };
    let mut chars = text.chars().filter(|&c| !is_ignorable(c)).peekable();
    while let Some(raw) = chars.next() {
        // The commonest case by far, so it goes ahead of the general ones.
        if raw.is_ascii_alphanumeric() && word.as_bytes().first().is_none_or(u8::is_ascii) {
            word.push(raw.to_ascii_lowercase());
            continue;
        }
        let c = narrow(raw);
        let between_digits = |next: Option<&char>| {
            word.ends_with(|c: char| c.is_ascii_digit())
                && next.is_some_and(|&next| narrow(next).is_ascii_digit())
        };
        match c {
            ',' if raw == ',' && between_digits(chars.peek()) => {}
            '.' if between_digits(chars.peek()) => word.push(c),
            ']' if chars.peek() == Some(&'(') => {
                flush(&mut word);
                while chars.next_if(|&c| c != ')' && c.is_ascii_graphic()).is_some() {}
            }
            _ if c.is_alphanumeric() || is_unspaced(c) => {
                if word.starts_with(is_unspaced) != is_unspaced(c) {
                    flush(&mut word);
                }
                push_folded(&mut word, c);
            }
            _ => flush(&mut word),
        }
    }
    flush(&mut word);
}

fn each_pair(run: &str, visit: &mut impl FnMut(&str)) {
    let starts = run.char_indices().map(|(at, _)| at);
    let mut ends = starts.clone().chain([run.len()]).skip(2).peekable();
    if ends.peek().is_none() {
        visit(run);
    }
    starts.zip(ends).filter_map(|(start, end)| run.get(start..end)).for_each(visit);
}

/// The ASCII form of a full-width character; any other unchanged.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
        _ => c,
    }
}

/// Whether `c` belongs to a script whose words are not told apart by spaces alone: Chinese,
/// Japanese, Korean, Thai, Lao, Burmese or Khmer.
pub(crate) fn is_unspaced(c: char) -> bool {
    !c.is_ascii()
        && (is_ideograph(c)
            || matches!(c, '〇' | '々' | '\u{3041}'..='\u{30FA}' | 'ー' | '\u{AC00}'..='\u{D7A3}')
            || matches!(c, '\u{0E01}'..='\u{0EDF}' | '\u{1000}'..='\u{1049}' | '\u{1780}'..='\u{17D3}'))
}

/// Accents written as combining marks, soft hyphens, joiners and variation selectors.
fn is_ignorable(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{300}'..='\u{36F}' | '\u{200C}' | '\u{200D}' | '\u{FE00}'..='\u{FE0F}')
}

/// Appends `c` in lower case, without its accent and with ligatures spelled out. Unicode's own
/// normalisation tables would add more to the download than this whole module.
fn push_folded(word: &mut String, c: char) {
    const SPELLINGS: [(&str, &str); 25] = [
        ("àáâãäåāăą", "a"),
        ("çćč", "c"),
        ("ďđ", "d"),
        ("èéêëēėęě", "e"),
        ("ğ", "g"),
        ("ìíîïīı", "i"),
        ("ł", "l"),
        ("ñńň", "n"),
        ("òóôõöøōő", "o"),
        ("ř", "r"),
        ("śşšș", "s"),
        ("ţťț", "t"),
        ("ùúûüūůű", "u"),
        ("ýÿ", "y"),
        ("źżž", "z"),
        ("æ", "ae"),
        ("œ", "oe"),
        ("ß", "ss"),
        ("ﬀ", "ff"),
        ("ﬁ", "fi"),
        ("ﬂ", "fl"),
        ("ﬃ", "ffi"),
        ("ﬄ", "ffl"),
        ("µ", "μ"),
        ("₂", "2"),
    ];
    if c.is_ascii() || is_unspaced(c) {
        return word.push(c.to_ascii_lowercase());
    }
    for lower in c.to_lowercase().filter(|&c| !is_ignorable(c)) {
        match SPELLINGS.iter().find(|(letters, _)| letters.contains(lower)) {
            Some((_, plain)) => word.push_str(plain),
            None => word.push(lower),
        }
    }
}

#[rustfmt::skip]
fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "a" | "about" | "also" | "an" | "and" | "are" | "as" | "at" | "be" | "been" | "being"
            | "but" | "by" | "can" | "could" | "did" | "do" | "does" | "for" | "from" | "had"
            | "has" | "have" | "he" | "her" | "him" | "his" | "how" | "if" | "in" | "into" | "is"
            | "it" | "its" | "no" | "not" | "of" | "on" | "or" | "our" | "s" | "she" | "should"
            | "so" | "such" | "than" | "that" | "the" | "their" | "them" | "then" | "there"
            | "these" | "they" | "this" | "those" | "to" | "was" | "we" | "were" | "what" | "when"
            | "where" | "which" | "while" | "who" | "whom" | "whose" | "why" | "will" | "with"
            | "would" | "you" | "your"
    )
}
