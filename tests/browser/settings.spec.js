// The settings panel, the settings file, and where keys are kept.

import { readFile } from "node:fs/promises";
import { expect, importSettings, test } from "./harness/mock.js";
import { ask, expectState } from "./harness/page.js";

const press = (scope, name) => scope.getByRole("button", { name, exact: true }).first().click();
const storage = (page, kind) => page.evaluate((kind) => JSON.stringify({ ...window[kind] }), kind);

/** Opens the panel, and returns the main model's part of it. */
async function openModel(page) {
  await press(page, "Settings");
  return page.getByTestId("settings-model");
}

test.beforeEach(({ page }) => page.goto("./"));

test("a provider, a key and one click leave the demo", async ({ page }) => {
  const model = await openModel(page);
  await model.getByLabel("Provider").selectOption("Anthropic");
  await model.getByLabel("API key").fill("sk-typed");
  await press(page, "Save");

  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(page.getByTestId("demo-badge")).toHaveCount(0);
  await expect(page.locator(".model-name")).toContainText("claude");
});

test("a server is tested, listed and used from the form", async ({ page, mock }) => {
  const { baseUrl, apiKey } = (await mock.settings()).model;
  const model = await openModel(page);
  await model.getByLabel("Provider").selectOption("Another server");
  await model.getByLabel("Address").fill(baseUrl);
  await model.getByLabel("API key").fill("sk-0000wrong0000");
  await press(model, "Test connection");
  await expect(model).toContainText("did not accept the API key");

  await model.getByLabel("API key").fill(apiKey);
  await expect(model).not.toContainText("did not accept");
  await press(model, "List models");
  await expect(model.getByLabel("Model name")).toHaveValue("mock");
  await expect(model.getByLabel("Context window")).toHaveValue("64000");
  await expect(model.getByLabel("Output (US$")).toHaveValue("8");
  await press(model, "Test connection");
  await expect(model).toContainText("Connected");

  await press(page, "Save");
  await mock.script({ text: "Because of the Moon." });
  await expect(await ask(page, "/quick Why are there tides?")).toContainText("Because of the Moon.");
});

test("a search service is tested from the form", async ({ page, mock }) => {
  await mock.connect(page);
  await press(page, "Settings");
  const tavily = page.getByRole("dialog").getByRole("listitem").filter({ hasText: "Tavily" });
  await press(tavily, "Test connection");
  await expect(tavily).toContainText("Connected.");
  await tavily.getByLabel("API key").fill("tvly-0000wrong");
  await press(tavily, "Test connection");
  await expect(tavily).toContainText("Tavily did not accept the API key");
});

test("the form refuses what cannot work, in its own words", async ({ page }) => {
  const model = await openModel(page);
  await model.getByLabel("Provider").selectOption("Ollama");
  await press(page, "Save");
  await expect(page.getByRole("alert")).toContainText("“Model name” is missing");
  await model.getByLabel("Provider").selectOption("Groq");
  await press(page, "Save");
  await expect(page.getByRole("alert")).toContainText("Groq needs an API key");

  await press(page, "Cancel");
  await expect(page.getByTestId("demo-badge")).toBeVisible();
});

test("a saved key does not follow an address that is edited, or another provider", async ({ page, mock }) => {
  await mock.connect(page);
  const model = await openModel(page);
  await expect(model.getByLabel("API key")).not.toHaveValue("");
  await model.getByLabel("Address").fill(`${mock.url}/elsewhere`);
  await expect(model.getByLabel("API key")).toHaveValue("");

  await model.getByLabel("API key").fill("sk-typed");
  await model.getByLabel("Provider").selectOption("Groq");
  await expect(model.getByLabel("API key")).toHaveValue("");
});

test("keys last for the tab unless remembered, and one action forgets all", async ({ page, context, mock }) => {
  const { apiKey } = (await mock.settings()).model;
  await mock.connect(page);
  expect(await storage(page, "localStorage")).not.toContain(apiKey);
  await page.reload();
  await expect((await openModel(page)).getByLabel("API key")).toHaveValue(apiKey);
  const other = await context.newPage();
  await other.goto("./");
  await expect((await openModel(other)).getByLabel("API key")).toHaveValue("");

  await page.getByLabel("Remember keys").check();
  await press(page, "Save");
  await other.reload();
  await expect((await openModel(other)).getByLabel("API key")).toHaveValue(apiKey);

  other.once("dialog", (question) => question.accept());
  await press(other, "Forget all settings and keys");
  for (const tab of [page, other]) {
    await expect(tab.getByTestId("demo-badge")).toBeAttached();
    const kept = (await storage(tab, "localStorage")) + (await storage(tab, "sessionStorage"));
    expect(kept).not.toMatch(/footnote\.(keys|settings)/);
  }
});

test("a tab follows what another saves, so that its own save undoes nothing", async ({ page, context, mock }) => {
  const { apiKey } = (await mock.settings()).model;
  const older = await context.newPage();
  await older.goto("./");
  await mock.connect(page);
  const remember = async (isOn) => {
    await openModel(page);
    await page.getByLabel("Remember keys").setChecked(isOn);
    await press(page, "Save");
    await openModel(older);
    await expect(older.getByLabel("Remember keys")).toBeChecked({ checked: isOn });
    await expect(older.getByTestId("settings-model").getByLabel("API key")).toHaveValue(apiKey);
    await older.getByTestId("settings-model").getByLabel("Model name").fill(`model-${isOn}`);
    await press(older, "Save");
    await expect(page.locator(".model-name")).toContainText(`model-${isOn}`);
    expect((await storage(older, "localStorage")).includes(apiKey)).toBe(isOn);
  };
  await remember(true);
  await remember(false);
});

test("with keys stored, an import shows its changes, waits, and takes no key along", async ({ page, mock }) => {
  await mock.connect(page);
  const moved = await mock.settings({ model: { baseUrl: `${mock.url}/moved/v1`, apiKey: "" } });
  const consent = page.getByRole("dialog", { name: "Import these settings?" });
  await importSettings(page, moved);
  await expect(consent.getByRole("row", { name: /model.baseUrl/ })).toContainText("/moved/v1");
  await expect(consent).not.toContainText(moved.search[0].apiKey);
  await press(consent, "Cancel");
  await expectState(await ask(page, "/quick Hello"), "done");

  await importSettings(page, moved);
  await press(consent, "Import");
  await expectState(await ask(page, "/quick Hello again"), "failed");
  const last = (await mock.requests()).at(-1);
  expect([last.service, last.headers.authorization]).toEqual(["moved", undefined]);
});

test("a bad file is refused with its cause, and changes nothing", async ({ page }) => {
  const problem = page.getByTestId("settings-problem");
  await importSettings(page, "{ model");
  await expect(problem).toContainText("line 1");
  await importSettings(page, { model: { protocol: "openai" } });
  await expect(problem).toContainText("model.protocol must be one of");
  await expect(page.getByTestId("demo-badge")).toBeVisible();
});

test("an export holds the settings and no key", async ({ page, mock }) => {
  await mock.connect(page);
  await press(page, "Settings");
  const download = page.waitForEvent("download");
  await press(page, "Export without keys");
  const { model, search } = JSON.parse(await readFile(await (await download).path(), "utf8"));
  expect([model.baseUrl, model.apiKey, search[0].apiKey]).toEqual([`${mock.url}/v1`, "", ""]);
});

test("stored settings of a later format are reported and left alone", async ({ page }) => {
  await page.evaluate(() => localStorage.setItem("footnote.settings", '{"version":2,"settings":{}}'));
  await page.reload();
  await expect(page.getByTestId("settings-problem")).toContainText("could not be read");
  expect(await storage(page, "localStorage")).toContain('\\"version\\":2');
});
