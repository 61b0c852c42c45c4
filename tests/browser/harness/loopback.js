// Importing this keeps Node's `fetch` on this machine.

const { fetch } = globalThis;

globalThis.fetch = (request, options) => {
  const { hostname } = new URL(request.url ?? request);
  return hostname === "127.0.0.1" ? fetch(request, options) : Promise.reject(new Error(`request to ${hostname}`));
};
