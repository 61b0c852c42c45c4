//! Refining a plan: keep, modify, skip, split and add, all by id.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Scope, Specialist, Status, Task, TaskId, Tree};
use crate::lenient;
use crate::prompt::one_line;

const MAX_NAME_TOKENS: usize = 16;

// One entry of `write_todos`. Doc comments here reach the model, and cost tokens in every turn.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["id"]))]
pub struct Edit {
    #[serde(deserialize_with = "lenient::text")]
    pub id: String,
    #[serde(alias = "content", deserialize_with = "lenient::text")]
    pub description: String,
    #[serde(deserialize_with = "lenient::text")]
    #[schemars(extend("enum" = ["atomic", "composite"]))]
    pub kind: String,
    #[serde(deserialize_with = "lenient::text")]
    pub specialist: String,
    /// 1 runs first, 3 last
    #[serde(deserialize_with = "lenient::number")]
    pub priority: Option<u32>,
    #[serde(alias = "dependencies", deserialize_with = "lenient::optional_texts")]
    pub depends_on: Option<Vec<String>>,
    #[serde(deserialize_with = "lenient::flag")]
    pub skip: Option<bool>,
    /// Id of the task that this is split from
    #[serde(deserialize_with = "lenient::text")]
    pub replaces: String,
}

/// What a plan may hold.
#[derive(Debug, Clone, Copy)]
pub struct Rules<'a> {
    /// The first is the default.
    pub specialists: &'a [Specialist],
    pub max_tasks: usize,
    /// At this depth a composite task runs as an atomic one.
    pub max_depth: usize,
}

/// What a list of edits comes to.
#[derive(Debug, Default)]
pub struct Refinement {
    /// Tasks that are new or redefined.
    pub changed: Vec<Task>,
    /// Tasks that were skipped or split.
    pub dropped: Vec<TaskId>,
    /// Edits that were passed over, worded for the model.
    pub notices: Vec<String>,
}

/// Works out `edits` for one plan. They hold together or not at all; the error is for the model.
pub fn refine(
    tree: &Tree,
    scope: Scope,
    edits: &[Edit],
    rules: Rules,
) -> Result<Refinement, String> {
    let mut tasks: Vec<Task> = tree.children(scope).cloned().collect();
    // Every task is created before any is defined, so that one may depend on a later one.
    let ids = create_missing(&mut tasks, tree.next_id(), scope, edits, rules)?;
    let may_nest = tree.depth(scope) < rules.max_depth;
    let mut refinement = Refinement::default();
    for (edit, &id) in edits.iter().zip(&ids) {
        let depends_on =
            edit.depends_on.as_ref().map(|names| resolve(&tasks, names)).transpose()?;
        let Some(task) = tasks.iter_mut().find(|task| task.id == id) else { continue };
        if edit.skip == Some(true) {
            refinement.dropped.extend(task.end().is_none().then_some(id));
        } else if task.status == Status::Pending {
            define(task, edit, depends_on, may_nest, rules.specialists)?;
        } else if !edit.description.is_empty() && Task::tidy(&edit.description) != task.description
        {
            let name = &task.name;
            refinement.notices.push(format!("{name} has begun and cannot change; use a new id."));
        }
    }
    refinement.dropped.extend(split(&mut tasks, edits, &ids)?);
    if let Some(task) = in_cycle(&tasks) {
        return Err(format!("The dependencies of {} form a cycle.", task.name));
    }
    refinement.changed =
        tasks.into_iter().filter(|task| tree.task(task.id) != Some(task)).collect();
    Ok(refinement)
}

/// The task that each edit is about.
fn create_missing(
    tasks: &mut Vec<Task>,
    mut next: TaskId,
    scope: Scope,
    edits: &[Edit],
    rules: Rules,
) -> Result<Vec<TaskId>, String> {
    let specialist = *rules.specialists.first().ok_or("There is no specialist.")?;
    let mut ids = Vec::new();
    for edit in edits {
        let (name, description) =
            (one_line(&edit.id, MAX_NAME_TOKENS), Task::tidy(&edit.description));
        let known = tasks.iter().find(|task| match name.as_str() {
            "" => task.description == description,
            name => task.name == name,
        });
        if let Some(task) = known {
            if ids.contains(&task.id) {
                return Err(format!("{} is listed twice.", task.name));
            }
            ids.push(task.id);
            continue;
        }
        if description.is_empty() {
            return Err(format!("There is no task \"{name}\". A new task needs a description."));
        }
        if tasks.len() >= rules.max_tasks {
            return Err(format!("A plan holds at most {} tasks.", rules.max_tasks));
        }
        let task = Task::new(next, scope, description, specialist);
        tasks.push(if name.is_empty() { task } else { Task { name, ..task } });
        ids.push(next);
        next.0 += 1;
    }
    Ok(ids)
}

fn define(
    task: &mut Task,
    edit: &Edit,
    depends_on: Option<Vec<TaskId>>,
    may_nest: bool,
    specialists: &[Specialist],
) -> Result<(), String> {
    if !edit.description.is_empty() {
        task.description = Task::tidy(&edit.description);
    }
    if !edit.kind.is_empty() {
        task.composite = may_nest && edit.kind.eq_ignore_ascii_case("composite");
    }
    // With one specialist, or none needed, a wrong name is not worth another turn.
    match Specialist::among(specialists, &edit.specialist) {
        Some(specialist) => task.specialist = specialist,
        None if edit.specialist.is_empty() || task.composite || specialists.len() == 1 => {}
        None => return Err(format!("There is no specialist \"{}\".", edit.specialist)),
    }
    if let Some(priority) = edit.priority {
        task.priority = u8::try_from(priority).unwrap_or(u8::MAX);
    }
    if let Some(depends_on) = depends_on {
        task.depends_on = depends_on;
    }
    Ok(())
}

/// Puts the parts of each split task in its place, and returns the tasks that they replace.
fn split(tasks: &mut [Task], edits: &[Edit], ids: &[TaskId]) -> Result<Vec<TaskId>, String> {
    let mut parts = Vec::new();
    for (edit, &part) in edits.iter().zip(ids).filter(|(edit, _)| !edit.replaces.is_empty()) {
        let whole = find(tasks, &edit.replaces)?;
        if whole.id != part {
            parts.push((whole.clone(), part));
        }
    }
    for task in tasks.iter_mut().filter(|task| task.status == Status::Pending) {
        for (whole, part) in &parts {
            let is_sibling = parts.iter().any(|(other, id)| other.id == whole.id && *id == task.id);
            if task.id == *part {
                task.depends_on.extend(&whole.depends_on);
            } else if !is_sibling && task.depends_on.contains(&whole.id) {
                task.depends_on.push(*part);
            }
        }
        task.depends_on.sort();
        task.depends_on.dedup();
    }
    Ok(parts.iter().filter(|(whole, _)| whole.end().is_none()).map(|(whole, _)| whole.id).collect())
}

/// A task that could never become ready.
fn in_cycle(tasks: &[Task]) -> Option<&Task> {
    let mut waiting: Vec<&Task> = tasks.iter().collect();
    loop {
        let ids: Vec<_> = waiting.iter().map(|task| task.id).collect();
        waiting.retain(|task| task.depends_on.iter().any(|id| ids.contains(id)));
        if waiting.len() == ids.len() {
            return waiting.first().copied();
        }
    }
}

fn resolve(tasks: &[Task], names: &[String]) -> Result<Vec<TaskId>, String> {
    names.iter().map(|name| find(tasks, name).map(|task| task.id)).collect()
}

fn find<'a>(tasks: &'a [Task], name: &str) -> Result<&'a Task, String> {
    let name = one_line(name, MAX_NAME_TOKENS);
    let task = tasks.iter().find(|task| task.name == name);
    task.ok_or_else(|| format!("A task refers to \"{name}\", which is not in this plan."))
}
