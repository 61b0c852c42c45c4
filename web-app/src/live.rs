//! A run's view, made reactive part by part.

use std::collections::HashMap;
use std::time::Duration;

use footnote_core::Failure;
use footnote_core::event::{Envelope, Event};
use footnote_core::internal::view::{History, Part, View};
use futures::{FutureExt, Stream, StreamExt};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser;

/// Growing text is drawn at most this often: laying it out in every frame would cost several
/// times as much, and read no better.
const DRAWING_PAUSE: Duration = Duration::from_millis(100);
/// The pause for text that comes at over [`FLOOD_BYTES_A_SECOND`], many times what anyone reads.
const FLOOD_PAUSE: Duration = Duration::from_millis(250);
const FLOOD_BYTES_A_SECOND: f32 = 1_000.0;

/// A handle on one turn's [`View`]. An event wakes only those who read a part that it changed.
#[derive(Clone, Copy)]
pub struct Live {
    view: StoredValue<View, LocalStorage>,
    events: StoredValue<History, LocalStorage>,
    triggers: StoredValue<HashMap<Part, ArcTrigger>>,
    /// `Some` during a pause in the drawing of text.
    held: StoredValue<Option<Held>>,
}

/// What waits for the end of a pause.
#[derive(Default)]
struct Held {
    parts: Vec<Part>,
    bytes: usize,
}

impl Live {
    /// An empty view, which lasts as long as the current reactive owner.
    pub fn new() -> Self {
        Self {
            view: StoredValue::new_local(View::default()),
            events: StoredValue::new_local(History::default()),
            triggers: StoredValue::default(),
            held: StoredValue::default(),
        }
    }

    /// Reads the view, and subscribes the caller to one part of it.
    pub fn read<T>(self, part: Part, read: impl FnOnce(&View) -> T) -> T {
        self.track(part);
        self.peek(read)
    }

    /// Reads the view without subscribing.
    pub fn peek<T>(self, read: impl FnOnce(&View) -> T) -> T {
        match self.view.try_read_value() {
            Some(view) => read(&view),
            // A conversation was deleted while something still showed it.
            None => read(&View::default()),
        }
    }

    /// Takes in an event.
    pub fn apply(self, envelope: Envelope) {
        let changed = self.change(|view| view.apply(&envelope.event, browser::now_ms()));
        match &envelope.event {
            Event::TextDelta { text, .. } | Event::Draft { text, .. } => {
                self.wake_in_time(changed, text.len());
            }
            _ => self.wake(changed),
        }
        self.events.update_value(|events| events.push(envelope));
    }

    /// Takes in the events so far at once, so that a stored run never looks as if it were
    /// running, and later ones as they come.
    pub fn follow(self, mut events: impl Stream<Item = Envelope> + Unpin + 'static) {
        while let Some(Some(envelope)) = events.next().now_or_never() {
            self.apply(envelope);
        }
        spawn_local(async move {
            while let Some(envelope) = events.next().await {
                self.apply(envelope);
            }
        });
    }

    /// Ends a run whose events will not end it.
    pub fn abandon(self, failure: Option<Failure>) {
        self.wake(self.change(|view| view.abandon(failure, browser::now_ms())));
    }

    /// Every event so far, as a server would send them.
    pub fn to_sse(self) -> String {
        let events = self.events.try_get_value().unwrap_or_default();
        events.replay(|_| true).map(|event| event.to_sse()).collect()
    }

    fn track(self, part: Part) {
        self.triggers.update_value(|triggers| triggers.entry(part).or_default().track());
    }

    fn change(self, change: impl FnOnce(&mut View) -> Vec<Part>) -> Vec<Part> {
        self.view.try_update_value(change).unwrap_or_default()
    }

    /// Wakes the readers of `parts` now and begins a pause, or else when the present one ends.
    fn wake_in_time(self, parts: Vec<Part>, bytes: usize) {
        if self.held.try_with_value(Option::is_some) != Some(true) {
            return self.wake_and_pause(parts, DRAWING_PAUSE);
        }
        self.held.update_value(|held| {
            let held = held.get_or_insert_default();
            held.parts.extend(parts);
            held.bytes += bytes;
        });
    }

    fn wake_and_pause(self, parts: Vec<Part>, pause: Duration) {
        self.wake(parts);
        self.held.set_value(Some(Held::default()));
        let end_pause = move || {
            let held = self.held.try_update_value(Option::take).flatten().unwrap_or_default();
            let is_flood = held.bytes as f32 > FLOOD_BYTES_A_SECOND * pause.as_secs_f32();
            if !held.parts.is_empty() {
                self.wake_and_pause(held.parts, if is_flood { FLOOD_PAUSE } else { DRAWING_PAUSE });
            }
        };
        set_timeout(end_pause, pause);
    }

    /// Held parts are woken too, so that the page never shows events out of order.
    fn wake(self, parts: Vec<Part>) {
        let held = self.held.try_update_value(|held| held.as_mut().map(std::mem::take));
        for part in held.flatten().unwrap_or_default().parts.into_iter().chain(parts) {
            let trigger = self.triggers.try_with_value(|triggers| triggers.get(&part).cloned());
            if let Some(trigger) = trigger.flatten() {
                trigger.notify();
            }
        }
    }
}
