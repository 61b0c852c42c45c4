use footnote_tests::eval::{horizon, multihop};
use footnote_tests::shared;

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
