//! HTTP, with a thread for each request.

use std::cell::Cell;
use std::io::Read;
use std::rc::Rc;

use footnote_core::ports::{Http, HttpError, HttpRequest, HttpResponse};
use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use futures::future::LocalBoxFuture;

use crate::mock::STALL_HEADER;

type Head = (u16, Vec<(String, String)>);
type Pieces = mpsc::UnboundedSender<Result<Vec<u8>, HttpError>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Any other address fails as if the machine were offline, and is never looked up.
    Loopback,
    Anywhere,
}

pub(super) struct Sockets {
    reach: Reach,
    open: Rc<Cell<usize>>,
}

impl Sockets {
    pub fn new(reach: Reach) -> Self {
        Self { reach, open: Rc::default() }
    }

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
            let is_loopback = matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]"));
            if self.reach == Reach::Loopback && !is_loopback {
                return Err(HttpError::Offline);
            }
            self.open.update(|open| open + 1);
            let open = Open(Rc::clone(&self.open));
            let ((tell, head), (pieces, body)) = (oneshot::channel(), mpsc::unbounded());
            std::thread::spawn(move || {
                if exchange(url.as_str(), request, is_loopback, tell, &pieces).is_err() {
                    pieces.unbounded_send(Err(HttpError::Failed)).ok();
                }
            });
            let (status, headers): Head = head.await.map_err(|_| HttpError::Failed)?;
            let open = headers.iter().all(|(name, _)| name != STALL_HEADER).then_some(open);
            let body = body.inspect(move |_| {
                let _lives_as_long_as_the_body = &open;
            });
            Ok(HttpResponse::new(status, headers, body.boxed_local()))
        })
    }
}

/// Ends with an error once nobody listens, which closes the connection.
fn exchange(
    url: &str,
    request: HttpRequest,
    is_loopback: bool,
    head: oneshot::Sender<Head>,
    pieces: &Pieces,
) -> anyhow::Result<()> {
    let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0);
    let agent = if is_loopback { config.proxy(None) } else { config }.build().new_agent();
    let mut builder = ureq::http::Request::builder().uri(url);
    for (name, value) in &request.headers {
        builder = builder.header(name, value);
    }
    let response = match request.body {
        Some(body) => agent.run(builder.method("POST").body(body)?)?,
        None => agent.run(builder.body(())?)?,
    };
    let headers = response.headers().iter();
    let headers = headers.map(|(n, v)| (n.to_string(), v.to_str().unwrap_or_default().to_owned()));
    head.send((response.status().as_u16(), headers.collect())).ok();

    let mut body = response.into_body().into_reader();
    loop {
        let mut piece = vec![0; 16 << 10];
        let length = body.read(&mut piece)?;
        if length == 0 {
            return Ok(());
        }
        piece.truncate(length);
        pieces.unbounded_send(Ok(piece))?;
    }
}
