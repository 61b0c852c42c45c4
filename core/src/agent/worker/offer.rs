//! The tools that a sub-agent is offered.

use std::collections::BTreeSet;

use crate::PassageId;
use crate::builtin::Builtin;
use crate::model::{ToolCall, ToolSpec};
use crate::plan::{Specialist, Task};
use crate::run::{RunState, Worker};
use crate::tools::{External, Findings, Shelves};

/// More ids than this would take too much of a small window.
const MAX_LISTED_IDS: usize = 24;

/// What a sub-agent may call in one turn.
#[derive(Default)]
pub struct Offer {
    own: Vec<Builtin>,
    external: Vec<External>,
    /// If there are any, the only passages that findings are told that they may name.
    citable: BTreeSet<PassageId>,
}

impl Offer {
    /// The tools that are of use to `task` now. Those that are not Footnote's own fit in `tokens`.
    pub fn to(task: &Task, shelves: &Shelves, state: &RunState, tokens: usize) -> Self {
        let searches: &[Builtin] = match task.specialist {
            Specialist::Web => &[
                Builtin::SearchWeb,
                Builtin::SearchPapers,
                Builtin::SearchNotes,
                Builtin::Calculate,
            ],
            Specialist::Documents => {
                &[Builtin::SearchDocuments, Builtin::SearchNotes, Builtin::Calculate]
            }
            Specialist::Notes | Specialist::Tools => &[Builtin::SearchNotes, Builtin::Calculate],
            Specialist::Sql => &[
                Builtin::ListTables,
                Builtin::Schema,
                Builtin::Query,
                Builtin::Chart,
                Builtin::WriteFile,
            ],
        };
        // A small model calls whatever it is offered, with arguments that it makes up.
        let has_evidence =
            state.workers.get(&task.id).is_some_and(|worker| !worker.shown.is_empty())
                || !task.depends_on.is_empty();
        let is_premature = |tool| match (tool, task.specialist) {
            (Builtin::Calculate, Specialist::Web | Specialist::Documents) => !has_evidence,
            (Builtin::Read, Specialist::Documents) => {
                !has_evidence && shelves.services(tool, state).is_empty()
            }
            _ => false,
        };
        let own = searches.iter().copied().chain([Builtin::Read, Builtin::Think, Builtin::Finish]);
        let own = own.filter(|&tool| shelves.offers(tool, state) && !is_premature(tool)).collect();
        // Those who search the open web hold no tool that a page could talk them into using.
        let external = match task.specialist {
            Specialist::Tools => {
                External::closest(shelves.external(state), &task.description, tokens)
            }
            _ => Vec::new(),
        };
        Self { own, external, citable: BTreeSet::new() }
    }

    /// The last turn's offer. A small model that is held to a schema then cannot make ids up.
    pub fn only_finishing(worker: &Worker) -> Self {
        let shown: BTreeSet<_> = worker.shown.iter().flatten().copied().collect();
        let citable = if shown.len() <= MAX_LISTED_IDS { shown } else { BTreeSet::new() };
        Self { own: vec![Builtin::Finish], external: Vec::new(), citable }
    }

    pub fn specs(&self) -> Vec<ToolSpec> {
        let external = self.external.iter().map(|tool| tool.spec.clone());
        let own = self.own.iter().map(|tool| match tool {
            Builtin::Finish if !self.citable.is_empty() => Findings::spec_citing(&self.citable),
            tool => tool.spec(),
        });
        external.chain(own).collect()
    }

    pub fn own(&self, call: &ToolCall) -> Option<Builtin> {
        Builtin::named(&call.name).filter(|tool| self.own.contains(tool))
    }

    pub fn external(&self, call: &ToolCall) -> Option<&External> {
        self.external.iter().find(|tool| tool.spec.name == call.name)
    }

    /// Whether `call` can be made. The error is for the model.
    pub fn check(&self, call: &ToolCall) -> Result<(), String> {
        match (self.own(call), self.external(call)) {
            (Some(Builtin::Finish), _) => Ok(()),
            (Some(tool), _) => tool.check(&call.arguments),
            (None, Some(tool)) => tool.arguments(&call.arguments).map(drop),
            (None, None) => {
                let names: Vec<_> = self.specs().into_iter().map(|spec| spec.name).collect();
                Err(format!("That tool is not available. Use {}.", names.join(", ")))
            }
        }
    }
}
