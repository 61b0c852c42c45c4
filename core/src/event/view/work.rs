//! The task tree and its tool calls. Both are only added to, so a place names one for good.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Part;
use crate::Failure;
use crate::event::{Ending, Event, Outcome, Todo, TodoStatus};

/// A deeper task is shown at the top level, so that no stream can nest the page without end.
const MAX_DEPTH: usize = 8;
const MAX_SUMMARY_CHARS: usize = 100;

/// Every task and tool call of a run.
#[derive(Debug, Default)]
pub struct Work {
    /// The tasks, in the order in which they became known.
    pub tasks: Vec<Task>,
    /// The tool calls, likewise.
    pub calls: Vec<Call>,
    children: HashMap<Option<usize>, Vec<usize>>,
    calls_by_task: HashMap<Option<usize>, Vec<usize>>,
    task_by_id: HashMap<String, usize>,
    tasks_by_description: HashMap<String, Vec<usize>>,
    call_by_id: HashMap<(Option<usize>, String), usize>,
    latest_call_by_id: HashMap<String, usize>,
}

/// A node of the tree.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Task {
    /// Its `task_id`, once known.
    pub id: Option<String>,
    /// What is to be done.
    pub description: String,
    /// The kind of sub-agent that runs it; empty until it begins.
    pub specialist: String,
    /// How far it is.
    pub progress: Progress,
    /// When it began.
    pub started_ms: Option<u64>,
    /// How long it took.
    pub duration_ms: Option<u64>,
    /// Why it failed.
    pub failure: Option<Failure>,
    parent: Option<usize>,
    depth: usize,
    is_parent: bool,
}

/// One use of a tool.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Call {
    /// The tool.
    pub name: String,
    /// Its arguments.
    pub args: Value,
    /// How far it is.
    pub progress: Progress,
    /// What it gave.
    pub output: String,
    /// When it began.
    pub started_ms: u64,
    /// When it ended.
    pub ended_ms: Option<u64>,
}

/// How far a task or call is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Progress {
    /// Not begun.
    #[default]
    Pending,
    /// Under way.
    Running,
    /// Done.
    Completed,
    /// It went wrong.
    Failed,
    /// It was stopped.
    Cancelled,
    /// It was left out.
    Skipped,
}

impl Progress {
    /// Whether it is over, for better or worse.
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Pending | Self::Running)
    }

    pub(super) fn ended(ending: Ending, outcome: Option<Outcome>) -> Self {
        match (outcome, ending) {
            (Some(Outcome::Cancelled), _) => Self::Cancelled,
            (Some(Outcome::Skipped), _) => Self::Skipped,
            (Some(Outcome::Failed), _) | (None, Ending::Error) => Self::Failed,
            (None, Ending::Success) => Self::Completed,
        }
    }
}

impl Call {
    /// One line of at most 100 characters: the output, or the arguments while there is none.
    pub fn summary(&self) -> String {
        match &self.args {
            _ if self.progress.has_ended() && !self.output.is_empty() => one_line(&self.output),
            Value::Object(args) => {
                let words = args.values().filter_map(Value::as_str).next();
                one_line(words.unwrap_or_default())
            }
            args => one_line(args.as_str().unwrap_or_default()),
        }
    }
}

fn one_line(text: &str) -> String {
    // Lines that are only a tag mark text off for a model, and tell a person nothing.
    let is_tag = |line: &str| line.starts_with('<') && line.find('>') == Some(line.len() - 1);
    let only_tags = text.lines().all(is_tag);
    let words =
        text.lines().filter(|line| only_tags || !is_tag(line)).flat_map(str::split_whitespace);
    let spaced = words.flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let mut chars: Vec<char> = spaced.skip(1).take(MAX_SUMMARY_CHARS + 1).collect();
    if chars.len() > MAX_SUMMARY_CHARS {
        chars.truncate(MAX_SUMMARY_CHARS - 1);
        chars.push('…');
    }
    chars.into_iter().collect()
}

impl Work {
    /// The tasks directly under `task`, in the plan's order.
    pub fn children(&self, task: Option<usize>) -> &[usize] {
        self.children.get(&task).map_or(&[], Vec::as_slice)
    }

    /// The calls that `task` has made.
    pub fn calls_of(&self, task: Option<usize>) -> &[usize] {
        self.calls_by_task.get(&task).map_or(&[], Vec::as_slice)
    }

    /// Whether a later task has this one's description.
    pub fn is_repeated(&self, place: usize) -> bool {
        let mut descriptions = self.tasks.iter().skip(place).map(|task| &task.description);
        descriptions.next().is_some_and(|own| descriptions.any(|later| later == own))
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.tasks.iter().any(|task| task.progress == Progress::Failed)
    }

    pub(super) fn apply(&mut self, event: &Event, now_ms: u64, changed: &mut Vec<Part>) {
        match event {
            Event::TodosUpdated { todos, .. } => self.replan(todos, changed),
            Event::TaskSpawned { task_id, subagent_type, description, at_ms } => {
                let place = self.find_or_add_task(task_id, description, changed);
                self.change_task(place, changed, |task| {
                    if task.description.is_empty() {
                        task.description.clone_from(description);
                    }
                    task.specialist.clone_from(subagent_type);
                    task.progress = Progress::Running;
                    task.started_ms = Some(at_ms.unwrap_or(now_ms));
                    (task.duration_ms, task.failure) = (None, None);
                });
            }
            Event::TaskCompleted { task_id, duration_ms, status, outcome, failure } => {
                let place = self.find_or_add_task(task_id, "", changed);
                let progress = Progress::ended(*status, *outcome);
                self.change_task(place, changed, |task| {
                    task.progress = progress;
                    task.duration_ms = Some(*duration_ms);
                    task.failure.clone_from(failure);
                });
                for call in self.calls_of(Some(place)).to_vec() {
                    self.cancel_call(call, now_ms, changed);
                }
            }
            Event::ToolCallStart { id, task_id, name, args, at_ms } => {
                let task = self.owner(task_id.as_deref(), changed);
                let call = Call {
                    name: name.clone(),
                    args: args.clone(),
                    progress: Progress::Running,
                    started_ms: at_ms.unwrap_or(now_ms),
                    ..Call::default()
                };
                self.add_call(id, task, call, changed);
            }
            Event::ToolCallResult { id, task_id, name, status, output, outcome, at_ms } => {
                let task = self.owner(task_id.as_deref(), changed);
                let at_ms = at_ms.unwrap_or(now_ms);
                // Parallel tasks may reuse a call's id, and a result may omit its task.
                let known = self.call_by_id.get(&(task, id.clone()));
                let place =
                    known.or(self.latest_call_by_id.get(id)).copied().unwrap_or_else(|| {
                        let call =
                            Call { name: name.clone(), started_ms: at_ms, ..Call::default() };
                        self.add_call(id, task, call, changed)
                    });
                if let Some(call) = self.calls.get_mut(place) {
                    call.progress = Progress::ended(*status, *outcome);
                    call.output.clone_from(output);
                    call.ended_ms = Some(at_ms);
                    changed.push(Part::Call(place));
                }
            }
            _ => {}
        }
    }

    pub(super) fn cancel_running(&mut self, now_ms: u64, changed: &mut Vec<Part>) {
        for (place, task) in self.tasks.iter_mut().enumerate() {
            if task.progress == Progress::Running {
                task.progress = Progress::Cancelled;
                task.duration_ms = task.started_ms.map(|start| now_ms.saturating_sub(start));
                changed.push(Part::Task(place));
            }
        }
        (0..self.calls.len()).for_each(|call| self.cancel_call(call, now_ms, changed));
    }

    fn cancel_call(&mut self, place: usize, now_ms: u64, changed: &mut Vec<Part>) {
        if let Some(call) = self.calls.get_mut(place).filter(|call| !call.progress.has_ended()) {
            call.progress = Progress::Cancelled;
            call.ended_ms = Some(now_ms);
            changed.push(Part::Call(place));
        }
    }

    fn replan(&mut self, todos: &[Todo], changed: &mut Vec<Part>) {
        let mut listed = HashSet::new();
        let mut children: HashMap<Option<usize>, Vec<usize>> = HashMap::new();
        for todo in todos {
            let known = match &todo.id {
                Some(id) => self.task_by_id.get(id).copied(),
                None => self.find_described(&todo.content, |place, _| !listed.contains(&place)),
            };
            let place = known.unwrap_or_else(|| self.add_task(todo.id.as_deref(), &todo.content));
            if listed.insert(place) {
                let parent = todo.parent.as_ref().and_then(|id| self.task_by_id.get(id)).copied();
                let parent = self.adopt(place, parent.filter(|parent| listed.contains(parent)));
                children.entry(parent).or_default().push(place);
                self.change_task(place, changed, |task| task.follow(todo));
            }
        }
        // A task that the new list drops goes only if it has not begun and holds no other.
        for (parent, earlier) in &self.children {
            let siblings = children.entry(*parent).or_default();
            for (position, &place) in earlier.iter().enumerate() {
                let stays = self
                    .tasks
                    .get(place)
                    .is_some_and(|task| task.is_parent || task.progress != Progress::Pending);
                if stays && !listed.contains(&place) {
                    siblings.insert(position.min(siblings.len()), place);
                }
            }
        }
        let moved = children.iter().filter(|(parent, now)| self.children(**parent) != *now);
        changed.extend(moved.map(|(parent, _)| Part::Children(*parent)));
        self.children = children;
    }

    /// Puts a task under its parent, and says where it now is. Only a leaf may move, which rules
    /// out cycles and keeps every depth true.
    fn adopt(&mut self, place: usize, parent: Option<usize>) -> Option<usize> {
        let task = self.tasks.get(place)?;
        let (current, is_leaf) = (task.parent, !task.is_parent);
        let Some(parent) = parent.filter(|&parent| is_leaf && parent != place) else {
            return current;
        };
        let Ok([task, above]) = self.tasks.get_disjoint_mut([place, parent]) else {
            return current;
        };
        if above.depth < MAX_DEPTH {
            above.is_parent = true;
            (task.parent, task.depth) = (Some(parent), above.depth + 1);
        }
        task.parent
    }

    fn find_described(
        &self,
        description: &str,
        fits: impl Fn(usize, &Task) -> bool,
    ) -> Option<usize> {
        let mut places = self.tasks_by_description.get(description)?.iter().copied();
        places.find(|&place| self.tasks.get(place).is_some_and(|task| fits(place, task)))
    }

    /// The task with this id, else the waiting todo with this description, else a new task.
    fn find_or_add_task(&mut self, id: &str, description: &str, changed: &mut Vec<Part>) -> usize {
        let waiting = |_, task: &Task| task.started_ms.is_none() && !task.progress.has_ended();
        let known = self.task_by_id.get(id).copied();
        let known = known.or_else(|| self.find_described(description, waiting));
        let place = known.unwrap_or_else(|| self.add_task(Some(id), description));
        self.task_by_id.insert(id.to_owned(), place);
        if let Some(task) = self.tasks.get_mut(place).filter(|t| t.progress == Progress::Pending) {
            // It is new, or a replan may have dropped it from view.
            let siblings = self.children.entry(task.parent).or_default();
            if known.is_none() || !siblings.contains(&place) {
                siblings.push(place);
                changed.push(Part::Children(task.parent));
            }
            task.progress = Progress::Running;
            changed.push(Part::Task(place));
        }
        place
    }

    fn add_task(&mut self, id: Option<&str>, description: &str) -> usize {
        let place = self.tasks.len();
        let (id, description) = (id.map(str::to_owned), description.to_owned());
        self.task_by_id.extend(id.clone().map(|id| (id, place)));
        if !description.is_empty() {
            self.tasks_by_description.entry(description.clone()).or_default().push(place);
        }
        self.tasks.push(Task { id, description, ..Task::default() });
        place
    }

    fn change_task(
        &mut self,
        place: usize,
        changed: &mut Vec<Part>,
        change: impl FnOnce(&mut Task),
    ) {
        let Some(task) = self.tasks.get_mut(place) else { return };
        let before = task.clone();
        change(task);
        if *task != before {
            changed.push(Part::Task(place));
        }
    }

    fn owner(&mut self, task_id: Option<&str>, changed: &mut Vec<Part>) -> Option<usize> {
        task_id.filter(|id| !id.is_empty()).map(|id| self.find_or_add_task(id, "", changed))
    }

    fn add_call(
        &mut self,
        id: &str,
        task: Option<usize>,
        call: Call,
        changed: &mut Vec<Part>,
    ) -> usize {
        let place = self.calls.len();
        self.calls.push(call);
        self.call_by_id.insert((task, id.to_owned()), place);
        self.latest_call_by_id.insert(id.to_owned(), place);
        self.calls_by_task.entry(task).or_default().push(place);
        changed.push(Part::Calls(task));
        place
    }
}

impl Task {
    /// A list may lag behind a task's own events, so it never undoes what they said.
    fn follow(&mut self, todo: &Todo) {
        self.description.clone_from(&todo.content);
        self.progress = match (todo.outcome, todo.status) {
            (Some(outcome), _) => Progress::ended(Ending::Error, Some(outcome)),
            _ if self.duration_ms.is_some() => self.progress,
            (None, TodoStatus::Completed) => Progress::Completed,
            (None, TodoStatus::Pending) if self.started_ms.is_none() => Progress::Pending,
            (None, _) => Progress::Running,
        };
    }
}
