// The three layers, driven by a backend that speaks only the plain contract.

import { readFile } from "node:fs/promises";
import { expect, test } from "./harness/index.js";
import { PLANNED_RUN, expectState, play, task, todos, toggle } from "./harness/page.js";

const spawn = (id, description = id, kind = "web") => ({ task_id: id, subagent_type: kind, description });
const start = (id, task_id, args = {}) => ({ id, task_id, name: "search", args });
const result = (id, task_id, output, status = "success") => ({ id, task_id, name: "search", status, output });
const style = (locator, property) => locator.evaluate((node, name) => getComputedStyle(node)[name], property);
const isAnimated = (locator) => locator.evaluate((node) => node.getAnimations({ subtree: true }).length > 0);

test("a quick answer streams into the result, with no bubble and no tree", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("text_delta", { text: "Hello" });
  await expect(page.getByTestId("result")).toHaveText("Hello");
  await expectState(page.getByTestId("turn"), "running");
  feed.send("text_delta", { text: ", world" }).send("done");
  await expectState(page.getByTestId("turn"), "done");
  await expect(page.getByTestId("result")).toContainText("Hello, world");
  await expect(page.getByTestId("turn")).toContainText("Quick answer");
  await expect(page.getByTestId("turn")).toContainText("No sources");
  await expect(page.getByTestId("thinking")).toHaveCount(0);
  await expect(page.getByTestId("task-tree")).toHaveCount(0);
});

test("a specialist is one task that bears its name", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("task_spawned", spawn("t", "List the tables", "sql-agent"));
  await expect(page.getByTestId("task")).toHaveText(/^SQL Agent/);
  await expect(page.getByTestId("turn")).toContainText("Specialist");
  await expect(page.getByTestId("thinking")).toHaveCount(0);
  feed.send("thinking", { type: "routing", content: "This needs the database." });
  await expect(page.getByTestId("thinking")).toContainText("This needs the database.");
});

test("the bubble analyses, then sums up the split, then adds each replan", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  const bubble = page.getByTestId("thinking");
  play(feed, PLANNED_RUN.slice(0, 1));
  await expect(bubble).toContainText("Analysing the task…");
  expect(await isAnimated(bubble)).toBe(true);
  await expect(page.getByTestId("turn")).toContainText("Planned research");

  play(feed, PLANNED_RUN.slice(1, 9));
  await expect(bubble).toContainText("2 tasks");
  await expect(bubble).not.toContainText("Analysing");

  play(feed, PLANNED_RUN.slice(9));
  await expectState(page.getByTestId("turn"), "done");
  const replan = bubble.getByRole("listitem").filter({ hasText: "The Yangtze is close." });
  await expect(replan.getByRole("listitem")).toHaveText(["Nile", "Amazon", "Yangtze"]);
  await expect(bubble).toContainText("Two rivers to look up.");
  await expect(bubble).not.toContainText(/6,650|search|longest/);
});

test("a task starts collapsed, with its name, status and duration", async ({ page, backend }) => {
  play(await backend.watch(page), PLANNED_RUN);
  await expect(task(page, "Nile")).toHaveText(/Nile.*Completed 1\.2 s/);
  await expect(page.getByTestId("tool-call")).toHaveCount(0);
  await toggle(task(page, "Nile"));
  await expect(page.getByTestId("tool-call")).toHaveCount(1);
  await toggle(task(page, "Nile"));
  await expect(page.getByTestId("tool-call")).toHaveCount(0);
});

test("each status has its own icon and word", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  const statuses = ["pending", "running", "completed", "failed", "cancelled", "skipped"];
  const list = todos({ a: "pending", b: "in_progress", c: "completed", d: "pending", e: "pending", f: "pending" });
  statuses.slice(3).forEach((outcome, place) => (list.todos[3 + place].outcome = outcome));
  feed.send("todos_updated", list);

  const marks = new Set();
  for (const [place, status] of statuses.entries()) {
    const node = page.getByTestId("task").nth(place);
    await expect(node).toHaveAttribute("data-status", status);
    await expect(node).toContainText(status, { ignoreCase: true });
    expect(await isAnimated(node)).toBe(status === "running");
    marks.add(await node.locator(".mark").innerHTML());
  }
  expect(marks.size).toBe(statuses.length);

  const strongestChannel = async (word) => {
    const channels = (await style(page.getByText(word, { exact: true }), "color")).match(/\d+/g).map(Number);
    return ["red", "green", "blue"][channels.indexOf(Math.max(...channels))];
  };
  expect(await strongestChannel("Completed")).toBe("green");
  expect(await strongestChannel("Failed")).toBe("red");
});

test("a failed task shows its reason and leaves the others running", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("task_spawned", spawn("Nile")).send("task_spawned", spawn("Amazon"));
  feed.send("tool_call_start", start("1", "Nile")).send("tool_call_result", result("1", "Nile", "HTTP 503", "error"));
  feed.send("task_completed", { task_id: "Nile", duration_ms: 5, status: "error" });
  await expect(task(page, "Nile")).toHaveAttribute("data-status", "failed");
  await expect(task(page, "Nile")).toContainText("HTTP 503");
  await expect(task(page, "Amazon")).toHaveAttribute("data-status", "running");
  await expectState(page.getByTestId("turn"), "running");
  feed.send("task_completed", { task_id: "Amazon", duration_ms: 5, status: "success" }).send("done");
  await expectState(page.getByTestId("turn"), "partial");
});

test("sub-plans nest", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  const todo = (id, parent) => ({ id, parent, content: id, status: "pending" });
  feed.send("todos_updated", { todos: [todo("Africa"), todo("Nile", "Africa"), todo("Delta", "Nile"), todo("Asia")] });
  await expect(page.getByTestId("task")).toHaveCount(4);
  await expect(task(page, "Africa").getByTestId("task").getByTestId("task")).toHaveText(/^Delta/);
  await expect(task(page, "Asia").getByTestId("task")).toHaveCount(0);
});

test("a replan adds nodes in place, and what is finished or open stays so", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  play(feed, PLANNED_RUN.slice(0, 9));
  await toggle(task(page, "Amazon"));
  await toggle(page.getByTestId("tool-call"));
  const node = await task(page, "Amazon").elementHandle();

  feed.send("todos_updated", todos({ Congo: "pending", Amazon: "in_progress" }));
  feed.send("tool_call_result", result("2", "a", "6,400 km")).send("tool_call_start", start("3", "a"));
  await expect(page.getByTestId("task")).toHaveText([/^Nile.*Completed/, /^Congo/, /^Amazon/]);
  await expect(page.getByTestId("tool-call")).toHaveCount(2);
  await expect(page.getByTestId("tool-call").locator("pre")).toHaveText([/Amazon length/, "6,400 km"]);
  expect(await node.evaluate((element) => element.isConnected)).toBe(true);
});

test("a call spins, then gives its status and a summary of at most 100 characters", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("task_spawned", spawn("t"));
  await toggle(page.getByTestId("task"));
  feed.send("tool_call_start", start("1", "t"));
  const call = page.getByTestId("tool-call");
  await expect(call).toContainText("Running");
  expect(await isAnimated(call)).toBe(true);
  feed.send("tool_call_result", result("1", "t", "河".repeat(300)));
  await expect(call).toContainText("Completed");
  await expect(call.locator(".summary")).toHaveText("河".repeat(99) + "…");
  expect(await isAnimated(call)).toBe(false);
});

test("an open call shows and copies everything, folding output past 2,000 characters", async ({ page, backend }) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const feed = await backend.watch(page);
  const args = { query: "q".repeat(2500), limit: 5 };
  const output = "😀".repeat(2000) + "tail";
  feed.send("tool_call_start", start("1", undefined, args)).send("tool_call_result", result("1", undefined, output));
  feed.send("tool_call_start", start("2")).send("tool_call_result", result("2", undefined, "x".repeat(2000)));
  const [long, short] = [page.getByTestId("tool-call").first(), page.getByTestId("tool-call").nth(1)];
  await toggle(long);
  await toggle(short);
  await expect(short.getByRole("button", { name: "Show all" })).toHaveCount(0);
  expect(JSON.parse(await long.locator("pre").first().textContent())).toEqual(args);
  await expect(long.locator("pre").last()).toHaveText("😀".repeat(2000));

  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await long.locator(".copy").last().click();
  await expect.poll(clipboard).toBe(output);
  await long.locator(".copy").first().click();
  await expect.poll(clipboard).toBe(JSON.stringify(args, null, 2));
  await long.getByRole("button", { name: "Show all" }).click();
  await expect(long.locator("pre").last()).toHaveText(output);
});

test("a call with no task shows at the top level", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("task_spawned", spawn("t")).send("tool_call_start", start("1"));
  await expect(page.getByTestId("tool-call")).toBeVisible();
  await toggle(page.getByTestId("task"));
  await expect(page.getByTestId("task").getByTestId("tool-call")).toHaveCount(0);
});

test("Stop marks every running task cancelled", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  play(feed, PLANNED_RUN.slice(0, 11));
  await expect(page.getByTestId("task")).toHaveCount(3);
  await page.getByTestId("stop").click();
  await expectState(page.getByTestId("turn"), "cancelled");
  await expect(page.getByTestId("task")).toHaveText([/Completed/, /Cancelled/, /Pending/]);
  await expect(page.getByTestId("stop")).toHaveCount(0);
});

test("an empty plan becomes a quick answer", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  play(feed, [PLANNED_RUN[0], ["todos_updated", todos({})], ["text_delta", { text: "Four." }], ["done"]]);
  await expectState(page.getByTestId("turn"), "done");
  await expect(page.getByTestId("turn")).toContainText("Quick answer");
  await expect(page.getByTestId("thinking")).toHaveCount(0);
  await expect(page.getByTestId("task-tree")).toHaveCount(0);
});

test("fifty tasks run side by side, each with its own calls", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  for (let n = 0; n < 50; n++) feed.send("task_spawned", spawn(`t${n}`, `Task ${n}.`));
  for (let n = 0; n < 5000; n++) feed.send("tool_call_start", start(`c${n}`, `t${n % 50}`));
  feed.send("text_delta", { text: "All begun." });
  await expect(page.getByTestId("result")).toHaveText("All begun.");
  await expect(page.locator("[data-testid=task][data-status=running]")).toHaveCount(50);
  await toggle(task(page, "Task 49."));
  await expect(page.getByTestId("tool-call")).toHaveCount(100);
});

test("an error is shown, and the turn fails", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("text_delta", { text: "So far" }).send("error", { message: "<b>Out of credit</b>" }).send("done");
  await expectState(page.getByTestId("turn"), "failed");
  await expect(page.getByTestId("error")).toContainText("<b>Out of credit</b>");
  await expect(page.getByTestId("result")).toContainText("So far");
});

test("withdrawn text goes, and a generated file downloads from the result", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("text_delta", { text: "Wrong" }).send("text_reset").send("text_delta", { text: "Right" });
  feed.send("file", { name: "rivers.csv", text: "河,km\n" }).send("done");
  const download = page.waitForEvent("download");
  await page.getByTestId("result").getByRole("button", { name: "rivers.csv" }).click();
  expect((await download).suggestedFilename()).toBe("rivers.csv");
  expect(await readFile(await (await download).path(), "utf8")).toBe("河,km\n");
  await expect(page.getByTestId("result")).toContainText("Right");
  await expect(page.getByTestId("result")).not.toContainText("Wrong");
});

test("the reader ignores what it does not know and drops an id that it has seen", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("weather", { sky: "blue" }).send("text_delta", { text: "Once.", colour: "red" });
  feed.write('id: 2\nevent: text_delta\ndata: {"text":"Twice."}\n\nevent: text_delta\ndata: {broken\n\n');
  feed.send("tool_call_start", start("1")).send("tool_call_result", { id: "1", status: "success", output: "found" });
  feed.send("done");
  await expectState(page.getByTestId("turn"), "done");
  await expect(page.getByTestId("result").locator("p")).toHaveText("Once.");
  await expect(page.getByTestId("tool-call")).toHaveText(/search.*found.*Completed/);
});

test("the view follows the stream until the person scrolls up", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  const more = (last) => feed.send("text_delta", { text: "A paragraph.\n\n".repeat(60) + `${last}\n\n` });
  more("First end");
  await expect(page.getByText("First end")).toBeInViewport();
  await page.mouse.move(800, 400);
  await page.mouse.wheel(0, -400);
  const toEnd = page.getByRole("button", { name: "Go to the end" });
  await expect(toEnd).toBeVisible();
  more("Second end");
  await expect(page.getByText("Second end")).toBeAttached();
  await expect(page.getByText("Second end")).not.toBeInViewport();
  await toEnd.click();
  more("Third end");
  await expect(page.getByText("Third end")).toBeInViewport();
});
