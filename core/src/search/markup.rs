//! Text from the HTML and JATS that services put in snippets, abstracts and articles.

/// Elements whose content is not the work's text.
const SKIPPED: &[&str] = &["head", "script", "style", "nav", "ref-list", "tex-math", "object-id"];
const BLOCKS: &[&str] = &[
    "p",
    "div",
    "sec",
    "section",
    "abstract",
    "ul",
    "ol",
    "list",
    "table",
    "caption",
    "fig",
    "pre",
    "blockquote",
];
const HEADINGS: &[&str] = &["title", "h1", "h2", "h3", "h4", "h5", "h6"];
const ENTITIES: &[(&str, char)] = &[
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", ' '),
    ("ndash", '–'),
    ("mdash", '—'),
];

/// Plain text with Markdown headings. A `<` that opens no tag, as in "p < 0.05", stays.
pub(super) fn to_text(markup: &str) -> String {
    let mut pieces = markup.split('<');
    let mut text = decode(pieces.next().unwrap_or_default());
    let mut skipping = None;
    for piece in pieces {
        let Some((name, is_closing, is_empty, after)) = split_tag(piece) else {
            if skipping.is_none() {
                text.extend(["<", &decode(piece)]);
            }
            continue;
        };
        match (&skipping, name.as_str()) {
            (Some(open), _) if is_closing && *open == name => skipping = None,
            (Some(_), _) => {}
            (None, tag) if SKIPPED.contains(&tag) && !is_closing && !is_empty => {
                skipping = Some(name);
            }
            (None, tag) if HEADINGS.contains(&tag) && !is_closing => text.push_str("\n\n## "),
            (None, tag) if HEADINGS.contains(&tag) || BLOCKS.contains(&tag) => {
                text.push_str("\n\n")
            }
            (None, "br" | "li" | "tr") => text.push('\n'),
            (None, "td" | "th") if is_closing => text.push_str(" | "),
            // Run together, 10<sup>6</sup> would read as 106.
            (None, "sup") if !is_closing => text.push('^'),
            (None, _) => {}
        }
        if skipping.is_none() {
            text.push_str(&decode(&after.replace('\n', " ")));
        }
    }
    let paragraphs = text.split("\n\n").map(|paragraph| {
        let lines = paragraph.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        lines.filter(|words| !words.is_empty()).map(|words| words.join(" ")).collect::<Vec<_>>()
    });
    let paragraphs = paragraphs.map(|lines| lines.join("\n"));
    paragraphs.filter(|text| !matches!(text.as_str(), "" | "##")).collect::<Vec<_>>().join("\n\n")
}

/// A tag's name without its namespace, whether it closes or is empty, and the text after it.
fn split_tag(piece: &str) -> Option<(String, bool, bool, &str)> {
    let (tag, after) = piece.split_once('>')?;
    let mut words = tag.trim_start_matches('/').trim_end_matches('/').split(char::is_whitespace);
    let name = words.next()?;
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, ':' | '-'));
    // Words that are not attributes make it prose, as in "a<b and c>d".
    let is_element =
        is_name && (words.all(str::is_empty) || tag.contains("=\"") || tag.contains("='"));
    (is_element || tag.starts_with(['!', '?'])).then(|| {
        let name = name.rsplit(':').next().unwrap_or(name).to_ascii_lowercase();
        (name, tag.starts_with('/'), tag.ends_with('/'), after)
    })
}

fn decode(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (c, rest) = known.unwrap_or(('&', piece));
        decoded.push(c);
        decoded.push_str(rest);
    }
    decoded
}

fn entity(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else {
        return ENTITIES.iter().find(|(known, _)| *known == name).map(|&(_, c)| c);
    };
    let hex = number.strip_prefix(['x', 'X']);
    char::from_u32(hex.map_or_else(|| number.parse(), |hex| u32::from_str_radix(hex, 16)).ok()?)
}
