// What a person does on the page, and the events that tests send most.

import { expect } from "@playwright/test";

/** Types into the question box and presses Enter. Returns the latest turn. */
export async function ask(page, text) {
  await page.getByTestId("composer").fill(text);
  await page.getByTestId("composer").press("Enter");
  return page.getByTestId("turn").last();
}

export function expectState(turn, state) {
  return expect(turn).toHaveAttribute("data-state", state, { timeout: 60_000 });
}

/** The innermost task whose own row holds `name`. */
export function task(page, name) {
  return page.getByTestId("task").filter({ hasText: name }).last();
}

/** Opens or closes a task or tool call. */
export function toggle(node) {
  return node.getByRole("button").first().click();
}

/** A `todos_updated` event's data, from `{content: status}`. */
export function todos(statuses) {
  const list = Object.entries(statuses).map(([content, status]) => ({ content, status }));
  return { todos: list, timestamp: "2030-01-01T00:00:00Z" };
}

/** A planned run in the plain contract, in its typical order, as `[event, data]`. */
export const PLANNED_RUN = [
  ["thinking", { type: "planning", content: "Two rivers to look up." }],
  ["todos_updated", todos({ Nile: "pending", Amazon: "pending" })],
  ["todos_updated", todos({ Nile: "in_progress", Amazon: "in_progress" })],
  ["task_spawned", { task_id: "n", subagent_type: "web", description: "Nile" }],
  ["task_spawned", { task_id: "a", subagent_type: "web", description: "Amazon" }],
  ["tool_call_start", { id: "1", task_id: "n", name: "search", args: { query: "Nile length" } }],
  ["tool_call_start", { id: "2", task_id: "a", name: "search", args: { query: "Amazon length" } }],
  ["tool_call_result", { id: "1", task_id: "n", name: "search", status: "success", output: "6,650 km" }],
  ["task_completed", { task_id: "n", duration_ms: 1200, status: "success" }],
  ["thinking", { type: "replanning", content: "The Yangtze is close." }],
  ["todos_updated", todos({ Nile: "completed", Amazon: "in_progress", Yangtze: "pending" })],
  ["tool_call_result", { id: "2", task_id: "a", name: "search", status: "success", output: "6,400 km" }],
  ["task_completed", { task_id: "a", duration_ms: 2500, status: "success" }],
  ["todos_updated", todos({ Nile: "completed", Amazon: "completed", Yangtze: "completed" })],
  ["text_delta", { text: "The Nile is " }],
  ["text_delta", { text: "the longest." }],
  ["done", {}],
];

/** Sends a list of `[event, data]`. */
export function play(feed, events) {
  for (const [event, data] of events) feed.send(event, data);
}
