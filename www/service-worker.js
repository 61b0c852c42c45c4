// Keeps the site for use offline.
//
// Each version's files have addresses of their own (see xtask/src/release.rs), and a cache of their
// own. So a new version takes over as soon as it is stored whole: open tabs go on being served the
// files of theirs, and the next page that loads is the new one.

/**
 * The build fills this in: the version's folder, and each file with its SHA-256, if it is fixed.
 * @type {{ folder: string, files: Record<string, string | null> }}
 */
const RELEASE = { folder: "", files: {} };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SCOPE = worker.registration.scope;
const INDEX = "index.html";
/** Caches belong to the origin, which may hold other copies of Footnote. */
const CACHE_PREFIX = `footnote ${SCOPE} `;
const CACHE = CACHE_PREFIX + RELEASE.folder;
/** A file of any version. */
const VERSIONED = /^app-[0-9a-f]{12}\//;
/** Few enough to leave the network to a run. */
const DOWNLOADS_AT_ONCE = 3;

worker.addEventListener("install", (event) => event.waitUntil(store().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

// A page that has loaded says which script it runs. The browser may have evicted files meanwhile.
worker.addEventListener("message", (event) => {
  const isCurrent = String(event.data).startsWith(SCOPE + RELEASE.folder);
  if (isCurrent) event.waitUntil(Promise.allSettled([dropOtherVersions(), store()]));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = pathInSite(request.url);
  if (request.method !== "GET" || path === undefined) return;
  // All else, a model's or a search service's request above all, is left to the browser.
  if (path === INDEX) {
    if (request.mode === "navigate") event.respondWith(page(request));
  } else if (VERSIONED.test(path)) {
    event.respondWith(stored(path).then((file) => file ?? fetch(request)));
  } else if (Object.hasOwn(RELEASE.files, path)) {
    event.respondWith(stored(path, CACHE).then((file) => file ?? fetch(request)));
  }
});

/** @param {string} url */
function pathInSite(url) {
  return url.startsWith(SCOPE) ? url.slice(SCOPE.length).replace(/[?#].*/, "") || INDEX : undefined;
}

/**
 * Storage that fails must not take the site down with it.
 * @param {string} path
 * @param {string} [cacheName]
 */
function stored(path, cacheName) {
  return caches.match(SCOPE + path, { cacheName, ignoreVary: true }).catch(() => undefined);
}

/** @param {Request} request */
async function page(request) {
  const kept = await stored(INDEX, CACHE);
  if (!kept) return fetch(request);
  // Under `cargo xtask serve` the latest build comes first, and the stored one when it is stopped.
  return kept.headers.has("footnote-preview") ? fetch(request).catch(() => kept) : kept;
}

/** Stores the files that are missing. If one fails, the next visit goes on from there. */
async function store() {
  const cache = await caches.open(CACHE);
  const present = new Set((await cache.keys()).map(({ url }) => url));
  const missing = Object.keys(RELEASE.files).filter((path) => !present.has(new URL(path, SCOPE).href));
  const work = async () => {
    for (let path; (path = missing.pop()); ) {
      // The browser's own cache has what the page has just loaded, but may also have a bad copy.
      const file = (await download(path, "default")) ?? (await download(path, "reload"));
      if (!file) throw new Error(`${path} is missing, or is not that of ${RELEASE.folder}`);
      await cache.put(SCOPE + path, file);
    }
  };
  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
}

/**
 * A file, if the host has this version of it whole.
 * @param {string} path
 * @param {RequestCache} cache
 */
async function download(path, cache) {
  const response = await fetch(SCOPE + path, { cache, priority: "low" });
  const bytes = await response.arrayBuffer();
  const digest = RELEASE.files[path];
  const isRight = digest
    ? digest === (await sha256(bytes))
    : path !== INDEX || new TextDecoder().decode(bytes).includes(RELEASE.folder);
  // A fresh response, since one that was redirected cannot answer a navigation.
  return response.ok && isRight ? new Response(bytes, { headers: response.headers }) : undefined;
}

/** @param {ArrayBuffer} bytes */
async function sha256(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Call it when a tab of this version is open. If that is the only tab, no other version is in use. */
async function dropOtherVersions() {
  const others = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  const windows = await worker.clients.matchAll({ includeUncontrolled: true });
  const tabs = windows.filter(({ url }) => pathInSite(url) === INDEX);
  const { installing, waiting } = worker.registration;
  if (tabs.length === 1 && !installing && !waiting) await Promise.all(others.map((name) => caches.delete(name)));
}
