// Adding files to the library.

import { expect } from "@playwright/test";

/** A file for `setInputFiles`, from a string or bytes. */
export const file = (name, contents) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) });

/** Adds files, waits until all are read or refused, and returns the library's rows. */
export async function add(page, files) {
  const rows = page.getByTestId("document");
  const count = (await rows.count()) + files.length;
  await page.getByTestId("library-input").setInputFiles(files);
  const settled = page.locator("[data-testid=document]:not([data-status=reading])");
  await expect(settled).toHaveCount(count, { timeout: 100_000 });
  return rows;
}
