//! Telling whether two texts are in different languages, so that their words cannot be compared.

use crate::evidence::{each_word, is_unspaced};
use crate::language::is_ideograph;

/// A language, as far as its script and commonest words show it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Script {
    English,
    /// Another language in Latin letters, by its place in [`LATIN`].
    Latin(usize),
    Chinese,
    Japanese,
    /// Any other script, by its part of Unicode.
    Other(u32),
}

/// Common words of English, French, German, Spanish, Italian, Portuguese and Dutch.
const LATIN: [&str; 7] = [
    "the of and to is was that with for are by from it has were its",
    "le la les des du et est une dans pour sur qui au aux de en",
    "der die das und ist von den mit ein eine nicht im auf wurde zu",
    "el la los las del y es una que por con para se de en",
    "il la di che della per una sono gli nel con del e",
    "o os da do das dos em uma que com para nao foi de",
    "het een van de en niet zijn voor op dat met",
];
const LONGEST_COMMON: usize = 5;

impl Script {
    pub fn of(text: &str) -> Self {
        let mut common = [0_usize; LATIN.len()];
        let (mut latin, mut ideographs, mut kana, mut other) = (0, 0, 0, 0);
        let mut part = 0;
        each_word(text, |word| match word.chars().next() {
            Some(first) if is_ideograph(first) || is_kana(first) => {
                ideographs += word.chars().count();
                kana += word.chars().filter(|&c| is_kana(c)).count();
            }
            Some(first) if first >= '\u{370}' => {
                other += if is_unspaced(first) { word.chars().count() } else { 1 };
                // Hangul alone spans many parts.
                part = u32::from(first).min(0xAC00) >> 7;
            }
            Some(first) if first.is_alphabetic() && word.len() > LONGEST_COMMON => latin += 1,
            Some(first) if first.is_alphabetic() => {
                latin += 1;
                for (count, words) in common.iter_mut().zip(LATIN) {
                    *count += usize::from(words.split(' ').any(|common| common == word));
                }
            }
            _ => {}
        });
        if ideographs > latin.max(other) {
            return if kana * 5 > ideographs { Self::Japanese } else { Self::Chinese };
        }
        if other > latin {
            return Self::Other(part);
        }
        // One "la" or "van" is more likely part of a name. Ties go to the earlier language.
        match common.into_iter().enumerate().rev().max_by_key(|&(_, count)| count) {
            Some((language @ 1.., 2..)) => Self::Latin(language),
            _ => Self::English,
        }
    }
}

fn is_kana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30FF}')
}
