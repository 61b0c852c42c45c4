// The public API. index.d.ts documents it.

import load, { Setup } from "./agent.js";
import { Run, toJson } from "./run.js";

/** @import * as api from "./index.js" */

/** @type {Promise<unknown> | undefined} */
let loading;

/** @type {typeof api.createAgent} */
export async function createAgent({ settings = {}, documents = [], tools = [], wasm } = {}) {
  // A failure is not kept, so that the next call tries again.
  loading ??= loadModule(wasm).catch((cause) => {
    loading = undefined;
    throw new Error("Footnote's wasm module could not be loaded. Pass its address or bytes as `wasm`.", { cause });
  });
  await loading;

  const setup = new Setup(toJson(settings));
  for (const document of documents) {
    requireTypes("A document", document, { name: "string", text: "string" });
    setup.addDocument(document.name, document.text);
  }
  for (const tool of tools) addTool(setup, tool);
  return {
    ask(text, options = {}) {
      requireTypes("A question", { text }, { text: "string" });
      const question = toJson({ text, effort: options.effort, sources: options.sources });
      const job = options.after ? setup.askAfter(question, Run.jobOf(options.after)) : setup.ask(question);
      return new Run(setup, job, options);
    },
    resume(run, options = {}) {
      const job = Run.jobOf(run);
      if (Run.isWorking(run) || !job.send(toJson("resume"))) throw new Error("Only a paused run can be resumed.");
      return new Run(setup, job, options);
    },
  };
}

/** @param {api.AgentOptions["wasm"]} wasm */
async function loadModule(wasm = new URL("./agent_bg.wasm", import.meta.url)) {
  if (wasm instanceof URL && wasm.protocol === "file:") {
    // Node's fetch reads no files. A bundler must not follow this import.
    const name = "node:fs/promises";
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
    return load({ module_or_path: await readFile(wasm) });
  }
  return load({ module_or_path: wasm });
}

/**
 * @param {Setup} setup
 * @param {api.Tool} tool
 */
function addTool(setup, tool) {
  requireTypes("A tool", tool, { name: "string", description: "string", call: "function" });
  const { name, description, parameters, needsApproval } = tool;
  setup.addTool(toJson({ name, description, parameters, needsApproval: Boolean(needsApproval) }), async (args, signal) => {
    const output = await tool.call(JSON.parse(args), { signal });
    if (output === undefined) throw new TypeError("The tool returned nothing.");
    return toJson(isTitledText(output) ? output : { text: typeof output === "string" ? output : toJson(output, 2) });
  });
}

/**
 * Whether this is `{text, title?}` and no more. Any other object is data, all of which is kept.
 * @param {any} output
 */
function isTitledText(output) {
  return typeof output?.text === "string" && Object.keys(output).every((key) => key === "text" || key === "title");
}

/**
 * The module trusts its caller's types, so they are checked here.
 * @param {string} what
 * @param {any} value
 * @param {Record<string, string>} types
 */
function requireTypes(what, value, types) {
  for (const [field, type] of Object.entries(types)) {
    if (typeof value?.[field] !== type) throw new TypeError(`${what} needs \`${field}\`, a ${type}.`);
  }
}
