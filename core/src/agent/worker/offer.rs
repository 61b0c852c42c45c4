//! The tools that a sub-agent is offered.

use crate::builtin::Builtin;
use crate::model::{ToolCall, ToolSpec};
use crate::plan::{Specialist, Task};
use crate::run::RunState;
use crate::tools::{External, Findings, Shelves};

/// What a sub-agent may call in one turn.
#[derive(Default)]
pub struct Offer {
    own: Vec<(Builtin, ToolSpec)>,
    external: Vec<External>,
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
        let own = own.filter(|&tool| shelves.offers(tool, state) && !is_premature(tool));
        let own = own.map(|tool| (tool, tool.spec())).collect();
        // Those who search the open web hold no tool that a page could talk them into using.
        let external = match task.specialist {
            Specialist::Tools => {
                External::closest(shelves.external(state), &task.description, tokens)
            }
            _ => Vec::new(),
        };
        Self { own, external }
    }

    /// The last turn's offer.
    pub fn only_finishing(task: &Task, state: &RunState) -> Self {
        let own = vec![(Builtin::Finish, Findings::strict_spec(task.id, state))];
        Self { own, external: Vec::new() }
    }

    pub fn specs(&self) -> Vec<ToolSpec> {
        let external = self.external.iter().map(|tool| &tool.spec);
        external.chain(self.own.iter().map(|(_, spec)| spec)).cloned().collect()
    }

    pub fn own(&self, call: &ToolCall) -> Option<Builtin> {
        self.own.iter().map(|&(tool, _)| tool).find(|tool| tool.name() == call.name)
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
