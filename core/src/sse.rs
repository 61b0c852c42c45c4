//! Splitting a byte stream into server-sent events. Pure.

use crate::{Failure, FailureKind};

/// An event may be this large; a stream that never ends its event must not fill the memory.
const MAX_FRAME_BYTES: usize = 16 << 20;

/// One server-sent event.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Its `id` field.
    pub id: Option<String>,
    /// Its `event` field; empty where it has none.
    pub name: String,
    /// Its `data` lines, joined.
    pub data: String,
}

/// Takes a stream in pieces that may end anywhere, even inside a character.
#[derive(Debug, Default)]
pub struct Decoder {
    line: Vec<u8>,
    after_carriage_return: bool,
    frame: Frame,
}

impl Decoder {
    /// The events that `bytes` complete.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Vec<Frame>, Failure> {
        let mut frames = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' if self.after_carriage_return => {}
                b'\n' | b'\r' => frames.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.after_carriage_return = byte == b'\r';
        }
        if self.line.len() + self.frame.data.len() > MAX_FRAME_BYTES {
            return Err(Failure::new(FailureKind::Malformed, "one event is over 16 MB"));
        }
        Ok(frames)
    }

    /// The last event, where the stream ended without the blank line. It may be cut off.
    pub fn finish(mut self) -> Option<Frame> {
        self.end_line().or_else(|| self.end_line())
    }

    fn end_line(&mut self) -> Option<Frame> {
        let line = std::mem::take(&mut self.line);
        if line.is_empty() {
            let mut frame = std::mem::take(&mut self.frame);
            let had_data = frame.data.pop().is_some();
            return (had_data || !frame.name.is_empty()).then_some(frame);
        }
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches('\u{FEFF}');
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match field {
            "id" => self.frame.id = Some(value.to_owned()),
            "event" => self.frame.name = value.to_owned(),
            "data" => self.frame.data.extend([value, "\n"]),
            _ => {}
        }
        None
    }
}
