// The task tree under load: 50 parallel tasks, all open, whose tool calls come as a backend's events.

import { setTimeout as sleep } from "node:timers/promises";
import { Feed } from "../browser/harness/feed.js";
import { todos } from "../browser/harness/page.js";
import { cpuClock, memoryBytes, percentile, ratio, watchMemory, withStage } from "./support/stage.js";

const TASKS = Array.from({ length: 50 }, (_, task) => `Task ${task}`);
const CALLS = 5000;
/** Each call is two events. */
const CALLS_PER_SECOND = 250;
const OUTPUT = "What the search found. ".repeat(40);

export default ({ site }) =>
  withStage(site, async (stage) => {
    const [small, large] = [await run(stage, CALLS / 10), await run(stage, CALLS)];
    const p95 = (measure, times, target) => ({ measure: `${measure}, p95`, value: Math.round(percentile(times, 0.95)), unit: "ms", target });
    const growth = (measure, field) => ({ measure, value: ratio(large[field], small[field]), unit: "times", target: 12 });
    return [
      p95("tool call's event to paint", large.calls, 100),
      p95("task's status change to paint", large.statuses, 100),
      p95("expanding a task of 100 calls", large.expanding, 50),
      p95("collapsing it", large.collapsing, 50),
      growth("CPU for ten times the tool calls", "cpuMs"),
      growth("memory for ten times the tool calls", "memory"),
    ];
  });

async function run({ host, url, newContext }, calls) {
  const context = await newContext();
  const page = await context.newPage();
  const feed = new Feed();
  host.routes.set("/events", feed.handle);
  const plan = Object.fromEntries(TASKS.map((task) => [task, "in_progress"]));
  feed.send("todos_updated", todos(plan));
  for (const task of TASKS) feed.send("task_spawned", { task_id: task, subagent_type: "web", description: task });
  await watchMemory(page);
  await page.goto(`${url}#/watch?url=${encodeURIComponent(`${host.origin}/events`)}`);
  await page.getByTestId("task").nth(TASKS.length - 1).waitFor();
  const tree = page.getByTestId("task-tree");
  await tree.evaluate(watchPaints);
  await tree.evaluate(toggleEach);

  /** When each change was sent, under the name that `watchPaints` gives it. */
  const sent = new Map();
  const delays = async () => {
    await page.waitForFunction((last) => last in globalThis.painted, [...sent.keys()].at(-1), { polling: 100 });
    const painted = await page.evaluate(() => globalThis.painted);
    // A call that ends before its start is painted is first seen as ended.
    const times = [...sent].map(([change, at]) => (painted[change] ?? painted[change.replace("running", "completed")]) - at);
    if (times.some(Number.isNaN)) throw new Error("an event was never shown");
    sent.clear();
    return times;
  };

  const cpu = await cpuClock(page);
  const began = performance.now();
  const identity = (call) => ({ id: String(call), task_id: TASKS[call % TASKS.length], name: `search_${call}` });
  // A task's call ends as its next one starts.
  for (let call = 0; call < calls + TASKS.length; call++) {
    await sleep(Math.max(0, began + (call / CALLS_PER_SECOND) * 1000 - performance.now()));
    const ended = call - TASKS.length;
    if (ended >= 0) {
      sent.set(`search_${ended} completed`, Date.now());
      feed.send("tool_call_result", { ...identity(ended), status: "success", output: OUTPUT });
    }
    if (call < calls) {
      sent.set(`search_${call} running`, Date.now());
      feed.send("tool_call_start", { ...identity(call), args: { query: `Question ${call}` } });
    }
  }
  const measured = { calls: await delays(), cpuMs: await cpu(), memory: await memoryBytes(page) };
  const toggles = await tree.evaluate(toggleEach, 2);

  for (const task of TASKS) {
    await sleep(50);
    sent.set(`${task} completed`, Date.now());
    feed.send("task_completed", { task_id: task, duration_ms: 1000, status: "success" });
    feed.send("todos_updated", todos(Object.assign(plan, { [task]: "completed" })));
  }
  const statuses = await delays();
  await context.close();
  const every = (which) => toggles.filter((_, click) => click % 2 === which);
  return { ...measured, statuses, collapsing: every(0), expanding: every(1) };
}

/** In the page: notes when the frame that first holds each row's status has been painted. */
function watchPaints(tree) {
  globalThis.painted = {};
  globalThis.nextPaint = () =>
    new Promise((painted) => requestAnimationFrame(() => scheduler.postTask(painted, { priority: "user-blocking" })));
  new MutationObserver(async (records) => {
    const nodes = records.flatMap((record) => (record.type === "attributes" ? [record.target] : [...record.addedNodes]));
    const rows = nodes.filter((node) => node.dataset?.status);
    const changes = rows.map((row) => `${row.querySelector("code, .name > span").textContent} ${row.dataset.status}`);
    await globalThis.nextPaint();
    for (const change of changes) globalThis.painted[change] ??= Date.now();
  }).observe(tree, { subtree: true, childList: true, attributeFilter: ["data-status"] });
}

/** In the page: scrolls to each task and clicks it, and gives the time from each click to its paint. */
async function toggleEach(tree, clicks = 1) {
  const times = [];
  for (const task of tree.querySelectorAll("[data-testid=task]")) {
    for (let click = 0; click < clicks; click++) {
      task.scrollIntoView();
      await globalThis.nextPaint();
      await globalThis.nextPaint();
      const start = performance.now();
      task.querySelector("button").click();
      await globalThis.nextPaint();
      times.push(performance.now() - start);
    }
  }
  return times;
}
