// A static host whose files a test can change, for all that concerns downloads and updates.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { mediaType } from "./site.js";

const FOLDER = /app-[0-9a-f]{12}/g;
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** A built site, as a map from each file's path to its bytes. */
export function readSite(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return new Map(names.map((name) => [name.replaceAll("\\", "/"), readFileSync(join(folder, name))]));
}

/** The name of the folder that holds a site's version. */
export const versionOf = (files) => String(files.get("index.html")).match(FOLDER)[0];

/** What the build would give had the file `changed` been longer by `addition`. */
export function nextVersion(files, changed, addition) {
  const before = files.get(`${versionOf(files)}/${changed}`);
  const after = Buffer.concat([before, Buffer.from(addition)]);
  const rename = (text) => text.replace(FOLDER, `app-${sha256(after).slice(0, 12)}`);
  const next = new Map([...files].map(([name, bytes]) => [rename(name), bytes === before ? after : bytes]));
  for (const name of ["index.html", "service-worker.js"]) {
    next.set(name, Buffer.from(rename(String(files.get(name))).replace(sha256(before), sha256(after))));
  }
  return next;
}

export class Host {
  /** The site at each path, such as "/a/". */
  sites = new Map();
  /** Handlers by path, for a backend beside the site. */
  routes = new Map();
  /** Sent with every file. */
  headers = {};
  /** Whether connections are dropped. */
  isDown = false;
  /** Each file that was sent: its path, when it was asked for, and its bytes. */
  sent = [];
  /** The gzip form of some files' bytes, which is sent in their place. */
  gzipped = new Map();
  #server = createServer((request, response) => this.#answer(request, response));

  static async start() {
    const host = new Host();
    await new Promise((listening) => host.#server.listen(0, "127.0.0.1", listening));
    host.origin = `http://127.0.0.1:${host.#server.address().port}`;
    return host;
  }

  /** Replaces the site at `path`, and gives its address. */
  deploy(files, path = "/footnote/") {
    this.sites.set(path, files);
    return this.origin + path;
  }

  /** The gzip size of the files that had been asked for by `time`, in KB of 1,000 bytes. */
  kilobytesUntil(time) {
    const sizes = this.sent.filter(({ at }) => at <= time).map(({ bytes }) => gzipSync(bytes).length);
    return Math.ceil(sizes.reduce((sum, size) => sum + size, 0) / 1000);
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  #answer(request, response) {
    if (this.isDown) return request.destroy();
    const path = new URL(request.url, this.origin).pathname.replace(/\/$/, "/index.html");
    if (this.routes.has(path)) return this.routes.get(path)(request, response);
    const copies = [...this.sites].filter(([base]) => path.startsWith(base));
    const bytes = copies.map(([base, files]) => files.get(path.slice(base.length))).find(Boolean);
    if (!bytes) return response.writeHead(404).end();
    this.sent.push({ path, at: Date.now(), bytes });
    const gzipped = this.gzipped.get(bytes);
    if (gzipped) response.setHeader("content-encoding", "gzip");
    response.writeHead(200, { "content-type": mediaType(path), ...this.headers }).end(gzipped ?? bytes);
  }
}

/** Opens `url`, and gives the times at which the navigation began and the composer appeared. */
export async function timeLoad(page, url) {
  await page.addInitScript(() => {
    globalThis.usable = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector("[data-testid=composer]")) return;
        observer.disconnect();
        resolve({ began: performance.timeOrigin, usable: Date.now() });
      });
      observer.observe(document, { childList: true, subtree: true });
    });
  });
  await page.goto(url, { waitUntil: "commit" });
  return page.evaluate(() => globalThis.usable);
}
