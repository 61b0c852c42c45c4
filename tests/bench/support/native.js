// The programs and data that native benchmarks use.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** The path of a data set under `FOOTNOTE_SHARED`. */
export function shared(path) {
  if (!process.env.FOOTNOTE_SHARED) throw new Error(`Set FOOTNOTE_SHARED to measure on ${path}.`);
  return join(process.env.FOOTNOTE_SHARED, path);
}

/** Runs an evaluation, and gives the lines of JSON that it printed. */
export function evaluate(...args) {
  const output = execFileSync(process.env.FOOTNOTE_EVAL ?? "target/release/eval", args);
  const lines = String(output).split("\n");
  return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
}
