//! The list of conversations, kept equal to what is stored.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use footnote_core::internal::storage::{Heading, Topic};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Conversation, Later, Route, Session, draft};
use crate::rest;
use crate::storage::News;

impl Session {
    /// Reads the headings, and no log: a conversation is loaded when it is opened.
    pub async fn read_history(self) {
        if let Some(stored) = self.storage.checked(self.storage.archive().headings().await) {
            let mut stored: BTreeMap<_, _> = stored.into_iter().collect();
            for conversation in self.conversations.get_untracked() {
                match conversation.id().map(|id| stored.remove(&id)) {
                    Some(Some(heading)) if heading != conversation.heading.get_untracked() => {
                        conversation.heading.set(heading);
                    }
                    // Another tab deleted it, perhaps while this one was still adding to it.
                    Some(None) => self.delete(conversation),
                    _ => {}
                }
            }
            let new = stored.into_iter().map(|(id, each)| self.make(Route::Conversation(id), each));
            let new: Vec<_> = new.collect();
            self.conversations.update(|all| all.extend(new));
            self.sort();
        }
        if !self.has_history.get_untracked() {
            self.has_history.set(true);
        }
    }

    pub fn rename(self, conversation: Conversation, title: &str) {
        conversation.heading.update(|heading| heading.rename(title));
        if let Some(id) = conversation.id() {
            self.storage.archive().put_heading(&id, &conversation.heading.get_untracked());
        }
    }

    pub fn delete(self, conversation: Conversation) {
        // Without the rest, nothing has been started.
        untrack(rest::get::<Later>).inspect(|later| (later.stop_runs)(conversation));
        if let Some(id) = conversation.id() {
            self.storage.archive().delete_conversation(&id);
            draft::discard(&id);
        }
        if self.open.get_untracked() == Some(conversation) {
            self.go(Route::Blank);
        }
        self.conversations.update(|all| all.retain(|each| *each != conversation));
        // Its components go first.
        set_timeout(move || conversation.dispose(), std::time::Duration::ZERO);
    }

    pub(super) fn hear(self, news: News) {
        let named = |id| self.find(&Route::Conversation(id));
        match news {
            News::Wrote(Topic::History) => spawn_local(self.read_history()),
            News::Wrote(Topic::Library) => spawn_local(self.library.read_stored()),
            News::Wrote(Topic::Log(id)) => {
                let Some(conversation) = named(id) else { return };
                rest::then(move |later: &Later| (later.follow_log)(self, conversation));
            }
            News::Wants(id) => named(id).into_iter().for_each(Conversation::hear_wish),
        }
    }

    pub(super) fn find(self, route: &Route) -> Option<Conversation> {
        self.conversations.read_untracked().iter().copied().find(|each| each.route() == *route)
    }

    /// Lists a new conversation, and opens it.
    pub(super) fn begin(self, route: Route, heading: Heading) -> Conversation {
        let conversation = self.make(route.clone(), heading);
        self.attend(conversation, true);
        self.conversations.update(|all| all.insert(0, conversation));
        self.go(route);
        conversation
    }

    pub(super) fn sort(self) {
        let recency = |each: &Conversation| Reverse(each.heading.read_untracked().updated_ms);
        self.conversations.update(|all| all.sort_by_key(recency));
    }

    fn make(self, route: Route, heading: Heading) -> Conversation {
        Conversation::new(self.owner.with_value(Owner::child), route, heading)
    }
}
