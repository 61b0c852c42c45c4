//! What outlasts the page: conversations and documents. `docs/storage.md` gives the format.
//!
//! A platform gives a [`Store`], which is only an ordered map of strings. All that is read from
//! it is treated as a stranger's, since an import may have put it there.

mod archive;
mod format;
mod library;
mod store;
mod thread;
mod transfer;
mod vet;

pub use archive::Archive;
pub use format::{Author, Heading, Topic};
pub use library::file_key;
pub use store::{Store, Trouble};
pub use thread::{StoredTurn, Thread};
pub use transfer::{ImportProblem, Imported, MAX_IMPORT_BYTES};
