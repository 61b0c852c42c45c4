//! Reading the files that are offered, and storing what they hold.

use footnote_core::internal::evidence::{Card, FileProblem, MAX_DOCUMENTS, MAX_FILE_BYTES};
use footnote_core::internal::storage::file_key;
use futures::future::{AbortHandle, Abortable};
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DataTransfer, File};

use super::worker::Worker;
use super::{Entry, Library, State, pdf};
use crate::storage::{self, fresh_id};
use crate::tables;

/// This many of a file's first bytes tell its format.
const SIGNATURE_BYTES: i32 = 16;

#[wasm_bindgen(raw_module = "./library.js")]
extern "C" {
    #[wasm_bindgen(js_name = droppedFiles)]
    fn dropped_files(transfer: &DataTransfer) -> Promise;
}

/// What a file holds.
struct Reading {
    card: Card,
    /// The JSON of each part of its text. They stay outside the page's module until they are stored.
    parts: Array,
    /// Whether the file itself will be needed again.
    needs_file: bool,
}

impl Library {
    /// Adds dropped files and folders. It must be called during the event.
    pub fn add_dropped(self, transfer: &DataTransfer) {
        let found = JsFuture::from(dropped_files(transfer));
        spawn_local(async move {
            let Ok(found) = found.await else { return };
            let file =
                |each: JsValue| each.dyn_into().map_err(|n| n.as_string().unwrap_or_default());
            self.add(Array::from(&found).iter().map(file));
        });
    }

    /// Adds files to the open collection. An error is the name of one that could not be opened.
    pub(super) fn add(self, files: impl Iterator<Item = Result<File, String>>) {
        let entries = files.map(|file| {
            let name = file.as_ref().map_or_else(String::clone, File::name);
            let unread = State::Refused(FileProblem::Unreadable);
            let entry = Entry::new(fresh_id(), name, self.collection.get_untracked(), unread);
            if let Ok(file) = file {
                self.queue(entry.clone(), file, String::new());
            }
            entry
        });
        let entries: Vec<_> = entries.collect();
        self.entries.update(|all| all.extend(entries));
    }

    /// Reads `file` once the files before it have been read.
    pub(super) fn queue(self, entry: Entry, file: File, password: String) {
        if file.size() > MAX_FILE_BYTES as f64 {
            return entry.state.set(State::Refused(FileProblem::TooLarge));
        }
        let (handle, registration) = AbortHandle::new_pair();
        entry.state.set(State::Reading(handle));
        *self.pending.write() += 1;
        spawn_local(async move {
            let shared = self.shared.get_value();
            let mut reader = shared.reader.lock().await;
            let worker = reader.get_or_insert_default();
            let taking = async {
                self.keep(&entry, &file, read(worker, &entry, &file, &password).await?).await
            };
            match Abortable::new(taking, registration).await {
                Ok(Ok(card)) => self.set_card(&entry, card),
                Ok(Err(problem @ (FileProblem::Locked | FileProblem::WrongPassword))) => {
                    entry.state.set(State::Locked(file, problem));
                }
                Ok(Err(problem)) => entry.state.set(State::Refused(problem)),
                // It was removed, and the worker may still be busy with it.
                Err(_) => *reader = None,
            }
            entry.progress.set(None);
            *self.pending.write() -= 1;
            if self.pending.get_untracked() == 0 {
                *reader = None;
            }
        });
    }

    async fn keep(self, entry: &Entry, file: &File, reading: Reading) -> Result<Card, FileProblem> {
        let card = Card { collection: entry.collection.clone(), ..reading.card };
        let contents = (card.collection.clone(), card.fingerprint.clone());
        let twin = self.by_contents.read_value().get(&contents).cloned();
        if let Some(twin) = twin.filter(|twin| untrack(|| twin.card()).is_some()) {
            // As after an import, since a backup holds no files.
            if reading.needs_file && self.file(&twin.id).await.is_none() {
                self.keep_file(&twin.id, file).await;
            }
            return Err(FileProblem::Duplicate(twin.name));
        }
        if self.by_contents.read_value().len() >= MAX_DOCUMENTS {
            return Err(FileProblem::LibraryFull);
        }

        let archive = self.storage.archive();
        // If the tab closes midway, this shows what is unfinished, so that it can be removed.
        archive.put_card(&entry.id, &Card { parts: Vec::new(), ..card.clone() });
        for (number, part) in reading.parts.iter().enumerate() {
            if number > 0 {
                archive.flush().await;
            }
            archive.put_part(&entry.id, number, part.as_string().unwrap_or_default());
        }
        if reading.needs_file {
            self.keep_file(&entry.id, file).await;
        }
        archive.put_card(&entry.id, &card);
        archive.flush().await;
        Ok(card)
    }

    async fn keep_file(self, id: &str, file: &Blob) {
        let archive = self.storage.archive();
        archive.flush().await;
        if archive.trouble().is_some() || !storage::put_file(&file_key(id), file).await {
            self.unstored.write().insert(id.to_owned(), file.clone());
        }
    }
}

async fn read(
    worker: &Worker,
    entry: &Entry,
    file: &File,
    password: &str,
) -> Result<Reading, FileProblem> {
    let name = &*entry.name;
    let start = file.slice_with_i32_and_i32(0, SIGNATURE_BYTES);
    let start = contents(&start.map_err(|_| FileProblem::Unreadable)?).await?;
    let start = Uint8Array::new(&start).to_vec();
    let is_pdf = start.starts_with(b"%PDF-") || name.to_ascii_lowercase().ends_with(".pdf");
    let filed = if start.is_empty() {
        return Err(FileProblem::Empty);
    } else if tables::takes(name, &start) {
        let (card, parts) = tables::read(file).await?;
        return Ok(Reading { card, parts, needs_file: false });
    } else if is_pdf {
        let progress = |page, count| entry.progress.set(Some((page, count)));
        pdf::read(worker, name, file, password, progress).await?
    } else {
        worker.call("read", &[name.into(), contents(file).await?]).await?
    };
    let parts: Array = filed.unchecked_into();
    let card = serde_json::from_str(&parts.shift().as_string().unwrap_or_default());
    Ok(Reading { card: card.map_err(|_| FileProblem::Crashed)?, parts, needs_file: is_pdf })
}

/// As an `ArrayBuffer`.
async fn contents(file: &Blob) -> Result<JsValue, FileProblem> {
    JsFuture::from(file.array_buffer()).await.map_err(|_| FileProblem::Unreadable)
}
