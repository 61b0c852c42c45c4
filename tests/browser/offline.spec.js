// The service worker: installing, working offline, and updates.

import { nextVersion, readSite, versionOf } from "./harness/host.js";
import { expect, test } from "./harness/mock.js";
import { ask, expectState } from "./harness/page.js";
import { SITE } from "./harness/site.js";

/** Fetched when the first formula is shown. */
const LAZY = "vendor/temml.min.js";
const first = readSite(SITE);
const second = nextVersion(first, LAZY, "\n;globalThis.isSecond = true;");

test.use({ serviceWorkers: "allow" });

/** Loads the page, and gives its version. */
async function visit(page, url) {
  await page.goto("about:blank");
  await page.goto(url);
  await expect(page.locator("[data-loaded]")).toBeVisible();
  return (await page.locator("script[type=module]").getAttribute("src")).split("/")[0];
}

/** Visits, and waits until the site is stored. */
async function install(page, url) {
  await visit(page, url);
  const controller = () => page.evaluate(() => navigator.serviceWorker.controller?.scriptURL);
  await expect.poll(controller, { timeout: 60_000 }).toBe(`${url}service-worker.js`);
}

/** Has the browser look for an update, as it does after each visit, and gives the new worker's fate. */
function update(page) {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(worker.state)) {
      await new Promise((changed) => (worker.onstatechange = changed));
    }
    return worker.state;
  });
}

const cacheNames = (page) => page.evaluate(() => caches.keys());

test("after one visit the app can be installed, and the whole demo works offline", async ({ page, context, host }) => {
  const url = host.deploy(first);
  await page.addInitScript(() => addEventListener("footnote-loaded", () => (globalThis.loadedAt = Date.now())));
  await install(page, url);
  const loadedAt = await page.evaluate(() => globalThis.loadedAt);
  expect(host.sent.find(({ path }) => path.endsWith("service-worker.js")).at).toBeGreaterThanOrEqual(loadedAt);
  const devtools = await context.newCDPSession(page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  host.isDown = true;
  await context.setOffline(true);
  await visit(page, `${url}?from=a-link`);
  await expectState(await ask(page, "Compare the market strategies of the three companies"), "done");
  await page.getByTestId("citation").first().click();
  await expect(page.getByTestId("passage").locator("mark").first()).toBeVisible();
  await visit(page, url);
  await expectState(await ask(page, "/sql Which artist has the most albums?"), "done");
  await expect(page.getByTestId("citation").first()).toBeVisible();

  const needed = [...first.keys()].filter((name) => name.startsWith("app-"));
  const sizes = await page.evaluate((names) => Promise.all(names.map(async (name) => (await (await fetch(name)).blob()).size)), needed);
  expect(sizes).toEqual(needed.map((name) => first.get(name).length));
});

test("an update leaves a run and its tab's files alone, and the old version goes with its last tab", async ({ page, context, host, mock }) => {
  const url = host.deploy(first);
  await install(page, url);
  await mock.connect(page);
  await mock.script({ text: "It is $$a^2 + b^2$$ in all.", hold: "answer" });
  const answered = [];
  page.on("response", (response) => response.url().startsWith(mock.url) && answered.push(response.fromServiceWorker()));
  const turn = await ask(page, "/quick What is the sum?");
  await expect.poll(() => mock.requests()).not.toEqual([]);

  host.deploy(second);
  expect(await update(page)).toBe("activated");
  const other = await context.newPage();
  expect(await visit(other, url)).toBe(versionOf(second));
  await mock.release("answer");
  await expectState(turn, "done");
  await expect(page.locator("math")).toBeVisible();
  expect(await page.evaluate(() => globalThis.isSecond)).toBeUndefined();
  expect(answered).toEqual([false]);
  expect(await cacheNames(other)).toHaveLength(2);

  const conversation = page.url();
  await page.close();
  await visit(other, conversation);
  await expect(other.locator("math")).toBeVisible();
  expect(await other.evaluate(() => globalThis.isSecond)).toBe(true);
  await expect.poll(() => cacheNames(other)).toEqual([expect.stringContaining(versionOf(second))]);
});

test("a half-deployed or stale host changes nothing until it has the whole new version", async ({ page, host }) => {
  host.headers = { "cache-control": "max-age=86400" };
  const url = host.deploy(first);
  await install(page, url);

  const lazy = `${versionOf(second)}/${LAZY}`;
  const faults = [
    ["index.html", first.get("index.html")],
    [lazy, undefined],
    [lazy, second.get(lazy).subarray(0, 1000)],
  ];
  for (const [name, bytes] of faults) {
    host.deploy(new Map([...second, [name, bytes]]));
    // Else a file that an earlier try has stored would not be asked for.
    await page.evaluate((name) => caches.delete(name), `footnote ${url} ${versionOf(second)}`);
    expect(await update(page)).toBe("redundant");
  }
  expect(await visit(page, url)).toBe(versionOf(first));

  host.deploy(second);
  await expect.poll(async () => (await update(page)) && visit(page, url)).toBe(versionOf(second));
});

test("two copies on one origin keep their own versions, even one inside the other", async ({ page, host }) => {
  const urls = [host.deploy(first, "/"), host.deploy(second, "/a%20b/c/")];
  for (const url of urls) await install(page, url);
  host.isDown = true;
  for (let round = 0; round < 2; round++) {
    expect(await visit(page, urls[0])).toBe(versionOf(first));
    expect(await visit(page, urls[1])).toBe(versionOf(second));
  }
});

test("a service under the site's own path is left alone, and evicted files are stored again", async ({ page, host }) => {
  const url = host.deploy(new Map([...first, ["v1/models", Buffer.from("[]")]]));
  await install(page, url);
  const response = page.waitForResponse("**/v1/models");
  await page.evaluate(() => fetch("v1/models"));
  expect((await response).fromServiceWorker()).toBe(false);

  await page.evaluate(async () => caches.delete((await caches.keys())[0]));
  await visit(page, url);
  await expect.poll(() => page.evaluate(async () => Boolean(await caches.match("index.html")))).toBe(true);
});

test("with the header of `cargo xtask serve`, a new build shows at the first reload", async ({ page, host }) => {
  host.headers = { "footnote-preview": "1" };
  const url = host.deploy(first);
  await install(page, url);
  host.isDown = true;
  expect(await visit(page, url)).toBe(versionOf(first));
  host.isDown = false;
  host.deploy(second);
  expect(await visit(page, url)).toBe(versionOf(second));
});
