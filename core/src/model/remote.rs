//! A model behind HTTP.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::future::LocalBoxFuture;

use super::protocol::{Call, Link, ReplyDecoder};
use super::quirks::{Quirk, Quirks};
use super::{Finish, Message, Model, Preset, Reply, Request, estimate_request, written_calls};
use crate::address::{host_name, is_public};
use crate::failure::Hint;
use crate::ports::Ports;
use crate::service::{Client, Patience, Policy};
use crate::settings::ModelSettings;
use crate::{Failure, FailureKind};

const AT_ONCE: usize = 16;
const PATIENCE: Patience = Patience { first_ms: 180_000, between_ms: 60_000 };
/// A processor reads a prompt at some ten tokens a second, and says nothing meanwhile.
const LOCAL_MS_PER_TOKEN: u64 = 100;
/// After this many demands for a call, none ever met, the server is taken to drop tools unread.
const IGNORED_DEMANDS: u32 = 3;

/// The model that `settings` name. Each call is one attempt.
///
/// Where a refusal shows that the server lacks something, such as tools, later requests do
/// without it, and the failure asks to be retried at once.
pub fn connect(settings: &ModelSettings, ports: &Ports) -> Rc<dyn Model> {
    Rc::new(Remote::new(settings, ports))
}

pub(crate) struct Remote {
    pub(super) settings: ModelSettings,
    pub(super) client: Client,
    quirks: RefCell<Quirks>,
    /// How often the model ignored a demand for a call; `None` once it has made one.
    ignored_demands: Cell<Option<u32>>,
    /// Grows when a reply breaks off, so that a model which is merely slow gets through.
    patience_factor: Cell<u64>,
}

impl Remote {
    pub fn new(settings: &ModelSettings, ports: &Ports) -> Self {
        let address = settings.address();
        let preset = Preset::at(address);
        let name = preset.map_or_else(|| host_name(address), |preset| preset.name.to_owned());
        let unknown = if is_public(address) { Hint::HiddenRefusal } else { Hint::LocalNetwork };
        let unreachable = Some(preset.map_or(unknown, |preset| preset.unreachable));
        let policy = Policy { at_once: AT_ONCE, rate: None, unreachable };
        Self {
            settings: settings.clone(),
            client: Client::new(&name, address, &settings.api_key, policy, ports.network()),
            quirks: RefCell::new(Quirks::of(preset.map_or(&[], |preset| preset.quirks))),
            ignored_demands: Cell::new(Some(0)),
            patience_factor: Cell::new(1),
        }
    }

    /// The pages that the provider's own search finds while the model answers `request`.
    pub async fn search(&self, request: &Request) -> Result<Vec<Link>, Failure> {
        let quirks = self.quirks.borrow().clone();
        let call =
            Call { model: &self.settings, request, quirks: &quirks, schema: None, searches: true };
        Ok(self.send(&call, &mut |_| {}).await?.1)
    }

    async fn attempt(&self, request: &Request, on_text: &dyn Fn(&str)) -> Result<Reply, Failure> {
        let quirks = self.quirks.borrow().clone();
        let call =
            Call { model: &self.settings, request, quirks: &quirks, schema: None, searches: false };
        if request.tools.is_empty() {
            // Some servers refuse past calls in a request that offers no tools.
            let request = &written_calls::without_tools(request);
            return Ok(self.send(&Call { request, ..call }, &mut |text| on_text(text)).await?.0);
        }
        if quirks.has(Quirk::NoTools) {
            return self.attempt_written(call, on_text).await;
        }
        let (mut reply, _) = self.send(&call, &mut |text| on_text(text)).await?;
        if reply.calls.is_empty() && request.expects_call {
            written_calls::salvage(&mut reply, request);
        }
        self.note_calls(request, &reply);
        Ok(reply)
    }

    async fn attempt_written(
        &self,
        call: Call<'_>,
        on_text: &dyn Fn(&str),
    ) -> Result<Reply, Failure> {
        let request = call.request;
        let described = written_calls::describe_tools(request);
        let schema = (!call.quirks.has(Quirk::NoSchema)).then(|| written_calls::schema(request));
        let call = Call { request: &described, schema: schema.as_ref(), ..call };
        let (mut answer, mut shown) = (written_calls::Answer::default(), false);
        let mut show = |piece: &str| {
            let text = answer.push(piece);
            if !text.is_empty() {
                shown = true;
                on_text(&text);
            }
        };
        let (mut reply, _) = self.send(&call, &mut show).await?;
        written_calls::read(&mut reply, request);
        if !shown && !reply.text.is_empty() {
            on_text(&reply.text);
        }
        Ok(reply)
    }

    fn note_calls(&self, request: &Request, reply: &Reply) {
        let has_called = |message: &Message| matches!(message, Message::Tool { .. });
        if !reply.calls.is_empty() || request.messages.iter().any(has_called) {
            self.ignored_demands.set(None);
        } else if request.expects_call && reply.finish == Finish::Complete {
            self.ignored_demands.update(|ignored| ignored.map(|count| count + 1));
            if self.ignored_demands.get() == Some(IGNORED_DEMANDS) {
                self.quirks.borrow_mut().add(Quirk::NoTools);
            }
        }
    }

    async fn send(
        &self,
        call: &Call<'_>,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<(Reply, Vec<Link>), Failure> {
        let http = call.encode();
        let body = http.body.clone().unwrap_or_default();
        let mut decoder = ReplyDecoder::new(&self.settings, call.request.messages.len());
        let mut shown = 0;
        let mut sink = |bytes: &[u8]| {
            let text = decoder.push(bytes)?;
            if !text.is_empty() {
                shown += text.len();
                on_text(text);
            }
            Ok(decoder.progress())
        };
        let streamed = self.client.stream(http, self.patience(call.request), &mut sink).await;
        streamed.map_err(|failure| self.learn(call, &body, failure))?;
        let links = decoder.links().to_vec();
        let reply = decoder.finish().map_err(|failure| self.client.blame(failure))?;
        if shown == 0 && !reply.text.is_empty() {
            on_text(&reply.text);
        }
        Ok((reply, links))
    }

    fn patience(&self, request: &Request) -> Patience {
        let is_local = !is_public(self.settings.address());
        let tokens = if is_local { estimate_request(request) as u64 } else { 0 };
        let factor = self.patience_factor.get();
        Patience {
            first_ms: factor * PATIENCE.first_ms.max(tokens * LOCAL_MS_PER_TOKEN),
            between_ms: factor * PATIENCE.between_ms,
        }
    }

    fn learn(&self, call: &Call, body: &str, failure: Failure) -> Failure {
        if failure.kind == FailureKind::Interrupted {
            self.patience_factor.set(2);
        }
        // A search that is refused says nothing about the model's own tools.
        let quirk = call.quirks.explain(body, &failure);
        match quirk.filter(|&quirk| !(call.searches && quirk == Quirk::NoTools)) {
            Some(quirk) => {
                self.quirks.borrow_mut().add(quirk);
                Failure { kind: FailureKind::Rejected, ..failure }.retry_at_once()
            }
            None if failure.kind == FailureKind::Rejected && failure.has_status(&[404, 405]) => {
                failure.with_hint(Some(Hint::AddressPath))
            }
            None => failure,
        }
    }
}

impl Model for Remote {
    fn complete<'a>(
        &'a self,
        request: &'a Request,
        on_text: &'a dyn Fn(&str),
    ) -> LocalBoxFuture<'a, Result<Reply, Failure>> {
        Box::pin(self.attempt(request, on_text))
    }
}
