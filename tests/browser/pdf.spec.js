// PDFs in the library: generated ones, and real ones where FOOTNOTE_SHARED is set.

import { readdir, readFile, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "./harness/index.js";
import { add } from "./harness/library.js";
import { ask, expectState } from "./harness/page.js";
import { pdf } from "./harness/pdf.js";
import { expectStored, stored } from "./harness/storage.js";

const PAPER = pdf("smith.et.al.2024.pdf", [
  [["Coastal Food Webs", 20], "", "The survey covered nine bays along the northern coast."],
  ["Where sea otters returned, the kelp forest grew back within six years."],
  ["References", "1. Chen B. Sea otters and kelp forest recovery. Kelp Forest Letters, 2020."],
]);

const statuses = (rows) => rows.evaluateAll((all) => all.map((row) => row.dataset.status));

/** The stored documents by file name, once there are `count` of them. */
async function documents(page, count) {
  const read = async () => Object.entries(await stored(page)).filter(([key]) => key.startsWith("document/"));
  await expect.poll(async () => (await read()).length).toBe(count);
  const all = (await read()).map(([, json]) => JSON.parse(json));
  return Object.fromEntries(all.map((document) => [document.file_name, document]));
}

test.beforeEach(async ({ page }) => {
  await page.goto("./");
  await page.getByLabel("Samples").uncheck();
});

test("a paper keeps its name over a reload, and its body is cited by page before its references", async ({ page }) => {
  const fetched = () => page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name).join());
  expect(await fetched()).not.toContain("vendor/pdf");
  await expect(await add(page, [PAPER])).toHaveText([PAPER.name]);
  await expectStored(page, "nine bays");
  await page.reload();
  await page.getByLabel("Samples").uncheck();
  await expect(page.getByTestId("document")).toHaveAttribute("data-status", "ready");

  await expectState(await ask(page, "/docs sea otters and kelp forest recovery"), "done");
  const citation = page.getByTestId("citation").first();
  await citation.hover();
  await expect(page.getByRole("tooltip")).toContainText("Coastal Food Webs · page 2");
  await citation.click();
  await expect(page.getByTestId("passage")).toContainText("smith.et.al.2024.pdf · page 2");
  await expect(page.getByTestId("passage").locator("mark")).toContainText("grew back within six years");

  // The line is drawn at (72, 680) from the bottom left of a page of 612 by 792 points.
  const [highlight, canvas] = [page.getByTestId("highlight"), page.getByRole("img", { name: "Page 2 of the PDF" })];
  await expect(highlight).toBeInViewport();
  const [box, sheet] = [await highlight.boundingBox(), await canvas.boundingBox()];
  expect((box.x - sheet.x) / sheet.width).toBeCloseTo(72 / 612);
  expect((box.y + box.height - sheet.y) / sheet.height).toBeCloseTo(112 / 792);
  const hasInk = (drawn) => drawn.getContext("2d").getImageData(0, 0, drawn.width, drawn.height / 4).data.some((n) => n < 99);
  expect(await canvas.evaluate(hasInk)).toBe(true);
});

test("a citation outlasts its file, and shows the page again once that is back", async ({ page }) => {
  await add(page, [PAPER]);
  await expectState(await ask(page, "/docs sea otters"), "done");
  await page.getByRole("button", { name: `Remove ${PAPER.name}` }).click();
  await expect.poll(async () => Object.keys(await stored(page)).join()).not.toMatch(/file|document|card/);
  await page.getByTestId("citation").first().click();
  await expect(page.getByTestId("passage")).toContainText(/grew back.*add this PDF to the library again/s);
  await page.keyboard.press("Escape");
  await add(page, [{ ...PAPER, name: "renamed.pdf" }]);
  await page.getByTestId("citation").first().click();
  await expect(page.getByTestId("highlight")).toBeVisible();
});

test("a broken page is named, and the rest is read", async ({ page }) => {
  const faults = ["stream", "halfway", "object"];
  const files = faults.map((fault) =>
    pdf(`${fault}.pdf`, [[`Before the ${fault} fault.`], { lines: ["Lost."], fault }, ["After it."], { scan: true }]),
  );
  const rows = await add(page, files);
  await expect(rows).toHaveText([
    /Could not read all of page 2\. No text found on page 4\./,
    /Could not read all of page 2\. No text found on page 4\./,
    // pdf.js cannot get past a hole in the list of pages.
    /Could not read all of pages 2–4\./,
  ]);
  expect(await statuses(rows)).toEqual(["ready", "ready", "ready"]);
  const read = await documents(page, 3);
  expect(read["stream.pdf"].text).toBe("Before the stream fault.\n\nAfter it.\n\n");
  expect(read["halfway.pdf"].text).toMatch(/^Before the halfway fault.*After it/s);
  expect(read["object.pdf"].text).toContain("Before the object fault.");
});

test("each file that cannot be read says why, and the next is unaffected", async ({ page }, testInfo) => {
  // Sparse, so it takes no room.
  const huge = testInfo.outputPath("huge.pdf");
  await writeFile(huge, PAPER.buffer);
  await truncate(huge, 200 * 2 ** 20 + 1);
  await add(page, [huge]);
  const rows = await add(page, [
    pdf("scan.pdf", [{ scan: true }, { scan: true }]),
    { ...PAPER, name: "cut.pdf", buffer: PAPER.buffer.subarray(0, 40) },
    pdf("long.pdf", Array(2001).fill(["A page."])),
    { name: "letter.docx", mimeType: "application/zip", buffer: Buffer.from("PK\x03\x04\x14\0\0\0") },
    { ...PAPER, name: "no extension" },
  ]);
  await expect(rows).toHaveText([
    /over 200 MB/,
    /no text layer/,
    /damaged, or is not what its name says: Invalid PDF structure/,
    /2001 pages, and the limit is 2000/,
    /damaged, or is not what its name says/,
    "no extension",
  ]);
  expect(await statuses(rows)).toEqual([...Array(5).fill("failed"), "ready"]);
});

test("a reader that cannot be loaded is not blamed on the file", async ({ page }) => {
  await page.route("**/vendor/pdf.min.js", (route) => route.fulfill({ contentType: "text/javascript", body: "throw 0" }));
  await expect(await add(page, [PAPER])).toContainText("reader could not be loaded");
});

test.describe("real PDFs", () => {
  test.skip(!process.env.FOOTNOTE_SHARED, "set FOOTNOTE_SHARED to test on real PDFs");
  const shared = (...path) => join(process.env.FOOTNOTE_SHARED, "data/documents", ...path);

  /** PyMuPDF's recall on the same files, by the same measure. */
  const PYMUPDF = {
    "f1000-sharks": 0.975,
    "geotopo-de": 0.938,
    "mdpi-durum-wheat": 0.98,
    "openchain-2.0-zh-hans": 0.99,
    "plos-fanged-frog": 0.966,
  };

  /** Each three tokens in a row. A token is a word or one Chinese character. */
  function triples(text) {
    const plain = text.normalize("NFKC").toLowerCase().replace(/-\n/g, "");
    const tokens = plain.replace(/\p{Script=Han}/gu, " $& ").match(/[\p{L}\p{N}]+/gu);
    return tokens.slice(2).map((_, at) => tokens.slice(at, at + 3).join(" "));
  }

  /** The share of the reference's triples that `text` has, counted with repeats. */
  function recall(reference, text) {
    const found = new Map();
    for (const triple of triples(text)) found.set(triple, (found.get(triple) ?? 0) + 1);
    const wanted = triples(reference);
    const hits = wanted.filter((triple) => found.get(triple) > 0 && found.set(triple, found.get(triple) - 1));
    return hits.length / wanted.length;
  }

  test("give nearly all the word triples that PyMuPDF finds, and show their progress", async ({ page }) => {
    const names = Object.keys(PYMUPDF);
    await Promise.all([
      add(page, names.map((name) => shared("with-truth", `${name}.pdf`))),
      page.waitForFunction(() => /Reading… \d+ \/ 117/.test(document.body.textContent)),
    ]);
    const read = await documents(page, names.length);
    for (const name of names) {
      const reference = await readFile(shared("with-truth", `${name}.txt`), "utf8");
      const figure = recall(reference, read[`${name}.pdf`].text);
      console.log(`${name}: recall ${figure.toFixed(3)}, PyMuPDF ${PYMUPDF[name]}`);
      expect.soft(figure, name).toBeGreaterThanOrEqual(PYMUPDF[name] - 0.02);
    }
    expect(Object.values(read).flatMap(({ pages }) => pages.filter(({ damaged }) => damaged))).toEqual([]);
    expect(read["plos-fanged-frog.pdf"]).toMatchObject({
      title: "A Novel Reproductive Mode in Frogs: A New Species of Fanged Frog with Internal Fertilization and Birth of Tadpoles",
      authors: ["Djoko T. Iskandar", "Ben J. Evans", "Jimmy A. McGuire"],
      doi: "10.1371/journal.pone.0115884",
    });
    expect(read["plos-fanged-frog.pdf"].text).not.toContain("PLOS ONE | DOI");
  });

  test("give their text, say that they have none, or ask for their password", async ({ page }) => {
    const samples = (await readdir(shared("samples"))).filter((name) => name.endsWith(".pdf"));
    const rows = await add(page, [...samples.map((name) => shared("samples", name)), shared("cmap/gbk-euc-h.pdf")]);
    const row = (name) => rows.filter({ hasText: name });
    await expect(rows.filter({ hasText: "no text layer" })).toHaveText([/^grayscale-image/, /^imagemagick-images/]);
    const words = {
      "gbk-euc-h.pdf": "浅谈校长的魅力",
      "google-doc-document.pdf": "Beautiful is better than ugly.",
      "habibi.pdf": "habibi",
      "libre-office-writer.pdf": (await readFile(shared("samples/libre-office-writer.txt"), "utf8")).trim(),
      "multicolumn.pdf": "Lorem ipsum dolor sit amet, consectetuer adipiscing elit. Ut purus elit",
      "pdfkit.pdf": "Header",
      "pdflatex-4-pages.pdf": "Hello, here is some text without a meaning.",
      "pdflatex-outline.pdf": "Hello, here is some text without a meaning.",
    };
    const read = await documents(page, Object.keys(words).length);
    for (const [name, text] of Object.entries(words)) expect.soft(read[name].text, name).toContain(text);

    // The locked file has the same text as this one.
    await page.getByRole("button", { name: "Remove libre-office-writer.pdf" }).click();
    const locked = row("libreoffice-writer-password.pdf");
    await expect(locked).toContainText("Enter its password");
    for (const [password, outcome] of [["guess", /password is wrong/], ["openpassword", /\.pdf$/]]) {
      await locked.getByLabel("Password of").fill(password);
      await locked.getByRole("button", { name: "Unlock" }).click();
      await expect(locked).toHaveText(outcome);
    }
    await expectStored(page, "libreoffice-writer-password.pdf");
    const unlocked = (await documents(page, Object.keys(words).length))["libreoffice-writer-password.pdf"];
    expect(unlocked.text).toBe(read["libre-office-writer.pdf"].text);
    expect(JSON.stringify(await stored(page))).not.toContain("openpassword");

    await page.getByLabel("Use all").uncheck();
    await locked.getByRole("checkbox").check();
    await expectState(await ask(page, "/docs Stet clita kasd gubergren"), "done");
    await page.getByTestId("citation").first().click();
    await page.getByTestId("passage").getByLabel("Password of").first().fill("openpassword");
    await page.keyboard.press("Enter");
    await expect(page.getByTestId("highlight").first()).toBeVisible();
  });
});
