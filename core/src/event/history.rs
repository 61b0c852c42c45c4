//! The events of a run, kept for whoever asks later.

use std::ops::Range;

use super::{Envelope, Event, Todo};

/// Every event so far.
///
/// Each `todos_updated` lists all tasks, so keeping them whole would take memory in the square of
/// a run's length. Only the stretch in which a list differs from the one before is kept.
#[derive(Debug, Clone, Default)]
pub struct History {
    entries: Vec<Entry>,
    latest_todos: Vec<Todo>,
}

#[derive(Debug, Clone)]
struct Entry {
    envelope: Envelope,
    /// For a task list: the part of the list before it that the event's own tasks replace.
    replaced: Range<usize>,
}

impl History {
    /// Adds an event.
    pub fn push(&mut self, mut envelope: Envelope) {
        let mut replaced = 0..0;
        if let Event::TodosUpdated { todos, .. } = &mut envelope.event {
            let (old, new) = (&self.latest_todos, std::mem::take(todos));
            let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
            let backwards = old.iter().skip(start).rev().zip(new.iter().skip(start).rev());
            let end = backwards.take_while(|(a, b)| a == b).count();
            replaced = start..old.len() - end;
            *todos = new.get(start..new.len() - end).unwrap_or_default().to_vec();
            self.latest_todos = new;
        }
        self.entries.push(Entry { envelope, replaced });
    }

    /// The events, whole and in order, that `is_wanted` takes by their ids. Each is made only
    /// when it is asked for.
    pub fn replay(self, is_wanted: impl Fn(u64) -> bool) -> impl Iterator<Item = Envelope> {
        let mut list = Vec::new();
        self.entries.into_iter().filter_map(move |Entry { mut envelope, replaced }| {
            let is_wanted = is_wanted(envelope.id);
            if let Event::TodosUpdated { todos, .. } = &mut envelope.event {
                list.splice(replaced, todos.drain(..));
                todos.extend(list.iter().filter(|_| is_wanted).cloned());
            }
            is_wanted.then_some(envelope)
        })
    }
}
