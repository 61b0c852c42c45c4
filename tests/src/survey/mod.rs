//! The "3x3x5" workload: three researchers make three searches each, and each finds five pages.
//!
//! Every page holds one planted fact, so that a run which saves tokens by dropping evidence shows.

mod model;
mod pages;
mod tally;

use std::path::Path;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use footnote_core::Question;
use footnote_core::event::RunStatus;
use footnote_core::internal::model::{Reply, Request};
use serde_json::{Value, json};

pub use tally::Tally;

use crate::lab::{Act, Lab};
use crate::mock::{Page, Workload};
use pages::Planted;
use tally::Timed;

/// What is asked.
pub const QUESTION: &str = "How are open source projects funded, governed and kept healthy?";
/// How long a search takes.
pub const SEARCH_MS: u64 = 500;

/// Each researcher's task and queries. The pages' own text uses many of these words too.
const TOPICS: [(&str, [&str; 3]); 3] = [
    (
        "How open source work is paid for",
        [
            "maintainer funding sponsorship income",
            "corporate donations foundation grants",
            "paid contributor employer salary",
        ],
    ),
    (
        "How open source projects are governed",
        [
            "project governance leadership roles",
            "community conduct enforcement reports",
            "license patent trademark compliance",
        ],
    ),
    (
        "What keeps open source projects healthy",
        [
            "maintainer burnout workload boundaries",
            "newcomer onboarding mentoring retention",
            "download metrics usage growth",
        ],
    ),
];

/// The pages and the model of one run, and a record of what that run asked.
pub struct Survey {
    planted: Vec<Planted>,
    calls: Mutex<Vec<Timed>>,
}

impl Survey {
    /// Makes the pages from the articles in `folder`. `seed` decides each fact's words and place.
    pub fn new(folder: &Path, seed: u64) -> Result<Self> {
        Ok(Self { planted: pages::plant(folder, seed)?, calls: Mutex::default() })
    }

    /// What the run has cost so far.
    fn tally(&self) -> Tally {
        Tally::of(&self.calls(), &self.planted)
    }

    /// Runs the workload on virtual time, where every figure repeats exactly.
    pub fn simulate(self) -> Result<Tally> {
        let survey = Rc::new(self);
        let (model, web) = (survey.clone(), survey.clone());
        let lab = Lab::new(move |call| {
            let (reply, delay_ms) = model.reply(&call.request, call.at_ms);
            Some(Act::from(reply).after(delay_ms))
        });
        let lab = lab.with_documents([]).with_web(&[]);
        lab.web.engine.replace(Some(Box::new(move |query| web.search(query).0)));
        let run = lab.run(Question::new(QUESTION))?;
        ensure!(run.status() == RunStatus::Done, "the run ended as {:?}", run.status());
        Ok(survey.tally())
    }

    fn calls(&self) -> MutexGuard<'_, Vec<Timed>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Workload for Survey {
    fn search(&self, query: &str) -> (Vec<Page>, u64) {
        let found = self.planted.iter().filter(|planted| planted.query == query);
        (found.map(|planted| planted.page.clone()).collect(), SEARCH_MS)
    }

    fn reply(&self, request: &Request, at_ms: u64) -> (Reply, u64) {
        let (reply, stage) = model::reply(request, &self.planted);
        let call = Timed::new(request, &reply, stage, at_ms);
        let delay_ms = call.delay_ms;
        self.calls().push(call);
        (reply, delay_ms)
    }

    fn figures(&self) -> Value {
        json!(self.tally())
    }
}
