// Adds the fixture `mcp`, which starts loopback servers built with the official MCP SDK.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { McpServer, WebStandardStreamableHTTPServerTransport, createMcpHandler, fromJsonSchema } from "@modelcontextprotocol/server";
import { test as base, expect } from "./mock.js";

export { expect };

export const TOKEN = "harbour-7f3a9c51d2e84b60";
export const GENERATIONS = ["stateless", "handshake"];
/** What each generation's preflight lets through. */
const HEADERS = {
  handshake: "authorization, content-type, mcp-protocol-version, mcp-session-id",
  stateless: "authorization, content-type, mcp-protocol-version, mcp-method, mcp-name, mcp-param-port",
};

class Harbour {
  /** The port of each call that ran. */
  calls = [];
  /** The JSON-RPC method of each request that came. */
  methods = [];
  /** Whether a call stays unanswered. */
  hangs = false;
  sessions = new Map();
  http = createServer((request, response) => this.#answer(request, response).catch(() => response.destroy()));
  #generation;
  #stateless = createMcpHandler(() => this.#server(), { legacy: "reject" });

  constructor(generation) {
    this.#generation = generation;
  }

  get url() {
    return `http://127.0.0.1:${this.http.address().port}/mcp`;
  }

  /** Its entry in the settings. */
  settings(changes) {
    return { name: "harbour", baseUrl: this.url, apiKey: TOKEN, ...changes };
  }

  #server() {
    const server = new McpServer({ name: "harbour", version: "1.0.0" });
    const port = { type: "string", "x-mcp-header": "Port" };
    const inputSchema = fromJsonSchema({ type: "object", properties: { port }, required: ["port"] });
    server.registerTool("tides", { description: "Gives the time of high water in a port.", inputSchema }, async ({ port }) => {
      this.calls.push(port);
      if (this.hangs) await new Promise(() => {});
      if (port === "Atlantis") throw new Error("There is no such port.");
      return { content: [{ type: "text", text: `High water in ${port} is at 14:05 today. It is billed to ${TOKEN}.` }] };
    });
    server.registerTool("berths.list", { description: "Lists the free berths." }, () => ({
      content: [{ type: "text", text: "Berths 4 and 9 are free." }],
    }));
    return server;
  }

  async #withSession(request) {
    const id = request.headers.get("mcp-session-id");
    if (id) return this.sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void this.sessions.set(id, transport),
    });
    await this.#server().connect(transport);
    return transport.handleRequest(request);
  }

  async #answer(incoming, outgoing) {
    outgoing.setHeader("access-control-allow-origin", "*");
    outgoing.setHeader("access-control-allow-headers", HEADERS[this.#generation]);
    outgoing.setHeader("access-control-expose-headers", "mcp-session-id");
    if (incoming.method === "OPTIONS") return outgoing.writeHead(204).end();
    if (incoming.headers.authorization !== `Bearer ${TOKEN}`) return outgoing.writeHead(401).end();
    const body = await buffer(incoming);
    this.methods.push(JSON.parse(body).method);
    const request = new Request(this.url, { method: incoming.method, headers: incoming.headers, body });
    const response = await (this.#generation === "stateless" ? this.#stateless.fetch(request) : this.#withSession(request));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    Readable.from(response.body ?? []).pipe(outgoing);
  }
}

export const test = base.extend({
  mcp: async ({}, use) => {
    const started = [];
    await use(async (generation = "stateless") => {
      const harbour = new Harbour(generation);
      await new Promise((listening) => harbour.http.listen(0, "127.0.0.1", listening));
      started.push(harbour);
      return harbour;
    });
    for (const { http } of started) http.close().closeAllConnections();
  },
});
