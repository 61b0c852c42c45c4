// axe-core, the keyboard, small screens and reduced motion.

import axe from "axe-core";
import { expect, test } from "./harness/index.js";
import { PLANNED_RUN, ask, expectState, play, task, toggle } from "./harness/page.js";

async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const grave = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  expect(grave.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

async function expectToFit(page) {
  const overflowing = await page.evaluate(() =>
    [...document.querySelectorAll("html, .app, .topbar, .scroller, .composer, [open] > .dialog-body")]
      .filter((box) => box.scrollWidth > box.clientWidth)
      .map((box) => box.className),
  );
  expect(overflowing).toEqual([]);
}

/** Goes through the page's states, calling `check` in each. */
async function tour(page, check) {
  const inDialog = async (name) => {
    await page.getByRole("button", { name, exact: true }).first().click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await check(page);
    await page.keyboard.press("Escape");
  };
  await page.goto("./");
  await page.getByTestId("composer").fill("/");
  await check(page);
  await inDialog("Settings");
  await inDialog("Sources");

  await page.getByLabel("Approve the plan first").check();
  const turn = await ask(page, "Compare the market strategies of the three companies");
  await expectState(turn, "waiting");
  await check(page);
  await page.getByRole("button", { name: "Approve and start" }).click();
  await expectState(turn, "done");
  await toggle(page.getByTestId("task").first());
  await toggle(page.getByTestId("tool-call").first());
  await inDialog("Trace");
  const drawer = page.getByRole("button", { name: "Conversations and library" });
  const hasDrawer = await drawer.isVisible();
  if (hasDrawer) await drawer.click();
  await inDialog("Storage and backup");
  if (hasDrawer) await page.getByRole("button", { name: "Close the sidebar" }).click();
  await page.getByTestId("citation").first().click();
  await expect(page.getByTestId("passage")).toBeVisible();
  await check(page);
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing serious in the ${colorScheme} theme`, async ({ page, backend }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await tour(page, expectAccessible);

    const feed = await backend.watch(page);
    play(feed, PLANNED_RUN.slice(0, 11));
    feed.send("task_completed", { task_id: "a", duration_ms: 9, status: "error" }).send("error", { message: "No." });
    await expect(page.getByTestId("error")).toBeVisible();
    await expectAccessible(page);
  });
}

test("everything fits 360 pixels, with the sidebar as a drawer", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await tour(page, expectToFit);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Conversations and library" }).click();
  await page.getByRole("link", { name: "New conversation" }).click();
  await expect(page.getByRole("navigation")).toBeHidden();
  await expect(page.getByTestId("turn")).toHaveCount(0);
});

test("the keyboard reaches and opens tasks and calls, with a visible focus", async ({ page, backend }) => {
  play(await backend.watch(page), PLANNED_RUN);
  await expectState(page.getByTestId("turn"), "done");
  await page.getByTestId("thinking").getByRole("log").focus();
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await expect(task(page, "Nile").getByRole("button").first()).toHaveAttribute("aria-expanded", "true");
  for (const key of ["Tab", "Space"]) await page.keyboard.press(key);
  await expect(page.getByTestId("tool-call")).toContainText("Arguments");
  await expect(page.locator(":focus")).toHaveCSS("outline-style", "solid");
  await expect(page.getByTestId("turn").getByRole("status").first()).toHaveText("Done");
});

test("nothing moves for a person who asks for reduced motion", async ({ page, backend }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  play(await backend.watch(page), PLANNED_RUN.slice(0, 7));
  await expect(task(page, "Amazon")).toHaveAttribute("data-status", "running");
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});
