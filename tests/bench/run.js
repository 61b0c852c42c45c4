// Runs the benchmarks beside this file, all or those named, and prints one table.
// Each exports `async ({ site }) => [{ measure, value, unit, target }]`.

import { readdirSync } from "node:fs";
import { resolve } from "node:path";

const files = readdirSync(import.meta.dirname).filter((file) => file.endsWith(".js"));
const known = files.map((file) => file.slice(0, -".js".length)).filter((name) => name !== "run");
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". There are: ${known.join(", ")}.`);
  process.exit(1);
}

const site = resolve(process.env.FOOTNOTE_SITE ?? "dist");
const table = [["Benchmark", "Measure", "Figure", "Target"]];
for (const name of names) {
  console.error(`Measuring ${name}…`);
  try {
    const { default: measure } = await import(`./${name}.js`);
    for (const row of await measure({ site })) {
      const figure = `${row.value.toLocaleString("en")} ${row.unit ?? ""}`;
      table.push([name, row.measure, figure.trim(), (row.target ?? "").toLocaleString("en")]);
    }
  } catch (error) {
    // One broken benchmark does not cost the others' figures.
    console.error(error);
    table.push([name, "failed: see above", "", ""]);
    process.exitCode = 1;
  }
}

const widths = table[0].map((_, column) => Math.max(...table.map((row) => row[column].length)));
table.splice(1, 0, widths.map((width) => "-".repeat(width)));
for (const row of table) {
  console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`);
}
