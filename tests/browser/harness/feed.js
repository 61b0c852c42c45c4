/** A backend's stream of events, which a test writes by hand and can cut. */
export class Feed {
  /** The `Last-Event-ID` of each connection so far; null where it had none. */
  connections = [];
  /** Whether to send every event again on each connection, as a careless backend would. */
  replaysAll = false;
  #frames = [];
  #response = null;

  /** @type {import("node:http").RequestListener} */
  handle = (request, response) => {
    const cors = { "access-control-allow-origin": "*", "access-control-allow-headers": "*" };
    if (request.method === "OPTIONS") return void response.writeHead(204, cors).end();
    const lastId = request.headers["last-event-id"] ?? null;
    this.connections.push(lastId);
    this.#response = response.writeHead(200, { ...cors, "content-type": "text/event-stream" });
    response.write(": open\n\n" + this.#frames.slice(this.replaysAll ? 0 : Number(lastId)).join(""));
  };

  /** Sends an event with the next id. */
  send(event, data = {}) {
    const id = this.#frames.length + 1;
    const frame = `id: ${id}\nevent: ${event}\ndata: ${JSON.stringify(data)}\n\n`;
    this.#frames.push(frame);
    this.write(frame);
    return this;
  }

  /** Sends text as it is, to the current connection only. */
  write(text) {
    this.#response?.write(text);
  }

  /** Ends the current connection. */
  cut() {
    this.#response?.end();
    this.#response = null;
  }
}
