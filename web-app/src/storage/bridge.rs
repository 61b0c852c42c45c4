//! The browser's storage, locks and messages, by way of `www/storage.js`.

use std::rc::Rc;

use footnote_core::internal::storage::{Store, Trouble};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use js_sys::{Array, Function, Reflect};
use wasm_bindgen::prelude::*;

mod js {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./storage.js")]
    extern "C" {
        #[wasm_bindgen(catch)]
        pub async fn read(prefix: &str, from: &str) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn write(
            cleared: js_sys::Array,
            keys: js_sys::Array,
            values: js_sys::Array,
        ) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_name = putFile)]
        pub async fn put_file(key: &str, file: &web_sys::Blob) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch, js_name = getFile)]
        pub async fn get_file(key: &str) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn erase() -> Result<JsValue, JsValue>;
        #[wasm_bindgen(catch)]
        pub async fn usage(persist: bool) -> Result<JsValue, JsValue>;
        pub async fn lock(name: &str, if_available: bool) -> JsValue;
        pub fn restart();
        pub fn tell(words: js_sys::Array);
        pub fn listen(hear: JsValue);
    }
}

pub use js::restart;

/// The store in IndexedDB.
pub struct Database;

impl Store for Database {
    fn read<'a>(
        &'a self,
        prefix: &'a str,
        from: &'a str,
    ) -> LocalBoxFuture<'a, Result<Vec<(String, String)>, Trouble>> {
        async move {
            let mut found = strings(&js::read(prefix, from).await.map_err(trouble)?).into_iter();
            Ok(std::iter::from_fn(|| found.next().zip(found.next())).collect())
        }
        .boxed_local()
    }

    fn write<'a>(
        &'a self,
        cleared: &'a [String],
        entries: &'a [(String, Rc<str>)],
    ) -> LocalBoxFuture<'a, Result<(), Trouble>> {
        async move {
            let cleared = cleared.iter().map(JsValue::from).collect();
            let keys = entries.iter().map(|(key, _)| JsValue::from(key)).collect();
            let values = entries.iter().map(|(_, value)| JsValue::from(&**value)).collect();
            js::write(cleared, keys, values).await.map(drop).map_err(trouble)
        }
        .boxed_local()
    }
}

/// Stores a file, and says whether it could.
pub async fn put_file(key: &str, file: &web_sys::Blob) -> bool {
    js::put_file(key, file).await.is_ok()
}

/// What [`put_file`] stored.
pub async fn get_file(key: &str) -> Option<web_sys::Blob> {
    js::get_file(key).await.ok()?.dyn_into().ok()
}

/// A lock that one tab at a time can hold. It goes when it is dropped, or with its tab.
pub struct Lock(Function);

impl Lock {
    /// Takes the lock if it is free.
    pub async fn try_take(name: &str) -> Option<Self> {
        js::lock(name, true).await.dyn_into().ok().map(Self)
    }

    /// Waits for the lock.
    pub async fn take(name: &str) -> Self {
        Self(js::lock(name, false).await.unchecked_into())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.0.call0(&JsValue::UNDEFINED).ok();
    }
}

/// The browser's estimate for this origin.
#[derive(Clone, Copy)]
pub struct Usage {
    pub used_bytes: u64,
    pub allowed_bytes: u64,
    /// Whether the browser has promised not to evict it.
    pub is_persistent: bool,
}

/// With `persist`, it first asks for that promise, which Firefox puts to the person.
pub async fn usage(persist: bool) -> Option<Usage> {
    let numbers: Array = js::usage(persist).await.ok()?.unchecked_into();
    let number = |index| numbers.get(index).as_f64().unwrap_or_default() as u64;
    Some(Usage { used_bytes: number(0), allowed_bytes: number(1), is_persistent: number(2) == 1 })
}

/// Removes the database, the settings and the remembered keys, and says whether it could.
pub async fn erase() -> bool {
    js::erase().await.is_ok()
}

/// Sends a word to the other tabs.
pub fn tell(word: &str) {
    js::tell(Array::of1(&word.into()));
}

/// Calls `hear` with the words of other tabs, among them the keys that they write.
pub fn listen(hear: impl Fn(Vec<String>) + 'static) {
    let hear = Closure::<dyn Fn(JsValue)>::new(move |words: JsValue| hear(strings(&words)));
    js::listen(hear.into_js_value());
}

fn strings(array: &JsValue) -> Vec<String> {
    let array: &Array = array.unchecked_ref();
    array.iter().map(|item| item.as_string().unwrap_or_default()).collect()
}

fn trouble(error: JsValue) -> Trouble {
    match Reflect::get(&error, &"name".into()).ok().and_then(|name| name.as_string()).as_deref() {
        Some("QuotaExceededError") => Trouble::Full,
        Some("VersionError") => Trouble::Newer,
        _ => Trouble::Unavailable,
    }
}
