//! How many requests a service gets at once, and how often.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use futures::channel::oneshot;

/// The limiters of one platform, so that all who call a service share its limiter.
#[derive(Default)]
pub(crate) struct Limiters(RefCell<HashMap<String, Rc<Limiter>>>);

impl Limiters {
    pub(super) fn get(&self, name: String, most: usize) -> Rc<Limiter> {
        let new = || Rc::new(Limiter { most, capacity: Cell::new(most), ..Limiter::default() });
        Rc::clone(self.0.borrow_mut().entry(name).or_insert_with(new))
    }
}

/// So many requests in any stretch of so many milliseconds.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rate {
    pub requests: usize,
    pub per_ms: u64,
}

/// A first-come, first-served semaphore that narrows when its service pushes back.
#[derive(Default)]
pub(super) struct Limiter {
    most: usize,
    capacity: Cell<usize>,
    active: Cell<usize>,
    /// Counts the narrowings, so that requests which were refused together narrow it once.
    generation: Cell<u64>,
    successes: Cell<usize>,
    waiting: RefCell<VecDeque<oneshot::Sender<Permit>>>,
    closed_until_ms: Cell<u64>,
    starts_ms: RefCell<VecDeque<u64>>,
    /// Counts the pieces that the service has sent to anyone.
    pub pieces: Cell<u64>,
}

impl Limiter {
    /// Waits for a free place.
    pub async fn acquire(self: &Rc<Self>) -> Permit {
        loop {
            let (sender, receiver) = oneshot::channel();
            self.waiting.borrow_mut().push_back(sender);
            self.admit();
            if let Ok(permit) = receiver.await {
                return permit;
            }
        }
    }

    /// Books the next start that `rate` allows, and gives the wait until then. A wait over
    /// `longest_ms` is the error, and books nothing.
    pub fn book(&self, rate: Rate, now_ms: u64, longest_ms: u64) -> Result<u64, u64> {
        let mut starts = self.starts_ms.borrow_mut();
        let oldest = starts.len().checked_sub(rate.requests).and_then(|at| starts.get(at));
        let wait = oldest.map_or(0, |start| (start + rate.per_ms).saturating_sub(now_ms));
        if wait > longest_ms {
            return Err(wait);
        }
        starts.push_back(now_ms + wait);
        if starts.len() > rate.requests {
            starts.pop_front();
        }
        Ok(wait)
    }

    /// How much is left of the wait that the service last asked for.
    pub fn closed_for_ms(&self, now_ms: u64) -> u64 {
        self.closed_until_ms.get().saturating_sub(now_ms)
    }

    fn admit(self: &Rc<Self>) {
        while self.active.get() < self.capacity.get() {
            let Some(waiter) = self.waiting.borrow_mut().pop_front() else { return };
            if !waiter.is_canceled() {
                self.active.update(|active| active + 1);
                let permit = Permit { limiter: Rc::clone(self), generation: self.generation.get() };
                // A permit that is never collected frees its place when it is dropped.
                waiter.send(permit).ok();
            }
        }
    }
}

/// A place at a service, held until dropped.
pub(super) struct Permit {
    limiter: Rc<Limiter>,
    generation: u64,
}

impl Permit {
    /// Halves the requests at once, and lets none start before `until_ms`.
    pub fn refused(self, until_ms: u64) {
        let limiter = &self.limiter;
        limiter.closed_until_ms.update(|closed| closed.max(until_ms));
        if self.generation == limiter.generation.get() {
            limiter.generation.update(|generation| generation + 1);
            limiter.capacity.update(|capacity| capacity.min(limiter.active.get()).div_ceil(2));
            limiter.successes.set(0);
        }
    }

    /// Widens by one place after each full round of successes.
    pub fn served(self) {
        let limiter = &self.limiter;
        limiter.successes.update(|successes| successes + 1);
        if limiter.successes.get() > limiter.capacity.get() {
            limiter.successes.set(0);
            limiter.capacity.update(|capacity| limiter.most.min(capacity + 1));
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.limiter.active.update(|active| active - 1);
        self.limiter.admit();
    }
}
