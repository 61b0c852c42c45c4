// A checked report, built as the events that announce it.

const bytes = (text) => Buffer.byteLength(text);

/** Where `words` first stand in `text`, in UTF-8 bytes. */
function span(text, words) {
  if (!text.includes(words)) throw new Error(`"${words}" is not in the text`);
  const start = bytes(text.slice(0, text.indexOf(words)));
  return { start, end: start + bytes(words) };
}

/** A source whose whole text is one passage. */
export function source(id, document) {
  return { id, document, passages: [{ span: span(document.text, document.text) }] };
}

/** A checked section. Each claim is `[words, verdict, [[source, quoted words], …], doubt]`. */
export function section(heading, markdown, claims = []) {
  return {
    heading,
    markdown,
    claims: claims.map(([words, verdict, cited = [], doubt = null]) => ({
      span: span(markdown, words),
      verdict,
      doubt,
      citations: cited.map(([{ id, document }, quoted]) => ({
        passage: { source: id, number: 1 },
        span: span(document.text, quoted),
      })),
    })),
  };
}

/** Announces a report's sources and its outline, whose sections count from 1. */
export function announce(feed, { title, sources, sections, language = "en" }) {
  feed.send("status", { state: "running", way: "research" });
  for (const source of sources) feed.send("source", { source });
  const headings = sections.map(({ heading }, at) => ({ id: at + 1, text: heading, revisable: true }));
  return feed.send("outline", { title, language, sections: headings });
}

/** Sends a whole report, and ends the run. */
export function deliver(feed, report) {
  announce(feed, report);
  report.sections.forEach((content, at) => feed.send("section", { section: at + 1, content }));
  return feed.send("status", { state: "done", way: "research" }).send("done");
}

export const QUOTED = "Water boiled in 90 seconds (九十秒 🫖, cafe\u0301 grade),  on average.";

const paper = source(1, {
  kind: "paper",
  title: "Boiling times of household kettles",
  text: `我们测量了 🫖 twelve kettles in one kitchen. ${QUOTED} Steel kettles were the loudest.`,
  coverage: "abstract",
  authors: ["Ada van Dijk", "Bo Chen"],
  date: "2024-03-09",
  venue: "Journal of Fictional Tea",
  doi: "10.1000/tea",
});
const shop = source(2, {
  title: "Kettle prices <img src=x>",
  text: "All prices include tax. The Arrow costs $25 and the Brook costs $40. Delivery is free.",
  url: "https://shop.example/prices",
});
const notes = source(3, {
  kind: "file",
  title: "Kitchen notes",
  file_name: "notes.v2.md",
  text: "The Brook did not leak in a year of use.",
});
const unused = source(4, { title: "A history of tea", text: "Tea is old.", url: "https://tea.example/" });
const prices = [shop, "The Arrow costs $25 and the Brook costs $40."];

/** A small report with every verdict. */
export const KETTLES = {
  title: "Which kettle to buy",
  sources: [unused, notes, shop, paper],
  sections: [
    section("Speed", "Kettles boil in **90 seconds** on average. Glass ones are silent.", [
      ["Kettles boil in **90 seconds** on average.", "supported", [[paper, QUOTED]]],
      ["Glass ones are silent.", "unsupported", [], { kind: "no_passage" }],
    ]),
    section("Price", "| Kettle | Price |\n|---|--:|\n| Arrow | $25 |\n| Brook | $45 |", [
      ["| Arrow | $25 |", "located", [prices]],
      ["| Brook | $45 |", "unsupported", [prices], { kind: "missing_number", detail: "45" }],
    ]),
    section("Wear", "The Brook leaks. Steel is loud.", [
      ["The Brook leaks.", "contradicted", [[notes, "did not leak"]], { kind: "judged", detail: "It held." }],
      ["Steel is loud.", "unchecked", [[paper, "Steel kettles were the loudest."]], { kind: "not_judged" }],
    ]),
    section("Choice", "So the Arrow is the better buy.", [
      ["So the Arrow is the better buy.", "inference", [prices, [paper, QUOTED]]],
    ]),
  ],
};
