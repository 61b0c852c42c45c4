// History, the library, backups, and storage that fails.

import { readFileSync } from "node:fs";
import { expect, test } from "./harness/mock.js";
import { ask, expectState } from "./harness/page.js";
import { downloadFrom, expectStored, importBackup, stored } from "./harness/storage.js";

const PRICES = "/docs How does Alderwick set its prices?";
const FORMAT_1 = readFileSync("tests/fixtures/format-1.jsonl", "utf8");
const NOTES = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("The quokka ferry leaves at dawn from the north pier.") };

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const history = (page) => page.getByRole("navigation", { name: "Conversations" }).getByRole("link");

async function askAndStore(page, text) {
  await expectState(await ask(page, text), "done");
  await expectStored(page, '"finished"');
}

test.beforeEach(({ page }) => page.goto("./"));

test("a report, a draft and the library survive a reload", async ({ page }) => {
  await page.getByTestId("library-input").setInputFiles(NOTES);
  await askAndStore(page, PRICES);
  const answer = await page.getByTestId("result").textContent();
  await page.getByTestId("composer").fill("/docs When does the quokka ferry leave?");
  await page.reload();
  await expect(page.getByTestId("result")).toHaveText(answer);
  await page.getByTestId("citation").first().click();
  await expect(page.getByTestId("passage").locator("mark").first()).toBeVisible();
  await page.getByTestId("composer").press("Enter");
  await expect(page.getByTestId("turn").nth(1)).toContainText("leaves at dawn");

  await button(page, "Remove notes.txt").press("Enter");
  await expect.poll(async () => Object.keys(await stored(page)).join()).not.toContain("document/");
});

test("history is searched, renamed and deleted from the keyboard, and no log is read until it is opened", async ({ page }) => {
  await askAndStore(page, PRICES);
  await page.getByRole("link", { name: "New conversation" }).click();
  await expectState(await ask(page, "What can you do?"), "done");
  for (const [title, key] of [["Dropped", "Escape"], ["Bicycles", "Enter"]]) {
    await button(page, `Rename “${PRICES}”`).press("Enter");
    await page.getByLabel("Title", { exact: true }).fill(title);
    await page.keyboard.press(key);
    await expect(history(page).last()).toBeFocused();
  }
  await expectStored(page, "Bicycles");

  await page.addInitScript(() => {
    const { getAll } = IDBObjectStore.prototype;
    window.prefixesRead = [];
    IDBObjectStore.prototype.getAll = function (range) {
      window.prefixesRead.push(range?.lower);
      return getAll.call(this, range);
    };
  });
  await page.goto("./");
  await expect(history(page)).toHaveText(["What can you do?", "Bicycles"]);
  await page.getByLabel("Find a conversation").fill("PRICES alderwick");
  await expect(history(page)).toHaveText(["Bicycles"]);
  expect((await page.evaluate(() => window.prefixesRead)).sort()).toEqual(["card/", "conversation/", "format"]);

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete “Bicycles”").press("Enter");
  await expect.poll(async () => JSON.stringify(await stored(page))).not.toContain("How does Alderwick set");
});

test("a damaged record or document is named, and costs only itself", async ({ page }) => {
  await askAndStore(page, PRICES);
  const key = Object.keys(await stored(page)).find((key) => key.endsWith("/0000000002"));
  await stored(page, { [key]: 7, "card/0": "{" });
  await page.reload();
  await expect(page.getByTestId("damaged")).toContainText("record 2)");
  await expect(page.getByTestId("citation").first()).toBeVisible();
  await expect(page.getByTestId("document")).toContainText("damaged");
});

test("with storage forbidden the page says so, works, and exports", async ({ page, context }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Denied", "SecurityError");
        },
      });
    }
  });
  await page.reload();
  const notice = page.getByTestId("storage-trouble");
  await expect(notice).toContainText("does not let Footnote use its storage");
  await expectState(await ask(page, PRICES), "done");
  const backup = await downloadFrom(page, button(notice, "Export"));

  const elsewhere = await context.newPage();
  await elsewhere.goto("./");
  expect(await importBackup(elsewhere, backup)).toContain("Conversations: 1.");
  await history(elsewhere).click();
  await expect(elsewhere.getByTestId("result")).toHaveText(await page.getByTestId("result").textContent());
});

test("with storage full the run ends, and is stored once there is room", async ({ page, context, site }) => {
  const devtools = await context.newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: site.origin, quotaSize: 1 });
  await expectState(await ask(page, PRICES), "done");
  await expect(page.getByTestId("storage-trouble")).toContainText("storage is full");
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: site.origin });
  await button(page, "Try again").click();
  await expect(page.getByTestId("storage-trouble")).toHaveCount(0);
  await page.reload();
  await expectState(page.getByTestId("turn"), "done");
});

test("stored data and backups of a newer format are refused untouched", async ({ page }) => {
  await askAndStore(page, PRICES);
  expect(await importBackup(page, FORMAT_1.replace('"format":1', '"format":2'))).toContain("A newer Footnote");
  await expect(history(page)).toHaveCount(1);

  const before = await stored(page, { format: "2" });
  await page.reload();
  await expect(page.getByTestId("storage-trouble")).toContainText("A newer Footnote");
  await expectState(await ask(page, "What can you do?"), "done");
  expect(await stored(page)).toEqual(before);
});

test("an import runs no script, makes no request and starts no run", async ({ page, mock }) => {
  await mock.connect(page);
  const markup = `<img src=${mock.url}/seen onerror=window.ran=1> ![x](${mock.url}/seen) [x](javascript:window.ran=1)`;
  const hostile = FORMAT_1.replaceAll('"url":null', '"url":"javascript:window.ran=1"').replace(
    /"(title|typed|heading|description|output|file_name|brief)":"/g,
    `$&${markup} `,
  );
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  expect(await importBackup(page, hostile)).toBe("Imported. Conversations: 1. New documents: 1.");
  await history(page).click();
  await expect(page.getByTestId("imported")).toBeVisible();
  await expectState(page.getByTestId("turn").nth(2), "paused");
  await page.getByTestId("citation").first().click();
  await expect(page.getByTestId("passage")).toBeVisible();
  await expect(page.locator("img, [href^='javascript' i]")).toHaveCount(0);
  expect([await page.evaluate(() => window.ran), requests, await mock.requests()]).toEqual([undefined, [], []]);
});

test("a backup holds no key, and one action forgets everything in every tab", async ({ page, context, mock }) => {
  await mock.connect(page, { search: [], reader: null });
  const { apiKey } = (await mock.settings()).model;
  await page.getByTestId("library-input").setInputFiles(NOTES);
  await askAndStore(page, "/docs When does the quokka ferry leave?");
  await page.getByTestId("composer").fill("A draft");
  const second = await context.newPage();
  await second.goto(page.url());
  await mock.connect(second);

  await button(page, "Storage and backup").click();
  await expect(page.getByTestId("storage-usage")).toContainText(/B of .*B used/);
  const backup = await downloadFrom(page, button(page, "Export everything"));
  expect(backup).toContain("north pier");
  expect(backup + JSON.stringify(await stored(page))).not.toContain(apiKey);

  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Forget everything").click();
  for (const tab of [page, second]) {
    await expect(tab.getByTestId("demo-badge")).toBeVisible();
    await expect(tab.getByTestId("document").or(history(tab))).toHaveCount(0);
    expect(await tab.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
  }
  await expectState(await ask(page, "What can you do?"), "done");
  expect(JSON.stringify(await stored(page))).not.toContain("quokka");
});

test("after a panic, Reload leads back to the conversation", async ({ page }) => {
  await askAndStore(page, PRICES);
  await page.evaluate(() => dispatchEvent(new CustomEvent("footnote-panic", { detail: "panicked" })));
  await page.getByRole("button", { name: "Reload" }).click();
  await expect(page.locator("#crash")).toBeHidden();
  await expectState(page.getByTestId("turn"), "done");
});
