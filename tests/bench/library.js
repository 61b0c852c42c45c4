// SciFact in the library's worker against MiniSearch, and the page with ten times the documents.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { timeLoad } from "../browser/harness/host.js";
import { shared } from "./support/native.js";
import { median, ratio, withStage } from "./support/stage.js";

const RUNS = 3;
/** How many documents go through the page itself. */
const FILES = 2000;
const MINISEARCH = new URL("../../node_modules/minisearch/dist/umd/index.js", import.meta.url);

const rows = (name) => readFileSync(shared(`data/retrieval-scifact/${name}.jsonl`), "utf8").trim().split("\n").map((line) => JSON.parse(line));
const round = (value, places) => Number(value.toFixed(places));

export default ({ site }) =>
  withStage(site, async (stage) => {
    const [corpus, queries] = [rows("corpus"), rows("queries-dev")];
    const tenth = corpus.filter((_, index) => index % 10 === 0);
    const runs = { ours: [], theirs: [], tenth: [] };
    // In turn, so that a busy spell falls on all alike.
    for (let run = 0; run < RUNS; run++) {
      runs.ours.push(await inFreshPage(stage, searchOurs, { corpus, queries }));
      runs.theirs.push(await inFreshPage(stage, searchTheirs, { corpus, queries }));
      runs.tenth.push(await inFreshPage(stage, searchOurs, { corpus: tenth, queries }));
    }
    const of = (who, field) => median(runs[who].map((run) => run[field]));
    const both = (measure, unit, figure, target) => [
      { measure: `${measure}, Footnote`, value: figure("ours"), unit, target },
      { measure: `${measure}, MiniSearch`, value: figure("theirs"), unit },
    ];
    const growth = (measure, large, small) => ({ measure: `ten times the documents: ${measure}`, value: ratio(large, small), unit: "times", target: 12 });
    const [few, many] = [await visit(stage, tenth.slice(0, FILES / 10)), await visit(stage, corpus.slice(0, FILES))];
    const stages = { add: "adding as files", usable: "start-up until usable", search: "first search after a reload", again: "later search" };
    return [
      ...both("index SciFact", "ms", (who) => Math.round(of(who, "indexing")), "at most MiniSearch's"),
      ...both("one search", "ms", (who) => round(of(who, "searching") / queries.length, 2), "half of MiniSearch's"),
      ...both("nDCG@10", "", (who) => round(ndcg(queries, runs[who][0].rankings), 3), "above MiniSearch's"),
      ...["indexing", "searching"].map((field) => growth(field, of("ours", field), of("tenth", field))),
      growth("the index's memory", await inFreshPage(stage, indexBytes, { corpus }), await inFreshPage(stage, indexBytes, { corpus: tenth })),
      ...Object.entries(stages).flatMap(([field, name]) =>
        [few, many].map((each) => ({ measure: `${name}, ${each.count} documents`, value: Math.round(each[field]), unit: "ms" })),
      ),
      ...["add", "search"].map((field) => growth(stages[field], many[field], few[field])),
    ];
  });

async function inFreshPage({ url, newContext }, work, data) {
  const context = await newContext();
  const page = await context.newPage();
  await page.goto(url);
  await page.getByTestId("composer").waitFor();
  await page.evaluate(readFileSync(MINISEARCH, "utf8"));
  const script = await page.locator("script[type=module]").evaluate((script) => script.src);
  const result = await page.evaluate(work, { ...data, script });
  await context.close();
  return result;
}

/** Makes the calls that web-app/src/library/search.rs makes. The worker's start is part of indexing. */
async function searchOurs({ corpus, queries, script }) {
  const { DocumentsWorker } = await import(new URL("library.js", script));
  const parts = corpus.map(({ title, text }) => JSON.stringify({ title, text }));
  const began = performance.now();
  const worker = new DocumentsWorker();
  const numbers = await Promise.all(parts.map((part) => worker.call("index", [part])));
  const indexed = performance.now();
  const ids = new Map(numbers.map((number, index) => [number, corpus[index].id]));
  const wanted = new Uint8Array(corpus.length).fill(1);
  const rankings = [];
  for (const { query } of queries) {
    // A document has several passages, so more are asked for than documents are scored.
    const found = await worker.call("search", [query, 50, wanted]);
    rankings.push([...new Set(found.filter((_, index) => index % 3 === 0))].slice(0, 10).map((number) => ids.get(number)));
  }
  return { indexing: indexed - began, searching: performance.now() - indexed, rankings };
}

/** With its default options. */
function searchTheirs({ corpus, queries }) {
  const began = performance.now();
  const index = new globalThis.MiniSearch({ fields: ["title", "text"] });
  index.addAll(corpus);
  const indexed = performance.now();
  const rankings = queries.map(({ query }) => index.search(query).slice(0, 10).map(({ id }) => id));
  return { indexing: indexed - began, searching: performance.now() - indexed, rankings };
}

/** How far indexing grows the module's memory. It runs in the page here, where that can be seen. */
async function indexBytes({ corpus, script }) {
  const { default: start, Desk } = await import(new URL("documents.js", script));
  const { memory } = await start();
  const [desk, before] = [new Desk(), memory.buffer.byteLength];
  for (const { title, text } of corpus) desk.index(JSON.stringify({ title, text }));
  return memory.buffer.byteLength - before;
}

function ndcg(queries, rankings) {
  const gain = (hits) => hits.reduce((sum, isHit, rank) => sum + Number(isHit) / Math.log2(rank + 2), 0);
  const scores = queries.map(({ relevant }, at) => gain(rankings[at].map((id) => relevant.includes(id))) / gain(relevant.slice(0, 10).map(() => true)));
  return scores.reduce((sum, score) => sum + score) / scores.length;
}

/** Adds the documents as a person would, reloads, and searches twice. */
async function visit({ url, newContext }, corpus) {
  const context = await newContext();
  const timed = async (work) => {
    const began = performance.now();
    await work();
    return performance.now() - began;
  };
  let page = await context.newPage();
  await page.goto(url);
  const add = await timed(async () => {
    await page.getByTestId("library-input").evaluate((input, corpus) => {
      const transfer = new DataTransfer();
      for (const { id, title, text } of corpus) transfer.items.add(new File([`# ${title}\n\n${text}`], `${id}.md`));
      input.files = transfer.files;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    }, corpus);
    const isAdded = (count) => document.querySelectorAll("[data-testid=document][data-status=ready]").length === count;
    await page.waitForFunction(isAdded, corpus.length, { polling: 100, timeout: 600_000 });
  });
  const starts = [];
  for (let run = 0; run < RUNS; run++) {
    await page.close();
    page = await context.newPage();
    const { began, usable } = await timeLoad(page, url);
    starts.push(usable - began);
  }
  const find = (words) =>
    timed(async () => {
      await page.locator(".library > [type=search]").fill(words);
      await expect(page.locator(".found")).toContainText(words, { timeout: 600_000 });
    });
  const [search, again] = [await find("insulin"), await find("tumor")];
  await context.close();
  return { count: corpus.length, add, usable: median(starts), search, again };
}
