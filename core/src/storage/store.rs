//! The port through which everything is stored.

use std::rc::Rc;

use futures::future::LocalBoxFuture;

use crate::Language;

/// A lasting map from strings to strings, ordered by key.
pub trait Store {
    /// The entries, in order, whose keys start with `prefix` and are not less than `from`.
    fn read<'a>(
        &'a self,
        prefix: &'a str,
        from: &'a str,
    ) -> LocalBoxFuture<'a, Result<Vec<(String, String)>, Trouble>>;

    /// Removes every key that starts with one of `cleared`, then sets `entries`: all or nothing.
    /// Writes take effect in the order in which they were first polled.
    fn write<'a>(
        &'a self,
        cleared: &'a [String],
        entries: &'a [(String, Rc<str>)],
    ) -> LocalBoxFuture<'a, Result<(), Trouble>>;
}

/// Why nothing is being stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    /// There is no room.
    Full,
    /// The platform forbids storage, or it is broken.
    Unavailable,
    /// A later release has written to the store, so this one leaves it alone.
    Newer,
}

impl Trouble {
    /// The cause, for a person.
    pub fn describe(self, language: Language) -> &'static str {
        match self {
            Self::Full => {
                language.pick("This browser's storage is full.", "浏览器的存储空间已满。")
            }
            Self::Unavailable => language.pick(
                "This browser does not let Footnote use its storage.",
                "浏览器不允许 Footnote 使用存储空间。",
            ),
            Self::Newer => language.pick(
                "A newer Footnote wrote what is stored here, so it is left untouched.",
                "这里保存的数据由更新版本的 Footnote 写入，因此未作任何改动。",
            ),
        }
    }
}
