//! HTTP that stays on this machine, and that knows whether a reply is still to come.

use std::cell::Cell;
use std::rc::Rc;

use footnote_core::ports::{Http, HttpError, HttpRequest, HttpResponse};
use futures::StreamExt;
use futures::future::LocalBoxFuture;

use crate::mock::STALL_HEADER;

/// Any address but loopback fails as if the machine were offline, and is never looked up.
#[derive(Default)]
pub(super) struct Sockets {
    open: Rc<Cell<usize>>,
}

impl Sockets {
    /// Whether some request may yet get more of its reply.
    pub fn is_busy(&self) -> bool {
        self.open.get() > 0
    }
}

/// Counts a request as open while it lives.
struct Open(Rc<Cell<usize>>);

impl Drop for Open {
    fn drop(&mut self) {
        self.0.update(|open| open - 1);
    }
}

impl Http for Sockets {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, HttpError>> {
        Box::pin(async move {
            let url = url::Url::parse(&request.url).map_err(|_| HttpError::Failed)?;
            if !matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]")) {
                return Err(HttpError::Offline);
            }
            self.open.update(|open| open + 1);
            let open = Open(Rc::clone(&self.open));
            let HttpResponse { status, headers, body, .. } =
                footnote_native::ports().http.send(request).await?;
            let open = headers.iter().all(|(name, _)| name != STALL_HEADER).then_some(open);
            let body = body.inspect(move |_| {
                let _lives_as_long_as_the_body = &open;
            });
            Ok(HttpResponse::new(status, headers, body.boxed_local()))
        })
    }
}
