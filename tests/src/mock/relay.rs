//! Model requests answered through files, so that the prompts can be tried with any model.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use footnote_core::internal::model::{Message, Reply, Request, ToolCall, estimate_request};

const POLL: Duration = Duration::from_millis(200);
const CALL: &str = "@call ";

pub(super) struct Relay {
    folder: PathBuf,
    latest: AtomicUsize,
}

impl Relay {
    /// Numbers go on from the files that are there, lest an old reply answer a new request.
    pub fn new(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| format!("creating {}", folder.display()))?;
        let numbers = fs::read_dir(folder)?
            .flatten()
            .filter_map(|entry| entry.file_name().to_str()?.split('.').next()?.parse().ok());
        Ok(Self { folder: folder.to_owned(), latest: AtomicUsize::new(numbers.max().unwrap_or(0)) })
    }

    /// Writes the request, and calls `keep_alive` until a reply is there.
    pub fn ask(&self, request: &Request, keep_alive: impl Fn() -> Result<()>) -> Result<Reply> {
        let number = self.latest.fetch_add(1, Ordering::Relaxed) + 1;
        let file = |kind| self.folder.join(format!("{number:04}.{kind}"));
        // Renamed into place, so that nobody reads half of it.
        fs::write(file("tmp"), show(request, number)?)?;
        fs::rename(file("tmp"), file("request.md"))?;
        let mut earlier = String::new();
        loop {
            std::thread::sleep(POLL);
            let now = fs::read(file("reply.md")).unwrap_or_default();
            let now = String::from_utf8_lossy(&now).into_owned();
            // A file that is still changing is still being written.
            if !now.is_empty() && now == earlier {
                return Ok(parse(&now));
            }
            earlier = now;
            keep_alive()?;
        }
    }
}

fn show(request: &Request, number: usize) -> Result<String> {
    let (tokens, most) = (estimate_request(request), request.max_output_tokens);
    let mut text = format!(
        "Request {number}: about {tokens} tokens; the reply may hold {most}.\n\
         Reply in {number:04}.reply.md: any text, then for each tool call `{CALL}NAME {{JSON}}` \
         at the start of a line.\n"
    );
    if request.expects_call {
        text.push_str("A tool call is required.\n");
    }
    writeln!(text, "\n===== SYSTEM =====\n{}", request.system)?;
    for tool in &request.tools {
        writeln!(
            text,
            "\n===== TOOL {} =====\n{}\n{}",
            tool.name, tool.description, tool.parameters
        )?;
    }
    for message in &request.messages {
        match message {
            Message::User { text: said } => writeln!(text, "\n===== USER =====\n{said}")?,
            Message::Tool { name, output, .. } => {
                writeln!(text, "\n===== RESULT OF {name} =====\n{output}")?;
            }
            Message::Assistant { text: said, calls, .. } => {
                writeln!(text, "\n===== ASSISTANT =====\n{said}")?;
                for call in calls {
                    writeln!(text, "{CALL}{} {}", call.name, call.arguments)?;
                }
            }
        }
    }
    Ok(text)
}

fn parse(file: &str) -> Reply {
    let (file, separator) = (format!("\n{file}"), format!("\n{CALL}"));
    let mut parts = file.split(&separator).map(str::trim);
    let text = parts.next().unwrap_or_default().to_owned();
    let calls = parts.map(|call| {
        let (name, arguments) = call.split_once(char::is_whitespace).unwrap_or((call, "{}"));
        ToolCall { id: String::new(), name: name.to_owned(), arguments: arguments.to_owned() }
    });
    Reply { text, calls: calls.collect(), ..Reply::default() }
}
