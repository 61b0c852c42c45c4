import { readFileSync } from "node:fs";

/** The code blocks of one language in a Markdown file. */
export function examples(file, language) {
  const blocks = readFileSync(file, "utf8").matchAll(/^```(\w+)\n(.*?)^```$/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}
