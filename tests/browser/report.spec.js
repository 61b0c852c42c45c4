// A report's sections, citations and doubts.

import axe from "axe-core";
import { expect, test } from "./harness/index.js";
import { announce, deliver, KETTLES, QUOTED, section } from "./harness/report.js";

const marker = (page, verdict) => page.locator(`[data-testid=citation][data-verdict=${verdict}]`);

test("sections stand in order, and a draft is marked as unchecked", async ({ page, backend }) => {
  const feed = announce(await backend.watch(page), KETTLES);
  const sections = page.locator(".section");
  feed.send("draft", { section: 1, text: "Fast [s1p1]. Faster [s1" });
  feed.send("section", { section: 2, content: KETTLES.sections[1] });
  await expect(sections.getByRole("heading")).toHaveText(["Speed", "Price", "Wear", "Choice"]);
  await expect(sections.first()).toContainText("Draft: not checked yet");
  await expect(sections.first().locator(".prose")).toHaveText("Fast. Faster");
  await expect(marker(page, "located")).toHaveText("1");

  await marker(page, "located").focus();
  feed.send("section", { section: 1, content: KETTLES.sections[0] });
  await expect(sections.first()).not.toContainText("Draft");
  await expect(marker(page, "located")).toHaveText("2");
  await expect(marker(page, "located")).toBeFocused();
});

test("very long sections are drawn whole and in order, with every marker", async ({ page, backend }) => {
  const paper = KETTLES.sources.at(-1);
  const sentences = Array.from({ length: 200 }, (_, at) => `Kettle ${at} boiled${" and boiled".repeat(8)}.`);
  const claims = sentences.map((words) => [words, "supported", [[paper, QUOTED]]]);
  const sections = ["One", "Two"].map((heading) => section(heading, sentences.join("\n\n"), claims));
  deliver(await backend.watch(page), { ...KETTLES, sections });

  await expect(page.locator(".claim")).toHaveText([...sentences, ...sentences]);
  await expect(page.locator("[aria-busy]")).toHaveCount(0);
  await marker(page, "supported").last().click();
  await expect(page.getByTestId("passage")).toContainText(sentences.at(-1));
});

test("a reader keeps their place when a very long draft is replaced by its checked text", async ({ page, backend }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  const text = Array.from({ length: 200 }, (_, at) => `Kettle ${at} boiled${" and boiled".repeat(12)}.`).join("\n\n");
  const feed = announce(await backend.watch(page), KETTLES).send("draft", { section: 1, text });
  const paragraph = page.getByText("Kettle 170 boiled");
  await expect(page.getByText("Kettle 199 boiled")).toBeInViewport();
  await paragraph.evaluate((element) => element.scrollIntoView({ block: "center" }));
  await expect(page.getByRole("button", { name: "Go to the end" })).toBeVisible();

  feed.send("section", { section: 1, content: section("Speed", text) });
  await expect(page.locator(".draft, [aria-busy]")).toHaveCount(0);
  await expect(paragraph).toBeInViewport();
});

test("what a stopped run left unfinished says so", async ({ page, backend }) => {
  announce(await backend.watch(page), KETTLES)
    .send("section", { section: 1, content: { ...KETTLES.sections[0], incomplete: true } })
    .send("draft", { section: 2, text: "Cheap" })
    .send("status", { state: "cancelled", way: "research" })
    .send("done");
  await expect(page.locator(".section")).toContainText([
    "This section is incomplete",
    "Unfinished draft: not checked",
    "This section was not written.",
  ]);
});

test.describe("a finished report", () => {
  test.beforeEach(async ({ page, backend }) => {
    deliver(await backend.watch(page), KETTLES);
    await expect(page.getByTestId("turn")).toHaveAttribute("data-state", "done");
  });

  test("opens exactly the stored words, in context, with their source", async ({ page }) => {
    await marker(page, "supported").click();
    const pane = page.getByTestId("passage");
    expect(await pane.locator("mark").textContent()).toBe(QUOTED);
    for (const words of [
      "Kettles boil in 90 seconds on average.",
      "A model judged that the passage supports this sentence.",
      "twelve kettles in one kitchen",
      "2024-03-09",
      "Only the abstract was read",
    ]) {
      await expect(pane).toContainText(words);
    }
    await expect(pane.getByRole("link")).toHaveAttribute(
      "href",
      /^https:\/\/doi\.org\/10\.1000\/tea#:~:text=Water%20boiled/,
    );
  });

  test("gives each source of a sentence a marker, and an inference its premises", async ({ page }) => {
    await expect(marker(page, "inference")).toHaveText(["1", "2"]);
    await marker(page, "inference").last().click();
    await expect(page.getByTestId("passage")).toContainText("Its premises");
    await expect(page.getByTestId("passage").locator("mark")).toContainText(["The Arrow", "Water"]);
  });

  test("previews a quotation on hover and on focus", async ({ page }) => {
    await marker(page, "located").hover();
    await expect(page.getByRole("tooltip")).toContainText("The Arrow costs $25");
    await expect(page.getByRole("tooltip")).toBeInViewport({ ratio: 1 });
    await page.mouse.move(0, 0);
    await expect(page.getByRole("tooltip")).toBeHidden();

    await marker(page, "contradicted").focus();
    await expect(marker(page, "contradicted")).toHaveAccessibleDescription(/did not leak/);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("tooltip")).toBeHidden();
  });

  test("takes the keyboard to the pane and back", async ({ page }) => {
    await marker(page, "contradicted").press("Enter");
    await expect(page.getByTestId("passage")).toBeFocused();
    await expect(page.getByTestId("passage")).toContainText("notes.v2.md");
    await page.keyboard.press("Escape");
    await expect(page.getByTestId("passage")).toBeHidden();
    await expect(marker(page, "contradicted")).toBeFocused();
  });

  test("counts its verdicts, and steps through the doubts with their reasons", async ({ page }) => {
    await expect(page.getByRole("list", { name: "Sentences by verdict" }).getByRole("listitem")).toHaveText(
      ["1 supported", "1 located", "1 inference", "1 unchecked", "2 unsupported", "1 contradicted"],
    );
    await expect(page.getByText("Glass ones are silent.")).toHaveCSS("text-decoration-style", "wavy");

    const pane = page.getByTestId("passage");
    await page.getByRole("button", { name: "Review 4 doubts" }).click();
    await expect(pane).toContainText(/Doubt 1 of 4.*Glass ones are silent.*No passage backs/);
    await expect(pane.locator("mark")).toHaveCount(0);
    await page.getByRole("button", { name: "Review 4 doubts" }).click();
    await expect(pane).toContainText(/Brook · \$45.*The number 45 is not in the source/);
    for (const words of ["It held.", "could not be asked", "Doubt 1 of 4"]) {
      await pane.getByRole("button", { name: "Next doubt" }).click();
      await expect(pane).toContainText(words);
    }
    await pane.getByRole("button", { name: "Previous doubt" }).click();
    await expect(pane).toContainText("Doubt 4 of 4");
    await expect(marker(page, "unchecked")).toBeInViewport();
  });

  test("lists cited sources apart from those only read", async ({ page }) => {
    await expect(page.locator(".source-list ol > li")).toContainText([
      "Boiling times",
      "Kettle prices <img src=x>",
      "Kitchen notes",
    ]);
    await expect(page.getByText("A history of tea")).toBeHidden();
    await page.getByText("Read but not cited (1)").click();
    await expect(page.getByRole("link", { name: "A history of tea" })).toBeVisible();
  });

  test("has contents that lead to a section and keep the address", async ({ page }) => {
    const address = page.url();
    await page.getByRole("navigation", { name: "Contents" }).getByRole("button", { name: "Wear" }).click();
    await expect(page.getByRole("heading", { name: "Wear" })).toBeFocused();
    expect(page.url()).toBe(address);
  });

  test("shows the passage as a sheet at phone width", async ({ page }) => {
    await page.setViewportSize({ width: 360, height: 740 });
    await marker(page, "supported").click();
    await expect(page.getByTestId("passage")).toBeInViewport({ ratio: 0.99 });
    await expect(page.getByTestId("passage").locator("mark")).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test("has nothing that axe-core finds serious, in either theme", async ({ page }) => {
    await page.evaluate(axe.source);
    await marker(page, "contradicted").click();
    await page.getByText("Export", { exact: true }).press("Enter");
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      const { violations } = await page.evaluate(() => window.axe.run(".report, .evidence"));
      expect(violations.filter(({ impact }) => ["serious", "critical"].includes(impact))).toEqual([]);
    }
  });

  test.describe("in a Chinese browser", () => {
    test.use({ locale: "zh-CN" });

    test("explains a doubt in Chinese", async ({ page }) => {
      await page.getByRole("button", { name: "来源 2，无依据" }).click();
      await expect(page.getByTestId("passage")).toContainText("来源中没有数字 45。");
    });
  });
});
