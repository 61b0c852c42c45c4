// The 3x3x5 workload: its cost on virtual time, and its wall time in the browser.

import { startMock } from "../browser/harness/mock.js";
import { evaluate, shared } from "./support/native.js";
import { withStage } from "./support/stage.js";

const QUESTION = "How are open source projects funded, governed and kept healthy?";
const RUNS = 3;

export default async ({ site }) => {
  const articles = shared("data/open-source-guides/en");
  const tallies = evaluate("survey", articles, "0", "19");
  const most = (field) => Math.max(...tallies.map((tally) => tally[field]));
  const kept = tallies.map((tally) => (100 * tally.factsKept) / tally.facts);
  const mean = kept.reduce((sum, share) => sum + share) / kept.length;

  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await withStage(site, (stage) => inBrowser(stage, articles)));
  const ratio = ({ wallMs, criticalPathMs }) => wallMs / criticalPathMs;
  const median = runs.toSorted((a, b) => ratio(a) - ratio(b))[Math.floor(RUNS / 2)];
  return [
    { measure: "model calls, most of 20 seeds", value: most("calls"), target: 34 },
    { measure: "longest serial chain, most", value: most("chain"), target: 13 },
    { measure: "request characters, most", value: most("characters"), target: 370_000 },
    { measure: "facts that reach the writer, mean", value: +mean.toFixed(1), unit: "%", target: "at least 90" },
    { measure: "facts that reach the writer, least", value: +Math.min(...kept).toFixed(1), unit: "%" },
    { measure: "wall time in the browser", value: Math.round(median.wallMs), unit: "ms" },
    { measure: "wall time over the critical path", value: +ratio(median).toFixed(3), target: 1.1 },
  ];
};

async function inBrowser({ url, newContext }, articles) {
  const mock = await startMock("--survey", articles);
  try {
    const page = await (await newContext()).newPage();
    await page.goto(url);
    await mock.connect(page);
    await page.getByTestId("composer").fill(QUESTION);
    // As a person's typing would, this lets the rest of the page load.
    await page.waitForTimeout(3_000);
    await page.evaluate(() => {
      addEventListener("keydown", () => (globalThis.began = performance.now()), { capture: true });
      globalThis.ended = new Promise((end) => {
        const check = () => document.querySelector("[data-testid=turn]:not([data-state=running])") && end(performance.now());
        new MutationObserver(check).observe(document.body, { subtree: true, attributeFilter: ["data-state"] });
      });
    });
    await page.getByTestId("composer").press("Enter");
    // Not by a locator, whose polling would take the page's time.
    const wallMs = await page.evaluate(async () => (await globalThis.ended) - globalThis.began);
    const state = await page.getByTestId("turn").getAttribute("data-state");
    if (state !== "done") throw new Error(`the turn is ${state}`);
    return { wallMs, ...(await mock.tally()) };
  } finally {
    mock.stop();
  }
}
