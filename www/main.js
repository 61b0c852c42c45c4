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

start().catch(showCrash);
