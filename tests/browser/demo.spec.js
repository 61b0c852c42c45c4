// The demo, from question to passage.

import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "./harness/index.js";
import { ask, expectState, toggle } from "./harness/page.js";

const QUESTIONS = [
  { locale: "en-GB", question: "Compare the market strategies of the three companies", replan: "Replan" },
  { locale: "zh-CN", question: "比较三家公司的市场策略", replan: "重新规划" },
];

const squeezed = (text) => text.replace(/\s+/g, " ").trim();

for (const { locale, question, replan } of QUESTIONS) {
  test.describe(locale, () => {
    test.use({ locale });

    test("with the network off, the demo plans, replans and writes a cited report", async ({ page, context }) => {
      await page.goto("./");
      await expect(page.locator("[data-loaded]")).toBeVisible();
      await context.setOffline(true);
      const requests = [];
      page.on("request", (request) => requests.push(request.url()));

      await page.getByRole("button", { name: question }).click();
      await expectState(page.getByTestId("turn"), "done");
      expect(await page.locator("[data-testid=task][data-status=completed]").count()).toBeGreaterThanOrEqual(3);
      await expect(page.getByTestId("thinking")).toContainText(replan);
      await expect(page.locator("[data-testid=citation][data-verdict=supported]")).toHaveCount(0);
      await page.locator("[data-testid=citation][data-verdict=located]").first().click();
      const quotation = await page.getByTestId("passage").locator("mark").first().textContent();
      await expect(page.getByTestId("result")).toContainText(squeezed(quotation).slice(0, -1));
      expect(/\p{Script=Han}/u.test(quotation)).toBe(locale === "zh-CN");
      expect(requests).toEqual([]);
    });
  });
}

test("the demo answers from uploaded articles, and each citation opens their text", async ({ page }) => {
  test.skip(!process.env.FOOTNOTE_SHARED, "set FOOTNOTE_SHARED to test on real articles");
  const folder = join(process.env.FOOTNOTE_SHARED, "data/open-source-guides/en");
  const paths = (await readdir(folder)).map((name) => join(folder, name));
  const articles = await Promise.all(paths.map(async (path) => squeezed(await readFile(path, "utf8"))));

  await page.goto("./");
  await page.getByTestId("library-input").setInputFiles(paths);
  await expect(page.locator("[data-testid=document][data-status=ready]")).toHaveCount(paths.length);
  await expectState(await ask(page, "/research How should a project enforce its code of conduct?"), "done");
  await expect(page.getByTestId("result")).toContainText(/violat/i);

  const citations = await page.locator("[data-testid=citation][data-verdict=located]").all();
  expect(citations.length).toBeGreaterThanOrEqual(3);
  for (const citation of citations) {
    await citation.click();
    const quotation = squeezed(await page.getByTestId("passage").locator("mark").first().textContent());
    expect(articles.some((article) => article.includes(quotation)), quotation).toBe(true);
  }
});

test("the trace opens each call, and its events replay to the same answer", async ({ page, site }) => {
  await page.goto("./");
  await page.getByRole("button", { name: /\/docs.*Specialist/ }).click();
  await expectState(page.getByTestId("turn"), "done");
  await expect(page.getByTestId("task")).toHaveText([/^Documents Agent/]);
  const citations = await page.getByTestId("citation").count();
  expect(citations).toBeGreaterThan(0);

  await page.getByRole("button", { name: "Trace" }).click();
  const modelCall = page.getByRole("dialog").getByRole("listitem").filter({ hasText: "Model: research" }).first();
  await expect(modelCall).toContainText(/\d+ tokens in, \d+ out.*\d m?s/);
  await toggle(modelCall);
  await expect(modelCall.locator("figcaption")).toHaveText([/Sent/, /Received/]);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download the events" }).click();
  const events = await readFile(await (await download).path(), "utf8");

  const ids = [...events.matchAll(/^id: (\d+)\nevent: \w+\ndata: \{.*\}\n\n/gm)].map(([, id]) => Number(id));
  expect(ids).toHaveLength(events.split("\n\n").length - 1);
  expect(ids).toEqual([...new Set(ids)].sort((a, b) => a - b));

  const replay = async (name, body) => {
    site.routes.set(name, (_, response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(body));
    await page.goto(`./#/watch?url=${name}`);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(name);
    await expectState(page.getByTestId("turn"), "done");
    await toggle(page.getByTestId("task"));
    await expect(page.getByTestId("tool-call")).toHaveCount(events.match(/^event: tool_call_start$/gm).length);
  };
  await replay("/whole.sse", events);
  await expect(page.getByTestId("citation")).toHaveCount(citations);

  // A reader that knows only the plain contract still gets every call, and the answer.
  const plain = /^event: (text_delta|thinking|todos_updated|task_\w+|tool_call_\w+|error|done)$/m;
  await replay("/plain.sse", events.split(/(?<=\n\n)/).filter((frame) => plain.test(frame)).join(""));
  await expect(page.getByTestId("result")).toContainText("[1]");
});
