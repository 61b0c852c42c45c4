//! Tells UTF-8 from the encodings that came before it, for the readers of documents and of tables.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Detection is slow, and this much settles it.
const SAMPLE_BYTES: usize = 1 << 20;

/// The likeliest encoding of a text that is not UTF-16. `None` if that is UTF-8.
pub fn legacy(bytes: &[u8]) -> Option<&'static Encoding> {
    (str::from_utf8(bytes).is_err() && !is_mostly_utf8(bytes)).then(|| guess(bytes))
}

/// A few bad bytes, as where a file was cut, must not garble all its other characters.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid / 2 >= invalid
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // The detector passes quickly over the ASCII that a file opens with.
    let end = Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes.get(..end).unwrap_or(bytes), false);
    detector.guess(None, Utf8Detection::Deny)
}
