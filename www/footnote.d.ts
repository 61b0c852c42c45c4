/** Loads the wasm module and mounts the page. The build generates footnote.js. */
export default function start(): Promise<unknown>;
