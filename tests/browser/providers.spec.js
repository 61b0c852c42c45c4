// The page against the mock services, over real HTTP.

import { expect, test } from "./harness/mock.js";
import { ask, expectState } from "./harness/page.js";

const QUESTION = "/research Compare the market strategies of the three companies";

for (const protocol of ["openai-chat", "openai-responses", "anthropic", "gemini"]) {
  test(`research over ${protocol} ends in a report whose citations open`, async ({ page, mock }) => {
    await page.goto("./");
    await mock.connect(page, { protocol });
    const turn = await ask(page, QUESTION);
    await expectState(turn, "done");

    await turn.locator('[data-testid="citation"][data-verdict="supported"]').first().click();
    await expect(page.getByTestId("passage").locator("mark").first()).not.toBeEmpty();
    const requests = await mock.requests();
    expect(new Set(requests.map(({ service }) => service))).toEqual(new Set(["model", "tavily"]));
    // Reasoning went back to the server, which refuses a turn that lacks it.
    expect(JSON.stringify(requests)).toMatch(/c2lnbmVk|reasoning_content/);
  });
}

test("a wrong key is named, asked once, never shown, and the question is kept", async ({ page, mock }) => {
  await page.goto("./");
  await mock.connect(page, { model: { apiKey: "sk-0000wrong0000" } });
  const turn = await ask(page, "Why are there tides?");
  await expectState(turn, "failed");

  await expect(turn.getByTestId("error")).toContainText("did not accept the API key");
  await expect(turn).toContainText("Why are there tides?");
  expect(await page.content()).not.toContain("0000wrong");
  expect(await mock.requests()).toHaveLength(1);
});

test("an unreachable server is named with the cures", async ({ page, mock }) => {
  await mock.script({ fault: "reset", times: 0 });
  await page.goto("./");
  await mock.connect(page);
  const turn = await ask(page, "Why are there tides?");
  await expectState(turn, "failed");

  const error = turn.getByTestId("error");
  await expect(error).toContainText(`${new URL(mock.url).host} could not be reached`);
  await expect(error).toContainText("local network");
  await expect(turn).toContainText("Why are there tides?");
});

test("a reply that breaks off is asked for again, and shown once", async ({ page, mock }) => {
  const text = "The Moon pulls the sea. ".repeat(20).trim();
  await mock.script({ text, fault: "break" });
  await mock.script({ text });
  await page.goto("./");
  await mock.connect(page);
  const turn = await ask(page, "Why are there tides?");
  await expectState(turn, "done");
  await expect(turn.getByTestId("result").getByText("The Moon")).toHaveText(text);
});

test("Stop aborts the request in flight", async ({ page, mock }) => {
  await mock.script({ text: "The Moon pulls the sea. ".repeat(20), fault: "stall" });
  await page.goto("./");
  await mock.connect(page);
  const turn = await ask(page, "Why are there tides?");
  await expect(turn).toContainText("The Moon");
  const aborted = page.waitForEvent("requestfailed");
  await page.getByTestId("stop").click();
  expect((await aborted).url()).toContain("/chat/completions");
  await expectState(turn, "cancelled");
});

test("a SearXNG without CORS gets a message that names its setting", async ({ page, mock, problems }) => {
  await mock.script({ to: "searxng", fault: "noCors", times: 0 });
  await page.goto("./");
  await mock.connect(page, { search: ["searxng"] });
  const turn = await ask(page, "/search market strategies");
  await expect(turn.getByTestId("error")).toContainText("server.default_http_headers");

  // The browser logs each reply that it withholds.
  const others = problems.filter((problem) => !problem.includes("CORS policy"));
  problems.splice(0, Infinity, ...others);
});
