// pdf.js's worker. It reads past damage and says so only in its log, so the log goes to the page.

import "./vendor/pdf.worker.min.js";

console.warn = (warning) => postMessage({ warning: String(warning) });
