// Real SQLite in the page, through the demo: the sample, uploaded tables, and Chinook where FOOTNOTE_SHARED is set.

import { join } from "node:path";
import axe from "axe-core";
import { expect, test } from "./harness/index.js";
import { ask, expectState } from "./harness/page.js";
import { downloadFrom, importBackup } from "./harness/storage.js";

const ENDLESS = "/sql WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT";
const SALES = file("sales.csv", "Sales by town\r\n\r\ntown;zip;total\r\nOakham;01234;1.234,5\r\nRipley;99000;7,25\r\n");

function file(name, content) {
  return { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
}

/** Adds files, waits until all are read or refused, and returns the library's rows. */
async function add(page, files) {
  const rows = page.getByTestId("document");
  const count = (await rows.count()) + files.length;
  await page.getByTestId("library-input").setInputFiles(files);
  await expect(page.locator("[data-testid=document]:not([data-status=reading])")).toHaveCount(count, { timeout: 60_000 });
  return rows;
}

/** Asks, and returns the new turn. */
async function askAnew(page, text) {
  const count = await page.getByTestId("turn").count();
  const turn = await ask(page, text);
  await expect(page.getByTestId("turn")).toHaveCount(count + 1);
  return turn;
}

/** The rows of the result that answers `text`, with the header first. */
async function rowsOf(page, text) {
  const turn = await askAnew(page, text);
  await expectState(turn, "done");
  await turn.getByRole("button", { name: "Show the result" }).first().click();
  const rows = turn.locator(".rows tr");
  await expect(rows.first()).toBeVisible();
  return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
}

async function expectRefusal(page, text, words) {
  const turn = await askAnew(page, text);
  await expectState(turn, "failed");
  await expect(turn.getByTestId("error")).toContainText(words);
}

/** Starts a query that never ends, and waits until it runs. */
async function runAway(page) {
  const started = page.waitForEvent("worker", (worker) => worker.url().includes("tables-worker"));
  const turn = await askAnew(page, `${ENDLESS} max(i) FROM n`);
  const worker = await started;
  return { turn, closed: new Promise((resolve) => worker.on("close", resolve)) };
}

test("the example loads SQLite, cites its row with the query, and draws a chart", async ({ page }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.setViewportSize({ width: 360, height: 800 });
  await page.goto("./");
  const example = page.getByRole("button", { name: "/sql" });
  await expect(example).toBeVisible();
  expect(fetched.join()).not.toContain("sqlite");
  await example.click();
  const turn = page.getByTestId("turn");
  await expectState(turn, "done");
  await expect(turn.locator(".prose tbody tr").first()).toContainText(/Northbound Static\s*5/);
  await expect(turn.locator(".chart img")).toHaveJSProperty("naturalWidth", 640);
  expect(await downloadFrom(page, turn.getByRole("button", { name: ".svg" }))).toContain("Northbound Static");

  await turn.getByTestId("citation").first().click();
  const pane = page.getByTestId("passage");
  await expect(pane.locator("mark")).toHaveText(["Northbound Static", "5"]);
  await expect(pane).toContainText("COUNT(*)");
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  expect(violations.filter(({ impact }) => ["serious", "critical"].includes(impact))).toEqual([]);
  expect(await page.locator(".scroller").evaluate((box) => box.scrollWidth <= box.clientWidth)).toBe(true);
});

test("the demo answers its questions in both languages, and says so when it cannot", async ({ page }) => {
  await page.goto("./");
  for (const question of ["/sql list all tables", "/sql 列出所有表"]) {
    const sizes = (await rowsOf(page, question)).slice(1).map(([name, rows]) => `${name} ${rows}`);
    expect(sizes).toEqual(["artists 8", "albums 20", "customers 6", "sales 27"]);
  }
  expect((await rowsOf(page, "/sql 哪个艺术家专辑最多"))[1]).toEqual(["Northbound Static", "5"]);
  await expect(await askAnew(page, "/sql who buys jazz?")).toContainText("/sql list all tables");
});

test("the engine refuses all but reading, and a cut-off result says so", async ({ page }) => {
  await page.goto("./");
  for (const sql of ["DELETE FROM albums", "PRAGMA query_only = OFF", "ATTACH ':memory:' AS other", "VACUUM"]) {
    await expectRefusal(page, `/sql ${sql}`, "can only be read");
  }
  await expectRefusal(page, "/sql SELECT 1; DROP TABLE albums", "one statement");
  await expectRefusal(page, "/sql SELECT nope FROM albums", "(no such column: nope)");
  const exact = "/sql SELECT count(*), 9007199254740993, 0.1 + 0.2, NULL FROM albums; -- all";
  expect((await rowsOf(page, exact))[1]).toEqual(["20", "9007199254740993", "0.3", "NULL"]);
  expect(await rowsOf(page, `${ENDLESS} i FROM n`)).toHaveLength(1 + 1_000);
  await expect(page.getByTestId("turn").last()).toContainText("Cut off after 1000 rows");
});

test("a runaway query ends at Stop, or at the time limit", async ({ page }) => {
  await page.clock.install();
  await page.goto("./");
  const stopped = await runAway(page);
  await page.getByTestId("stop").click();
  await stopped.closed;
  await expectState(stopped.turn, "cancelled");

  const { turn, closed } = await runAway(page);
  await expect(async () => {
    await page.clock.fastForward(30_000);
    await expect(turn).toHaveAttribute("data-state", "failed", { timeout: 1_000 });
  }).toPass();
  await closed;
  await expect(turn.getByTestId("error")).toContainText("stopped after 30 seconds");
});

test("a CSV shows how it was read, and outlives a reload and a backup", async ({ page }) => {
  const expected = [["zip", "total"], ["01234", "1234.5"], ["99000", "7.25"]];
  await page.goto("./");
  const row = await add(page, [SALES]);
  await expect(row).toContainText("1 table, 2 rows");
  await row.getByRole("button", { name: "How it was read" }).click();
  await expect(page.getByRole("dialog")).toContainText(/Line 1 is left out.*decimal commas.*"total" REAL/s);
  await page.reload();
  expect(await rowsOf(page, "/sql SELECT zip, total FROM sales")).toEqual(expected);

  await page.getByRole("button", { name: "Storage and backup" }).click();
  const backup = await downloadFrom(page, page.getByRole("button", { name: "Export everything" }));
  await page.keyboard.press("Escape");
  await row.getByRole("button", { name: "Remove" }).click();
  await expect(row).toHaveCount(0);
  expect(await importBackup(page, backup)).toContain("New documents: 1");
  expect(await rowsOf(page, "/sql SELECT zip, total FROM sales")).toEqual(expected);
});

test("files join, even under one name, and a bad one harms no other", async ({ page }) => {
  await page.goto("./");
  const rows = await add(page, [
    SALES,
    file("open.csv", 'a,b\n1,"2\n'),
    file("cut.sqlite", `SQLite format 3\0${"x".repeat(2_000)}`),
    file("cut.xlsx", "PK\x03\x04 and no more"),
    file("Sales.tsv", "town\topened\nRipley\t01/02/2024\n"),
  ]);
  await expect(rows).toContainText([/2 rows/, /line 2 is not closed/, /damaged/, /not a sound XLSX/, /is ambiguous/]);
  const joined = await rowsOf(page, "/sql SELECT total, opened FROM sales JOIN sales_2 USING (town)");
  expect(joined[1]).toEqual(["7.25", "01/02/2024"]);
  await expect(page.getByTestId("turn").locator(".source-list")).toContainText("sales.csv, Sales.tsv");
});

test("hostile cells and names run nothing, on the page or in a spreadsheet", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)><script>alert(2)</script>[a](javascript:alert(3))";
  const dialogs = [];
  page.on("dialog", (dialog) => dialogs.push(dialog.message()));
  await page.goto("./");
  await add(page, [
    file('artists"); DROP TABLE x;--.csv', `"a"" TEXT); DROP TABLE x;--",${markup}\n'); DROP TABLE x;--,=1+1\n${markup},@x\n`),
    file("artists.csv", `id,name\n1,${markup}\n`),
    file("albums.csv", "title,artist_id\nOne,1\n"),
  ]);
  await page.getByRole("button", { name: "How it was read" }).first().click();
  await expect(page.getByRole("dialog")).toContainText(markup);
  await page.keyboard.press("Escape");
  expect((await rowsOf(page, "/sql which artist has the most albums"))[1]).toEqual([markup, "1"]);
  expect(await rowsOf(page, "/sql SELECT * FROM artists_DROP_TABLE_x")).toEqual([
    ['a" TEXT); DROP TABLE x;--', markup],
    ["'); DROP TABLE x;--", "=1+1"],
    [markup, "@x"],
  ]);
  const turn = page.getByTestId("turn").last();
  expect(await downloadFrom(page, turn.getByRole("button", { name: "Download CSV" }).first())).toMatch(/,'=1\+1\r\n.*,'@x\r\n$/);
  await turn.getByTestId("citation").last().click();
  await expect(page.getByTestId("passage")).toContainText(markup);
  await expect(page.locator("body script, img[onerror], a[href^=javascript]")).toHaveCount(0);
  expect(dialogs).toEqual([]);
});

test("in Chinook, Iron Maiden has the most albums, 21", async ({ page }) => {
  test.skip(!process.env.FOOTNOTE_SHARED, "FOOTNOTE_SHARED is not set");
  await page.goto("./");
  const row = await add(page, [join(process.env.FOOTNOTE_SHARED, "data/chinook/Chinook.sqlite")]);
  await expect(row).toContainText("11 tables");
  expect((await rowsOf(page, "/sql which artist has the most albums"))[1]).toEqual(["Iron Maiden", "21"]);
  await expect(page.locator(".prose tbody tr").first()).toContainText(/Iron Maiden\s*21/);
  expect((await rowsOf(page, "/sql SELECT sum(Total) FROM Invoice"))[1]).toEqual(["2328.6"]);
});
