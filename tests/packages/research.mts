// A new project's use of the npm package. It is compiled against the package's types, and run.

import { createAgent, type Tool } from "footnote-agent";

const tides: Tool = {
  name: "tides",
  description: "Gives the time of high water in a port.",
  parameters: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
  call: async () => ({ title: "Tide table", text: "High water in Brest is at 14:05 today." }),
};

const agent = await createAgent({ tools: [tides] });
const run = agent.ask("/research When is high water in Brest?", { signal: AbortSignal.timeout(120_000) });
for await (const { event, data } of run) {
  if (event === "tool_call_start") console.log(`called ${data.name}`);
}
const { status, text, report } = await run.result;
console.log(text);

const cited = report?.sections.flatMap(({ claims }) => claims).flatMap(({ citations }) => citations) ?? [];
const source = report?.sources.find(({ id }) => id === cited[0]?.passage.source);
if (status !== "done" || source?.document.computation?.tool !== "tides") {
  throw new Error(`The run ended as ${status}, or did not cite the tool.`);
}
