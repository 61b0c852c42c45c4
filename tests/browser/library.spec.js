// The library: formats, folders, search, ticks, collections, and its worker. PDFs are in pdf.spec.js.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import axe from "axe-core";
import { expect, test } from "./harness/index.js";
import { add, file } from "./harness/library.js";
import { ask, expectState } from "./harness/page.js";
import { pdf } from "./harness/pdf.js";
import { stored } from "./harness/storage.js";

const NORTH = file("north.txt", "The quokka ferry leaves at dawn from the north pier.");
const SOUTH = file("south.txt", "The quokka ferry leaves at dusk from the south pier.");
const FERRY = "/docs When does the quokka ferry leave?";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const passages = (page) => page.getByRole("list", { name: "Passages" }).getByRole("listitem");
const search = (page, words) => page.getByLabel("Search this collection").fill(words);

/** Asks in a new conversation, and returns the answer's text. */
async function answer(page, question) {
  await page.getByRole("link", { name: "New conversation" }).click();
  await expect(page.getByTestId("turn")).toHaveCount(0);
  await expectState(await ask(page, question), "done");
  return page.getByTestId("result").textContent();
}

test.beforeEach(({ page }) => page.goto("./"));

test("GBK, UTF-16 and HTML are read, kept and found, with no worker before they are needed", async ({ page }) => {
  const gbk = Buffer.from("b9abcbbecad5c8ebd4f6b3a4c1cba3ac513320cad0b3a1badcb4f3a1a3", "hex");
  const rows = await add(page, [
    file("旧.txt", gbk),
    file("wide.txt", Buffer.from("\ufeffWombats dig long burrows.", "utf16le")),
    file("saved.html", "<script>window.ran = 1</script><img src=bait onerror=window.ran=1><p>Numbats eat <b>termites</b>."),
  ]);
  await expect(rows).toHaveText([/旧.txt\s*Read as GBK/, "wide.txt", "saved.html"]);
  await page.reload();
  await expect(rows).toHaveCount(3);
  expect(page.workers()).toEqual([]);
  for (const [words, found] of [["收入", "公司收入增长了"], ["burrow", "Wombats dig"], ["termite", "Numbats eat termites."]]) {
    await search(page, words);
    await expect(passages(page)).toContainText([found]);
  }
  await search(page, "WIDE");
  await expect(rows).toHaveText(["wide.txt"]);
  await search(page, "zebra");
  await expect(page.getByText("No passage has those words.")).toBeVisible();
  expect(await answer(page, "/docs How does Alderwick set its prices?")).toContain("Alderwick");
});

test("a question uses only the ticked files of the open collection, which outlast a reload", async ({ page }) => {
  const rows = await add(page, [NORTH, SOUTH]);
  await page.getByLabel("Use south.txt").press("Space");
  expect(await answer(page, FERRY)).toMatch(/^(?!.*dusk).*dawn/s);

  await button(page, "New collection").click();
  await page.getByLabel("What to call the collection").fill("Thesis");
  await page.keyboard.press("Enter");
  await expect(rows).toHaveCount(0);
  await expect(await add(page, [SOUTH])).toHaveAttribute("data-status", "ready");
  await page.reload();
  expect(await answer(page, FERRY)).toMatch(/^(?!.*dawn).*dusk/s);

  await page.getByLabel("Collection", { exact: true }).selectOption("Main collection");
  await expect(page.getByLabel("Use south.txt")).not.toBeChecked();
  await page.getByLabel("Use all").check();
  expect(await answer(page, FERRY)).toMatch(/^(?=.*dawn).*dusk/s);
  await button(page, "Remove north.txt").click();
  expect(await answer(page, FERRY)).not.toContain("dawn");
});

test("a folder is taken whole but for its hidden files, chosen or dropped", async ({ page, context }, testInfo) => {
  const folder = testInfo.outputPath("papers");
  for (const name of ["a.txt", "deep/er/b.md", ".DS_Store", ".git/config"]) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), `The words of ${name}.`);
  }
  const ready = page.locator("[data-testid=document][data-status=ready]");
  const names = async () => (await ready.allTextContents()).map((text) => text.trim()).sort();
  await page.getByTestId("folder-input").setInputFiles(folder);
  await expect.poll(names).toEqual(["a.txt", "b.md"]);
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Remove all").click();
  await expect.poll(async () => Object.keys(await stored(page))).toEqual(["format"]);

  const devtools = await context.newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 700, y: 100, data: { items: [], files: [folder], dragOperationsMask: 1 } });
  }
  await expect.poll(names).toEqual(["a.txt", "b.md"]);
  await expect(page.getByTestId("document")).toHaveCount(2);
});

test("a question waits for files that are being read, and one that is removed meanwhile leaves nothing", async ({ page, context }) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await context.route("**/documents_bg.wasm", (route) => held.then(() => route.continue().catch(() => {})));
  await page.getByLabel("Samples").uncheck();
  await page.getByTestId("library-input").setInputFiles([NORTH, SOUTH]);
  const turn = await ask(page, FERRY);
  await expectState(turn, "running");
  await button(page, "Remove north.txt").click();
  release();
  await expectState(turn, "done");
  await expect(turn).toContainText("at dusk");
  expect(JSON.stringify(await stored(page))).not.toContain("north pier");
});

test("a second tab sees what is added, unticked and removed", async ({ page, context }) => {
  const second = await context.newPage();
  await second.goto("./");
  await expect(second.getByTestId("composer")).toBeVisible();
  await add(page, [NORTH, pdf("tides.pdf", [["Tides turn twice a day."]])]);
  await page.getByLabel("Use tides.pdf").uncheck();
  await expect(second.getByLabel("Use tides.pdf")).not.toBeChecked();
  await expect((await add(second, [NORTH])).last()).toContainText("already holds");
  await button(second, "Remove tides.pdf").click();
  await expect(page.getByTestId("document")).toHaveText(["north.txt"]);
});

test("a module that cannot be loaded is not blamed on the file, and is tried again", async ({ page, context }) => {
  await context.route("**/documents_bg.wasm", (route) => route.fulfill({ contentType: "application/wasm", body: "?" }));
  await expect(await add(page, [NORTH])).toContainText("reader could not be loaded");
  await context.unroute("**/documents_bg.wasm");
  await expect((await add(page, [NORTH])).last()).toHaveAttribute("data-status", "ready");
});

test("damaged text is named when a search meets it, and costs only its own file", async ({ page }) => {
  const rows = await add(page, [NORTH, SOUTH]);
  const [key] = Object.entries(await stored(page)).find(([, value]) => value.includes("north pier"));
  await stored(page, { [key]: "{" });
  expect(await answer(page, FERRY)).toContain("at dusk");
  await expect(rows).toHaveText([/damaged or unfinished/, "south.txt"]);
});

test("hostile names are only text, and the list and a PDF's page pass axe at 360 px", async ({ page }) => {
  const name = `"><img src=bait onerror=window.ran=1><script>window.ran=1<\u2215script>`;
  await button(page, "New collection").click();
  await page.getByLabel("What to call the collection").fill(name.slice(0, 40));
  await page.keyboard.press("Enter");
  await add(page, [pdf(`${name}.pdf`, [["The quokka ferry leaves at noon."]]), file(`${name}.bin`, [0, 1]), NORTH]);
  await page.getByLabel("Use north.txt").uncheck();
  await answer(page, FERRY);
  await search(page, "img quokka");
  await expect(passages(page).first()).toContainText(name);
  await search(page, "o");
  await page.getByTestId("citation").first().click();
  await expect(page.getByTestId("highlight")).toBeVisible();
  await page.evaluate(axe.source);
  for (const width of [1440, 360]) {
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate(() => window.axe.run(".library, .evidence"));
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    const spills = (box) => box.scrollWidth > box.clientWidth;
    expect([await page.locator(".library").evaluate(spills), await page.locator(".evidence-body").evaluate(spills)]).toEqual([false, false]);
  }
  await expect(page.locator("body").locator("img, script")).toHaveCount(0);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
});
