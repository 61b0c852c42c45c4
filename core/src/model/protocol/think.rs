//! Parting `<think>` tags from a reply's text, for servers that leave them in.

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

/// Only a tag that opens the reply counts: later ones are what the model is writing about.
#[derive(Default)]
pub(super) struct ThinkTags {
    state: State,
    held: String,
    reasoning: String,
    text: String,
}

#[derive(Default, PartialEq)]
enum State {
    #[default]
    Start,
    Thinking,
    AfterThinking,
    Text,
}

impl ThinkTags {
    /// The visible text so far. It only grows.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn push(&mut self, piece: &str) {
        self.held.push_str(piece);
        if self.state == State::Start {
            let start = self.held.trim_start();
            if let Some(rest) = start.strip_prefix(OPEN) {
                (self.held, self.state) = (rest.to_owned(), State::Thinking);
            } else if !OPEN.starts_with(start) {
                self.state = State::Text;
            }
        }
        if self.state == State::Thinking {
            if let Some((thought, rest)) = self.held.split_once(CLOSE) {
                self.reasoning.push_str(thought);
                (self.held, self.state) = (rest.to_owned(), State::AfterThinking);
            } else {
                // The end may be the start of the closing tag.
                let sure =
                    self.held.floor_char_boundary(self.held.len().saturating_sub(CLOSE.len()));
                self.reasoning.extend(self.held.drain(..sure));
            }
        }
        if self.state == State::AfterThinking {
            self.held = self.held.trim_start().to_owned();
            if !self.held.is_empty() {
                self.state = State::Text;
            }
        }
        if self.state == State::Text {
            self.text.push_str(&std::mem::take(&mut self.held));
        }
    }

    /// The reasoning and the text.
    pub fn finish(mut self) -> (String, String) {
        match self.state {
            State::Thinking => self.reasoning.push_str(&self.held),
            _ => self.text.push_str(&self.held),
        }
        // Some chat templates write the opening tag into the prompt, so only the closing one comes.
        if let Some((thought, rest)) = self.text.split_once(CLOSE)
            && self.reasoning.is_empty()
            && !thought.contains(OPEN)
            && (thought.ends_with('\n') || rest.starts_with('\n'))
        {
            return (thought.trim().to_owned(), rest.trim_start().to_owned());
        }
        (self.reasoning.trim().to_owned(), self.text)
    }
}
