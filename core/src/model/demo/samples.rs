//! The sample library: three companies that do not exist, in English and Chinese.

use crate::Document;
use crate::evidence::document_from_text;

const FILES: [(&str, &str); 6] = [
    ("alderwick-cycles.md", include_str!("../../../samples/alderwick-cycles.md")),
    ("pennyfold-bikes.md", include_str!("../../../samples/pennyfold-bikes.md")),
    ("tarnlow-cargo.md", include_str!("../../../samples/tarnlow-cargo.md")),
    ("青岚单车.md", include_str!("../../../samples/qinglan.zh.md")),
    ("小满出行.md", include_str!("../../../samples/xiaoman.zh.md")),
    ("驮川货运车.md", include_str!("../../../samples/tuochuan.zh.md")),
];

/// Documents for the demo to research. Their titles say that they are fiction.
pub fn sample_documents() -> Vec<Document> {
    FILES.iter().filter_map(|(name, text)| document_from_text(name, text).ok()).collect()
}
