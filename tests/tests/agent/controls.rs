use std::cell::Cell;
use std::rc::Rc;

use footnote_core::event::RunStatus;
use footnote_core::{Command, FailureKind, PlannedTask};
use footnote_tests::lab::{Act, Role, Transcript};

use crate::*;

/// With a second a call, the three tasks are in the middle of their second turn.
const MID_RESEARCH: u64 = 3_500;

#[test]
fn stop_cancels_every_running_task_and_nothing_follows() {
    let lab = three_task_lab(|_| None);
    let run = lab.agent().ask(ask(COMPARE), None).unwrap();
    lab.drive_with(&run, vec![(MID_RESEARCH, Command::Stop)]);
    let events = Transcript::of(&run);

    assert_eq!((run.status(), lab.now_ms()), (RunStatus::Cancelled, MID_RESEARCH));
    assert_eq!(events.field("task_completed", "outcome"), ["cancelled"; 3]);
    assert_eq!(events.iter().last().unwrap().0, "done");
    assert!(!run.send(Command::Resume));
}

#[test]
fn a_pause_keeps_the_calls_in_flight_and_resuming_repeats_none() {
    let straight = three_task_lab(|_| None);
    let expected = Transcript::of(&straight.run(ask(COMPARE)).unwrap()).answer();
    let lab = three_task_lab(|_| None);
    let run = lab.agent().ask(ask(COMPARE), None).unwrap();

    lab.drive_with(&run, vec![(MID_RESEARCH, Command::Pause)]);
    assert_eq!(run.status(), RunStatus::Paused);
    assert!(lab.calls().iter().all(|call| call.at_ms < MID_RESEARCH));

    lab.send(&run, Command::Resume);
    assert_eq!(
        (Transcript::of(&run).answer(), lab.calls().len()),
        (expected, straight.calls().len())
    );
}

#[test]
fn a_bad_key_during_research_pauses_at_once_and_the_run_goes_on_when_it_is_mended() {
    let is_bad = Rc::new(Cell::new(true));
    let key = is_bad.clone();
    let lab = three_task_lab(move |call| {
        (call.role == Role::Researcher && key.get()).then(|| Act::fail(FailureKind::BadKey))
    });
    let run = lab.run(ask(COMPARE)).unwrap();
    let events = Transcript::of(&run);

    assert_eq!((run.status(), lab.calls_as(Role::Researcher).len()), (RunStatus::Paused, 3));
    assert_eq!(
        events.field("error", "message"),
        ["Lab did not accept the API key. Enter or check the key in Settings."]
    );
    assert!(events.all("task_completed").is_empty());

    is_bad.set(false);
    lab.send(&run, Command::Resume);
    assert_eq!(run.status(), RunStatus::Done);
}

#[test]
fn guidance_causes_a_replan_while_tasks_run_and_stays_in_the_goal() {
    let lab =
        three_task_lab(|call| works_on(call, ALDERWICK).then(|| Act::usual(call).after(30_000)));
    let run = lab.agent().ask(ask(COMPARE), None).unwrap();
    lab.drive_with(&run, vec![(MID_RESEARCH, Command::Steer("Tarnlow routing software".into()))]);
    let events = Transcript::of(&run);

    assert!(lab.calls_as(Role::Supervisor)[1].at_ms < MID_RESEARCH + 500);
    let replan =
        events.all("thinking").into_iter().find(|entry| entry["type"] == "replanning").unwrap();
    assert_eq!(replan["plan"][3], "Tarnlow routing software");
    assert!(
        lab.calls_as(Role::Writer)
            .iter()
            .all(|call| call.block("goal").contains("Tarnlow routing software"))
    );
}

#[test]
fn guidance_during_writing_reopens_the_research() {
    let lab = three_task_lab(|_| None);
    let run = lab.agent().ask(ask(COMPARE), None).unwrap();
    lab.drive_with(&run, vec![(7_600, Command::Steer("Tarnlow routing software".into()))]);

    assert!(lab.calls_as(Role::Writer)[0].at_ms < 7_600);
    assert_eq!(run.status(), RunStatus::Done);
    assert!(Transcript::of(&run).answer().contains("Software alone brings in 18%"));
}

#[test]
fn a_skipped_task_is_aborted_and_named_in_the_report() {
    let lab =
        three_task_lab(|call| works_on(call, PENNYFOLD).then(|| Act::usual(call).after(1_000_000)));
    let run = lab.agent().ask(ask(COMPARE), None).unwrap();
    lab.drive_with(&run, vec![(MID_RESEARCH, Command::Skip("t2".into()))]);
    let events = Transcript::of(&run);

    assert!(lab.now_ms() < 60_000);
    assert_eq!(events.todos()[1], format!("{PENNYFOLD}: skipped"));
    assert!(events.answer().contains(&format!("Skipped at your request: {PENNYFOLD}")));
}

#[test]
fn retrying_a_failed_task_updates_the_report_and_keeps_the_other_sections() {
    let mut has_failed = false;
    let lab = three_task_lab(move |call| {
        (works_on(call, PENNYFOLD) && !std::mem::replace(&mut has_failed, true))
            .then(|| Act::fail(FailureKind::Rejected))
    });
    let run = lab.run(ask(COMPARE)).unwrap();
    let written = lab.calls_as(Role::Writer).len();
    assert!(!run.send(Command::Retry("t1".into())));

    assert!(lab.send(&run, Command::Retry("t2".into())));
    let events = Transcript::of(&run);
    assert_eq!((run.status(), events.all("done").len()), (RunStatus::Done, 2));
    assert!(events.answer().contains("€39") && !events.answer().contains("Failed"));
    assert_eq!(lab.calls_as(Role::Writer).len() - written, 2, "the new section and the summary");
    assert!(!run.send(Command::Retry("t2".into())));
}

#[test]
fn a_plan_that_needs_approval_runs_as_the_person_edited_it() {
    let lab = three_task_lab(|_| None);
    let mut question = ask(COMPARE);
    question.approve_plan = true;
    let run = lab.run(question).unwrap();
    assert_eq!(run.status(), RunStatus::Waiting);
    assert!(lab.calls_as(Role::Researcher).is_empty() && !run.send(Command::Approve(Vec::new())));

    let edited =
        [(Some("t1"), ALDERWICK), (Some("t3"), "Tarnlow revenue"), (None, "Pennyfold revenue")];
    lab.send(
        &run,
        Command::Approve(
            edited.map(|(id, text)| PlannedTask::new(id.map(str::to_owned), text)).into(),
        ),
    );
    let expected = [
        (ALDERWICK, "completed"),
        (PENNYFOLD, "skipped"),
        ("Tarnlow revenue", "completed"),
        ("Pennyfold revenue", "completed"),
    ];
    assert_eq!(
        (run.status(), Transcript::of(&run).todos()),
        (RunStatus::Done, statuses(&expected))
    );
}
