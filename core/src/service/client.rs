//! Sending requests to one service.

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures::StreamExt;
use futures::future::{Either, select};
use serde_json::Value;

use super::limiter::{Limiter, Limiters, Rate};
use super::retry::{LONGEST_WAIT_MS, SHORT_WAIT_MS};
use super::watchdog::{Patience, Watchdog};
use super::{classify, refusal, retrying};
use crate::address::{host_name, is_public, parse_http};
use crate::failure::Hint;
use crate::platform::{Clock, Http, HttpBody, HttpError, HttpRequest};
use crate::settings::Key;
use crate::{Failure, FailureKind};

/// Over HTTP/1.1 a browser holds a seventh request back, and does not say so.
const CONNECTIONS_PER_HOST: usize = 6;
const MAX_ERROR_BYTES: usize = 64 << 10;
const MAX_FETCHED_BYTES: usize = 32 << 20;
const FETCH_PATIENCE: Patience = Patience { first_ms: 45_000, between_ms: 20_000 };

/// The part of a platform through which services are reached.
pub(crate) struct Network {
    pub http: Rc<dyn Http>,
    pub clock: Rc<dyn Clock>,
    pub limiters: Rc<Limiters>,
}

/// How to treat a service.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Policy {
    pub at_once: usize,
    pub rate: Option<Rate>,
    /// What to suggest when it cannot be reached.
    pub unreachable: Option<Hint>,
}

/// How far a streamed reply has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    /// No output yet, though there may be keep-alives.
    Waiting,
    UnderWay,
    /// The last event is in; the connection need not be waited on.
    Ended,
}

/// One service at one address. Its failures name the service and never hold the key.
pub(crate) struct Client {
    name: String,
    key: Key,
    policy: Policy,
    network: Network,
    limiter: Rc<Limiter>,
    /// A refusal that outlasted its retries, and until when it stands.
    resting: RefCell<Option<(Failure, u64)>>,
}

impl Client {
    pub fn new(name: &str, base_url: &str, key: &Key, policy: Policy, network: Network) -> Self {
        let limiter =
            network.limiters.get(format!("{name} {}", host_name(base_url)), policy.at_once);
        let (name, key) = (name.to_owned(), key.clone());
        Self { name, key, policy, network, limiter, resting: RefCell::default() }
    }

    /// Makes a failure this service's own.
    pub fn blame(&self, failure: Failure) -> Failure {
        Failure { detail: refusal::scrub(&failure.detail, &self.key), ..failure }.at(&self.name)
    }

    /// A whole JSON reply, with retries.
    pub async fn fetch_json(&self, request: HttpRequest) -> Result<Value, Failure> {
        self.fetch_as(request, |body| {
            serde_json::from_str(body.trim_start_matches('\u{FEFF}')).map_err(|_| {
                self.blame(Failure::new(FailureKind::Malformed, "the reply is not JSON"))
            })
        })
        .await
    }

    /// A whole reply, with retries.
    pub async fn fetch(&self, request: HttpRequest) -> Result<String, Failure> {
        self.fetch_as(request, Ok).await
    }

    /// Reading is part of an attempt, since a reply that was cut short shows only there.
    async fn fetch_as<T>(
        &self,
        request: HttpRequest,
        read: impl Fn(String) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let clock = &self.network.clock;
        if let Some((refusal, until_ms)) = &*self.resting.borrow()
            && clock.now_ms() < *until_ms
        {
            return Err(refusal.clone());
        }
        let fetched =
            retrying(&**clock, || async { read(self.fetch_once(request.clone()).await?) }).await;
        fetched.map_err(|failure| self.give_up(failure))
    }

    fn give_up(&self, failure: Failure) -> Failure {
        if failure.kind == FailureKind::RateLimited {
            let rest_ms = failure.retry_after_ms.unwrap_or(SHORT_WAIT_MS);
            let until_ms = self.network.clock.now_ms() + rest_ms.min(LONGEST_WAIT_MS);
            self.resting.replace(Some((failure.clone(), until_ms)));
        }
        failure
    }

    async fn fetch_once(&self, request: HttpRequest) -> Result<String, Failure> {
        let mut body = Vec::new();
        let mut collect = |piece: &[u8]| {
            body.extend_from_slice(piece);
            if body.len() > MAX_FETCHED_BYTES {
                return Err(Failure::new(FailureKind::Rejected, "the reply is over 32 MB"));
            }
            Ok(Progress::UnderWay)
        };
        self.stream(request, FETCH_PATIENCE, &mut collect).await?;
        Ok(String::from_utf8_lossy(&body).into_owned())
    }

    /// Makes one attempt, passing the pieces of a successful reply to `sink`.
    pub async fn stream(
        &self,
        request: HttpRequest,
        patience: Patience,
        sink: &mut dyn FnMut(&[u8]) -> Result<Progress, Failure>,
    ) -> Result<(), Failure> {
        self.check(&request).map_err(|failure| self.blame(failure))?;
        let clock = &*self.network.clock;
        let permit = self.limiter.acquire().await;
        self.wait_for_turn().await.map_err(|failure| self.blame(failure))?;
        // Browsers speak HTTP/2 only over TLS. Time spent in this line is not a stall.
        let _connection = if request.url.starts_with("http:") {
            let host = self.network.limiters.get(host_name(&request.url), CONNECTIONS_PER_HOST);
            Some(host.acquire().await)
        } else {
            None
        };

        let watchdog = Watchdog::default();
        let queue = (!is_public(&request.url)).then_some(&self.limiter.pieces);
        let exchange = pin!(self.exchange(request, &watchdog, sink));
        let result = match select(exchange, pin!(watchdog.bark(clock, patience, queue))).await {
            Either::Left((result, _)) => result,
            Either::Right((ms, _)) => {
                let detail = format!("nothing came for {} s", ms / 1000);
                Err(Failure::new(FailureKind::Interrupted, detail))
            }
        };
        match &result {
            Ok(()) => permit.served(),
            Err(failure) if failure.kind == FailureKind::RateLimited => {
                let wait_ms = failure.retry_after_ms.filter(|&ms| ms <= LONGEST_WAIT_MS);
                permit.refused(clock.now_ms() + wait_ms.unwrap_or_default());
            }
            Err(_) => {}
        }
        result.map_err(|failure| self.blame(failure))
    }

    /// Catches what a browser would report as a network error.
    fn check(&self, request: &HttpRequest) -> Result<(), Failure> {
        if parse_http(&request.url).is_none() {
            return Err(Failure::new(FailureKind::Unreachable, "the address is not http(s)"));
        }
        check_key(&self.key)
    }

    async fn wait_for_turn(&self) -> Result<(), Failure> {
        let clock = &self.network.clock;
        let mut wait_ms = self.limiter.closed_for_ms(clock.now_ms());
        if let Some(rate) = self.policy.rate {
            let booked = self.limiter.book(rate, clock.now_ms() + wait_ms, SHORT_WAIT_MS);
            wait_ms += booked.map_err(|ms| Failure {
                retry_after_ms: Some(ms),
                ..Failure::new(FailureKind::RateLimited, "its allowance for this minute is used")
            })?;
        }
        if wait_ms > 0 {
            clock.sleep(wait_ms).await;
        }
        Ok(())
    }

    async fn exchange(
        &self,
        request: HttpRequest,
        watchdog: &Watchdog,
        sink: &mut dyn FnMut(&[u8]) -> Result<Progress, Failure>,
    ) -> Result<(), Failure> {
        let sent = self.network.http.send(request).await;
        let mut response = sent.map_err(|error| match error {
            HttpError::Offline => Failure::new(FailureKind::Offline, ""),
            HttpError::Failed => {
                Failure::new(FailureKind::Unreachable, "").with_hint(self.policy.unreachable)
            }
        })?;
        if !(200..300).contains(&response.status) {
            watchdog.heard(true);
            let mut failure = classify(response.status, &error_text(response.body).await);
            if failure.is_transient() {
                let asked = refusal::retry_after_ms(&response.headers);
                failure.retry_after_ms = asked.or(failure.retry_after_ms);
            }
            return Err(failure);
        }
        while let Some(piece) = response.body.next().await {
            let piece = piece.map_err(|error| match error {
                HttpError::Offline => Failure::new(FailureKind::Offline, ""),
                HttpError::Failed => Failure::new(FailureKind::Interrupted, "the connection broke"),
            })?;
            self.limiter.pieces.update(|pieces| pieces.wrapping_add(1));
            match sink(&piece)? {
                Progress::Ended => break,
                progress => watchdog.heard(progress == Progress::UnderWay),
            }
        }
        Ok(())
    }
}

/// Whether `key` can go into a header.
pub(crate) fn check_key(key: &Key) -> Result<(), Failure> {
    if !key.reveal().bytes().all(|byte| byte.is_ascii_graphic()) {
        let detail = "the key holds a space or a character that is not ASCII";
        return Err(Failure::new(FailureKind::BadKey, detail));
    }
    Ok(())
}

async fn error_text(mut body: HttpBody) -> String {
    let mut bytes = Vec::new();
    while bytes.len() < MAX_ERROR_BYTES
        && let Some(Ok(piece)) = body.next().await
    {
        bytes.extend(piece);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
