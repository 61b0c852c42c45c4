use footnote_core::event::{Envelope, Event};
use footnote_tests::eval::{horizon, multihop};
use footnote_tests::shared;
use futures::{FutureExt, Stream, StreamExt};

use crate::*;

#[test]
fn a_run_of_200_steps_reaches_depth_five_with_every_prompt_in_bounds() {
    let horizon = horizon::measure(200).unwrap();

    assert!(horizon.steps >= 200);
    assert_eq!(horizon.depth, 5);
    assert!(horizon.max_prompt_tokens <= 4_000 && horizon.flat_max_prompt_tokens > 40_000);
}

#[test]
fn the_paragraphs_that_a_question_of_several_hops_needs_reach_the_writer() {
    let Some(folder) = shared("data/multihop") else { return };
    let share = multihop::measure(
        &folder.join("musique-corpus.jsonl"),
        &folder.join("musique-queries.jsonl"),
    )
    .unwrap();

    assert!(share >= 0.75, "{share}");
}

#[test]
fn a_late_subscriber_gets_every_task_list_as_an_early_one_did() {
    let lab = three_task_lab(|_| None);
    let run = lab.agent().ask(ask(COMPARE), None).unwrap();
    let early = run.events_after(0);
    lab.drive(&run);

    let all: Vec<Envelope> = so_far(early);
    let lists = all.iter().filter(|each| matches!(each.event, Event::TodosUpdated { .. }));
    assert!(lists.count() > 3);
    for (at, last) in all.iter().enumerate() {
        assert_eq!(so_far(run.events_after(last.id)), all[at + 1..]);
    }
}

fn so_far(mut events: impl Stream<Item = Envelope> + Unpin) -> Vec<Envelope> {
    std::iter::from_fn(|| events.next().now_or_never().flatten()).collect()
}
