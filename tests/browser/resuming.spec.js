// A run outlives a reload, a killed browser and the network, and has one driver among tabs.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { expect, test } from "./harness/mock.js";
import { ask, expectState } from "./harness/page.js";
import { expectStored, stored } from "./harness/storage.js";

const QUESTION = "/research Compare the market strategies of the three companies";
/** For each phase, the mock's rule that matches its model calls. */
const PHASES = {
  planning: { tool: "write_todos" },
  research: { tool: "search_documents", skip: 3 },
  writing: { contains: "You write one part of a research report", skip: 1 },
  checking: { tool: "judge_claims", skip: 1 },
};

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const modelCalls = async (mock) => (await mock.requests()).filter(({ service }) => service === "model");

async function connect(page, mock, url = "./") {
  await page.goto(url);
  // One call at a time, so that a held call is the only one in flight.
  await mock.connect(page, { search: [], reader: null, limits: { maxParallelTasks: 1 } });
  await expect(page.getByTestId("demo-badge")).toHaveCount(0);
  await page.getByLabel("Samples").check();
}

/** The ids of the model calls of which the database holds the start, and a reply. */
async function storedCalls(page) {
  const logs = Object.entries(await stored(page)).filter(([key]) => key.startsWith("log/"));
  const updates = logs.flatMap(([, json]) => JSON.parse(json).updates).map(([, update]) => update);
  const ended = updates.flatMap((update) => update.call_ended ?? []);
  return {
    started: updates.flatMap((update) => update.call_started ?? []).length,
    answered: ended.filter(({ failure }) => !failure).length,
  };
}

/** Asks, and returns once a call of `phase` is held and every other call's reply is stored. */
async function askAndHold(page, mock, phase) {
  await mock.script({ ...PHASES[phase], hold: "call" });
  const turn = await ask(page, QUESTION);
  const { tool, contains = `"name":"${tool}"`, skip = 0 } = PHASES[phase];
  const isOfPhase = ({ body }) => (typeof body === "string" ? body : JSON.stringify(body)).includes(contains);
  await expect(async () => {
    const [calls, { started, answered }] = [await modelCalls(mock), await storedCalls(page)];
    expect(calls.filter(isOfPhase).length).toBeGreaterThan(skip);
    expect([started, answered]).toEqual([calls.length, calls.length - 1]);
  }).toPass({ intervals: [100], timeout: 30_000 });
  return turn;
}

/** Resumes, and checks that only the call that was held is made twice. */
async function expectToFinish(page, mock) {
  const turn = page.getByTestId("turn");
  await expectState(turn, "paused");
  const before = (await modelCalls(mock)).length;
  await button(page, "Resume").click();
  await expectState(turn, "done");
  for (const company of ["Alderwick", "Pennyfold", "Tarnlow"]) {
    await expect(page.getByTestId("result")).toContainText(company);
  }
  await expect(page.locator("[data-testid=citation][data-verdict=supported]").first()).toBeVisible();
  const bodies = (await modelCalls(mock)).map(({ body }) => JSON.stringify(body));
  expect(bodies.length).toBeGreaterThan(before);
  expect(bodies.length - new Set(bodies).size).toBeLessThanOrEqual(1);
  await expect.poll(async () => (await storedCalls(page)).answered).toBe(bodies.length - 1);
}

for (const phase of Object.keys(PHASES)) {
  test(`a reload during ${phase} loses only the call in flight`, async ({ page, mock }) => {
    await connect(page, mock);
    await askAndHold(page, mock, phase);
    await page.reload();
    await expectToFinish(page, mock);
  });
}

test("a killed browser loses only the call in flight", async ({ mock, site, launchOptions, problems }) => {
  const profile = await mkdtemp(join(tmpdir(), "footnote-profile-"));
  const launch = async () => {
    const context = await chromium.launchPersistentContext(profile, { ...launchOptions, locale: "en-GB" });
    await context.route(
      (url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1",
      (route) => (problems.push(`request to ${route.request().url()}`), route.abort()),
    );
    context.on("weberror", (error) => problems.push(String(error.error())));
    return context;
  };
  let context = await launch();
  try {
    const first = await context.newPage();
    await connect(first, mock, site.url);
    await askAndHold(first, mock, "writing");
    const address = first.url();
    const browser = await context.browser().newBrowserCDPSession();
    const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
    const closed = context.waitForEvent("close");
    process.kill(processInfo.find(({ type }) => type === "browser").id, "SIGKILL");
    await closed;

    context = await launch();
    const second = await context.newPage();
    // The key went with the tab.
    await connect(second, mock, address);
    await expectToFinish(second, mock);
  } finally {
    await context.close();
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  }
});

test("the demo never goes on with a real model's run, and keeps its mark on its own", async ({ page, mock }) => {
  await page.goto("./");
  await expectState(await ask(page, "What can you do?"), "done");
  await expectStored(page, '"finished"');
  await page.reload();
  await expect(page.getByTestId("turn").getByText("Demo", { exact: true })).toBeVisible();

  await connect(page, mock);
  await mock.script({ tool: "write_todos", hold: "call" });
  await ask(page, QUESTION);
  await expectStored(page, '"supervise"');
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await button(page, "Resume").click();
  await expect(page.getByRole("alert")).toContainText("A real model began this run");
  await expectState(page.getByTestId("turn"), "paused");
  await page.getByTestId("stop").click();
  await expectState(page.getByTestId("turn"), "cancelled");
});

test("a second tab follows a run, cannot drive it, and takes over when the first closes", async ({ page, context, mock }) => {
  await connect(page, mock);
  await askAndHold(page, mock, "research");
  const second = await context.newPage();
  await connect(second, mock, page.url());
  await expect(second.getByTestId("following")).toBeVisible();
  await expectState(second.getByTestId("turn"), "running");
  await button(second, "Pause").click();
  await expect(second.getByRole("alert")).toContainText("Another tab");
  await page.close();
  await expectToFinish(second, mock);
});

test("tabs take turns with an idle conversation, and each shows the other's work", async ({ page, context }) => {
  await page.goto("./");
  await expectState(await ask(page, "What can you do?"), "done");
  const second = await context.newPage();
  await second.goto(page.url());
  await expectState(second.getByTestId("turn"), "done");
  for (const [index, tab] of [second, page, second].entries()) {
    await ask(tab, "/docs How does Alderwick set its prices?");
    for (const each of [page, second]) {
      await expectState(each.getByTestId("turn").nth(index + 1), "done");
      await expect(each.getByTestId("turn").last().getByTestId("citation").first()).toBeAttached();
    }
  }
  second.once("dialog", (dialog) => dialog.accept());
  await second.getByRole("button", { name: /^Delete/ }).press("Enter");
  await expect(page.getByTestId("turn")).toHaveCount(0);
  await expect.poll(async () => Object.keys(await stored(page))).toEqual(["format"]);
});

test("offline, a run pauses and then goes on by itself, at its first call or later", async ({ page, context, mock }) => {
  await connect(page, mock);
  await mock.script({ tool: "write_todos", hold: "plan" });
  await context.setOffline(true);
  const turn = await ask(page, QUESTION);
  await expectState(turn, "paused");
  await expect(turn).toContainText("go on by itself");
  await context.setOffline(false);
  await expect.poll(async () => (await modelCalls(mock)).length).toBe(2);

  await context.setOffline(true);
  await mock.release("plan");
  await expectState(turn, "paused");
  await expect(page.getByTestId("error")).toContainText("offline");
  await context.setOffline(false);
  await expectState(turn, "done");
});

test("the demo works offline", async ({ page, context }) => {
  await page.goto("./");
  await expect(page.getByTestId("composer")).toBeVisible();
  await context.setOffline(true);
  await expectState(await ask(page, "/docs How does Alderwick set its prices?"), "done");
});
