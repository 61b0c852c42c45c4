//! The whole agent over HTTP.

use footnote_core::event::RunStatus;
use footnote_core::{Agent, Question, Verdict};

use crate::bench::{Bench, PROTOCOLS};

#[test]
fn research_ends_in_a_checked_report_over_every_protocol() {
    for protocol in PROTOCOLS {
        let bench = Bench::new();
        let agent = Agent::new(&bench.mock.settings(protocol), bench.simulation.ports());
        let run = agent.ask(Question::new("/research What raises the tides?"), None).unwrap();
        bench.simulation.run(agent.drive(&run));

        assert_eq!(run.status(), RunStatus::Done, "{protocol:?}");
        let report = run.report().unwrap();
        let mut claims = report.sections.iter().flat_map(|section| &section.claims);
        assert!(claims.any(|claim| claim.verdict == Verdict::Supported), "{protocol:?}");
    }
}
