// Looking into the page's database, and breaking it.

import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";

/** Sets `changes` in the page's database, and returns all its entries by key. */
export function stored(page, changes = {}) {
  return page.evaluate(async (changes) => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("footnote"));
    const table = database.transaction("entries", "readwrite").objectStore("entries");
    for (const [key, value] of Object.entries(changes)) table.put(value, key);
    const requests = [table.getAllKeys(), table.getAll()];
    await new Promise((resolve) => (table.transaction.oncomplete = resolve));
    database.close();
    const [keys, values] = requests.map((request) => request.result);
    return Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  }, changes);
}

/** Waits until the database holds `words` somewhere. */
export function expectStored(page, words) {
  return expect.poll(async () => Object.values(await stored(page)).join()).toContain(words);
}

/** Clicks `button`, and returns the text of the file that it downloads. */
export async function downloadFrom(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFile(await download.path(), "utf8");
}

/** Imports a backup through the storage dialog, closes that, and returns what it said. */
export async function importBackup(page, text) {
  await page.getByRole("button", { name: "Storage and backup" }).click();
  const file = { name: "backup.jsonl", mimeType: "application/jsonl", buffer: Buffer.from(text) };
  await page.getByTestId("import-input").setInputFiles(file);
  const outcome = await page.getByTestId("import-outcome").textContent();
  await page.keyboard.press("Escape");
  return outcome;
}
