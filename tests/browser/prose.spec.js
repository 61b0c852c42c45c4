// Markdown on the page, as it streams.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./harness/index.js";
import { deliver, section, source } from "./harness/report.js";

const prose = (page) => page.getByTestId("result").locator(".prose");

/** Shows an answer that arrives in `pieces`, on a fresh page. */
async function answer(page, backend, pieces) {
  await page.goto("about:blank");
  const feed = await backend.watch(page);
  for (const [at, text] of pieces.entries()) {
    feed.send("text_delta", { text });
    // Pieces that arrive together are drawn together, which would leave little to compare.
    if (at % 4 === 0) await page.evaluate(() => {});
  }
  feed.send("done");
  await expect(page.getByTestId("turn")).toHaveAttribute("data-state", "done");
  return prose(page);
}

function cutAtRandom(text, seed) {
  const characters = [...text];
  const pieces = [];
  while (characters.length > 0) {
    seed = (seed * 48271) % 2147483647;
    pieces.push(characters.splice(0, 1 + (seed % 120)).join(""));
  }
  return pieces;
}

test("real reports end with the same DOM whole or in random pieces", async ({ page, backend }) => {
  test.skip(!process.env.FOOTNOTE_SHARED, "set FOOTNOTE_SHARED to test on real reports");
  test.slow();
  const folder = join(process.env.FOOTNOTE_SHARED, "data/deep-research-bench/reports");
  const names = readdirSync(folder);
  expect(names).toHaveLength(12);
  for (const [at, name] of names.entries()) {
    const text = readFileSync(join(folder, name), "utf8");
    const dom = async (pieces) =>
      (await answer(page, backend, pieces)).evaluate((root) => {
        const copy = root.cloneNode(true);
        // A formula fills itself in later, from its attribute alone.
        for (const formula of copy.querySelectorAll("footnote-maths")) formula.replaceChildren();
        return copy.innerHTML;
      });
    const whole = await dom([text]);
    expect(whole.length, name).toBeGreaterThan(text.length / 2);
    expect(await dom(cutAtRandom(text, at + 1)), name).toBe(whole);
  }
});

test("a selection survives streaming, even in the growing paragraph", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("text_delta", { text: "First.\n\nSecond.\n\nThird and" });
  await expect(prose(page)).toContainText("Third and");
  await prose(page).evaluate(({ firstChild, lastChild }) =>
    getSelection().setBaseAndExtent(firstChild.firstChild, 2, lastChild.firstChild, 5),
  );
  for (const text of [" more **bo", "ld** words.\n\n", "- an item\n\nEnd."]) {
    feed.send("text_delta", { text });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  await expect(prose(page)).toContainText("End.");
  expect(await page.evaluate(() => String(getSelection()))).toBe("rst.\n\nSecond.\n\nThird");
});

test("withdrawn text goes away", async ({ page, backend }) => {
  const feed = await backend.watch(page);
  feed.send("text_delta", { text: "One.\n\nTwo.\n\nThree." });
  await expect(prose(page)).toContainText("Three.");
  feed.send("text_reset").send("text_delta", { text: "Afresh." });
  await expect(prose(page)).toHaveText("Afresh.");
});

test("hostile Markdown runs no script and causes no request", async ({ page, backend, site }) => {
  const bait = `${site.origin}/bait`;
  const requests = [];
  page.on("request", (request) => request.url().startsWith(bait) && requests.push(request.url()));
  const html = [
    `<iframe srcdoc="<script>parent.ran = 1</script>"></iframe>`,
    `<style>@import "/bait";</style>`,
    `<img src="/bait" onerror="window.ran = 1">`,
    `<script>window.ran = 1</script>`,
  ];
  const markdown = [
    `![picture](${bait})`,
    "[run](javascript:window.ran=1) [data](data:text/html,x) [here](#/watch)",
    String.raw`$\includegraphics{${bait}}$ $\href{javascript:x}{y}$ $\ref{x}$ $$x\tag{1}\label{crash}$$`,
  ];
  const text = await answer(page, backend, [[...html, ...markdown].join("\n\n")]);
  await expect(text.locator("math").last()).toBeAttached();

  for (const line of html) await expect(text).toContainText(line);
  await expect(text.locator("iframe, style, img, script, [id]")).toHaveCount(0);
  await expect(text.locator("[href]")).toHaveText(["picture"]);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(requests).toEqual([]);
});

test("a report links only to its sources", async ({ page, backend }) => {
  const known = source(1, { title: "Known", text: "Text.", url: "https://known.example/a" });
  const body = section("", "[real](https://known.example/a) and [made up](https://known.example/b)");
  deliver(await backend.watch(page), { title: "", sources: [known], sections: [body] });
  await expect(prose(page)).toHaveText("real and made up");
  await expect(prose(page).getByRole("link")).toHaveText(["real"]);
});

test("the maths converter is fetched only for a formula, not for prices", async ({ page, backend }) => {
  const fetched = [];
  page.on("request", (request) => request.url().includes("temml.min") && fetched.push(request));
  const feed = await backend.watch(page);
  feed.send("text_delta", { text: "It is $5 per dose and $10 for 这是**“重点”**内容.\n\n" });
  await expect(prose(page)).toHaveText("It is $5 per dose and $10 for 这是“重点”内容.");
  expect(fetched).toHaveLength(0);

  feed.send("text_delta", { text: String.raw`$$\frac{a}{b}$$ and $\nosuchcommand$.` });
  await expect(prose(page).locator("math[display=block] mfrac")).toBeVisible();
  await expect(prose(page).locator("footnote-maths code")).toHaveText("\\nosuchcommand");
  expect(fetched).toHaveLength(1);
});

test("streamed code is copied whole, and a ragged table keeps its cells", async ({ page, backend, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const pieces = ["```js\nlet a", " = '<b>';\n\nlet b;\n```\n\n", "| A | B |\n|-|-|\n| 1 |\n| 1 | 2 | 3 |"];
  const text = await answer(page, backend, pieces);
  await text.getByRole("button", { name: "Copy" }).click();
  await expect(text.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("let a = '<b>';\n\nlet b;");
  await expect(text.locator("td")).toHaveText(["1", "", "", "1", "2", "3"]);
});
