// A first visit: bytes and time until the page is usable, and until the demo's first answer.

import { gzipSync } from "node:zlib";
import { timeLoad } from "../browser/harness/host.js";
import { median, withStage } from "./support/stage.js";

const RUNS = 3;
const QUESTION = "/docs How does each company set its prices?";
const CONDITIONS = [
  { name: "loopback", bytesPerSecond: -1, slowdown: 1 },
  { name: "10 Mbit/s, CPU slowed 4 times", bytesPerSecond: 10e6 / 8, slowdown: 4 },
];

export default ({ site }) =>
  withStage(site, async (stage) => {
    const { gzipped } = stage.host;
    for (const bytes of stage.files.values()) gzipped.set(bytes, gzipSync(bytes));
    const rows = [];
    for (const condition of CONDITIONS) {
      const visits = [];
      for (let run = 0; run < RUNS; run++) visits.push(await visit(stage, condition));
      const row = (measure, field, unit, target) =>
        rows.push({ measure, value: median(visits.map((each) => each[field])), unit, target });
      if (rows.length === 0) {
        row("bytes until usable, gzip", "usableKb", "KB", 500);
        row("bytes until the first demo answer, gzip", "answeredKb", "KB");
      }
      row(`cold load until usable (${condition.name})`, "usableMs", "ms");
      row(`cold load until the agent is there (${condition.name})`, "loadedMs", "ms");
    }
    // The service worker fetches this afterwards.
    const stored = [...gzipped.values()].reduce((sum, bytes) => sum + bytes.length, 0);
    return [...rows, { measure: "the whole site, gzip", value: Math.ceil(stored / 1000), unit: "KB" }];
  });

async function visit({ host, url, newContext }, { bytesPerSecond, slowdown }) {
  const context = await newContext();
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Network.enable");
  const network = { offline: false, latency: 0, downloadThroughput: bytesPerSecond, uploadThroughput: -1 };
  await devtools.send("Network.emulateNetworkConditions", network);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  await page.addInitScript(() => addEventListener("footnote-loaded", () => (globalThis.loaded = Date.now())));

  host.sent = [];
  const { began, usable } = await timeLoad(page, url);
  await page.getByTestId("composer").fill(QUESTION);
  await page.getByTestId("composer").press("Enter");
  await page.locator("[data-testid=turn][data-state=done]").waitFor({ timeout: 120_000 });
  const loaded = await page.evaluate(() => globalThis.loaded);
  await context.close();
  return {
    usableKb: host.kilobytesUntil(usable),
    answeredKb: host.kilobytesUntil(Infinity),
    usableMs: Math.round(usable - began),
    loadedMs: Math.round(loaded - began),
  };
}
