//! A Tavily that lives in memory.

use std::cell::{Cell, RefCell};

use footnote_core::ports::{Http, HttpError, HttpRequest, HttpResponse};
use futures::future::{LocalBoxFuture, pending, ready};
use futures::{FutureExt, StreamExt, stream};
use serde_json::{Value, json};

use crate::mock::Page;

type Engine = Box<dyn Fn(&str) -> Vec<Page>>;

/// Finds the same pages for every query, as snippets whose text must be extracted.
#[derive(Default)]
pub struct FakeWeb {
    /// Each page's address and text.
    pub pages: RefCell<Vec<(String, String)>>,
    /// If set, what finds pages instead. They come with their text.
    pub engine: RefCell<Option<Engine>>,
    /// If set, the status of every reply.
    pub refusal: Cell<Option<u16>>,
    /// If set, the next request is never answered.
    pub hangs: Cell<bool>,
    /// If set, requests fail where their address starts with it.
    pub unreachable: Cell<Option<&'static str>>,
    /// The body of every request so far.
    pub requests: RefCell<Vec<Value>>,
}

impl FakeWeb {
    /// The addresses whose text was asked for.
    pub fn extracted(&self) -> Vec<String> {
        self.requests.borrow().iter().filter_map(extracted_url).map(str::to_owned).collect()
    }

    fn answer(&self, request: &Value) -> Value {
        if let (Some(engine), Some(Value::String(query))) =
            (&*self.engine.borrow(), request.get("query"))
        {
            return json!({"results": engine(query).iter().map(Page::as_tavily).collect::<Vec<_>>()});
        }
        let pages = self.pages.borrow();
        let results: Vec<_> = match extracted_url(request) {
            Some(url) => {
                let text = pages
                    .iter()
                    .find(|(known, _)| known == url)
                    .map_or("A page that no search finds.", |(_, text)| text);
                vec![json!({"url": url, "raw_content": text})]
            }
            None => pages
                .iter()
                .map(|(url, _)| json!({"url": url, "title": url, "content": "A snippet."}))
                .collect(),
        };
        json!({"results": results})
    }
}

impl Http for FakeWeb {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, HttpError>> {
        if self.hangs.take() {
            return pending().boxed_local();
        }
        if self.unreachable.get().is_some_and(|start| request.url.starts_with(start)) {
            return ready(Err(HttpError::Failed)).boxed_local();
        }
        let request = serde_json::from_str(&request.body.unwrap_or_default()).unwrap_or_default();
        let body = if self.refusal.get().is_some() { json!({}) } else { self.answer(&request) };
        self.requests.borrow_mut().push(request);
        let body = stream::iter([Ok(body.to_string().into_bytes())]).boxed_local();
        ready(Ok(HttpResponse::new(self.refusal.get().unwrap_or(200), Vec::new(), body)))
            .boxed_local()
    }
}

fn extracted_url(request: &Value) -> Option<&str> {
    request.pointer("/urls/0")?.as_str()
}
