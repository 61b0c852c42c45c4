import start from "./footnote.js";
import "./maths.js";

/**
 * Says that the page is broken, and why. The first cause is the true one.
 * @param {unknown} cause
 */
function showCrash(cause) {
  const notice = document.getElementById("crash");
  const details = document.getElementById("crash-cause");
  if (!notice?.hidden || !details) return;
  details.textContent = String(cause);
  notice.hidden = false;
}

// A panic reports its message; running out of memory or stack only traps.
addEventListener("footnote-panic", (event) => showCrash(/** @type {CustomEvent} */ (event).detail));
addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) showCrash(error);
});

document.getElementById("crash-reload")?.addEventListener("click", () => location.reload());

// Only once the page is whole, so that storing the site never competes with loading it.
addEventListener("footnote-loaded", async () => {
  try {
    await navigator.serviceWorker.register("service-worker.js");
    (await navigator.serviceWorker.ready).active?.postMessage(import.meta.url);
  } catch {
    // Plain HTTP and some private windows have no service workers. The page works, online.
  }
});

start()
  .catch(showCrash)
  .finally(() => document.getElementById("overdue")?.remove());
