// The main thread's work while a model writes at 2,000 characters a second.
//
// The whole agent runs against the mock server. Only the writer's replies are taken over, to be
// lengthened and paced.

import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { startMock } from "../browser/harness/mock.js";
import { ask } from "../browser/harness/page.js";
import { cpuClock, ratio, recordLongTasks, withStage } from "./support/stage.js";

const CHARS_PER_SECOND = 2000;
const PIECE_CHARS = 20;
const PLAIN_SENTENCES = [
  "Sales rose by **12%** in the second year, as the dealers had hoped.",
  "A lease costs $40 a month, with *repairs and insurance* included.",
  "The [annual report](https://example.org/report) gives no figure for `returns`.",
];

/** For each kind of answer, the question, and how many parts share the text if a request is for one. */
const KINDS = {
  report: {
    question: "/research Compare the market strategies of the three companies",
    parts: (prompt) => prompt.includes("Write the section: ") && /<outline>.*<\/outline>/s.exec(prompt)[0].match(/^## /gm).length,
    sentences: (reply) => reply.match(/\S[^\n]*?\[s\d+p\d+\]\.?/g),
  },
  "quick answer": { question: "/quick Tell me all about bicycles", parts: () => 1, sentences: () => PLAIN_SENTENCES },
};

export default ({ site }) =>
  withStage(site, async (stage) => {
    const rows = [];
    for (const [name, kind] of Object.entries(KINDS)) {
      const [small, large] = [await stream(stage, kind, 10_000), await stream(stage, kind, 100_000)];
      rows.push(
        { measure: `main-thread CPU, 10 KB ${name}`, value: small.cpuMs, unit: "ms" },
        { measure: `main-thread CPU, 100 KB ${name}`, value: large.cpuMs, unit: "ms", target: 5000 },
        { measure: `CPU for a 100 KB ${name} over a 10 KB one`, value: ratio(large.cpuMs, small.cpuMs), unit: "times", target: 12 },
        { measure: `longest task while a 100 KB ${name} streams (0 if under 50)`, value: large.longestDuring, unit: "ms", target: 50 },
        { measure: `longest task as that ${name} is finished (0 if under 50)`, value: large.longestAfter, unit: "ms", target: 50 },
      );
    }
    return [...rows, { measure: "main-thread CPU, 100 KB that an empty page only reads", value: await onlyRead(stage, 100_000), unit: "ms" }];
  });

/** Measures from the writer's first word until the answer is checked and painted. */
async function stream({ host, url, newContext }, kind, chars) {
  const context = await newContext();
  const mock = await startMock();
  try {
    const page = await context.newPage();
    const pacer = new Pacer();
    let gauges;
    host.routes.set("/v1/chat/completions", async (request, response) => {
      const body = await readText(request);
      const headers = { authorization: request.headers.authorization };
      const reply = await (await fetch(`${baseUrl}/chat/completions`, { method: "POST", headers, body })).text();
      response.writeHead(200, { "content-type": "text/event-stream" });
      const parts = kind.parts(JSON.parse(body).messages.at(-1).content);
      if (!parts) return response.end(reply);
      await (gauges ??= recordLongTasks(page).then(async (long) => ({ long, cpu: await cpuClock(page) })));
      await pacer.send(response, markdown(kind.sentences(wordsOf(reply)), chars / parts));
    });
    const { baseUrl } = (await mock.settings()).model;
    await page.goto(url);
    await mock.connect(page, { model: { baseUrl: `${host.origin}/v1` } });

    const turn = await ask(page, kind.question);
    const state = await turn.evaluate(untilEnded);
    if (!gauges) throw new Error(`no writer was called: ${await turn.textContent()}`);
    const { cpu, long } = await gauges;
    const [cpuMs, tasks] = [await cpu(), await long()];
    const shown = (await page.getByTestId("result").textContent()).length;
    if (state !== "done" || pacer.sent < chars || shown < chars * 0.7) {
      throw new Error(`the turn is ${state}, and shows ${shown} characters of ${pacer.sent}`);
    }
    const longest = (counts) => Math.round(tasks.filter(counts).reduce((most, { ms }) => Math.max(most, ms), 0));
    const isDuring = ({ at, ms }) => at + ms < pacer.firstEndedAt;
    return { cpuMs, longestDuring: longest(isDuring), longestAfter: longest((task) => !isDuring(task)) };
  } finally {
    mock.stop();
    await context.close();
  }
}

/** What the browser itself spends on receiving such a stream. */
async function onlyRead({ host, newContext }, chars) {
  host.routes.set("/empty", (_, response) => response.end("<!doctype html>"));
  host.routes.set("/stream", (_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    return new Pacer().send(response, markdown(PLAIN_SENTENCES, chars));
  });
  const page = await (await newContext()).newPage();
  await page.goto(`${host.origin}/empty`);
  const cpu = await cpuClock(page);
  await page.evaluate(async () => {
    const reader = (await fetch("/stream", { method: "POST" })).body.getReader();
    while (!(await reader.read()).done);
  });
  return cpu();
}

/** Runs in the page, since polling from outside would add to the CPU time. */
async function untilEnded(turn) {
  const watched = { subtree: true, attributeFilter: ["data-state", "aria-busy"] };
  while (turn.dataset.state === "running" || turn.querySelector("[aria-busy]")) {
    await new Promise((changed) => new MutationObserver(changed).observe(turn, watched));
  }
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return turn.dataset.state;
}

/** The text of a streamed Chat Completions reply. */
function wordsOf(reply) {
  const chunks = reply.match(/(?<=^data: )\{.*/gm).map((data) => JSON.parse(data));
  return chunks.map(({ choices }) => choices[0]?.delta.content ?? "").join("");
}

/** At least `chars` of headings, paragraphs, lists and tables, made of `sentences` in turn. */
function markdown(sentences, chars) {
  let used = 0;
  const take = (count) => Array.from({ length: count }, () => sentences[used++ % sentences.length]);
  const paragraph = () => take(5).join(" ");
  const blocks = [
    paragraph,
    paragraph,
    () => take(4).map((sentence) => `- ${sentence}`).join("\n"),
    () => "### In more detail",
    paragraph,
    () => ["| Point | Finding |", "|---|---|", ...take(3).map((sentence) => `| Strategy | ${sentence} |`)].join("\n"),
  ];
  let text = "";
  for (let block = 0; text.length < chars; block++) text += `${blocks[block % blocks.length]()}\n\n`;
  return text;
}

/** Sends replies in pieces, which take turns at one rate for all. */
class Pacer {
  sent = 0;
  /** From then on, the agent also checks and stores what was written. */
  firstEndedAt;
  #nextAt = 0;

  async send(response, text) {
    const frame = (choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`;
    this.#nextAt = Math.max(this.#nextAt, performance.now());
    for (let start = 0; start < text.length; start += PIECE_CHARS) {
      const content = text.slice(start, start + PIECE_CHARS);
      this.#nextAt += (content.length / CHARS_PER_SECOND) * 1000;
      await sleep(Math.max(0, this.#nextAt - performance.now()));
      response.write(frame({ delta: { content } }));
      this.sent += content.length;
    }
    this.firstEndedAt ??= Date.now();
    response.end(`${frame({ delta: {}, finish_reason: "stop" })}data: [DONE]\n\n`);
  }
}
