//! One conversation's log: writing its runs to it, and folding them from it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;

use super::format::{Entry, log_key, log_prefix, shorten, to_json};
use super::vet::{self, Allowance};
use super::{Archive, Author, Heading, Trouble};
use crate::evidence::Choice;
use crate::run::{Change, Record, Recorder, Update};
use crate::{Question, Run, Source, SourceId};

/// Of a longer stretch of missing records, only this many are named.
const MAX_NAMED_GAP: usize = 100;

/// The turns of one conversation. Clones refer to the same thread.
///
/// Any number of threads may [follow](Self::catch_up) one conversation. The platform must see to
/// it that only one at a time adds turns, or sends commands to its runs.
#[derive(Clone)]
pub struct Thread(Rc<Shared>);

struct Shared {
    tail: Rc<Tail>,
    turns: RefCell<Vec<StoredTurn>>,
    damaged: RefCell<Vec<u32>>,
    allowance: Allowance,
}

/// The end of the log, where every turn writes.
struct Tail {
    archive: Archive,
    id: String,
    /// The number of the last entry that was read or written, counting from 1.
    last: Cell<u32>,
}

/// A run whose every record is stored.
#[derive(Clone)]
pub struct StoredTurn {
    /// The question as it was typed.
    pub typed: String,
    /// Its run.
    pub run: Run,
    scribe: Rc<Scribe>,
}

struct Scribe {
    tail: Rc<Tail>,
    turn: u32,
    choice: Option<Choice>,
    /// The question, until it has been written.
    typed: Cell<Option<String>>,
    author: Cell<Option<Author>>,
    authors: RefCell<Vec<Author>>,
}

impl Thread {
    /// The conversation with this id, of which nothing has been read yet.
    pub fn new(archive: &Archive, id: &str) -> Self {
        let tail = Tail { archive: archive.clone(), id: id.to_owned(), last: Cell::new(0) };
        Self(Rc::new(Shared {
            tail: Rc::new(tail),
            turns: RefCell::default(),
            damaged: RefCell::default(),
            allowance: Allowance::default(),
        }))
    }

    /// The turns so far, in order.
    pub fn turns(&self) -> Vec<StoredTurn> {
        self.0.turns.borrow().clone()
    }

    /// The numbers of the records that could not be used.
    pub fn damaged(&self) -> Vec<u32> {
        self.0.damaged.borrow().clone()
    }

    /// Folds the entries that it has not seen. It starts no work and writes nothing.
    pub async fn catch_up(&self, heading: &Heading) -> Result<(), Trouble> {
        let Tail { archive, id, last } = &*self.0.tail;
        let from = log_key(id, last.get().saturating_add(1));
        for (number, json) in archive.read(&log_prefix(id), &from).await? {
            // Another call may have got there first.
            if let Some(number) = number.parse().ok().filter(|&number| number > last.get()) {
                self.fold(number, &json, heading);
            }
        }
        Ok(())
    }

    /// Pauses the runs that a writer who has gone left running.
    pub fn take_over(&self) {
        self.turns().iter().for_each(|turn| turn.run.interrupt());
    }

    /// Adds a run that has just been asked, after the last turn, and notes it in `heading`.
    pub fn add(
        &self,
        typed: &str,
        choice: Option<Choice>,
        run: Run,
        author: Author,
        heading: &mut Heading,
    ) -> StoredTurn {
        let Tail { archive, id, .. } = &*self.0.tail;
        let next = self.0.turns.borrow().last().map_or(0, |turn| turn.scribe.turn + 1);
        let turn = self.push(next, typed.to_owned(), choice, run);
        turn.scribe.typed.set(Some(typed.to_owned()));
        turn.continue_as(author);
        turn.run.log().records().iter().for_each(|record| turn.scribe.record(record));

        heading.questions.resize(next as usize, String::new());
        heading.questions.push(shorten(typed));
        heading.updated_ms = archive.now_ms();
        if heading.title.is_empty() {
            heading.rename(typed);
        }
        archive.put_heading(id, heading);
        turn
    }

    pub(super) fn fold(&self, number: u32, json: &str, heading: &Heading) {
        let missing = self.0.tail.last.replace(number) + 1..number;
        self.0.damaged.borrow_mut().extend(missing.take(MAX_NAMED_GAP));
        self.0.allowance.earn(json.len());
        if vet::parse(json).and_then(|entry| self.apply(entry, heading)).is_none() {
            self.0.damaged.borrow_mut().push(number);
        }
    }

    /// Applies as much of `entry` as is sound. `None` if that is not all of it.
    fn apply(&self, mut entry: Entry, heading: &Heading) -> Option<()> {
        let known = self.0.turns.borrow().iter().rfind(|t| t.scribe.turn == entry.turn).cloned();
        let turn = match known {
            Some(turn) => turn,
            None => self.begin(&mut entry, heading)?,
        };
        entry.by.into_iter().for_each(|author| turn.scribe.credit(author));
        let log = turn.run.log();
        let mut is_whole = true;
        let sound = |update: &Update| {
            let fits =
                log.read(|state| vet::fits(state, update) && self.0.allowance.pay(state, update));
            is_whole &= fits;
            fits
        };
        log.replay(entry.updates, sound);
        is_whole.then_some(())
    }

    /// Makes the turn that `entry` is the first to name, and gives `entry` what it left out.
    fn begin(&self, entry: &mut Entry, heading: &Heading) -> Option<StoredTurn> {
        let before = self.0.turns.borrow().last().cloned();
        if before.as_ref().is_some_and(|before| before.scribe.turn > entry.turn) {
            return None;
        }
        let typed =
            entry.typed.take().or_else(|| heading.questions.get(entry.turn as usize).cloned());
        let typed = typed.unwrap_or_default();
        let sources =
            before.map(|before| before.run.log().read(|state| state.raw_notes.sources().to_vec()));
        let mut sources = sources.unwrap_or_default();
        if matches!(entry.updates.first(), Some((_, Update::Asked { .. }))) {
            sources.retain(|source| entry.inherits.binary_search(&source.id).is_ok());
            if let Some(inherited) = inherited(&mut entry.updates) {
                *inherited = sources;
            }
        } else {
            // The first record is lost, and with it the choice of sources: assume the narrowest.
            let mut question = Question::new(&typed);
            question.sources.services = Some(Vec::new());
            entry.library = Some(Choice::default());
            let at_ms = entry.updates.first()?.0;
            let asked = Update::Asked { question, forced: None, earlier: Vec::new() };
            let start = [asked, Update::RawNotes(Change::Override(sources))];
            entry.updates.splice(..0, start.map(|update| (at_ms, update)));
        }
        let run = Run::new(Vec::new(), self.0.tail.archive.clock());
        Some(self.push(entry.turn, typed, entry.library.take(), run))
    }

    fn push(&self, turn: u32, typed: String, choice: Option<Choice>, run: Run) -> StoredTurn {
        let scribe = Rc::new(Scribe {
            tail: self.0.tail.clone(),
            turn,
            choice,
            typed: Cell::new(None),
            author: Cell::new(None),
            authors: RefCell::default(),
        });
        run.log().record_with(scribe.clone());
        let turn = StoredTurn { typed, run, scribe };
        self.0.turns.borrow_mut().push(turn.clone());
        turn
    }
}

impl StoredTurn {
    /// What it may use of the library, if that was chosen when it was asked.
    pub fn choice(&self) -> Option<&Choice> {
        self.scribe.choice.as_ref()
    }

    /// Whether `author` did any of its work.
    pub fn is_by(&self, author: Author) -> bool {
        self.scribe.authors.borrow().contains(&author)
    }

    /// Credits `author` with the work from now on.
    pub fn continue_as(&self, author: Author) {
        self.scribe.author.set(Some(author));
        self.scribe.credit(author);
    }
}

impl Scribe {
    fn credit(&self, author: Author) {
        let mut authors = self.authors.borrow_mut();
        if !authors.contains(&author) {
            authors.push(author);
        }
    }
}

impl Recorder for Scribe {
    fn record(&self, record: &Record) {
        let mut updates = record.updates.clone();
        let typed = self.typed.take();
        let sources = inherited(&mut updates).filter(|_| typed.is_some()).map(std::mem::take);
        let mut inherits: Vec<SourceId> = sources.iter().flatten().map(|each| each.id).collect();
        inherits.sort();
        let library = typed.as_ref().and_then(|_| self.choice.clone());
        let by = self.author.get();
        let entry = Entry { turn: self.turn, typed, library, by, inherits, updates };
        let Tail { archive, id, last } = &*self.tail;
        last.set(last.get().saturating_add(1));
        archive.put(log_key(id, last.get()), to_json(&entry));
    }

    fn settled(&self) -> LocalBoxFuture<'static, ()> {
        let archive = self.tail.archive.clone();
        async move { archive.flush().await }.boxed_local()
    }
}

/// The sources that a turn's first record takes over from the turn before.
fn inherited(updates: &mut [(u64, Update)]) -> Option<&mut Vec<Rc<Source>>> {
    updates.iter_mut().find_map(|(_, update)| match update {
        Update::RawNotes(Change::Override(sources)) => Some(sources),
        _ => None,
    })
}
