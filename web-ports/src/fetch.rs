//! HTTP by `fetch`, with streamed bodies.

use footnote_core::ports::{Http, HttpError, HttpRequest, HttpResponse};
use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt, stream};
use js_sys::{Reflect, Uint8Array};
use serde::Serialize;
use wasm_bindgen::JsCast;
use wasm_streams::ReadableStream;
use web_sys::{AbortController, RequestInit};

use crate::abort::AbortOnDrop;

pub struct Fetch;

impl Http for Fetch {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, HttpError>> {
        async move { fetch(&request.url, &request.headers, request.body.as_deref()).await }
            .boxed_local()
    }
}

/// The options of `fetch`. As data, a header that the browser refuses is an error, not a throw.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Options<'a> {
    method: &'a str,
    headers: &'a [(String, String)],
    body: Option<&'a str>,
    cache: &'a str,
    credentials: &'a str,
    redirect: &'a str,
    referrer_policy: &'a str,
}

/// A `POST` of `body`, or else a `GET`. Dropping the future or the reply's body aborts it.
pub async fn fetch(
    url: &str,
    headers: &[(String, String)],
    body: Option<&str>,
) -> Result<HttpResponse, HttpError> {
    let options = Options {
        method: if body.is_some() { "POST" } else { "GET" },
        headers,
        body,
        // A cached stream would be stale, and a cached search would outlast the tab.
        cache: "no-store",
        credentials: "omit",
        // A redirect would carry a key to an address that the person never entered.
        redirect: "error",
        referrer_policy: "no-referrer",
    };
    let abort = AbortOnDrop(AbortController::new().map_err(failure)?);
    let init: RequestInit =
        serde_wasm_bindgen::to_value(&options).map_err(failure)?.unchecked_into();
    init.set_signal(Some(&abort.0.signal()));
    let request = web_sys::Request::new_with_str_and_init(url, &init).map_err(failure)?;
    let response = gloo_net::http::Request::from(request).send().await.map_err(failure)?;

    let body = response.body().map(|body| ReadableStream::from_raw(body).into_stream());
    let body = stream::iter(body).flatten().map(move |piece| {
        let _lives_as_long_as_the_body = &abort;
        piece.map(|piece| piece.unchecked_into::<Uint8Array>().to_vec()).map_err(failure)
    });
    Ok(HttpResponse::new(
        response.status(),
        response.headers().entries().collect(),
        body.boxed_local(),
    ))
}

fn failure<E>(_: E) -> HttpError {
    // Node does not know whether it is online.
    let navigator = Reflect::get(&js_sys::global(), &"navigator".into());
    let online = navigator.and_then(|navigator| Reflect::get(&navigator, &"onLine".into()));
    if online.is_ok_and(|online| online == false) { HttpError::Offline } else { HttpError::Failed }
}
