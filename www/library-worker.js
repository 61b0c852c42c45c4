// Runs the documents module. A string that it throws is a refusal; anything else leaves it broken.

import start, { Desk } from "./documents.js";

const ready = start().then(
  () => new Desk(),
  () => undefined,
);

onmessage = async ({ data: { method, values } }) => {
  const desk = await ready;
  if (!desk) return postMessage({ fatal: "NoReader" });
  const bytes = (/** @type {unknown} */ value) => (value instanceof ArrayBuffer ? new Uint8Array(value) : value);
  try {
    postMessage({ value: desk[method](...values.map(bytes)) });
  } catch (error) {
    postMessage(typeof error === "string" ? { refusal: error } : { fatal: "Crashed" });
  }
};
