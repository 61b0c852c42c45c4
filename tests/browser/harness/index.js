// The fixtures that every browser test uses.

import { test as base, expect } from "@playwright/test";
import { Feed } from "./feed.js";
import { Host } from "./host.js";
import { serveSite } from "./site.js";

export { expect };

const isLoopback = (url) => ["127.0.0.1", "localhost", "[::1]"].includes(url.hostname);

export const test = base.extend({
  site: [
    async ({}, use) => {
      const site = await serveSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],

  baseURL: ({ site }, use) => use(site.url),

  /** Fails a test whose page reached beyond this machine, logged an error or panicked. */
  problems: [
    async ({ context, site }, use) => {
      const problems = [];
      await context.route(
        (url) => url.protocol.startsWith("http") && !isLoopback(url),
        (route) => {
          problems.push(`request to ${route.request().url()}`);
          return route.abort();
        },
      );
      context.on("weberror", (error) => problems.push(String(error.error())));
      context.on("console", (message) => {
        // The browser itself logs each refusal by a mock service, which tests cause on purpose.
        const isRefusal =
          message.text().startsWith("Failed to load resource") &&
          !message.location().url.startsWith(site.url);
        if (message.type() === "error" && !isRefusal) problems.push(message.text());
      });
      await use(problems);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],

  host: async ({}, use) => {
    const host = await Host.start();
    await use(host);
    host.close();
  },

  backend: async ({ site }, use) => {
    const backend = {
      /** A new stream on the site's origin. */
      open() {
        const feed = new Feed();
        const path = `/events/${site.routes.size}`;
        site.routes.set(path, feed.handle);
        return Object.assign(feed, { path, url: site.origin + path });
      },
      /** Has `page` watch a new stream, and waits until it is connected. */
      async watch(page) {
        const feed = backend.open();
        await page.goto(`./#/watch?url=${encodeURIComponent(feed.url)}`);
        await expect.poll(() => feed.connections.length).toBe(1);
        return feed;
      },
    };
    await use(backend);
  },
});
