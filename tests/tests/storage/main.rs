//! Storing, restoring, exporting and importing, on a store in memory.
#![cfg(test)]

mod calls;
mod damage;
mod format;
mod keeping;
mod memory;
mod transfer;

use std::rc::Rc;

use footnote_core::internal::evidence::Card;
use footnote_core::internal::storage::{Archive, Author, Heading, Imported, Thread};
use footnote_core::{Document, Question, Run};
use footnote_tests::lab::{Lab, Transcript};
use futures::executor::block_on;
use memory::MemoryStore;

const COMPARE: &str = "Compare the market strategies of the three companies";
const FOLLOW_UP: &str = "/docs How does each company set its prices?";
const ID: &str = "0000";

/// One visit to the page: what it has in memory, over a store that outlasts it.
struct Visit {
    lab: Lab,
    archive: Archive,
    thread: Thread,
    heading: Heading,
}

impl Visit {
    fn new(store: &Rc<MemoryStore>) -> Self {
        Self::with(Lab::new(|_| None), store, ID)
    }

    fn put_document(&self, id: &str, document: &Document) {
        let (card, parts) = Card::of(document.clone());
        for (number, part) in parts.iter().enumerate() {
            self.archive.put_part(id, number, serde_json::to_string(part).unwrap());
        }
        self.archive.put_card(id, &card);
    }

    /// Opens a conversation as the page does.
    fn with(lab: Lab, store: &Rc<MemoryStore>, id: &str) -> Self {
        let archive = Archive::new(store.clone(), lab.ports().clock, |_| {});
        let headings = block_on(archive.headings()).unwrap();
        let heading = headings.into_iter().find(|(known, _)| known == id).unwrap_or_default().1;
        let thread = Thread::new(&archive, id);
        block_on(thread.catch_up(&heading)).unwrap();
        thread.take_over();
        Self { lab, archive, thread, heading }
    }

    fn begin(&mut self, question: Question, author: Author) -> Run {
        let (typed, earlier) = (question.text.clone(), self.thread.turns().pop());
        let run = self.lab.agent().ask(question, earlier.as_ref().map(|turn| &turn.run)).unwrap();
        self.thread.add(&typed, None, run, author, &mut self.heading).run
    }

    fn ask(&mut self, text: &str) -> Run {
        let run = self.begin(Question::new(text), Author::Model);
        self.lab.drive(&run);
        self.flush();
        run
    }

    fn flush(&self) {
        block_on(self.archive.flush());
    }

    fn run(&self, turn: usize) -> Run {
        self.thread.turns()[turn].run.clone()
    }

    fn export(&self) -> String {
        block_on(self.archive.export(None)).unwrap()
    }
}

/// A store that holds a report and a follow-up.
fn filled_store() -> Rc<MemoryStore> {
    let store = Rc::default();
    let mut visit = Visit::new(&store);
    visit.ask(COMPARE);
    visit.ask(FOLLOW_UP);
    store
}

/// Imports `file` into `store`, under the ids `i001`, `i002` and so on.
fn import(store: &Rc<MemoryStore>, file: &str) -> Imported {
    let (visit, mut count) = (Visit::new(store), 0);
    let fresh_id = || {
        count += 1;
        format!("i{count:03}")
    };
    let imported = block_on(visit.archive.import(file.as_bytes(), fresh_id)).unwrap();
    visit.flush();
    imported
}

fn answer(run: &Run) -> String {
    Transcript::of(run).answer()
}
