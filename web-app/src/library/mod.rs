//! The person's documents.

mod panel;

use std::rc::Rc;

use footnote_core::Document;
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

/// The library, and how each file that was offered to it fared.
#[derive(Clone, Copy)]
pub struct Library {
    entries: RwSignal<Vec<Entry>>,
    /// The fictional samples, while they are in the library.
    samples: RwSignal<Vec<DocumentId>>,
    documents: StoredValue<Rc<MemoryLibrary>, LocalStorage>,
}

#[derive(Clone)]
struct Entry {
    name: String,
    state: ArcRwSignal<State>,
}

#[derive(Clone)]
enum State {
    Reading,
    Ready(DocumentId),
    Refused(FileProblem),
    /// The browser could not read it: it is a folder, or it has gone.
    Unreadable,
}

impl Library {
    pub fn new(is_demo: Memo<bool>) -> Self {
        let library = Self {
            entries: RwSignal::default(),
            samples: RwSignal::default(),
            documents: StoredValue::new_local(Rc::default()),
        };
        // Fiction must not slip into real research unasked.
        Effect::new(move || library.use_samples(is_demo.get()));
        library
    }

    /// The library as the agent sees it.
    pub fn port(self) -> Rc<MemoryLibrary> {
        self.documents.get_value()
    }

    /// Reads files, one at a time, so that the page stays responsive.
    pub fn add(self, files: &FileList) {
        let files = (0..files.length()).filter_map(|index| files.get(index));
        let entry =
            |file: &File| Entry { name: file.name(), state: ArcRwSignal::new(State::Reading) };
        let queue: Vec<_> = files.map(|file| (entry(&file), file)).collect();
        self.entries.update(|all| all.extend(queue.iter().map(|(entry, _)| entry.clone())));
        spawn_local(async move {
            for (entry, file) in queue {
                entry.state.set(self.read(&file).await);
            }
        });
    }

    async fn read(self, file: &File) -> State {
        if file.size() > MAX_FILE_BYTES as f64 {
            return State::Refused(FileProblem::TooLarge);
        }
        let Ok(buffer) = JsFuture::from(file.array_buffer()).await else {
            return State::Unreadable;
        };
        decode(&file.name(), &Uint8Array::new(&buffer).to_vec())
            .and_then(|document| self.port().add(document))
            .map_or_else(State::Refused, State::Ready)
    }

    fn remove(self, entry: &Entry) {
        if let State::Ready(id) = entry.state.get_untracked() {
            self.port().remove(id);
        }
        self.entries.update(|all| all.retain(|each| each.state != entry.state));
    }

    fn uses_samples(self) -> bool {
        !self.samples.read().is_empty()
    }

    /// Puts the fictional samples in the library, or takes them out.
    pub fn use_samples(self, wanted: bool) {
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
