//! Recognising the two commonest legacy encodings. Their tables stay with the platform.

/// The WHATWG label of the encoding that `bytes` are clearly in, if they are not Unicode: `gb18030`
/// (which includes GBK) or `windows-1252`. `None` where a guess might garble the text.
pub fn legacy_encoding(bytes: &[u8]) -> Option<&'static str> {
    if is_damaged_utf8(bytes) {
        None
    } else if is_simplified_chinese(bytes) {
        Some("gb18030")
    } else {
        is_western(bytes).then_some("windows-1252")
    }
}

fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid >= invalid
}

/// Real Chinese keeps to GBK's punctuation and its block of common characters.
fn is_simplified_chinese(bytes: &[u8]) -> bool {
    let (mut pairs, mut common, mut late) = (0, 0, 0);
    let mut bytes = bytes.iter();
    while let Some(&lead) = bytes.find(|byte| !byte.is_ascii()) {
        let trail = bytes.next().copied().unwrap_or_default();
        pairs += 1;
        common += usize::from(matches!((lead, trail), (0xA1..=0xA3 | 0xB0..=0xD7, 0xA1..=0xFE)));
        late += usize::from(matches!(lead, 0xC9..=0xD7));
    }
    // Korean's encoding fills the same block, but only its first part.
    common * 5 >= pairs * 4 && late >= pairs / 10
}

/// Western text has an accent here and there, and no symbol in the middle of a word.
fn is_western(bytes: &[u8]) -> bool {
    let high = bytes.iter().filter(|byte| !byte.is_ascii()).count();
    let is_odd = |three: &[u8]| match *three {
        [a, 0xA1..=0xAC | 0xB1..=0xB3 | 0xB9..=0xBF, c] if a.is_ascii_lowercase() => {
            c.is_ascii_lowercase()
        }
        [0xC0..=0xFF, 0xC0..=0xFF, 0xC0..=0xFF] => true,
        _ => false,
    };
    high * 4 <= bytes.len()
        && !bytes.iter().any(|byte| matches!(byte, 0x81 | 0x8D | 0x8F | 0x90 | 0x9D))
        && bytes.windows(3).filter(|three| is_odd(three)).count() * 50 <= high
}
