//! A supervisor's active prompt, whose size does not depend on how long the run has been.

use super::{End, Scope, Status, Task, TaskId, Tree};
use crate::prompt::{Block, fair_shares, one_line};

const KEY_FINDINGS: usize = 8;
const KEY_FINDING_TOKENS: usize = 90;

/// What one turn of a supervisor is told.
pub struct Briefing<'a> {
    pub tree: &'a Tree,
    pub scope: Scope,
    pub goal: Block,
    /// Who can take tasks, and what they have to work with.
    pub resources: Block,
    /// What this turn must respond to, and the room that is left.
    pub situation: Vec<String>,
}

impl Briefing<'_> {
    /// The prompt in at most `tokens`, and the tasks whose results it shows. The other results
    /// stay unread, for the next turn.
    pub fn render(&self, tokens: usize) -> (String, Vec<TaskId>) {
        let plan = self.tree.plan(self.scope).cloned().unwrap_or_default();
        let last = plan.last_turn.unwrap_or_default();
        let unread: Vec<&Task> = plan.unread.iter().filter_map(|&id| self.tree.task(id)).collect();
        let results: Vec<_> =
            unread.iter().map(|task| Block::new("result", result_lines(task))).collect();

        let situation = Block::new("now", last.notices.iter().chain(&self.situation));
        let retrieved = Block::new("retrieved", [&last.retrieved]);
        let findings = self.key_findings(&plan.unread);
        let parents = self.parents();
        let thought = Block::new("latest_thought", [&last.thought]);

        // The lesser parts, in order of worth, each with the percentage that it is sure of.
        let lesser = [
            (situation.tokens(), 10),
            (results.iter().map(Block::tokens).sum(), 16),
            (retrieved.tokens(), 8),
            (findings.tokens(), 9),
            (parents.tokens(), 7),
            (self.resources.tokens(), 4),
            (thought.tokens(), 4),
        ];
        let floors = lesser.map(|(want, percent)| want.min(tokens * percent / 100));
        let mut room = tokens - floors.iter().sum::<usize>();
        // The goal and the plan take all that they want of the rest, so they are cut last. What
        // finished tasks found is in the notes too, so their lines give way first.
        let mut tasks = self.task_list(&plan.unread, 40);
        if self.goal.tokens() + tasks.tokens() > room {
            tasks = self.task_list(&plan.unread, 12);
        }
        let shares = fair_shares(&[self.goal.tokens(), tasks.tokens()], room);
        let [for_goal, for_tasks] = <[usize; 2]>::try_from(shares).unwrap_or_default();
        room -= for_goal + for_tasks;
        let mut shares = floors;
        for (share, (want, _)) in shares.iter_mut().zip(lesser) {
            let more = (want - *share).min(room);
            *share += more;
            room -= more;
        }
        let [
            for_now,
            for_results,
            for_retrieved,
            for_findings,
            for_parents,
            for_resources,
            for_thought,
        ] = shares;

        let shown = whole_results(&results, for_results);
        let prompt = [
            self.goal.render(for_goal),
            self.resources.render(for_resources),
            parents.render(for_parents),
            tasks.render(for_tasks),
            findings.render(for_findings),
            thought.render(for_thought),
            retrieved.render(for_retrieved),
            shown.concat(),
            situation.render(for_now),
        ];
        (prompt.concat(), unread.iter().take(shown.len()).map(|task| task.id).collect())
    }

    /// The context that each parent had when it handed down, outermost first.
    fn parents(&self) -> Block {
        let mut lines: Vec<_> =
            self.tree.ancestors(self.scope).map(|task| self.parent_line(task)).collect();
        lines.reverse();
        Block::new("parents", lines)
    }

    fn parent_line(&self, task: &Task) -> String {
        let mut line = format!("Depth {}: {}", self.tree.depth(Some(task.id)), task.description);
        for needed in task.depends_on.iter().filter_map(|&id| self.tree.task(id)?.summary()) {
            line += &format!(" | Builds on: {}", one_line(&needed.key_finding, 60));
        }
        let others = self
            .tree
            .children(task.scope)
            .filter(|other| other.id != task.id && other.end().is_none());
        let others: Vec<_> = others.map(|other| one_line(&other.description, 24)).collect();
        if !others.is_empty() {
            line += &format!(" | Left to others: {}", others.join("; "));
        }
        let turn = self.tree.plan(task.scope).and_then(|plan| plan.last_turn.as_ref());
        if let Some(turn) = turn.filter(|turn| !turn.thought.is_empty()) {
            line += &format!(" | Its supervisor thought: {}", one_line(&turn.thought, 80));
        }
        line
    }

    fn task_list(&self, unread: &[TaskId], finished_tokens: usize) -> Block {
        let line = |task: &Task| {
            let Task { name, description, .. } = task;
            let Some(end) = task.end() else { return self.open_line(task) };
            let line =
                format!("{name} [{}] {}", end_word(end), one_line(description, finished_tokens));
            match task.summary().filter(|_| !unread.contains(&task.id)) {
                None => line,
                Some(summary) => {
                    let found = one_line(&summary.key_finding, finished_tokens);
                    let gaps = one_line(&summary.open_questions.join("; "), finished_tokens);
                    let gaps = if gaps.is_empty() { gaps } else { format!(" | Open: {gaps}") };
                    format!("{line} | Sources: {} | Found: {found}{gaps}", summary.sources)
                }
            }
        };
        Block::new("plan", self.tree.children(self.scope).map(line))
    }

    fn open_line(&self, task: &Task) -> String {
        let waits_for = task.depends_on.iter().filter_map(|&id| self.tree.task(id));
        let waits_for: Vec<_> =
            waits_for.filter(|task| task.end().is_none()).map(|task| &*task.name).collect();
        let status = match task.status {
            Status::Pending if waits_for.is_empty() => "ready".to_owned(),
            Status::Pending => format!("waits for {}", waits_for.join(", ")),
            _ => "running".to_owned(),
        };
        let who = if task.composite { "composite" } else { task.specialist.name() };
        format!("{} [{status}] ({who}) {}", task.name, task.description)
    }

    /// The latest from anywhere in the run, so that parallel branches do not repeat each other.
    fn key_findings(&self, unread: &[TaskId]) -> Block {
        let latest = self.tree.latest_completed().filter(|task| !unread.contains(&task.id));
        let findings = latest.filter_map(Task::summary).take(KEY_FINDINGS);
        Block::new(
            "key_findings",
            findings.map(|found| one_line(&found.key_finding, KEY_FINDING_TOKENS)),
        )
    }
}

/// What a task that has ended reports to its supervisor and to the tasks that depend on it.
pub fn result_lines(task: &Task) -> Vec<String> {
    let Some(end) = task.end() else { return Vec::new() };
    let mut lines =
        vec![format!("{} [{}] {}", task.name, end_word(end), one_line(&task.description, 30))];
    lines.extend(end.failure().map(|failure| format!("Reason: {failure}")));
    if let Some(summary) = task.summary() {
        lines.push(format!("Key finding: {}", summary.key_finding));
        lines.push(format!("Sources behind all findings: {}", summary.sources));
        lines.extend(summary.open_questions.iter().map(|question| format!("Open: {question}")));
        lines.extend(summary.findings.iter().map(|finding| format!("- {finding}")));
    }
    lines
}

/// As many results as fit uncut. The first is cut if need be, or it would never be read.
fn whole_results(results: &[Block], mut room: usize) -> Vec<String> {
    let mut shown = Vec::new();
    for result in results {
        if result.tokens() > room && !shown.is_empty() {
            break;
        }
        shown.push(result.render(room));
        room = room.saturating_sub(result.tokens());
    }
    shown
}

fn end_word(end: &End) -> &'static str {
    match end {
        End::Completed(_) => "done",
        End::Failed(_) => "failed",
        End::Cut(_) | End::Stopped => "cut short",
        End::Skipped => "skipped by the person",
        End::Dropped => "skipped",
    }
}
