// A plain file server with the site under a sub-path, and a stand-in for an SSE backend beside it.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";

const SUB_PATH = "/some/where/";
export const SITE = resolve(process.env.FOOTNOTE_SITE ?? "dist");
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

export const mediaType = (name) => TYPES[extname(name)] ?? "application/octet-stream";

/** Serves the built site, and whatever handlers are put in `routes`. */
export async function serveSite() {
  if (!existsSync(join(SITE, "index.html"))) {
    throw new Error(`No site in ${SITE}. Run "cargo xtask dist", or set FOOTNOTE_SITE.`);
  }
  /** @type {Map<string, import("node:http").RequestListener>} */
  const routes = new Map();
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname;
    if (routes.has(path)) return routes.get(path)(request, response);
    const name = path.startsWith(SUB_PATH) && (path.slice(SUB_PATH.length) || "index.html");
    const body = name && (await readFile(join(SITE, name)).catch(() => null));
    if (body) response.writeHead(200, { "content-type": mediaType(name) }).end(body);
    else response.writeHead(404).end();
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => server.close().closeAllConnections();
  return { origin, url: origin + SUB_PATH, routes, close };
}
