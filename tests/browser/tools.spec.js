// MCP servers and calculations in the page.

import axe from "axe-core";
import { examples } from "./harness/manual.js";
import { GENERATIONS, TOKEN, expect, test } from "./harness/mcp.js";
import { ask, expectState } from "./harness/page.js";

const press = (scope, name) => scope.getByRole("button", { name, exact: true }).first().click();

async function expectAccessibleAndNarrow(page, part) {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.evaluate(axe.source);
  expect(await part.evaluate(async (node) => (await window.axe.run(node)).violations.map(({ id }) => id))).toEqual([]);
  expect(await part.evaluate((node) => node.scrollWidth <= node.clientWidth)).toBe(true);
  await page.setViewportSize({ width: 1440, height: 900 });
}

for (const generation of GENERATIONS) {
  test(`a ${generation} server is set up in Settings, called with leave, and cited`, async ({ page, mcp, problems }) => {
    const harbour = await mcp(generation);
    await page.goto("./");
    await press(page, "Settings");
    const servers = page.getByTestId("mcp-servers");
    await press(servers, "Add a server");
    await servers.getByLabel("Address").fill(harbour.url);
    await press(servers, "List its tools");
    await expect(servers.getByRole("status")).toContainText("did not accept the API key");
    await servers.getByLabel("Token").fill(TOKEN);
    await press(servers, "List its tools");
    await servers.getByLabel("Allow berths.list without asking").check();
    await expectAccessibleAndNarrow(page, servers);
    await press(page, "Save");
    await expect(page.getByTestId("settings-problem")).toContainText("MCP server 1: “Name”");
    await servers.getByLabel("Name").fill("harbour");
    await press(page, "Save");

    const turn = await ask(page, "/tools harbour__tides Brest");
    await expectState(turn, "waiting");
    await expect(turn.getByTestId("permission")).toContainText(new RegExp(`tides.*${harbour.url}.*"port": "Brest"`, "s"));
    await expectAccessibleAndNarrow(page, turn.getByTestId("permission"));
    expect(harbour.calls).toEqual([]);
    await press(turn, "Allow once");
    await expectState(turn, "done");
    await turn.getByTestId("citation").first().click();
    await expect(page.getByTestId("passage").locator("mark").first()).toContainText("High water in Brest is at 14:05");
    await expect(page.getByTestId("passage")).toContainText('{"port":"Brest"}');
    expect(await page.locator("body").innerText()).not.toContain(TOKEN);
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(TOKEN);

    await expect(await ask(page, "/tools Which berths are free?")).toContainText("Berths 4 and 9 are free");
    // The browser logs the preflight by which an older server turns the newer headers away.
    const others = problems.splice(0).filter((problem) => generation !== "handshake" || !problem.includes("header field mcp-method"));
    expect(others).toEqual([]);
  });
}

test("a refusal sends nothing, and leave for always outlasts a reload but not a new address", async ({ page, mock, mcp }) => {
  const harbour = await mcp();
  await page.goto("./");
  await mock.connect(page, { mcp: [harbour.settings()] });
  const turn = await ask(page, "/tools harbour__tides Brest");
  await press(turn, "Refuse");
  await expect(turn.getByTestId("error")).toContainText("was not allowed");
  await press(await ask(page, "/tools harbour__tides Cork"), "Always allow this tool");
  await expectState(turn, "done");
  await page.reload();
  await expectState(turn, "done");
  await expect(await ask(page, "/tools harbour__tides Vigo")).toContainText("High water in Vigo");
  expect(harbour.calls).toEqual(["Cork", "Vigo"]);

  await press(page, "Settings");
  const servers = page.getByTestId("mcp-servers");
  await expect(servers.getByLabel("Allow tides without asking")).toBeChecked();
  await servers.getByLabel("Address").fill(`${harbour.url}/other`);
  await expect(servers.getByRole("checkbox")).toHaveCount(0);
  await expect(servers.getByLabel("Token")).toHaveValue("");
});

test("a call that a reload cut off is asked about, though the manual's settings allow its tool", async ({ page, mock, mcp }) => {
  const harbour = Object.assign(await mcp(), { hangs: true });
  const [server] = JSON.parse(examples("docs/tools.md", "json")[0]).mcp;
  await page.goto("./");
  await mock.connect(page, { mcp: [{ ...server, baseUrl: harbour.url, apiKey: TOKEN }] });
  const turn = await ask(page, "/tools harbour__tides Brest");
  await expect.poll(() => harbour.calls).toEqual(["Brest"]);
  harbour.hangs = false;
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await press(page, "Resume");
  await expect(turn.getByTestId("permission").getByText("may have taken effect")).toBeVisible();
  expect(harbour.calls).toEqual(["Brest"]);
  await press(turn, "Allow once");
  await expectState(turn, "done");
  expect(harbour.calls).toEqual(["Brest", "Brest"]);
});

test.describe("a calculation", () => {
  test.use({ serviceWorkers: "block" });

  test("loads its engine on first use, is cited with its code, and leaves no worker", async ({ page, context }) => {
    const fetched = [];
    context.on("request", (request) => request.url().endsWith("quickjs.wasm") && fetched.push(request));
    await page.goto("./");
    await expectState(await ask(page, "Hello"), "done");
    expect(fetched).toEqual([]);

    const [question] = examples("docs/tools.md", "text");
    const turn = await ask(page, question.trim());
    await expect(turn.getByTestId("result")).toContainText("After 10 years it is 1628.89");
    await turn.getByTestId("citation").first().click();
    await expect(page.getByTestId("passage")).toContainText("1000 * 1.05 ** 10");
    expect(fetched).toHaveLength(1);
    await expect.poll(() => page.workers().filter((worker) => worker.url().includes("calculator"))).toEqual([]);
  });

  test("reaches nothing of the host, keeps nothing, and is held to its limits", async ({ page, mock }) => {
    await page.goto("./");
    await mock.connect(page);
    const outputs = async (programs) => {
      await mock.script({ calls: programs.map((code) => ({ name: "calculate", arguments: { code } })) });
      await mock.script({ hold: "end", calls: [] });
      const before = (await mock.requests()).length;
      await ask(page, "/tools Work it out");
      await expect.poll(async () => (await mock.requests()).length, { timeout: 60_000 }).toBe(before + 2);
      await page.getByTestId("stop").click();
      const { body } = (await mock.requests()).at(-1);
      const { messages } = typeof body === "string" ? JSON.parse(body) : body;
      return messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    };
    const host = ["fetch", "XMLHttpRequest", "WebSocket", "indexedDB", "caches", "localStorage", "postMessage", "importScripts", "std", "os"];
    const rounds = [
      {
        [`globalThis.kept = 1; "Found: " + ${JSON.stringify(host)}.filter((name) => name in globalThis).length`]: "Found: 0",
        "console.log('总计', 2n ** 70n); return { ratio: 1 / 0 }": /总计 1180591620717411303424\s+{"ratio":"Infinity"}/,
        "1 +": "SyntaxError",
        "let quiet = 1;": "no result",
        "'x'.repeat(1e6)": "over 20000 characters",
        "(async () => 1)()": "Nothing can be awaited",
      },
      {
        "'Kept: ' + typeof kept": "Kept: undefined",
        "const all = []; for (;;) all.push(new Uint8Array(1 << 20));": "64 MB",
        "(function deeper() { deeper(); })()": "stack",
        "for (;;) {}": "stopped after 5 s",
      },
    ];
    for (const round of rounds) {
      expect(await outputs(Object.keys(round))).toEqual(Object.values(round).map((part) => expect.stringMatching(part)));
    }
  });
});
