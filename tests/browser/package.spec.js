// The npm package, in Node, a page and a worker; the native example; and the manual's examples.

import "./harness/loopback.js";
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { examples } from "./harness/manual.js";
import { GENERATIONS, TOKEN, expect, test } from "./harness/mcp.js";
import { mediaType } from "./harness/site.js";

const PACKAGE = resolve(process.env.FOOTNOTE_PACKAGE ?? "target/npm");
const execute = promisify(execFile);
const createAgent = async (options) => (await import(pathToFileURL(join(PACKAGE, "index.js")).href)).createAgent(options);

const tides = (call, changes) => ({
  name: "tides",
  description: "Gives the time of high water in a port.",
  parameters: { type: "object", properties: { port: { type: "string" } }, required: ["port"] },
  call,
  ...changes,
});

async function eventsOf(run) {
  const events = [];
  for await (const event of run) events.push(event);
  return events;
}

test("a custom tool's result is cited, and the events come in order up to done", async ({ mock }) => {
  const tool = tides(async ({ port }) => ({ title: "Tide table", text: `High water in ${port} is at 14:05.` }));
  const agent = await createAgent({ settings: await mock.settings(), tools: [tool] });
  await mock.script({ calls: [{ name: "ask_specialist", arguments: { specialist: "tools", task: "tides Brest" } }] });
  const run = agent.ask("When is high water in Brest?");
  const events = await eventsOf(run);
  const { status, text, report, error } = await run.result;

  expect([status, error]).toEqual(["done", null]);
  expect(text).toMatch(/High water in Brest is at 14:05.*\[1\].*Tide table/s);
  expect(report.sections[0].claims[0].verdict).toBe("supported");
  expect(report.sources[0].document.computation).toEqual({ tool: "tides", input: '{"port":"Brest"}' });
  expect(events.at(-1).event).toBe("done");
  expect(events.map(({ id }) => id)).toEqual([...new Set(events.map(({ id }) => id))].sort((a, b) => a - b));
  expect(await eventsOf(run)).toEqual(events);

  await agent.ask("/quick And in Cork?", { after: run }).result;
  expect(JSON.stringify((await mock.requests()).at(-1))).toContain("14:05");
});

test("a tool may return any JSON, and whatever it throws is a failure", async ({ mock }) => {
  const settings = await mock.settings();
  const outcome = async (call) => {
    const events = await eventsOf((await createAgent({ settings, tools: [tides(call)] })).ask("/tools tides Brest"));
    const { status, output } = events.find(({ event }) => event === "tool_call_result").data;
    return `${status} ${output}`;
  };
  expect(await outcome(() => ({ text: "High", metres: 6.1 }))).toMatch(/^success.*"metres": 6.1/s);
  expect(await outcome(() => "Half a pair: \ud83c")).toMatch(/^success.*Half a pair/s);
  expect(await outcome(() => Promise.reject(new Error("The gauge is down")))).toMatch(/^error.*The gauge is down/);
  expect(await outcome(() => Promise.reject(null))).toMatch(/^error/);
  expect(await outcome(() => {})).toMatch(/^error.*returned nothing/);
});

test("a signal stops a run before it starts, in a tool and while it waits", async ({ mock }) => {
  const settings = await mock.settings();
  const early = (await createAgent({ settings })).ask("Hello", { signal: AbortSignal.abort() });
  expect((await early.result).status).toBe("cancelled");
  expect(await mock.requests()).toEqual([]);

  for (const needsApproval of [false, true]) {
    const controller = new AbortController();
    let toolSignal;
    const hang = (_, context) => new Promise(() => ((toolSignal = context?.signal), controller.abort()));
    const agent = await createAgent({ settings, tools: [tides(hang, { needsApproval })] });
    const run = agent.ask("/tools tides Brest", { signal: controller.signal, approve: hang });
    expect((await eventsOf(run)).at(-1).event).toBe("done");
    expect([(await run.result).status, toolSignal?.aborted]).toEqual(["cancelled", needsApproval ? undefined : true]);
  }
});

test("a clarifying question goes to `clarify`, and an error there stops the run", async ({ mock }) => {
  const agent = await createAgent({ settings: await mock.settings() });
  await mock.script({ tool: "ask_person", times: 2, calls: [{ name: "ask_person", arguments: { question: "Which Brest?" } }] });
  await mock.script({ contains: "Which Brest? In France", text: "It is in Brittany." });
  const clarified = agent.ask("Where is Brest?", { clarify: (question) => `${question} In France` });
  expect(await clarified.result).toMatchObject({ status: "done", text: "It is in Brittany.", report: null });

  const broken = agent.ask("Where is Brest?", { clarify: () => Promise.reject(new Error("No terminal")) });
  await expect(eventsOf(broken)).rejects.toThrow("No terminal");
});

test("a run that a wrong key paused goes on with a mended agent", async ({ mock }) => {
  const tools = [tides(() => "High water in Brest is at 14:05.")];
  const wrong = await createAgent({ settings: await mock.settings({ model: { apiKey: "wrong-key" } }), tools });
  const run = wrong.ask("/tools tides Brest");
  expect(await run.result).toMatchObject({ status: "paused", error: expect.stringContaining("API key") });

  const mended = await createAgent({ settings: await mock.settings(), tools });
  expect(await mended.resume(run).result).toMatchObject({ status: "done", text: expect.stringContaining("14:05") });
  expect(() => mended.resume(run)).toThrow("Only a paused run");
});

test("bad input is an error that names its cause", async () => {
  const refusals = [
    [{ settings: { model: { protocol: "carrier-pigeon" } } }, "model.protocol"],
    [{ settings: { mcp: [{ name: "a", baseUrl: "file:///a" }] } }, "mcp[0].baseUrl"],
    [{ documents: [{ name: "blank.md", text: " " }] }, "blank.md"],
    [{ documents: [{ name: "bytes.md", text: new Uint8Array(3) }] }, "`text`, a string"],
    [{ tools: [tides(undefined)] }, "`call`, a function"],
    [{ tools: [tides(String), tides(String)] }, "another tool has that name"],
    [{ tools: [tides(String, { parameters: { type: "array" } })] }, "JSON schema"],
  ];
  for (const [options, cause] of refusals) await expect(createAgent(options)).rejects.toThrow(cause);
  const agent = await createAgent();
  expect(() => agent.ask()).toThrow("`text`, a string");
  expect(() => agent.ask("/dance now")).toThrow("no such command");
  expect(() => agent.ask("Why?", { effort: "heroic" })).toThrow("heroic");
  expect(() => agent.ask("Why?", { sources: { service: [] } })).toThrow("unknown field `service`");
  expect(() => agent.ask("Why?", { after: {} })).toThrow("not a run");
});

for (const generation of GENERATIONS) {
  test(`an MCP server of the ${generation} generation is called with leave, and its token stays with it`, async ({ mock, mcp }) => {
    const harbour = await mcp(generation);
    const agent = await createAgent({ settings: await mock.settings({ mcp: [harbour.settings({ allow: ["berths.list"] })] }) });
    expect(await agent.ask("/tools harbour__tides Cork").result).toMatchObject({ status: "failed", error: expect.stringContaining("not allowed") });

    harbour.sessions.clear();
    const requests = [];
    const run = agent.ask("/tools harbour__tides 青岛", { approve: (request) => requests.push(request) > 0 });
    expect((await run.result).text).toContain("High water in 青岛 is at 14:05");
    expect(requests).toMatchObject([{ server: "harbour", address: harbour.url, tool: "tides", arguments: { port: "青岛" } }]);
    expect(harbour.calls).toEqual(["青岛"]);
    expect(harbour.methods.includes("initialize")).toBe(generation === "handshake");
    expect(JSON.stringify([await eventsOf(run), await mock.requests()])).not.toContain(TOKEN);

    expect((await agent.ask("/tools Which berths are free?").result).text).toContain("Berths 4 and 9");
    const failed = await agent.ask("/tools harbour__tides Atlantis", { approve: () => true }).result;
    expect(failed).toMatchObject({ status: "failed", error: expect.stringContaining("no such port") });
  });

  test(`a ${generation} call whose connection breaks is not repeated unasked, though its tool is allowed`, async ({ mock, mcp }) => {
    const harbour = Object.assign(await mcp(generation), { hangs: true });
    const agent = await createAgent({ settings: await mock.settings({ mcp: [harbour.settings({ allow: ["tides"] })] }) });
    await mock.script({ times: 2, calls: [{ name: "harbour__tides", arguments: { port: "Brest" } }] });
    const requests = [];
    const run = agent.ask("/tools Book Brest", { approve: (request) => !requests.push(request) });
    await expect.poll(() => harbour.calls).toEqual(["Brest"]);
    harbour.http.closeAllConnections();
    expect((await run.result).status).toBe("failed");
    expect([requests.map(({ interrupted }) => interrupted), harbour.calls]).toEqual([[true], ["Brest"]]);
  });
}

test("an MCP server that refuses or is down is named, and a private question reaches none", async ({ mock, mcp }) => {
  const harbour = await mcp();
  const ask = async (server, question, options) => {
    const documents = [{ name: "tides.md", text: "Spring tides come at the new moon and the full moon." }];
    return (await createAgent({ settings: await mock.settings({ mcp: [server] }), documents })).ask(question, options).result;
  };
  expect((await ask(harbour.settings(), "When do spring tides come?", { sources: { services: [] } })).status).toBe("done");
  expect(harbour.methods).toEqual([]);

  const named = expect.stringContaining("harbour (MCP)");
  expect(await ask(harbour.settings({ apiKey: "wrong" }), "/tools tides")).toMatchObject({ status: "paused", error: named });
  harbour.http.removeAllListeners("request").on("request", (request) => request.destroy());
  expect(await ask(harbour.settings(), "/tools tides")).toMatchObject({ status: "failed", error: named });
});

test("it runs in a page and in a worker", async ({ page, site, mock }) => {
  const serve = (name, body) => site.routes.set(`/own/${name}`, (_, response) => response.writeHead(200, { "content-type": mediaType(name) }).end(body));
  for (const name of readdirSync(PACKAGE)) serve(name, readFileSync(join(PACKAGE, name)));
  serve("page.html", '<!doctype html><link rel="icon" href="data:,">');
  serve(
    "job.js",
    `import { createAgent } from "./index.js";
    const tool = { ...${JSON.stringify(tides())}, call: () => "This tool ran in a " + self.constructor.name + "." };
    const agent = await createAgent({ settings: ${JSON.stringify(await mock.settings())}, tools: [tool] });
    export const { text } = await agent.ask("/tools tides Brest").result;
    postMessage(text);`,
  );
  await page.goto(`${site.origin}/own/page.html`);
  expect(await page.evaluate(async () => (await import("./job.js")).text)).toContain("This tool ran in a Window");
  const inWorker = () => new Promise((resolve) => (new Worker("job.js", { type: "module" }).onmessage = ({ data }) => resolve(data)));
  expect(await page.evaluate(inWorker)).toContain("This tool ran in a DedicatedWorkerGlobalScope");
});

test("each script of the manual runs in a project of its own, prints what it says, and lets Node exit", async ({ mock }, info) => {
  const project = info.outputPath();
  cpSync(PACKAGE, join(project, "node_modules/footnote-agent"), { recursive: true });
  writeFileSync(join(project, "settings.json"), JSON.stringify(await mock.settings()));
  const scripts = ["docs/embedding.md", "docs/tools.md", "web-api/package/README.md"].flatMap((file) => examples(file, "js"));
  expect(scripts.length).toBeGreaterThan(2);
  const guard = new URL("./harness/loopback.js", import.meta.url).href;
  const check = async (script) => {
    const { stdout } = await execute(process.execPath, ["--import", guard, "--input-type=module", "--eval", script], { cwd: project });
    expect(stdout).toContain(/\/\/ Prints: (.*?)…?$/m.exec(script)[1]);
  };
  await Promise.all(scripts.map(check));
});

test("the native example researches a folder with a model, and says what is wrong with bad input", async ({ mock }, info) => {
  const example = join(dirname(process.env.FOOTNOTE_MOCK ?? "target/debug/mock-server"), "examples/research");
  const [settings, empty] = [info.outputPath("settings.json"), info.outputPath("empty")];
  writeFileSync(settings, JSON.stringify(await mock.settings()));
  const { stdout } = await execute(example, ["core/samples", "Compare the market strategies of the three companies", settings]);
  expect(stdout).toMatch(/Alderwick.*\[1\].*Sources/s);
  expect(new Set((await mock.requests()).map(({ service }) => service))).toEqual(new Set(["model"]));

  mkdirSync(empty);
  await expect(execute(example, [empty, "Why?"])).rejects.toThrow("holds no .md or .txt file");
});
