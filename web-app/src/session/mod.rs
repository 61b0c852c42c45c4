//! What the page holds while it is open: the conversations, and the agent that serves them.

mod conversation;
mod route;
mod watcher;

use footnote_core::event::{RunStatus, Waiting};
use footnote_core::settings::{Protocol, Settings};
use footnote_core::{Agent, Command, Failure, Question, Run};
use futures::StreamExt;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use conversation::{Conversation, Turn};
pub use route::Route;
pub use watcher::WatchAddress;

use crate::browser;
use crate::library::Library;

/// The page's state. Components read its signals and call its methods.
#[derive(Clone, Copy)]
pub struct Session {
    pub route: RwSignal<Route>,
    /// Newest first.
    pub conversations: RwSignal<Vec<Conversation>>,
    /// The conversation that the address names.
    pub open: Memo<Option<Conversation>>,
    pub settings: RwSignal<Settings>,
    pub is_demo: Memo<bool>,
    /// The next question's effort, sources and so on. Its text is not used.
    pub options: RwSignal<Question>,
    pub library: Library,
    /// Why the person's last action had no effect.
    pub refusal: RwSignal<Option<Refusal>>,
    blank_draft: RwSignal<String>,
    owner: StoredValue<Owner>,
}

#[derive(Clone)]
pub enum Refusal {
    Question(Failure),
    /// The run is not in a state to take that command.
    Command,
}

impl Session {
    /// Makes the session, for every component below to find with [`Session::get`].
    pub fn provide(settings: RwSignal<Settings>) -> Self {
        let route = RwSignal::new(Route::current());
        window_event_listener(leptos::ev::hashchange, move |_| {
            if route.get_untracked() != Route::current() {
                route.set(Route::current());
            }
        });
        let conversations = RwSignal::new(Vec::<Conversation>::new());
        let is_demo = Memo::new(move |_| settings.read().model.protocol == Protocol::Demo);
        let session = Self {
            route,
            conversations,
            open: Memo::new(move |_| {
                let route = route.get();
                conversations.read().iter().copied().find(|each| each.route() == route)
            }),
            settings,
            is_demo,
            options: RwSignal::default(),
            library: Library::new(is_demo),
            refusal: RwSignal::default(),
            blank_draft: RwSignal::default(),
            owner: StoredValue::new(Owner::current().unwrap_or_default()),
        };
        provide_context(session);
        session
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// What is typed in the open conversation.
    pub fn draft(self) -> RwSignal<String> {
        self.open.get().map_or(self.blank_draft, |conversation| conversation.draft)
    }

    /// The open conversation's turn that has not ended.
    pub fn active_turn(self) -> Option<Turn> {
        self.open.get()?.active_turn()
    }

    pub fn go(self, route: Route) {
        route.visit();
        // `hashchange` comes later, and what is typed meanwhile must go to the right place.
        self.route.set(route);
    }

    /// Sends what is typed: an answer or guidance to the active run, or else a new question.
    pub fn submit(self) {
        let draft = self.draft();
        let text = draft.get_untracked().trim().to_owned();
        if text.is_empty() {
            return;
        }
        let accepted = match self.active_turn().filter(|turn| turn.run().is_some()) {
            Some(turn) => match turn.waiting() {
                Some(Waiting::Answer(_)) => self.send(turn, Command::Answer(text)),
                _ => self.send(turn, Command::Steer(text)),
            },
            None => self.ask(text),
        };
        if accepted {
            draft.set(String::new());
        }
    }

    /// Starts a run, and says whether the question was taken.
    pub fn ask(self, text: String) -> bool {
        let mut question = self.options.get_untracked();
        question.text.clone_from(&text);
        let open =
            self.open.get_untracked().filter(|open| !matches!(open.route(), Route::Watch(_)));
        let earlier = open.and_then(|open| open.turns.read_untracked().last()?.run());
        let asked = self.agent().ask(question, earlier.as_ref());
        self.refusal.set(asked.as_ref().err().cloned().map(Refusal::Question));
        let Ok(run) = asked else { return false };

        let conversation = open.unwrap_or_else(|| self.begin(Route::fresh(), &text));
        let turn = conversation.add_turn(&text, Some(run.clone()));
        let mut events = run.events_after(0);
        spawn_local(async move {
            while let Some(envelope) = events.next().await {
                let before = turn.live.peek(|view| view.status);
                turn.live.apply(envelope);
                let after = turn.live.peek(|view| view.status);
                if after != before && after == RunStatus::Failed {
                    conversation.restore_draft(&text);
                }
            }
        });
        self.drive(turn, run);
        true
    }

    /// Gives a turn's run a command, and says whether it applied.
    pub fn send(self, turn: Turn, command: Command) -> bool {
        let Some(run) = turn.run() else { return false };
        let applied = run.send(command);
        self.refusal.set((!applied).then_some(Refusal::Command));
        if applied {
            self.drive(turn, run);
        }
        applied
    }

    pub fn stop(self, turn: Turn) {
        match turn.run() {
            Some(_) => drop(self.send(turn, Command::Stop)),
            None => turn.stop_watching(),
        }
    }

    /// Shows another backend's events as a conversation.
    pub fn watch(self, address: WatchAddress) {
        let conversation = self.begin(Route::Watch(address.typed.clone()), &address.url);
        conversation.add_turn(&address.url, None).watch(address.url);
    }

    pub fn delete(self, conversation: Conversation) {
        let turns = conversation.turns.get_untracked();
        turns.into_iter().filter(|turn| !turn.status().is_final()).for_each(|turn| self.stop(turn));
        if self.open.get_untracked() == Some(conversation) {
            self.go(Route::Blank);
        }
        self.conversations.update(|all| all.retain(|each| *each != conversation));
        // Its components go first.
        set_timeout(move || conversation.dispose(), std::time::Duration::ZERO);
    }

    /// Whether closing the tab would cut off work that a real model is doing.
    pub fn has_costly_run(self) -> bool {
        let mut active = self.conversations.get().into_iter().filter_map(Conversation::active_turn);
        active.any(|turn| turn.run().is_some() && !turn.is_demo.get())
    }

    fn begin(self, route: Route, title: &str) -> Conversation {
        let owner = self.owner.with_value(Owner::child);
        let conversation = Conversation::new(owner, route.clone(), title);
        self.conversations.update(|all| all.insert(0, conversation));
        self.go(route);
        conversation
    }

    fn drive(self, turn: Turn, run: Run) {
        if self.is_demo.get_untracked() && run.status() == RunStatus::Running {
            turn.is_demo.set(true);
        }
        let agent = self.agent();
        spawn_local(async move { agent.drive(&run).await });
    }

    /// The agent for the present settings.
    fn agent(self) -> Agent {
        Agent::new(
            &self.settings.get_untracked(),
            browser::ports().with_library(self.library.port()),
        )
    }
}
