//! HTTP, with a thread for each request.

use std::error::Error;
use std::io::Read;
use std::time::Duration;

use footnote_core::ports::{Http, HttpError, HttpRequest, HttpResponse};
use futures::StreamExt;
use futures::channel::{mpsc, oneshot};
use futures::future::LocalBoxFuture;
use ureq::http::{Request, Uri};

const PIECE_BYTES: usize = 16 << 10;
/// Far beyond the agent's own patience. It only frees the thread of a server that stays silent.
const LONGEST_EXCHANGE: Duration = Duration::from_secs(4 * 60 * 60);

type Head = (u16, Vec<(String, String)>);
type Pieces = mpsc::UnboundedSender<Result<Vec<u8>, HttpError>>;

pub struct Threads;

impl Http for Threads {
    fn send(&self, request: HttpRequest) -> LocalBoxFuture<'_, Result<HttpResponse, HttpError>> {
        Box::pin(async move {
            let ((tell, head), (pieces, body)) = (oneshot::channel(), mpsc::unbounded());
            let work = move || {
                if exchange(request, tell, &pieces).is_err() {
                    pieces.unbounded_send(Err(HttpError::Failed)).ok();
                }
            };
            std::thread::Builder::new().spawn(work).map_err(|_| HttpError::Failed)?;
            let (status, headers): Head = head.await.map_err(|_| HttpError::Failed)?;
            Ok(HttpResponse::new(status, headers, body.boxed_local()))
        })
    }
}

/// Ends with an error at the first piece that nobody listens for, which closes the connection.
fn exchange(
    request: HttpRequest,
    head: oneshot::Sender<Head>,
    pieces: &Pieces,
) -> Result<(), Box<dyn Error>> {
    let uri: Uri = request.url.parse()?;
    let is_loopback = matches!(uri.host(), Some("127.0.0.1" | "localhost" | "[::1]"));
    let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0);
    let config = config.timeout_global(Some(LONGEST_EXCHANGE));
    let agent = if is_loopback { config.proxy(None) } else { config }.build().new_agent();
    let mut builder = Request::builder().uri(uri);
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
        let mut piece = vec![0; PIECE_BYTES];
        let length = body.read(&mut piece)?;
        if length == 0 {
            return Ok(());
        }
        piece.truncate(length);
        pieces.unbounded_send(Ok(piece))?;
    }
}
