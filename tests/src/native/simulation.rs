//! Real sockets with virtual time, so that tests of back-off and time-outs never sleep.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};

use footnote_core::ports::{Clock, Ports};
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::LocalBoxFuture;

use super::sockets::Sockets;

/// Runs a future whose network is loopback alone. Time stands still while a reply is on its way,
/// and otherwise leaps to the next timer.
pub struct Simulation {
    sockets: Rc<Sockets>,
    time: Rc<Time>,
    ports: Ports,
}

impl Default for Simulation {
    fn default() -> Self {
        let (sockets, time) = (Rc::new(Sockets::default()), Rc::new(Time::default()));
        Self { ports: Ports::new(sockets.clone(), time.clone()), sockets, time }
    }
}

impl Simulation {
    /// The network and the clock, which starts at 0.
    pub fn ports(&self) -> Ports {
        self.ports.clone()
    }

    /// Runs `future` to its end.
    pub fn run<T>(&self, future: impl Future<Output = T>) -> T {
        let signal = Arc::new(Signal { thread: thread::current(), woken: AtomicBool::new(false) });
        let (waker, mut future) = (Waker::from(Arc::clone(&signal)), pin!(future));
        loop {
            if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
                return value;
            }
            while !signal.woken.swap(false, Ordering::SeqCst) {
                if self.sockets.is_busy() {
                    thread::park();
                } else {
                    assert!(self.time.leap(), "the future waits for nothing that can happen");
                }
            }
        }
    }
}

struct Signal {
    thread: Thread,
    woken: AtomicBool,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.woken.store(true, Ordering::SeqCst);
        self.thread.unpark();
    }
}

#[derive(Default)]
struct Time {
    now_ms: Cell<u64>,
    timers: RefCell<Vec<(u64, oneshot::Sender<()>)>>,
}

impl Time {
    /// Fires the earliest timer, if there is one.
    fn leap(&self) -> bool {
        let mut timers = self.timers.borrow_mut();
        timers.retain(|(_, timer)| !timer.is_canceled());
        let earliest = timers.iter().enumerate().min_by_key(|(_, (due_ms, _))| *due_ms);
        let Some((at, _)) = earliest else { return false };
        let (due_ms, timer) = timers.remove(at);
        self.now_ms.set(due_ms);
        timer.send(()).is_ok()
    }
}

impl Clock for Time {
    fn now_ms(&self) -> u64 {
        self.now_ms.get()
    }

    fn sleep(&self, ms: u64) -> LocalBoxFuture<'static, ()> {
        let (timer, fired) = oneshot::channel();
        self.timers.borrow_mut().push((self.now_ms().saturating_add(ms), timer));
        fired.map(drop).boxed_local()
    }
}
