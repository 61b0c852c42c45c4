// Having one section of a finished report rewritten, or researched further.

import { expect, test } from "./harness/mock.js";
import { ask, expectState } from "./harness/page.js";

const sections = (page) => page.locator(".section");

test.beforeEach(async ({ page, mock }) => {
  await page.goto("./");
  await mock.connect(page);
  await expectState(await ask(page, "/research Compare the market strategies of the three companies"), "done");
});

async function revise(section, button, instruction) {
  await section.getByRole("button", { name: button }).click();
  await expect(section.getByRole("textbox")).toBeFocused();
  await section.getByRole("textbox").fill(instruction);
  await section.getByRole("textbox").press("Enter");
}

test("a rewrite replaces one section, whose old text stays until then, and keeps the rest", async ({ page, mock }) => {
  const [section, other] = [sections(page).nth(1), sections(page).nth(2)];
  const [old, kept] = await Promise.all([section, other].map((part) => part.locator(".prose").elementHandle()));
  const words = () => kept.$$eval(".claim", (claims) => claims.map((claim) => claim.textContent));
  const before = await words();

  await mock.script({ contains: "Mention the weather", text: "It rained for 417 days.", hold: "writer" });
  await revise(section, "Rewrite", "Mention the weather");
  await expectState(page.getByTestId("turn"), "running");
  expect(await old.isVisible()).toBe(true);
  await expect(section.getByRole("heading").first()).toBeFocused();

  await mock.release("writer");
  await expect(section.locator(".claim")).toHaveText(["It rained for 417 days."]);
  await expect(section.getByTestId("citation")).toHaveAttribute("data-verdict", "unsupported");
  expect(await kept.isVisible()).toBe(true);
  expect(before).not.toEqual([]);
  expect(await words()).toEqual(before);
});

test("researching further runs a task for what was asked", async ({ page }) => {
  await revise(sections(page).nth(1), "Research further", "Find its pricing");
  await expect(page.getByTestId("task").filter({ hasText: "Find its pricing" })).toHaveAttribute("data-status", "completed");
  await expectState(page.getByTestId("turn"), "done");
  await expect(sections(page).nth(1).getByTestId("citation").first()).toBeVisible();
});
