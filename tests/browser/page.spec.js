// The frame, the composer and the library.

import { expect, test } from "./harness/index.js";
import { ask, expectState } from "./harness/page.js";

const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });

test.beforeEach(({ page }) => page.goto("./"));

test("a first visit is the demo, with examples of the three ways and no dialog", async ({ page }) => {
  await expect(page.getByTestId("composer")).toBeFocused();
  await expect(page.getByTestId("demo-badge")).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  for (const name of ["three companies", "比较三家公司的市场策略", /\/docs.*Specialist/, /\/sql.*Specialist/, "Quick answer"]) {
    await expect(page.getByRole("button", { name })).toBeVisible();
  }
  await expect(page.getByTestId("settings-input")).toBeAttached();
  await expect(page.getByTestId("library-input")).toBeAttached();
});

test("an empty question does nothing, and an unknown command is kept and explained", async ({ page }) => {
  await ask(page, "   ");
  await expect(page.getByRole("button", { name: "Send" })).toBeDisabled();
  await ask(page, "/nonsense please");
  await expect(page.getByRole("alert")).toContainText("no such command");
  await expect(page.getByTestId("composer")).toHaveValue("/nonsense please");
  await expect(page.getByTestId("turn")).toHaveCount(0);
});

test("Enter does not send with Shift or during IME composition", async ({ page }) => {
  const composer = page.getByTestId("composer");
  await composer.fill("你好");
  await composer.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await composer.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await composer.press("Shift+Enter");
  await expect(composer).toHaveValue("你好\n");
  await expect(page.getByTestId("turn")).toHaveCount(0);
  await composer.press("Enter");
  await expect(page.getByTestId("turn")).toHaveCount(1);
  await expect(composer).toHaveValue("");
});

test("a slash opens a menu of commands that the keyboard works", async ({ page }) => {
  const composer = page.getByTestId("composer");
  const commands = page.getByRole("listbox").getByRole("option");
  await composer.press("/");
  await expect(commands).toHaveText([/^\/quick/, /^\/search/, /^\/docs/, /^\/sql/, /^\/tools/, /^\/research/]);
  await composer.press("ArrowUp");
  await composer.press("Enter");
  await expect(composer).toHaveValue("/research ");
  await composer.fill("/d");
  await expect(commands).toHaveCount(1);
  await composer.press("Escape");
  await expect(commands).toHaveCount(0);
});

test("the address names the open conversation, and a run goes on behind another", async ({ page }) => {
  await expectState(await ask(page, "Compare the market strategies of the three companies"), "running");
  const first = page.url();
  await page.getByRole("link", { name: "New conversation" }).click();
  await expect(page.getByTestId("turn")).toHaveCount(0);
  await expectState(await ask(page, "What can you do?"), "done");
  expect(page.url()).not.toBe(first);
  await expect(page.getByRole("navigation").getByRole("img")).toHaveCount(0, { timeout: 60_000 });

  await page.goto(first);
  await expect(page.getByTestId("turn")).toContainText("three companies");
  await expect(page.getByTestId("citation").first()).toBeAttached();
  await page.goto("./#/c/unknown");
  await expect(page.getByText("That conversation is not in this browser")).toBeVisible();
});

test("a running conversation can be deleted", async ({ page }) => {
  await ask(page, "Compare the market strategies of the three companies");
  await expect(page.getByTestId("task").first()).toBeVisible();
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: /^Delete/ }).click();
  await expect(page.getByTestId("turn")).toHaveCount(0);
  await expectState(await ask(page, "What can you do?"), "done");
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText(["What can you do?"]);
});

test("the library takes good files, explains each bad one, and lets them go", async ({ page }) => {
  const text = "# Kelp\n\nKelp grows fast.";
  const files = [file("kelp.md", text), file("empty.txt", ""), file("a.png", [137, 80, 0, 0, 1]), file("twin.md", text)];
  await page.getByTestId("library-input").setInputFiles(files);
  const documents = page.getByTestId("document");
  await expect(documents).toHaveText(["kelp.md", /no text/, /not a text file/, /already holds.*kelp\.md/]);
  await expect(documents.first()).toHaveAttribute("data-status", "ready");
  await expect(documents.last()).toHaveAttribute("data-status", "failed");

  await page.getByRole("button", { name: "Remove kelp.md" }).click();
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "dropped.md"));
    return transfer;
  }, text);
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await expect(documents.last()).toHaveText("dropped.md");
  await expect(documents.last()).toHaveAttribute("data-status", "ready");
});

test("a file in Windows-1252 is read as it was meant", async ({ page }) => {
  const sentence = "The café in Zürich roasts its own coffee every morning.";
  await page.getByTestId("library-input").setInputFiles(file("old.txt", Buffer.from(sentence, "latin1")));
  await expect(page.getByTestId("document")).toHaveAttribute("data-status", "ready");
  await expectState(await ask(page, "/docs Who roasts coffee every morning?"), "done");
  await expect(page.getByTestId("result")).toContainText("café in Zürich");
});

test("the language and the theme switch, and are remembered", async ({ page }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.getByRole("button", { name: "中文", exact: true }).click();
  await page.reload();
  await expect(page.getByRole("link", { name: "新对话" })).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
  expect(await background()).not.toBe(light);
  await ask(page, "/nonsense please");
  await expect(page.getByRole("alert")).toContainText("没有此命令");
});

test("a module that fails, at the start or later, leaves a message and a way back", async ({ page }) => {
  await expect(page.getByTestId("composer")).toBeVisible();
  await page.evaluate(() => dispatchEvent(new CustomEvent("footnote-panic", { detail: "panicked at x.rs" })));
  await expect(page.getByRole("alert")).toContainText("panicked at x.rs");

  await page.route("**/*.wasm", (route) => route.fulfill({ contentType: "application/wasm", body: "cut" }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("stopped working");
  await page.unrouteAll();
  await page.getByRole("link", { name: "Start again" }).click();
  await expect(page.getByTestId("composer")).toBeVisible();
});
