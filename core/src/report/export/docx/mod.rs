//! A Word document with a real footnote for each claim.

mod part;

use part::Part;

use super::layout::Layout;
use super::zip;
use crate::Report;
use crate::xml::escape;

pub(super) const MIME: &str =
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const SCHEMAS: &str = "http://schemas.openxmlformats.org";
/// The parts under `word/` that the document refers to.
const PARTS: [&str; 4] = ["styles", "numbering", "footnotes", "settings"];
/// Word wants the lines above the footnotes to be footnotes themselves.
const SEPARATORS: &str = "\
    <w:footnote w:type=\"separator\" w:id=\"-1\"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>\
    <w:footnote w:type=\"continuationSeparator\" w:id=\"0\">\
    <w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>";
/// Without the compatibility mode, Word opens the file as one of 2007.
const SETTINGS: &str = "\
    <w:footnotePr><w:footnote w:id=\"-1\"/><w:footnote w:id=\"0\"/></w:footnotePr>\
    <w:compat><w:compatSetting w:name=\"compatibilityMode\" \
    w:uri=\"http://schemas.microsoft.com/office/word\" w:val=\"15\"/></w:compat>";

pub(super) fn document(report: &Report) -> Vec<u8> {
    let layout = Layout::of(report);
    let mut body = Part::new(&layout);
    body.blocks(&layout.body);
    body.blocks(&layout.source_list());
    let mut notes = Part::new(&layout);
    for (index, claim) in layout.claims.iter().enumerate() {
        notes.footnote(index, &layout.note(claim));
    }

    let parts = PARTS.map(|name| relationship(name, name, &format!("{name}.xml"))).concat();
    let main = relationship("document", "officeDocument", "word/document.xml");
    zip::archive(&[
        ("[Content_Types].xml", &content_types()),
        ("_rels/.rels", &relationships(&main, &[])),
        ("word/document.xml", &word("document", &format!("<w:body>{}</w:body>", body.xml))),
        ("word/_rels/document.xml.rels", &relationships(&parts, &body.links)),
        ("word/footnotes.xml", &word("footnotes", &format!("{SEPARATORS}{}", notes.xml))),
        ("word/_rels/footnotes.xml.rels", &relationships("", &notes.links)),
        ("word/numbering.xml", &word("numbering", &numbering(&body.lists))),
        ("word/settings.xml", &word("settings", SETTINGS)),
        ("word/styles.xml", &word("styles", &styles())),
    ])
}

fn word(root: &str, content: &str) -> String {
    format!(
        "{DECLARATION}<w:{root} xmlns:w=\"{SCHEMAS}/wordprocessingml/2006/main\" \
         xmlns:r=\"{SCHEMAS}/officeDocument/2006/relationships\">{content}</w:{root}>"
    )
}

fn content_types() -> String {
    let part = |name: &str, kind: &str| {
        format!(
            "<Override PartName=\"/word/{name}.xml\" ContentType=\"\
             application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml\"/>"
        )
    };
    format!(
        "{DECLARATION}<Types xmlns=\"{SCHEMAS}/package/2006/content-types\">\
         <Default Extension=\"rels\" \
         ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>{}{}</Types>",
        part("document", "document.main"),
        PARTS.map(|name| part(name, name)).concat(),
    )
}

fn relationship(id: &str, kind: &str, target: &str) -> String {
    let mode = if kind == "hyperlink" { " TargetMode=\"External\"" } else { "" };
    format!(
        "<Relationship Id=\"{id}\" Type=\"{SCHEMAS}/officeDocument/2006/relationships/{kind}\" \
         Target=\"{}\"{mode}/>",
        escape(target),
    )
}

fn relationships(parts: &str, links: &[String]) -> String {
    let links = links.iter().enumerate();
    let links = links.map(|(index, url)| relationship(&format!("link{index}"), "hyperlink", url));
    format!(
        "{DECLARATION}<Relationships xmlns=\"{SCHEMAS}/package/2006/relationships\">\
         {parts}{}</Relationships>",
        links.collect::<String>(),
    )
}

/// Each list has a numbering of its own, so that it starts afresh.
fn numbering(lists: &[Option<u64>]) -> String {
    let (mut definitions, mut uses) = (String::new(), String::new());
    for (id, first) in (1..).zip(lists) {
        definitions.push_str(&format!("<w:abstractNum w:abstractNumId=\"{id}\">"));
        for level in 0..part::LIST_LEVELS {
            let (format, label) = match first {
                Some(_) => ("decimal", format!("%{}.", level + 1)),
                None => ("bullet", "•".into()),
            };
            definitions.push_str(&format!(
                "<w:lvl w:ilvl=\"{level}\"><w:start w:val=\"{}\"/><w:numFmt w:val=\"{format}\"/>\
                 <w:lvlText w:val=\"{label}\"/>\
                 <w:pPr><w:ind w:left=\"{}\" w:hanging=\"420\"/></w:pPr></w:lvl>",
                first.unwrap_or(1),
                (level + 1) * part::INDENT,
            ));
        }
        definitions.push_str("</w:abstractNum>");
        uses.push_str(&format!(
            "<w:num w:numId=\"{id}\"><w:abstractNumId w:val=\"{id}\"/></w:num>"
        ));
    }
    definitions + &uses
}

fn styles() -> String {
    // Sizes are in half points.
    let headings = (1..).zip([40, 30, 25, 22, 22, 22]).map(|(level, size)| {
        format!(
            "<w:style w:type=\"paragraph\" w:styleId=\"Heading{level}\">\
             <w:name w:val=\"heading {level}\"/><w:basedOn w:val=\"Normal\"/><w:qFormat/>\
             <w:pPr><w:keepNext/><w:spacing w:before=\"320\"/><w:outlineLvl w:val=\"{}\"/></w:pPr>\
             <w:rPr><w:b/><w:sz w:val=\"{size}\"/></w:rPr></w:style>",
            level - 1,
        )
    });
    include_str!("styles.xml").to_owned() + &headings.collect::<String>()
}
