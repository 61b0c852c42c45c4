// Adding and querying a CSV of a million rows, and of a tenth of that.

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ratio, withStage } from "./support/stage.js";

const SIZES = [100_000, 1_000_000];
const PATIENCE = { timeout: 600_000 };

export default ({ site }) =>
  withStage(site, async (stage) => {
    const runs = [];
    for (const size of SIZES) runs.push(await measure(stage, size));
    const times = runs.flatMap(({ addMs, askMs }, index) => [
      { measure: `adding a CSV of ${SIZES[index]} rows`, value: addMs, unit: "ms" },
      { measure: `a grouped query of ${SIZES[index]} rows, until the answer`, value: askMs, unit: "ms" },
    ]);
    const growth = ratio(runs[1].addMs, runs[0].addMs);
    return [...times, { measure: "time to add ten times the rows", value: growth, unit: "times", target: 12 }];
  });

async function measure({ url, newContext }, size) {
  const folder = await mkdtemp(join(tmpdir(), "footnote-"));
  const row = (_, id) => `${id};Town ${id % 7};${1 + (id % 28)}.03.2024;${id % 9973},5;${id % 40}\n`;
  await writeFile(join(folder, "sales.csv"), `id;town;day;total;units\n${Array.from({ length: size }, row).join("")}`);
  const page = await (await newContext()).newPage();
  try {
    await page.goto(url);
    const addMs = await timed(async () => {
      await page.getByTestId("library-input").setInputFiles(join(folder, "sales.csv"));
      await page.getByText(`1 table, ${size} rows`).waitFor(PATIENCE);
    });
    await page.getByTestId("composer").fill("/sql SELECT town, sum(total) FROM sales GROUP BY town");
    const askMs = await timed(async () => {
      await page.keyboard.press("Enter");
      await page.locator("[data-testid=turn][data-state=done]").waitFor(PATIENCE);
    });
    return { addMs, askMs };
  } finally {
    await page.context().close();
    await rm(folder, { recursive: true });
  }
}

async function timed(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}
