// Watching another backend, and reconnecting to it.

import { expect, test } from "./harness/index.js";
import { PLANNED_RUN, expectState, play, toggle } from "./harness/page.js";

const watch = (page, url) => page.goto(`./#/watch?url=${encodeURIComponent(url)}`);

/** All that the finished turn says, with its tasks open. */
async function everythingShown(page) {
  await expectState(page.getByTestId("turn"), "done");
  for (const node of await page.getByTestId("task").all()) await toggle(node);
  await expect(page.getByTestId("tool-call")).toHaveCount(2);
  return Promise.all(["thinking", "task-tree", "result"].map((layer) => page.getByTestId(layer).textContent()));
}

for (const replaysAll of [false, true]) {
  const server = replaysAll ? "starts again" : "resumes";
  test(`a stream cut at every event ends as an uncut one, where the server ${server}`, async ({ page, backend }) => {
    play(await backend.watch(page), PLANNED_RUN);
    const uncut = await everythingShown(page);

    const feed = await backend.watch(page);
    feed.replaysAll = replaysAll;
    for (const [place, [event, data]] of PLANNED_RUN.slice(0, -1).entries()) {
      feed.send(event, data);
      feed.write(`id: ${place + 2}\nevent: text_delta\ndata: {"text":"half`);
      feed.cut();
      await expect.poll(() => feed.connections.length).toBe(place + 2);
      expect(feed.connections.at(-1)).toBe(String(place + 1));
      await expectState(page.getByTestId("turn"), "running");
      await expect(page.getByTestId("turn").locator(".notice")).toHaveCount(0);
    }
    feed.send("done");
    expect(await everythingShown(page)).toEqual(uncut);
  });
}

test("watching stops at done", async ({ page, backend }) => {
  await page.clock.install();
  const feed = await backend.watch(page);
  feed.send("text_delta", { text: "Before." }).send("done").send("text_delta", { text: "After." });
  await expectState(page.getByTestId("turn"), "done");
  feed.cut();
  await page.clock.runFor(600_000);
  await expect(page.getByTestId("result")).not.toContainText("After.");
  expect(feed.connections).toEqual([null]);
});

test("another origin is contacted only after a click", async ({ page, backend }) => {
  const feed = backend.open().send("text_delta", { text: "From afar." }).send("done");
  const foreign = feed.url.replace("127.0.0.1", "localhost");
  await watch(page, foreign);
  await expect(page.getByText(foreign)).toBeVisible();
  expect(feed.connections).toEqual([]);
  await page.getByRole("button", { name: "Connect and watch" }).click();
  await expect(page.getByTestId("result")).toContainText("From afar.");
});

test("the address may be escaped wholly, in part or not at all", async ({ page, backend }) => {
  const spellings = [encodeURIComponent, (url) => url.replaceAll(":", "%3A"), (url) => url];
  for (const [place, spell] of spellings.entries()) {
    const feed = backend.open().send("text_delta", { text: `Stream ${place}` });
    await page.goto(`./#/watch?url=${spell(`${feed.url}?a=1&b=2`)}`);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(`${feed.url}?a=1&b=2`);
    await expect(page.getByTestId("result")).toHaveText(`Stream ${place}`);
  }
});

test("a long outage is told, and watching goes on after it", async ({ page, backend, site }) => {
  const feed = await backend.watch(page);
  feed.send("text_delta", { text: "Before, " });
  site.routes.set(feed.path, (_, response) => response.writeHead(503).end());
  feed.cut();
  await expect(page.getByText("out of reach")).toBeVisible();
  site.routes.set(feed.path, feed.handle);
  await expect(page.getByText("out of reach")).toHaveCount(0);
  feed.send("text_delta", { text: "after." });
  await expect(page.getByTestId("result")).toHaveText("Before, after.");
});

test("an address that is no stream gives a clear error", async ({ page, site }) => {
  await watch(page, "javascript:alert(1)");
  await expect(page.getByTestId("error")).toContainText("nothing to watch");
  await watch(page, `${site.origin}/missing`);
  await expect(page.getByTestId("turn").getByTestId("error")).toContainText("HTTP 404");
  await watch(page, site.url);
  await expect(page.getByTestId("turn").getByTestId("error")).toContainText("text/event-stream");
  await expectState(page.getByTestId("turn"), "failed");
});

test("a backend that hangs up after an error has failed", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("error", { message: "The worker died." }).cut();
  await expect.poll(() => feed.connections.length).toBe(2);
  feed.cut();
  await expectState(page.getByTestId("turn"), "failed");
  await expect(page.getByTestId("error")).toContainText("The worker died.");
});
