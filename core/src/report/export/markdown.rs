//! Markdown, written afresh from the safe tree: what a model wrote could hold HTML or images
//! that another viewer would load.

use super::layout::Layout;
use crate::markdown::{Align, Node, Tag};
use crate::{Claim, Report};

/// The report with `[1]` after its sentences, its doubts named, and its source list.
pub fn plain(report: &Report) -> String {
    let layout = Layout::of(report);
    let writer = Writer { layout: &layout, marker: &|_, claim| layout.numbers(claim) };
    writer.blocks(&[layout.body.clone(), layout.source_list()].concat()) + "\n"
}

/// The report with a footnote for each claim, which gives its verdict and quotes its passages.
pub(super) fn with_footnotes(report: &Report) -> String {
    let layout = Layout::of(report);
    let writer = Writer { layout: &layout, marker: &|index, _| format!("[^{}]", index + 1) };
    let mut text = writer.blocks(&[layout.body.clone(), layout.source_list()].concat()) + "\n";
    for (number, claim) in (1..).zip(&layout.claims) {
        text.push_str(&format!("\n[^{number}]: {}\n", writer.paragraph(&layout.note(claim))));
    }
    text
}

struct Writer<'a> {
    layout: &'a Layout<'a>,
    /// What follows the claim with this index.
    marker: &'a dyn Fn(usize, &Claim) -> String,
}

impl Writer<'_> {
    fn blocks(&self, nodes: &[Node]) -> String {
        let mut text = String::new();
        let mut follows_words = false;
        for run in nodes.chunk_by(|a, b| !a.is_block() && !b.is_block()) {
            // A blank line between an item's words and its sub-list would make the list loose.
            let is_sublist = matches!(run, [Node::Element(Tag::List(None | Some(1)), _)]);
            if !text.is_empty() {
                text.push_str(if follows_words && is_sublist { "\n" } else { "\n\n" });
            }
            follows_words = !run.iter().any(Node::is_block);
            text.push_str(&match run {
                [block] if !follows_words => self.block(block),
                words => self.paragraph(words),
            });
        }
        text
    }

    fn block(&self, node: &Node) -> String {
        match node {
            Node::CodeBlock { language, code } => {
                let fence = fence(code, 3);
                format!("{fence}{language}\n{code}\n{fence}")
            }
            Node::Element(Tag::Heading(level), words) => {
                format!("{} {}", "#".repeat(usize::from(*level)), self.line(words, " "))
            }
            Node::Element(Tag::Quote, blocks) => indent(&self.blocks(blocks), "> ", "> "),
            Node::Element(Tag::List(first), items) => {
                let items = (0..).zip(items).map(|(index, item)| {
                    let bullet = first.map_or("- ".into(), |first| format!("{}. ", first + index));
                    indent(&self.blocks(item.children()), &bullet, &" ".repeat(bullet.len()))
                });
                items.collect::<Vec<_>>().join("\n")
            }
            Node::Element(Tag::Table, rows) => self.table(rows),
            Node::Rule => "***".into(),
            other => self.paragraph(other.children()),
        }
    }

    fn table(&self, rows: &[Node]) -> String {
        let line = |row: &Node, cell: &dyn Fn(&Node) -> String| {
            format!("| {} |", row.children().iter().map(cell).collect::<Vec<_>>().join(" | "))
        };
        let words = |cell: &Node| self.line(cell.children(), "<br>").replace('|', "\\|");
        let rule = |cell: &Node| match cell {
            Node::Element(Tag::Cell(Align::Centre), _) => ":-:".into(),
            Node::Element(Tag::Cell(Align::Right), _) => "--:".into(),
            _ => "---".into(),
        };
        let Some((header, body)) = rows.split_first() else { return String::new() };
        let lines = [line(header, &words), line(header, &rule)].into_iter();
        lines.chain(body.iter().map(|row| line(row, &words))).collect::<Vec<_>>().join("\n")
    }

    fn paragraph(&self, words: &[Node]) -> String {
        let text = self.line(words, "\n");
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.map(escape_line_start).collect::<Vec<_>>().join("  \n")
    }

    fn line(&self, words: &[Node], line_break: &str) -> String {
        let mut text = String::new();
        self.push_words(words, line_break, &mut text);
        text
    }

    fn push_words(&self, words: &[Node], line_break: &str, text: &mut String) {
        for node in words {
            match node {
                Node::Text(words) => push_escaped(words, text),
                // Viewers differ on whether `$` and `|` can end a code span, and let its markup out.
                Node::Code(code) if code.contains(['$', '|']) && code.contains(['<', '[']) => {
                    push_escaped(code, text);
                }
                Node::Code(code) => {
                    let fence = fence(code, 1);
                    let pad = if code.contains('`') { " " } else { "" };
                    // Two fences side by side would be read as one.
                    let gap = if text.ends_with('`') { " " } else { "" };
                    text.push_str(&format!("{gap}{fence}{pad}{code}{pad}{fence}"));
                }
                Node::Maths { tex, display } => {
                    // A viewer that knows no maths reads this as Markdown.
                    let tex = tex.replace('<', "\\lt ").replace("](", "] (");
                    let dollars = if *display { "$$" } else { "$" };
                    text.push_str(&format!("{dollars}{}{dollars}", tex.trim()));
                }
                Node::Break => text.push_str(line_break),
                Node::Markers(index) => {
                    if let Some(claim) = self.layout.claims.get(*index) {
                        push_bracket(&(self.marker)(*index, claim), text);
                        text.extend(self.layout.flag(claim));
                    }
                }
                Node::Element(Tag::Link(url), label) => {
                    let url = url.replace('(', "%28").replace(')', "%29").replace('\\', "%5C");
                    push_bracket("[", text);
                    // Not `\]`: many viewers read `\[…\]` as a formula.
                    text.push_str(&self.line(label, " ").replace(']', "&#93;"));
                    text.push_str(&format!("]({})", url.replace('`', "%60")));
                }
                Node::Element(tag, words) => {
                    let delimiter = match tag {
                        Tag::Emphasis => "*",
                        Tag::Strong => "**",
                        Tag::Strike => "~~",
                        _ => "",
                    };
                    text.push_str(delimiter);
                    self.push_words(words, line_break, text);
                    text.push_str(delimiter);
                }
                Node::CodeBlock { .. } | Node::Rule => {}
            }
        }
    }
}

/// Adds text that begins with `[`, which after `!` would begin an image.
fn push_bracket(bracket: &str, text: &mut String) {
    if text.ends_with('!') && !bracket.is_empty() {
        text.insert(text.len() - 1, '\\');
    }
    text.push_str(bracket);
}

fn push_escaped(words: &str, text: &mut String) {
    let mut chars = words.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' | '`' | '*' | '_' | '[' | '<' | '$' | '~' | '^' | '{' => text.extend(['\\', c]),
            '&' if chars.peek() != Some(&' ') => text.push_str("\\&"),
            // After a marker, these would make it a link or a definition.
            '(' if text.ends_with(']') => text.push_str("&#40;"),
            ':' if text.ends_with(']') => text.push_str("\\:"),
            c if c.is_control() => text.push(' '),
            c => text.push(c),
        }
    }
}

/// Keeps a line of text from being read as a heading, quote, list, rule or table.
fn escape_line_start(line: &str) -> String {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = line.strip_suffix(rest).unwrap_or_default();
    let is_special = match digits {
        "" => rest.starts_with(['#', '>', '-', '+', '=', '|', ':']),
        _ => matches!(rest.split(' ').next(), Some("." | ")")),
    };
    format!("{digits}{}{rest}", if is_special { "\\" } else { "" })
}

/// A run of backticks that `code` does not hold.
fn fence(code: &str, at_least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(at_least.max(longest + 1))
}

fn indent(text: &str, first: &str, others: &str) -> String {
    format!("{first}{}", text.replace('\n', &format!("\n{others}")))
}
