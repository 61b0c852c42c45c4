//! What the page holds while it is open: the conversations, and the agent that serves them.

mod control;
mod conversation;
mod draft;
mod history;
mod refusal;
mod route;
mod watcher;

use std::rc::Rc;

use footnote_core::event::{RunStatus, Waiting};
use footnote_core::internal::evidence::Choice;
use footnote_core::internal::storage::{Author, Heading};
use footnote_core::settings::{Protocol, Settings};
use footnote_core::{Agent, Command, Question};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use control::Control;
pub use conversation::{Conversation, Turn};
pub use refusal::Refusal;
pub use route::Route;
pub use watcher::WatchAddress;

use crate::calculator::QuickJs;
use crate::library::Library;
use crate::storage::{self, Storage};
use crate::{browser, rest};

/// The methods that reach the agent, which comes with the [rest].
pub struct Later {
    send_draft: fn(Session, RwSignal<String>),
    ask: fn(Session, String),
    send: fn(Session, Turn, Command),
    stop_runs: fn(Conversation),
    load_log: fn(Session, Conversation, bool),
    follow_log: fn(Session, Conversation),
}

pub static LATER: Later = Later {
    send_draft: Session::send_draft,
    ask: Session::ask_now,
    send: Session::send_now,
    stop_runs: Conversation::stop_runs,
    load_log: Session::load_log,
    follow_log: Session::follow_log,
};

/// The page's state. Components read its signals and call its methods.
#[derive(Clone, Copy)]
pub struct Session {
    pub route: RwSignal<Route>,
    /// Newest first.
    pub conversations: RwSignal<Vec<Conversation>>,
    /// Whether the stored conversations have been listed.
    pub has_history: RwSignal<bool>,
    /// The conversation that the address names.
    pub open: Memo<Option<Conversation>>,
    pub settings: RwSignal<Settings>,
    pub is_demo: Memo<bool>,
    /// The next question's effort, sources and so on. Its text is not used.
    pub options: RwSignal<Question>,
    pub library: Library,
    pub storage: Storage,
    /// Why the person's last action had no effect.
    pub refusal: RwSignal<Option<Refusal>>,
    blank_draft: RwSignal<String>,
    owner: StoredValue<Owner>,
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
        let storage = Storage::new();
        let session = Self {
            route,
            conversations,
            has_history: RwSignal::default(),
            open: Memo::new(move |_| {
                let route = route.get();
                conversations.read().iter().copied().find(|each| each.route() == route)
            }),
            settings,
            is_demo,
            options: RwSignal::default(),
            library: Library::new(is_demo, storage),
            storage,
            refusal: RwSignal::default(),
            blank_draft: RwSignal::default(),
            owner: StoredValue::new(Owner::current().unwrap_or_default()),
        };
        draft::keep(session.blank_draft, "new");
        storage.listen(move |news| session.hear(news));
        spawn_local(session.read_history());
        Effect::new(move || {
            session.open.get().inspect(|&open| untrack(|| session.attend(open, false)));
        });
        provide_context(session.library);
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

    /// Whether the address names a conversation that may yet be found in the store.
    pub fn is_opening(self) -> bool {
        !self.has_history.get()
            && matches!(*self.route.read(), Route::Conversation(_))
            && self.open.get().is_none()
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
        let (route, draft) = (self.route.get_untracked(), self.draft());
        let typed = draft.get_untracked();
        if typed.trim().is_empty() || untrack(|| self.is_opening()) {
            return;
        }
        // Until it can be sent it stays in the box, where a reload does not lose it.
        rest::demand(move |later: &Later| {
            if self.route.get_untracked() == route && draft.try_get_untracked() == Some(typed) {
                (later.send_draft)(self, draft);
            }
        });
    }

    fn send_draft(self, draft: RwSignal<String>) {
        let typed = std::mem::take(&mut *draft.write());
        self.with_control(self.route.get_untracked(), move |open| {
            let said = open.and_then(|open| self.say(open, typed.trim().to_owned()));
            if said.is_err() {
                draft::restore(draft, typed);
            }
            self.refusal.set(said.err());
        });
    }

    /// Starts a run in a new conversation.
    pub fn ask(self, text: String) {
        rest::demand(move |later: &Later| (later.ask)(self, text));
    }

    fn ask_now(self, text: String) {
        self.with_control(Route::Blank, move |_| self.refusal.set(self.start(None, &text).err()));
    }

    /// Gives a turn's run a command.
    pub fn send(self, turn: Turn, command: Command) {
        rest::then(move |later: &Later| (later.send)(self, turn, command));
    }

    fn send_now(self, turn: Turn, command: Command) {
        self.with_control(turn.conversation.route(), move |open| {
            self.refusal.set(open.and_then(|_| self.command(turn, command)).err());
        });
    }

    pub fn stop(self, turn: Turn) {
        match turn.run() {
            Some(_) => self.send(turn, Command::Stop),
            None => turn.stop_watching(),
        }
    }

    /// Shows another backend's events as a conversation.
    pub fn watch(self, address: WatchAddress) {
        let (title, updated_ms) = (address.url.clone(), browser::now_ms());
        let heading = Heading { title, updated_ms, ..Heading::default() };
        let conversation = self.begin(Route::Watch(address.typed), heading);
        conversation.add_turn(&address.url, None).watch(address.url);
    }

    /// Whether closing the tab would cut off a real model's calls, or lose what is not stored.
    pub fn would_lose_work(self) -> bool {
        let is_costly = |each: Conversation| {
            each.control.get() == Control::Holding
                && each.is_running()
                && each.active_turn().is_some_and(|turn| turn.is_by(Author::Model))
        };
        let is_working = self.conversations.get().into_iter().any(is_costly);
        !self.storage.is_forgotten() && (is_working || self.storage.has_unsaved_work())
    }

    fn say(self, open: Option<Conversation>, text: String) -> Result<(), Refusal> {
        match untrack(|| open?.active_turn().map(|turn| (turn, turn.waiting()))) {
            Some((turn, Some(Waiting::Answer(_)))) => self.command(turn, Command::Answer(text)),
            Some((turn, _)) => self.command(turn, Command::Steer(text)),
            None => self.start(open, &text),
        }
    }

    fn start(self, open: Option<Conversation>, text: &str) -> Result<(), Refusal> {
        let mut question = self.options.get_untracked();
        text.clone_into(&mut question.text);
        let earlier = open.and_then(|open| open.turns.read_untracked().last()?.run());
        let choice = self.library.choice();
        let run = self
            .agent(choice.clone())
            .ask(question, earlier.as_ref())
            .map_err(Refusal::Question)?;

        let fresh = || self.begin(Route::Conversation(storage::fresh_id()), Heading::default());
        let conversation = open.unwrap_or_else(fresh);
        let thread = conversation.thread.get_value().ok_or(Refusal::Unreadable)?;
        let stored =
            thread.add(text, Some(choice), run, self.author(), &mut conversation.heading.write());
        self.sort();
        self.drive(conversation.add_turn(text, Some(stored)));
        Ok(())
    }

    /// This tab must hold the turn's conversation.
    fn command(self, turn: Turn, command: Command) -> Result<(), Refusal> {
        let run = turn.run().ok_or(Refusal::Command)?;
        // The demo's sentences must never finish what a model began.
        let is_the_demos = turn.is_by(Author::Demo) && !turn.is_by(Author::Model);
        let lacks_model = self.author() == Author::Demo && !is_the_demos;
        if lacks_model && !matches!(command, Command::Stop | Command::Pause) {
            return Err(Refusal::NeedsModel);
        }
        if !run.send(command) {
            return Err(Refusal::Command);
        }
        turn.awaits_network.set(false);
        if run.status() == RunStatus::Running {
            self.drive(turn);
        }
        Ok(())
    }

    fn drive(self, turn: Turn) {
        let Some(stored) = turn.stored() else { return };
        stored.continue_as(self.author());
        turn.show_authors();
        // Firefox puts this to the person, so it waits until there is paid work to keep.
        if self.author() == Author::Model {
            self.storage.ask_to_persist();
        }
        let choice = stored.choice().cloned().unwrap_or_else(|| self.library.choice());
        let (agent, drivers) = (self.agent(choice), turn.conversation.drivers);
        drivers.update_value(|count| *count += 1);
        spawn_local(async move {
            agent.drive(&stored.run).await;
            drivers.try_update_value(|count| *count -= 1);
            match stored.run.status() {
                RunStatus::Failed => draft::restore(turn.conversation.draft, stored.typed),
                RunStatus::Paused => self.resume_when_online(turn).await,
                _ => {}
            }
        });
    }

    /// Only a run that this tab was driving goes on by itself: never a stored or imported one.
    async fn resume_when_online(self, turn: Turn) {
        // The view is told of the pause by a task of its own.
        leptos::task::tick().await;
        if !turn.is_paused_offline() {
            return;
        }
        turn.awaits_network.set(true);
        browser::online().await;
        let is_held = turn.conversation.control.try_get_untracked() == Some(Control::Holding);
        if turn.awaits_network.try_update(std::mem::take) == Some(true) && is_held {
            self.send(turn, Command::Resume);
        }
    }

    fn author(self) -> Author {
        if self.is_demo.get_untracked() { Author::Demo } else { Author::Model }
    }

    /// The agent for the present settings.
    fn agent(self, choice: Choice) -> Agent {
        let database = self.library.database(&choice);
        Agent::new(
            &self.settings.get_untracked(),
            browser::ports()
                .with_calculator(Rc::new(QuickJs))
                .with_library(self.library.port(choice))
                .with_database(database),
        )
    }
}
