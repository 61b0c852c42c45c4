//! Requests and replies as text for a person to read.

use std::fmt::{Display, Formatter, Result};

use super::{Finish, Message, Reply, Request, ToolCall};

impl Display for Request {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        part(f, "system", &self.system)?;
        for message in &self.messages {
            match message {
                Message::User { text } => part(f, "user", text)?,
                Message::Assistant { text, calls, .. } => turn(f, text, calls)?,
                Message::Tool { name, output, .. } => {
                    part(f, &format!("result of {name}"), output)?
                }
            }
        }
        self.tools.iter().try_for_each(|tool| {
            part(
                f,
                &format!("tool {}", tool.name),
                &format!("{}\n{}", tool.description, tool.parameters),
            )
        })
    }
}

impl Display for Reply {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        part(f, "reasoning", &self.reasoning)?;
        turn(f, &self.text, &self.calls)?;
        match self.finish {
            Finish::Complete => Ok(()),
            Finish::OutputLimit => writeln!(f, "[cut off at the output limit]"),
        }
    }
}

fn turn(f: &mut Formatter<'_>, text: &str, calls: &[ToolCall]) -> Result {
    part(f, "assistant", text)?;
    calls.iter().try_for_each(|call| writeln!(f, "[call {}]\n{}\n", call.name, call.arguments))
}

fn part(f: &mut Formatter<'_>, label: &str, text: &str) -> Result {
    if text.is_empty() { Ok(()) } else { writeln!(f, "[{label}]\n{}\n", text.trim_end()) }
}
