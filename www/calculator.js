// Runs a model's JavaScript for web-app/src/calculator.rs. Each calculation has a worker of its own.

const LOADING_MS = 60_000;
const RUNNING_SECONDS = 5;

/**
 * @param {string} code
 * @param {AbortSignal} signal
 * @returns {Promise<string>} Rejects with words for the model.
 */
export function calculate(code, signal) {
  const worker = new Worker(import.meta.resolve("./calculator-worker.js"), { type: "module" });
  /** @type {ReturnType<typeof setTimeout>} */
  let timer;
  return new Promise((resolve, reject) => {
    const failToLoad = () => reject(new Error("The calculator could not be loaded."));
    timer = setTimeout(failToLoad, LOADING_MS);
    worker.onerror = failToLoad;
    signal.onabort = () => reject(signal.reason);
    worker.onmessage = ({ data }) => {
      if (data === "failed") return failToLoad();
      if (data !== "ready") return "text" in data ? resolve(data.text) : reject(new Error(data.error));
      clearTimeout(timer);
      timer = setTimeout(() => reject(new Error(`It was stopped after ${RUNNING_SECONDS} s.`)), RUNNING_SECONDS * 1000);
      worker.postMessage(code);
    };
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}
