// The first visit: what is fetched before the page is usable, and what happens until the rest is there.

import { readSite, timeLoad, versionOf } from "./harness/host.js";
import { expect, test } from "./harness/index.js";
import { ask, expectState } from "./harness/page.js";
import { SITE } from "./harness/site.js";

const REST = "**/split_rest.wasm";
const QUESTION = "/docs How does each company set its prices?";
const files = readSite(SITE);

test.skip(!files.has(`${versionOf(files)}/split_rest.wasm`) && !process.env.CI, "only `cargo xtask dist` splits the module");

/** Holds back the second module until the result is called. */
async function holdRest(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(REST, (route) => released.then(() => route.continue()));
  return release;
}

test("the page is usable after at most 500 KB", async ({ page, host }) => {
  await holdRest(page);
  const { usable } = await timeLoad(page, host.deploy(files));
  await expect(page.getByTestId("library-input")).toBeAttached();
  await expect(page.getByTestId("settings-input")).toBeAttached();
  expect(host.sent.some(({ path, at }) => path.endsWith(".wasm") && at <= usable)).toBe(true);
  // Everything but the second module, so that nothing is missed for being asked for a moment later.
  expect(host.kilobytesUntil(Infinity)).toBeLessThanOrEqual(500);
});

test("a file and a question that come before the agent wait for it", async ({ page }) => {
  const release = await holdRest(page);
  await page.goto("./");
  const buffer = Buffer.from("Kelp grows half a metre in a day.");
  await page.getByTestId("library-input").setInputFiles({ name: "kelp.txt", mimeType: "text/plain", buffer });
  const turn = await ask(page, "/docs How fast does kelp grow?");
  await page.keyboard.press("Enter");
  await expect(page.getByTestId("loading")).toBeVisible();
  release();
  await expectState(turn, "done");
  await expect(page.getByTestId("turn")).toHaveCount(1);
  await expect(page.getByTestId("result")).toContainText("half a metre");
  await expect(page.getByTestId("composer")).toHaveValue("");
  await expect(page.getByTestId("loading")).toHaveCount(0);
});

test("a follow-up that comes before the agent joins its stored conversation", async ({ page }) => {
  await page.goto("./");
  await expectState(await ask(page, "What can you do?"), "done");
  const release = await holdRest(page);
  await page.reload();
  await expect(page).toHaveTitle(/What can you do/);
  await ask(page, QUESTION);
  release();
  await expect(page.getByTestId("turn")).toHaveText([/What can you do/, /set its prices/]);
});

test("a part that fails to load is reported and tried again, and the question is kept", async ({ page, problems }) => {
  await page.route(REST, (route) => route.abort());
  await page.goto("./");
  await ask(page, QUESTION);
  await expect(page.getByRole("alert")).toContainText("could not be loaded");

  // A host that answers every missing file with its front page.
  await page.route(REST, (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
  await expect(page.getByTestId("composer")).toHaveValue(QUESTION);
  await page.getByTestId("composer").press("Enter");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");

  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expectState(page.getByTestId("turn"), "done");
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(problems.splice(0).filter((problem) => !/Failed to (load|fetch)|CompileError/.test(problem))).toEqual([]);
});

test("a host that does not know the type of wasm will do", async ({ page, host }) => {
  const url = host.deploy(files);
  await page.route("**/*.wasm", async (route) => route.fulfill({ response: await route.fetch(), contentType: "text/plain" }));
  await page.goto(url);
  await expectState(await ask(page, "What can you do?"), "done");
  await expect(page.getByText("has not loaded yet")).toHaveCount(0);
});

test("a page whose files are not on the host says so", async ({ page, host }) => {
  await page.goto(host.deploy(new Map([["index.html", files.get("index.html")]])));
  await expect(page.getByText("has not loaded yet")).toBeVisible();
});
