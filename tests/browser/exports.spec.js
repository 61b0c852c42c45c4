// Saving and printing a report. The native tests look inside the files.

import { readFile } from "node:fs/promises";
import { Cite } from "@citation-js/core";
import "@citation-js/plugin-ris";
import { expect, test } from "./harness/index.js";
import { announce, deliver, KETTLES, QUOTED } from "./harness/report.js";

async function choose(page, format) {
  await page.getByText("Export", { exact: true }).click();
  await page.getByRole("button", { name: format }).click();
}

async function save(page, format) {
  const [download] = await Promise.all([page.waitForEvent("download"), choose(page, format)]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
}

test("each format downloads under the report's name", async ({ page, backend }) => {
  deliver(await backend.watch(page), KETTLES);
  for (const [format, extension, words] of [
    ["Word", "docx", "<w:footnoteReference "],
    ["Markdown", "md", "Glass ones are silent.[^2] (unsupported)"],
    ["BibTeX", "bib", "@article{vandijk2024-1,"],
  ]) {
    const { name, text } = await save(page, format);
    expect(name).toBe(`Which-kettle-to-buy.${extension}`);
    expect(text).toContain(words);
  }
});

test("Citation.js reads the RIS", async ({ page, backend }) => {
  deliver(await backend.watch(page), KETTLES);
  const { text } = await save(page, "RIS");
  expect(new Cite(text, { forceType: "@ris/file" }).data).toMatchObject([
    {
      type: "article-journal",
      author: [
        { family: "van Dijk", given: "Ada" },
        { family: "Chen", given: "Bo" },
      ],
      issued: { "date-parts": [[2024, 3, 9]] },
      "container-title": "Journal of Fictional Tea",
      DOI: "10.1000/tea",
    },
    { title: "Kettle prices <img src=x>", URL: "https://shop.example/prices" },
    { title: "Kitchen notes" },
  ]);
});

test("the HTML file leads from a marker to its passage with no request", async ({ page, backend, context }) => {
  deliver(await backend.watch(page), KETTLES);
  const { text } = await save(page, "HTML");
  const file = await context.newPage();
  const url = new URL("saved.html", page.url()).href;
  await file.route(url, (route) => route.fulfill({ contentType: "text/html", body: text }));
  const requests = [];
  file.on("request", (request) => requests.push(request.url()));
  await file.goto(url);
  await file.locator("[data-verdict=supported]").click();
  expect(await file.locator(":target mark").textContent()).toBe(QUOTED);
  expect(requests).toEqual([url]);
});

test("the export of a stopped run names the sections that it lacks", async ({ page, backend }) => {
  announce(await backend.watch(page), KETTLES)
    .send("section", { section: 1, content: KETTLES.sections[0] })
    .send("draft", { section: 2, text: "Never checked." })
    .send("status", { state: "cancelled", way: "research" })
    .send("done");
  const { text } = await save(page, "Markdown");
  expect(text).toContain("## Price\n\n**This section is incomplete");
  expect(text).not.toContain("Never checked");
});

test("print shows the whole report with its doubts spelled out, and no controls", async ({ page, backend }) => {
  deliver(await backend.watch(page), KETTLES);
  await page.evaluate(() => (window.print = () => (window.printed = document.querySelector(".printing"))));
  await choose(page, "PDF");
  expect(await page.evaluate(() => window.printed.textContent)).toContain(KETTLES.title);

  await page.setViewportSize({ width: 700, height: 300 });
  await page.emulateMedia({ media: "print" });
  await expect(page.getByText("Export", { exact: true })).toBeHidden();
  await expect(page.getByText("A history of tea")).toBeVisible();
  const doubt = page.locator(".markers[data-doubt]").first();
  expect(await doubt.evaluate((span) => getComputedStyle(span, "::after").content)).toContain("unsupported");
  const report = await page.getByTestId("result").boundingBox();
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeGreaterThan(report.height);
});
