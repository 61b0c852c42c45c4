//! Which tab may write to a conversation.
//!
//! The first tab to open one takes its lock. Any other follows the log, and queues for the lock.
//! The holder lets go when it closes, or when it is idle and another tab asks.

use footnote_core::internal::storage::Thread;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::{FutureExt, StreamExt};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Conversation, Later, Refusal, Route, Session, draft};
use crate::storage::Lock;
use crate::{browser, rest};

const PATIENCE_STEP_MS: u64 = 40;
/// How often a follower asks for the lock before it gives up.
const MAX_WISHES: u32 = 100;

/// This tab's standing with a conversation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Control {
    /// Its log has not been read, or could not be.
    Closed,
    Loading,
    /// Another tab has the lock.
    Following,
    Holding,
}

impl Session {
    /// Starts to follow or hold a conversation. One that `is_new` is held at once, since no other
    /// tab can know of it.
    pub(super) fn attend(self, conversation: Conversation, is_new: bool) {
        let Some(id) = conversation.id() else { return };
        if conversation.control.get_untracked() != Control::Closed {
            return;
        }
        if conversation.thread.read_value().is_none() {
            conversation.thread.set_value(Some(Thread::new(&self.storage.archive(), &id)));
            conversation.owner.get_value().with(|| draft::keep(conversation.draft, &id));
        }
        conversation.control.set(if is_new { Control::Holding } else { Control::Loading });
        rest::then(move |later: &Later| (later.load_log)(self, conversation, is_new));
    }

    pub(super) fn load_log(self, conversation: Conversation, is_new: bool) {
        let Some(id) = conversation.id() else { return };
        let (sender, wishes) = unbounded();
        conversation.wishes.set_value(Some(sender));
        spawn_local(async move {
            self.take_turns(conversation, &id, is_new, wishes).await;
            conversation.control.try_set(Control::Closed);
        });
    }

    /// Calls `action` with the conversation at `route`, once this tab may write to it and the
    /// library is there: nearly always at once. The error is for the person.
    pub(super) fn with_control(
        self,
        route: Route,
        action: impl FnOnce(Result<Option<Conversation>, Refusal>) + 'static,
    ) {
        if let Some(verdict) = self.claim(&route, &mut 0) {
            return action(verdict);
        }
        spawn_local(async move {
            let mut wishes = 0;
            loop {
                browser::sleep(PATIENCE_STEP_MS).await;
                if let Some(verdict) = self.claim(&route, &mut wishes) {
                    return action(verdict);
                }
            }
        });
    }

    /// Shows what another tab has written.
    pub(super) fn follow_log(self, conversation: Conversation) {
        if let Some(Control::Loading | Control::Following) =
            conversation.control.try_get_untracked()
        {
            spawn_local(async move { _ = self.catch_up(conversation).await });
        }
    }

    /// Shows what has been added to the log. `None` if it is unreadable or deleted.
    async fn catch_up(self, conversation: Conversation) -> Option<Thread> {
        let thread = conversation.thread.try_get_value()??;
        let heading = conversation.heading.try_get_untracked()?;
        self.storage.checked(thread.catch_up(&heading).await)?;
        let shown = conversation.turns.try_with_untracked(Vec::len)?;
        for stored in thread.turns().into_iter().skip(shown) {
            conversation.add_turn(&stored.typed.clone(), Some(stored));
        }
        conversation.turns.get_untracked().into_iter().for_each(|turn| turn.show_authors());
        conversation.damaged.set(thread.damaged());
        Some(thread)
    }

    /// `None` while there is reason to wait.
    fn claim(
        self,
        route: &Route,
        wishes: &mut u32,
    ) -> Option<Result<Option<Conversation>, Refusal>> {
        if !self.has_history.get_untracked() || !self.library.is_loaded() {
            return None;
        }
        let Some((conversation, id)) = self.find(route).and_then(|one| Some((one, one.id()?)))
        else {
            return Some(Ok(None));
        };
        match conversation.control.get_untracked() {
            Control::Holding => return Some(Ok(Some(conversation))),
            Control::Closed => return Some(Err(Refusal::Unreadable)),
            Control::Following if conversation.is_running() || *wishes >= MAX_WISHES => {
                return Some(Err(Refusal::Elsewhere));
            }
            Control::Following => {
                *wishes += 1;
                self.storage.want(&id);
            }
            Control::Loading => {}
        }
        None
    }

    /// Follows and holds by turns, until the conversation is deleted or cannot be read.
    async fn take_turns(
        self,
        conversation: Conversation,
        id: &str,
        mut is_new: bool,
        mut wishes: UnboundedReceiver<()>,
    ) -> Option<()> {
        let mut free = if is_new { Some(Lock::take(id).await) } else { Lock::try_take(id).await };
        loop {
            let _lock = match free.take() {
                Some(lock) => lock,
                None => {
                    self.catch_up(conversation).await?;
                    conversation.control.set(Control::Following);
                    Lock::take(id).await
                }
            };
            if !std::mem::take(&mut is_new) {
                self.catch_up(conversation).await?.take_over();
                conversation.control.set(Control::Holding);
            }
            let archive = self.storage.archive();
            loop {
                wishes.next().await?;
                archive.flush().await;
                let is_idle = conversation.drivers.try_get_value()? == 0;
                if is_idle && !conversation.is_running() && archive.is_saved() {
                    break;
                }
            }
            conversation.let_go(&mut wishes);
        }
    }
}

impl Conversation {
    /// Notes that another tab would like the lock.
    pub(super) fn hear_wish(self) {
        if self.control.get_untracked() == Control::Holding {
            self.wishes.with_value(|wishes| wishes.as_ref().map(|to| to.unbounded_send(())));
        }
    }

    fn let_go(self, wishes: &mut UnboundedReceiver<()>) {
        self.control.set(Control::Following);
        while wishes.next().now_or_never().flatten().is_some() {}
    }
}
