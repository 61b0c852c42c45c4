// The person in charge of a run, over HTTP against the mock model.

import { expect, test } from "./harness/mock.js";
import { ask, expectState, task, toggle } from "./harness/page.js";

const QUESTION = "/research Compare the market strategies of the three companies";
const SUPERVISOR = "write_todos";
const RESEARCHER = "search_documents";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const withStatus = (page, status) => page.locator(`[data-testid=task][data-status=${status}]`);
const sentTo = async (mock, service) => (await mock.requests()).filter((each) => each.service === service);
const everythingSent = async (mock) => JSON.stringify(await mock.requests());

/** Opens the page on the mock model, with the samples as its only source unless `changes` add one. */
async function connect(page, mock, changes = {}) {
  await page.goto("./");
  await mock.connect(page, { search: [], reader: null, ...changes });
  await expect(page.getByTestId("demo-badge")).toHaveCount(0);
  await expect(page.getByLabel("Samples")).not.toBeChecked();
  await page.getByLabel("Samples").check();
}

/** Asks, and waits until three tasks are held in their first model call. */
async function askAndHold(page, mock) {
  await mock.script({ tool: RESEARCHER, hold: "tasks", times: 3 });
  const turn = await ask(page, QUESTION);
  await expect(withStatus(page, "running")).toHaveCount(3);
  await expect.poll(async () => (await sentTo(mock, "model")).length).toBeGreaterThanOrEqual(4);
  return turn;
}

test("the meter counts calls, tokens and cost", async ({ page, mock }) => {
  await connect(page, mock, { model: { inputPrice: 3, outputPrice: 15 } });
  await expectState(await ask(page, QUESTION), "done");
  const calls = (await sentTo(mock, "model")).length;
  await expect(page.getByTestId("meter")).toHaveText(new RegExp(`^${calls} calls · [\\d,]+ tokens · \\$[\\d.]+$`));
});

test("Stop cancels the run and its tasks", async ({ page, mock }) => {
  await connect(page, mock);
  const turn = await askAndHold(page, mock);
  await page.getByTestId("stop").click();
  await expectState(turn, "cancelled");
  await expect(withStatus(page, "cancelled")).toHaveCount(3);
  await expect(page.getByTestId("citation")).toHaveCount(0);
});

test("a paused run makes no new call until it is resumed", async ({ page, mock }) => {
  await connect(page, mock);
  const turn = await askAndHold(page, mock);
  await button(page, "Pause").click();
  await expectState(turn, "paused");
  await expect(page.getByTestId("task").first()).toContainText("Paused");
  const calls = (await sentTo(mock, "model")).length;
  await mock.release("tasks");
  await expect(page.getByTestId("meter")).toContainText(`${calls} calls`);
  expect(await sentTo(mock, "model")).toHaveLength(calls);
  await button(page, "Resume").click();
  await expectState(turn, "done");
});

test("guidance during a run reaches the model and causes a replan", async ({ page, mock }) => {
  await connect(page, mock);
  const turn = await askAndHold(page, mock);
  await ask(page, "Look at their prices too");
  await expect(page.getByTestId("composer")).toHaveValue("");
  await expect(task(page, "Look at their prices too")).toBeVisible();
  await expect(page.getByTestId("thinking")).toContainText("Replan");
  await mock.release("tasks");
  await expectState(turn, "done");
  await expect(page.getByTestId("turn")).toHaveCount(1);
});

test("one task can be skipped while the others go on", async ({ page, mock }) => {
  await connect(page, mock);
  const turn = await askAndHold(page, mock);
  await button(page.getByTestId("task").first(), "Skip").click();
  await expect(page.getByTestId("task").first()).toHaveAttribute("data-status", "skipped");
  await expect(withStatus(page, "running")).toHaveCount(2);
  await mock.release("tasks");
  await expectState(turn, /done|partial/);
  await expect(page.getByTestId("citation").first()).toBeAttached();
});

test("a failed task can be retried, which updates the report", async ({ page, mock }) => {
  await connect(page, mock);
  await mock.script({ tool: RESEARCHER, status: 400, body: { error: { message: "Not today" } } });
  const turn = await ask(page, QUESTION);
  await expectState(turn, "partial");
  await expect(withStatus(page, "failed")).toContainText("Not today");
  const citations = await page.getByTestId("citation").count();

  await button(withStatus(page, "failed"), "Retry").click();
  await expectState(turn, "done");
  expect(await page.getByTestId("citation").count()).toBeGreaterThan(citations);
  await expect(button(page, "Retry")).toHaveCount(0);
});

test("the plan can be edited before it runs", async ({ page, mock }) => {
  await connect(page, mock);
  await page.getByLabel("Approve the plan first").check();
  const turn = await ask(page, QUESTION);
  await expectState(turn, "waiting");
  expect(await everythingSent(mock)).not.toContain(RESEARCHER);

  const editor = page.getByTestId("plan-editor");
  await editor.getByRole("textbox").first().fill("Find Alderwick's prices");
  await button(editor, "Remove this task").last().click();
  await button(editor, "Add a task").click();
  await editor.getByRole("textbox").last().fill("Find Tarnlow's customers");
  await button(editor, "Approve and start").click();
  await expectState(turn, /done|partial/);
  await expect(page.getByTestId("task").first()).toHaveText(/^Find Alderwick's prices.*Completed/);
  await expect(page.getByTestId("task").nth(2)).toHaveAttribute("data-status", "skipped");
  await expect(page.getByTestId("task").nth(3)).toHaveText(/^Find Tarnlow's customers.*Completed/);
});

test("a clarifying question is answered in the question box", async ({ page, mock }) => {
  await connect(page, mock);
  await mock.script({ calls: [{ name: "ask_person", arguments: { question: "Which companies?" } }] });
  await mock.script({ contains: "The bicycle makers", text: "Understood." });
  const turn = await ask(page, "Compare them");
  await expectState(turn, "waiting");
  await expect(turn).toContainText("Which companies?");
  await ask(page, "The bicycle makers");
  await expectState(turn, "done");
  await expect(page.getByTestId("result")).toContainText("Understood.");
});

test("the effort changes the room that the model is given", async ({ page, mock }) => {
  await connect(page, mock);
  await mock.script({ tool: SUPERVISOR, hold: "never", times: 0 });
  for (const [effort, rounds] of Object.entries({ Brief: 3, Thorough: 12 })) {
    await page.getByLabel("Effort").selectOption(effort);
    const turn = await ask(page, QUESTION);
    await expect.poll(() => everythingSent(mock)).toContain(`round 1 of at most ${rounds}.`);
    await expect(turn.getByTestId("thinking")).toContainText("Analysing the task…");
    await page.getByTestId("stop").click();
  }
});

test("the chosen domains reach the search, and documents only makes none", async ({ page, mock }) => {
  await connect(page, mock, { search: ["tavily"] });
  await button(page, "Sources").click();
  await page.getByLabel("Never these domains").fill("spam.example， ads.example");
  await page.keyboard.press("Escape");
  await expectState(await ask(page, "/search Alderwick prices"), /done|partial/);
  await toggle(page.getByTestId("task"));
  await expect(page.getByTestId("tool-call").first()).toContainText("web_search");
  const searches = await sentTo(mock, "tavily");
  expect(JSON.stringify(searches[0].body)).toMatch(/spam\.example.*ads\.example/);

  await button(page, "Sources").click();
  await page.getByLabel("My documents only").check();
  await expect(page.getByRole("dialog").getByLabel("Tavily")).not.toBeChecked();
  await page.keyboard.press("Escape");
  // A reload must not widen the choice.
  await page.reload();
  await expect(page.getByTestId("turn")).toHaveCount(1);
  await ask(page, QUESTION);
  await expectState(page.getByTestId("turn").nth(1), "done");
  expect(await sentTo(mock, "tavily")).toEqual(searches);
});

for (const [cause, rule, message] of [
  ["a wrong key", { status: 401, body: { error: { message: "Bad key" } } }, "did not accept the API key"],
  ["an unreachable server", { fault: "reset" }, "could not be reached"],
]) {
  test(`${cause} gives a clear message, and the question comes back`, async ({ page, mock }) => {
    await connect(page, mock);
    await mock.script({ ...rule, times: 0 });
    await expectState(await ask(page, "Why is the sky blue?"), "failed");
    await expect(page.getByTestId("error")).toContainText(message);
    await expect(page.getByTestId("composer")).toHaveValue("Why is the sky blue?");
  });
}

test("leaving is questioned only while a real run is going", async ({ page, mock }) => {
  const isQuestioned = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await connect(page, mock);
  const turn = await askAndHold(page, mock);
  expect(await isQuestioned()).toBe(true);
  await mock.release("tasks");
  await expectState(turn, "done");
  expect(await isQuestioned()).toBe(false);
});
