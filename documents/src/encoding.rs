//! From bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use footnote_core::internal::evidence::{FileProblem, Remarks, is_binary};

/// The text, with a remark if its encoding is a guess or some of it is damaged.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Remarks), FileProblem> {
    let mut remarks = Remarks::default();
    let encoding = match Encoding::for_bom(bytes) {
        _ if is_utf32(bytes) => return Err(FileProblem::UnknownEncoding),
        Some((marked, _)) => marked,
        None if is_binary(bytes) => unmarked_utf16(bytes).ok_or(FileProblem::UnknownFormat)?,
        None => {
            let guessed = footnote_encoding::legacy(bytes);
            remarks.encoding = guessed.map(|guessed| guessed.name().to_owned());
            guessed.unwrap_or(UTF_8)
        }
    };
    let (text, is_damaged) = encoding.decode_with_bom_removal(bytes);
    if is_damaged {
        remarks.lost_characters = text.matches(char::REPLACEMENT_CHARACTER).count();
    }
    Ok((text, remarks))
}

fn is_utf32(bytes: &[u8]) -> bool {
    matches!(bytes, [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..])
}

/// With no byte-order mark, UTF-16 shows in the zero half of each space, digit and line end.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |first| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > 4 * even + bytes.len() / 64 + 1 => Some(UTF_16LE),
        (even, odd) if even > 4 * odd + bytes.len() / 64 + 1 => Some(UTF_16BE),
        _ => None,
    }
}
