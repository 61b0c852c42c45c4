// What the benchmarks of the page share: a browser that reaches only loopback, and its gauges.

import { chromium } from "@playwright/test";
import { findChromium } from "../../browser/harness/chromium.js";
import { Host, readSite } from "../../browser/harness/host.js";

const LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

/** Serves the built site in the folder `site`, and gives `work` a browser to visit it with. */
export async function withStage(site, work) {
  const files = readSite(site);
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", LOOPBACK_ONLY] });
  const host = await Host.start();
  const newContext = () =>
    browser.newContext({ serviceWorkers: "block", locale: "en-GB", viewport: { width: 1440, height: 900 } });
  try {
    return await work({ browser, host, files, url: host.deploy(files), newContext });
  } finally {
    await browser.close();
    host.close();
  }
}

/** The value that `share` of `values` do not exceed. */
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);
export const ratio = (large, small) => Math.round((large / small) * 10) / 10;

/** Gives a function that reads the main thread's CPU time since this call, in milliseconds. */
export async function cpuClock(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const read = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ThreadTime").value * 1000;
  };
  const start = await read();
  return async () => Math.round((await read()) - start);
}

/** Gives a function that lists the tasks of 50 ms or more since this call. Tracing would see shorter ones, but costs CPU. */
export async function recordLongTasks(page) {
  await page.evaluate(() => {
    globalThis.longTasks = [];
    const note = ({ startTime, duration }) => globalThis.longTasks.push({ at: performance.timeOrigin + startTime, ms: duration });
    new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type: "longtask" });
  });
  return () => page.evaluate(() => globalThis.longTasks);
}

/** Has the pages that `page` loads from now on note their wasm memory, for `memoryBytes`. */
export function watchMemory(page) {
  return page.addInitScript(() => {
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = async (...given) => {
      const result = await instantiate(...given);
      globalThis.wasmMemory ??= result.instance.exports.memory;
      return result;
    };
  });
}

/** The size of the wasm memory, the JavaScript heap and the DOM's heap together. */
export async function memoryBytes(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize } = await devtools.send("Runtime.getHeapUsage");
  return usedSize + embedderHeapUsedSize + (await page.evaluate(() => globalThis.wasmMemory.buffer.byteLength));
}
