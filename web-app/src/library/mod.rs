//! The person's documents.

mod panel;
mod pdf;

use std::rc::Rc;

use footnote_core::Document;
use footnote_core::internal::evidence::pdf::{Gaps, PdfProblem};
use footnote_core::internal::evidence::{
    DocumentId, FileProblem, MAX_FILE_BYTES, MemoryLibrary, document_from_text, legacy_encoding,
    read_text_file,
};
use footnote_core::internal::model::demo::sample_documents;
use js_sys::Uint8Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList, TextDecoder, TextDecoderOptions};

pub use panel::LibraryPanel;

use crate::browser;
use crate::storage::{Storage, fresh_id};

/// Set while the person wants the samples with a real model.
const SAMPLES: &str = "samples";
/// The longest that indexing stored documents goes without a break.
const BUSY_MS: u64 = 30;

/// The library, and how each file that was offered to it fared.
#[derive(Clone, Copy)]
pub struct Library {
    entries: RwSignal<Vec<Entry>>,
    /// The fictional samples, while they are in the library.
    samples: RwSignal<Vec<DocumentId>>,
    documents: StoredValue<Rc<MemoryLibrary>, LocalStorage>,
    is_loaded: StoredValue<bool>,
    is_demo: Memo<bool>,
    storage: Storage,
}

#[derive(Clone)]
struct Entry {
    /// What it is stored under, once it is ready.
    id: String,
    name: String,
    state: ArcRwSignal<State>,
}

#[derive(Clone)]
enum State {
    Reading,
    /// A PDF, at this page of so many.
    ReadingPage(usize, usize),
    Ready(DocumentId, Gaps),
    Refused(FileProblem),
    /// A PDF that waits for its password.
    Locked(File, PdfProblem),
    /// The browser could not read it: it is a folder, or it has gone.
    Unreadable,
    /// Its stored copy is.
    Damaged,
}

impl Entry {
    fn new(name: String, id: String) -> Self {
        Self { id, name, state: ArcRwSignal::new(State::Reading) }
    }
}

impl Library {
    pub fn new(is_demo: Memo<bool>, storage: Storage) -> Self {
        let library = Self {
            entries: RwSignal::default(),
            samples: RwSignal::default(),
            documents: StoredValue::new_local(Rc::default()),
            is_loaded: StoredValue::default(),
            is_demo,
            storage,
        };
        // Fiction must not slip into real research unasked.
        Effect::new(move |earlier: Option<()>| {
            let was_chosen = earlier.is_none() && browser::recall(SAMPLES).is_some();
            library.use_samples(is_demo.get() || was_chosen);
        });
        spawn_local(async move {
            library.read_stored().await;
            library.is_loaded.set_value(true);
        });
        library
    }

    /// Whether the documents of earlier visits have been indexed.
    pub fn is_loaded(self) -> bool {
        self.is_loaded.get_value()
    }

    /// Makes the library hold what is stored, which another tab or an import may have changed.
    pub async fn read_stored(self) {
        let Some(mut stored) = self.storage.checked(self.storage.archive().documents().await)
        else {
            return;
        };
        for entry in self.entries.get_untracked() {
            let known = stored.iter().position(|(id, _)| *id == entry.id);
            let is_gone = known.map(|known| stored.remove(known)).is_none();
            if is_gone && matches!(entry.state.get_untracked(), State::Ready(..) | State::Damaged) {
                self.unlist(&entry);
            }
        }
        let listed = stored.into_iter().map(|(id, document)| {
            let name = document.as_ref().map(|each| each.file_name.as_ref().unwrap_or(&each.title));
            (Entry::new(name.unwrap_or(&id).clone(), id), document)
        });
        let queue: Vec<_> = listed.collect();
        self.entries.update(|all| all.extend(queue.iter().map(|(entry, _)| entry.clone())));
        let mut rested_ms = browser::now_ms();
        for (entry, document) in queue {
            entry.state.set(document.map_or(State::Damaged, |document| self.index(document)));
            if browser::now_ms() > rested_ms + BUSY_MS {
                browser::sleep(0).await;
                rested_ms = browser::now_ms();
            }
        }
    }

    /// The library as the agent sees it.
    pub fn port(self) -> Rc<MemoryLibrary> {
        self.documents.get_value()
    }

    /// Reads files, one at a time, so that the page stays responsive.
    pub fn add(self, files: &FileList) {
        let files = (0..files.length()).filter_map(|index| files.get(index));
        let queue: Vec<_> = files.map(|file| (Entry::new(file.name(), fresh_id()), file)).collect();
        self.entries.update(|all| all.extend(queue.iter().map(|(entry, _)| entry.clone())));
        spawn_local(async move {
            for (entry, file) in queue {
                entry.state.set(self.read(&file, &entry).await);
            }
        });
    }

    fn unlock(self, entry: Entry, file: File, password: String) {
        entry.state.set(State::Reading);
        spawn_local(async move { entry.state.set(self.read_pdf(&file, &password, &entry).await) });
    }

    async fn read(self, file: &File, entry: &Entry) -> State {
        if pdf::is_pdf(file).await {
            return self.read_pdf(file, "", entry).await;
        }
        if file.size() > MAX_FILE_BYTES as f64 {
            return State::Refused(FileProblem::TooLarge);
        }
        let Ok(buffer) = JsFuture::from(file.array_buffer()).await else {
            return State::Unreadable;
        };
        decode(&file.name(), &Uint8Array::new(&buffer).to_vec())
            .map_or_else(State::Refused, |document| self.keep(&document, entry))
    }

    async fn read_pdf(self, file: &File, password: &str, entry: &Entry) -> State {
        let progress = |page, count| entry.state.set(State::ReadingPage(page, count));
        match pdf::read(file, password, progress).await {
            Ok(document) => self.keep(&document, entry),
            Err(problem @ (PdfProblem::Locked | PdfProblem::WrongPassword)) => {
                State::Locked(file.clone(), problem)
            }
            Err(problem) => State::Refused(FileProblem::Pdf(problem)),
        }
    }

    /// Indexes a new document, and stores it unless it is refused.
    fn keep(self, document: &Document, entry: &Entry) -> State {
        let state = self.index(document.clone());
        if matches!(state, State::Ready(..)) {
            self.storage.archive().put_document(&entry.id, document);
        }
        state
    }

    fn index(self, document: Document) -> State {
        let gaps = Gaps::of(&document);
        self.port().add(document).map_or_else(State::Refused, |id| State::Ready(id, gaps))
    }

    fn remove(self, entry: &Entry) {
        self.storage.archive().delete_document(&entry.id);
        self.unlist(entry);
    }

    fn unlist(self, entry: &Entry) {
        if let State::Ready(id, _) = entry.state.get_untracked() {
            self.port().remove(id);
        }
        self.entries.update(|all| all.retain(|each| each.state != entry.state));
    }

    fn uses_samples(self) -> bool {
        !self.samples.read().is_empty()
    }

    /// Puts the fictional samples in the library, or takes them out.
    pub fn use_samples(self, wanted: bool) {
        if wanted && !self.is_demo.get_untracked() {
            browser::remember(SAMPLES, "on");
        } else {
            browser::forget(SAMPLES);
        }
        let library = self.port();
        self.samples.update(|samples| {
            if !wanted {
                samples.drain(..).for_each(|id| _ = library.remove(id));
            } else if samples.is_empty() {
                samples.extend(sample_documents().into_iter().flat_map(|each| library.add(each)));
            }
        });
    }
}

/// The browser decodes the older encodings, whose tables would weigh down the module.
fn decode(name: &str, bytes: &[u8]) -> Result<Document, FileProblem> {
    let legacy_text = || {
        let strict = TextDecoderOptions::new();
        strict.set_fatal(true);
        let decoder = TextDecoder::new_with_label_and_options(legacy_encoding(bytes)?, &strict);
        decoder.ok()?.decode_with_u8_array(bytes).ok()
    };
    match read_text_file(name, bytes) {
        Err(FileProblem::UnknownEncoding) => {
            document_from_text(name, &legacy_text().ok_or(FileProblem::UnknownEncoding)?)
        }
        read => read,
    }
}
