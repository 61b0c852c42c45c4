//! Following another backend's events, across broken connections.

use footnote_core::event::{Envelope, Event};
use footnote_core::internal::view::Reader;
use footnote_core::ports::HttpResponse;
use footnote_core::{Failure, FailureKind};
use futures::StreamExt;
use futures::future::{Either, select};
use leptos::prelude::*;
use web_sys::Url;

use super::Turn;
use crate::browser;

const FIRST_DELAY_MS: u64 = 50;
const LONGEST_DELAY_MS: u64 = 5000;
/// A connection that a sleeping laptop left behind never fails; it just stays silent.
const SILENCE_MS: u64 = 90_000;
/// After this many fruitless tries, about three seconds, the person is told.
const QUIET_TRIES: u32 = 6;

/// An http(s) address to watch.
#[derive(Clone)]
pub struct WatchAddress {
    /// As the page's own address gives it.
    pub typed: String,
    pub url: String,
    /// Whether it is on another origin, which the person must agree to contact.
    pub is_foreign: bool,
}

impl WatchAddress {
    pub fn parse(typed: &str) -> Option<Self> {
        let location = window().location();
        let url = Url::new_with_base(typed, &location.href().ok()?).ok()?;
        let is_http = ["http:", "https:"].contains(&url.protocol().as_str());
        (is_http && !typed.trim().is_empty()).then(|| Self {
            typed: typed.to_owned(),
            url: url.href(),
            is_foreign: location.origin().ok() != Some(url.origin()),
        })
    }
}

/// Feeds `turn` until its stream is done, or can never be.
pub async fn follow(url: String, turn: Turn) {
    let mut watcher = Watcher { url, turn, reader: Reader::default(), events: 0, is_done: false };
    if let Err(failure) = watcher.run().await {
        turn.is_cut_off.set(false);
        turn.live.abandon(Some(failure.at(watcher.url)));
    }
}

struct Watcher {
    url: String,
    turn: Turn,
    reader: Reader,
    events: usize,
    is_done: bool,
}

impl Watcher {
    async fn run(&mut self) -> Result<(), Failure> {
        let mut fruitless_tries = 0u32;
        loop {
            let events_before = self.events;
            let connected = match self.connect().await? {
                Some(response) => self.read(response).await.map(|()| true)?,
                None => false,
            };
            if self.is_done {
                return Ok(());
            }
            fruitless_tries = if self.events > events_before { 0 } else { fruitless_tries + 1 };
            // A backend that reported an error and has nothing to add will never send `done`.
            if fruitless_tries > 0 && self.turn.live.peek(|view| view.error.is_some()) {
                return Err(Failure::new(FailureKind::Interrupted, ""));
            }
            if fruitless_tries >= QUIET_TRIES && !connected {
                if self.events == 0 {
                    return Err(Failure::new(FailureKind::Unreachable, ""));
                }
                self.turn.is_cut_off.set(true);
            }
            let delay_ms = FIRST_DELAY_MS << fruitless_tries.min(16);
            browser::sleep(delay_ms.min(LONGEST_DELAY_MS)).await;
        }
    }

    /// The stream, or `None` where trying again may help.
    async fn connect(&self) -> Result<Option<HttpResponse>, Failure> {
        let mut headers = vec![("accept".to_owned(), "text/event-stream".to_owned())];
        headers.extend(self.reader.last_id().map(|id| ("last-event-id".to_owned(), id.to_owned())));
        let Ok(response) = browser::fetch(&self.url, &headers, None).await else { return Ok(None) };
        let is_page = |(name, value): &(String, String)| {
            name == "content-type" && (value.contains("html") || value.contains("json"))
        };
        match response.status {
            200 if response.headers.iter().any(is_page) => {
                Err(Failure::new(FailureKind::Rejected, "Content-Type ≠ text/event-stream"))
            }
            200 => Ok(Some(response)),
            408 | 429 | 500.. => Ok(None),
            status => Err(Failure::new(FailureKind::Rejected, format!("HTTP {status}"))),
        }
    }

    async fn read(&mut self, mut response: HttpResponse) -> Result<(), Failure> {
        self.turn.is_cut_off.set(false);
        while !self.is_done {
            let next = select(response.body.next(), browser::sleep(SILENCE_MS)).await;
            let Either::Left((Some(Ok(bytes)), _)) = next else { break };
            self.reader.push(&bytes)?.into_iter().for_each(|envelope| self.show(envelope));
        }
        if let Some(done) = self.reader.disconnect() {
            self.show(done);
        }
        Ok(())
    }

    fn show(&mut self, envelope: Envelope) {
        if self.is_done {
            return;
        }
        self.is_done = matches!(envelope.event, Event::Done { .. });
        self.events += 1;
        self.turn.live.apply(envelope);
    }
}
