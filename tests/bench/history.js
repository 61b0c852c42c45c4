// Start-up with 100 stored conversations, and with ten times as many.

import { timeLoad } from "../browser/harness/host.js";
import { ask, expectState } from "../browser/harness/page.js";
import { stored } from "../browser/harness/storage.js";
import { median, memoryBytes, ratio, watchMemory, withStage } from "./support/stage.js";

const SIZES = [100, 1000];
const RUNS = 7;
const QUESTION = "/docs How does each company set its prices?";
const STAGES = { usable: "start-up until usable", listed: "until the history is listed", opened: "until a stored answer is shown" };

export default ({ site }) =>
  withStage(site, async (stage) => {
    const profiles = [];
    for (const size of SIZES) profiles.push({ ...(await fill(stage, size)), visits: [] });
    // In turn, so that a busy spell falls on both alike.
    for (let run = 0; run < RUNS; run++) {
      for (const profile of profiles) profile.visits.push(await visit(profile));
    }
    const medians = (field) => profiles.map(({ visits }) => Math.round(median(visits.map((each) => each[field]))));
    const times = Object.entries(STAGES).flatMap(([field, name]) =>
      medians(field).map((value, index) => ({ measure: `${name}, ${SIZES[index]} conversations`, value, unit: "ms" })),
    );
    const growth = (measure, field) => ({ measure, value: ratio(...medians(field).toReversed()), unit: "times", target: 12 });
    return [
      ...times,
      growth("time to list ten times the conversations", "listed"),
      growth("memory for ten times the conversations", "memory"),
    ];
  });

/** A profile that holds `size` copies of one real conversation, and the address of the first. */
async function fill({ url, newContext }, size) {
  const context = await newContext();
  const page = await context.newPage();
  await page.goto(url);
  await expectState(await ask(page, QUESTION), "done");
  const address = page.url();
  const id = address.split("/").at(-1);
  const entries = Object.entries(await stored(page)).filter(([key]) => key.includes(id));
  await page.evaluate(storeCopies, { entries, id, size });
  await page.close();
  return { context, address };
}

/** Runs in the page, so that the copies need not be sent to it. */
async function storeCopies({ entries, id, size }) {
  const request = indexedDB.open("footnote");
  await new Promise((opened) => (request.onsuccess = opened));
  const table = request.result.transaction("entries", "readwrite").objectStore("entries");
  for (let copy = 1; copy < size; copy++) {
    const ownId = String(copy).padStart(id.length, "0");
    for (const [key, value] of entries) table.put(value, key.replace(id, ownId));
  }
  await new Promise((done) => (table.transaction.oncomplete = done));
  request.result.close();
}

async function visit({ context, address }) {
  const page = await context.newPage();
  await watchMemory(page);
  await page.addInitScript(() => {
    const shown = (selector) =>
      new Promise((resolve) => {
        const look = () => (document.querySelector(selector) ? resolve(performance.now()) : requestAnimationFrame(look));
        look();
      });
    globalThis.shown = Promise.all([shown("nav li a"), shown("[data-testid=citation]")]);
  });
  const { began, usable } = await timeLoad(page, address);
  const [listed, opened] = await page.evaluate(() => globalThis.shown);
  const memory = await memoryBytes(page);
  await page.close();
  return { usable: usable - began, listed, opened, memory };
}
