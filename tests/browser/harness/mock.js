// Adds the fixture `mock`: a fresh mock model and search server. Its rules are in tests/src/mock.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test as base, expect } from "./index.js";

export { expect };

/** Gives the page a settings file. `content` is text, or a value to write as JSON. */
export function importSettings(page, content) {
  const buffer = Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
  const file = { name: "settings.json", mimeType: "application/json", buffer };
  return page.getByTestId("settings-input").setInputFiles(file);
}

class Mock {
  constructor(url, server) {
    this.url = url;
    this.stop = () => server.kill();
  }

  /** Settings that point at this server, with changes. `search` names the services to keep. */
  async settings({ protocol = "openai-chat", model = {}, search = ["tavily"], ...rest } = {}) {
    const all = await this.#control(`settings?protocol=${protocol}`);
    const kept = all.search.filter(({ service }) => search.includes(service));
    return { ...all, model: { ...all.model, ...model }, search: kept, ...rest };
  }

  /** Imports those settings into a page that has no keys yet. */
  async connect(page, changes = {}) {
    await importSettings(page, await this.settings(changes));
    await expect(page.getByTestId("settings-imported")).toBeAttached();
  }

  script(rule) {
    return this.#control("script", rule);
  }

  pages(pages) {
    return this.#control("pages", pages);
  }

  release(name) {
    return this.#control(`release/${name}`, {});
  }

  requests() {
    return this.#control("requests");
  }

  tally() {
    return this.#control("tally");
  }

  async #control(path, body) {
    const options = body && { method: "POST", body: JSON.stringify(body) };
    const response = await fetch(`${this.url}/mock/${path}`, options);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
}

/** Starts a mock server with these command-line options. */
export async function startMock(...options) {
  const program = process.env.FOOTNOTE_MOCK ?? "target/debug/mock-server";
  const server = spawn(program, options, { stdio: ["ignore", "pipe", "inherit"] });
  await once(server, "spawn");
  const [url] = await once(createInterface(server.stdout), "line");
  return new Mock(url, server);
}

export const test = base.extend({
  mock: async ({}, use) => {
    const mock = await startMock();
    await use(mock);
    mock.stop();
  },
});
